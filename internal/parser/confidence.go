package parser

import (
	"math"
	"slices"

	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser/confidence"
)

// LearnConfidence returns the value of Contents.Confidence for a training set.
func (c *Codec) LearnConfidence(instances []pipeline.Instance) *confidence.Model {
	parses := make([]confidence.Parse, len(instances))
	for i, instance := range instances {
		parses[i] = c.Encode(instance.Sentence).outline(&instance.Sentence, c.Pipeline.Canonical(instance.Symbols))
	}
	return confidence.Learn(parses, c.Words.Len())
}

// QuotingHeads returns the value of Codec.Quoting for a training set. The top level
// of a form has the head "".
func QuotingHeads(p *pipeline.Pipeline, instances []pipeline.Instance) (quoting []string) {
	// A symbol that many forms have, as in (status open), is a choice and not free text.
	rare := pipeline.RareSymbols(instances)
	for _, instance := range instances {
		heads := []string{""}
		for at, symbol := range instance.Symbols {
			_, name := p.IsPlaceholder(symbol)
			switch head := heads[len(heads)-1]; {
			case symbol == notation.Open:
				heads = append(heads, instance.Symbols[at+1])
			case symbol == notation.Close:
				heads = heads[:len(heads)-1]
			case !name && symbol != head && rare(symbol) && slices.Contains(instance.Copies, symbol) && !slices.Contains(quoting, head):
				quoting = append(quoting, head)
			}
		}
	}
	return quoting
}

// outline says what a form makes of each word of the reading that in encodes.
func (in *Input) outline(reading *pipeline.Sentence, symbols []string) confidence.Parse {
	c, echo := in.codec, in.codec.Pipeline.Echo != nil
	p := confidence.Parse{Words: make([]confidence.Word, len(in.Words)), Shape: make([]int32, 0, len(symbols))}
	for i, id := range in.IDs {
		if p.Words[i].ID = id; in.unknown[i] {
			p.Words[i].ID = vocab.Unknown
		}
		if _, name := c.Pipeline.IsPlaceholder(reading.Words[i]); name && slices.Contains(symbols, reading.Copies[i]) {
			p.Words[i].Role = confidence.Name
		} else if name {
			p.Words[i].Role = confidence.Ignored
		}
	}
	heads := []string{""} // of the brackets that are open
	for at, symbol := range symbols {
		copied := false
		switch {
		case symbol == notation.Open:
			heads = append(heads, symbols[min(at+1, len(symbols)-1)])
		case symbol == notation.Close:
			heads = heads[:max(1, len(heads)-1)]
		case c.Copy || echo:
			head := at > 0 && symbols[at-1] == notation.Open
			if head && c.Symbols.ID(symbol) != vocab.Unknown {
				break // an operator that happens to be a word
			}
			for i := range p.Words {
				if w := &p.Words[i]; reading.Copies[i] == symbol && w.Role != confidence.Name {
					// A form that repeats its whole sentence quotes only what is in a slot.
					usual := !c.Copy || slices.Contains(c.Quoting, heads[len(heads)-1])
					if copied = true; usual && (!echo || len(heads) > 2) {
						w.Role = confidence.Quoted
					}
				}
			}
		}
		if !copied {
			p.Shape = append(p.Shape, c.Symbols.ID(in.renaming.Apply(symbol)))
		}
	}
	return p
}

func (h *Hypothesis) outline() confidence.Parse { return h.Input.outline(&h.Reading, h.Symbols) }

// doubtfulShare keeps an assistant, which acts at 0.7, from acting on a doubtful form.
const doubtfulShare = 0.67

// leastLogProbability lets networks lower a memory's confidence but not raise it, since
// it is calibrated without them.
func (h *Hypothesis) leastLogProbability() float64 { return min(h.LogProbability, h.Recalled) }

// Confidences returns the probability that each of a sentence's forms is right.
// The others follow the best in the network's proportions, as far as a total of 1
// allows.
func (p *Parser) Confidences(hypotheses []Hypothesis) []float64 {
	best := &hypotheses[0]
	confidences := make([]float64, len(hypotheses))
	if r := p.contents.recall(); r != nil {
		confidences[0] = r.Confidence(best.Familiarity, best.leastLogProbability())
	} else if m := p.contents.Confidence; m != nil {
		confidences[0] = m.Confidence(best.outline(), best.LogProbability)
	} else {
		confidences[0] = math.Exp(best.LogProbability)
	}
	if best.Doubtful {
		confidences[0] *= doubtfulShare
	}
	left := 1 - confidences[0]
	for i := 1; i < len(hypotheses) && !math.IsInf(hypotheses[i].LogProbability, -1); i++ {
		confidences[i] = min(left, confidences[0]*math.Exp(hypotheses[i].LogProbability-best.LogProbability))
		left -= confidences[i]
	}
	return confidences
}

// UnknownWords returns, as typed and once each, the words that the network has no
// embedding for, apart from names and from text that the form quotes.
func (p *Parser) UnknownWords(h *Hypothesis) []string {
	unknown := []string{}
	if !slices.Contains(h.Input.unknown, true) {
		return unknown
	}
	for i, word := range h.outline().Words {
		if typed := h.Reading.Surface[i]; word.Unknown() && !slices.Contains(unknown, typed) {
			unknown = append(unknown, typed)
		}
	}
	return unknown
}
