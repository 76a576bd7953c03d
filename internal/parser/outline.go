package parser

import (
	"reflect"
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/number"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/text"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser/account"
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

func (h *Hypothesis) outline() confidence.Parse {
	p := h.Input.outline(&h.Reading, h.Symbols)
	if h.Calls != nil { // the search says which words it took, and they may have been mended
		for i := range p.Words {
			if p.Words[i].Role = confidence.Plain; slices.Contains(h.Sources, i) {
				p.Words[i].Role = confidence.Quoted
			}
		}
	}
	return p
}

// copied marks the words that the form has as they were typed.
func (h *Hypothesis) copied() []bool {
	if h.Calls != nil {
		return h.verbatim
	}
	copied := make([]bool, len(h.Reading.Words))
	for i, w := range h.outline().Words {
		copied[i] = w.Role == confidence.Quoted
	}
	return copied
}

// Statements returns the instances as a ledger takes them.
func (c *Codec) Statements(instances []pipeline.Instance) []account.Parse {
	parses := make([]account.Parse, len(instances))
	for i := range instances {
		s := &instances[i].Sentence
		parses[i] = c.statement(s, instances[i].Symbols, c.Encode(*s).outline(s, instances[i].Symbols))
	}
	return parses
}

func (c *Codec) statement(s *pipeline.Sentence, symbols []string, outline confidence.Parse) account.Parse {
	p, mended := account.Parse{Words: make([]account.Word, len(s.Words))}, s.Mended
	for i, word := range s.Words {
		w := account.Word{Text: s.Copies[i], Stem: word, Role: outline.Words[i].Role}
		for ; len(mended) > 0 && mended[0].Start < s.Spans[i].End; mended = mended[1:] {
			w.Text = mended[0].Word
		}
		first := w.Text
		if kind, name := c.Pipeline.IsPlaceholder(word); name {
			first, _, _ = strings.Cut(strings.ToLower(s.Surface[i]), " ")
			w.Text, w.Stem = "<"+kind+">", "<"+kind+">"
		}
		if first != "" {
			_, w.Number = number.At([]text.Token{{Word: first}})
		}
		if c.Pipeline.Tools != nil && w.Number && w.Role == confidence.Plain && first != "one" && first != "first" && first != "second" {
			w.Role, w.Spare = confidence.Ignored, c.takesNothing(symbols)
		}
		p.Words[i] = w
	}
	heads := []string{""} // of the brackets that are open
	for at, symbol := range symbols {
		if symbol == notation.Open {
			heads = append(heads, symbols[min(at+1, len(symbols)-1)])
			continue
		} else if symbol == notation.Close {
			heads = heads[:max(1, len(heads)-1)]
			continue
		}
		head := at > 0 && symbols[at-1] == notation.Open
		parent := heads[len(heads)-1]
		if head {
			parent = heads[len(heads)-2]
		}
		kind, name := c.Pipeline.IsPlaceholder(symbol)
		switch listed := slices.IndexFunc(p.Symbols, func(s account.Symbol) bool { return s.Text == parent }); {
		case name:
			symbol = "<" + kind + ">"
		case !head && slices.ContainsFunc(p.Words, func(w account.Word) bool { return w.Role == confidence.Quoted && w.Text == symbol }),
			!head && (c.Copy || c.Pipeline.Echo != nil) && c.Symbols.ID(symbol) == vocab.Unknown && slices.Contains(s.Copies, symbol):
			if listed >= 0 {
				p.Symbols[listed].Filled = true
			}
			continue
		case !slices.ContainsFunc(p.Symbols, func(s account.Symbol) bool { return s.Text == symbol }):
			p.Symbols = append(p.Symbols, account.Symbol{Text: symbol})
		}
		// A schema says what a tool takes.
		if pairing := [2]string{parent, symbol}; parent != "" && c.Pipeline.Tools == nil && !slices.Contains(p.Pairings, pairing) {
			p.Pairings = append(p.Pairings, pairing)
		}
	}
	if c.Pipeline.Tools != nil {
		return p
	}
	if head := repeater(notation.Trees(symbols)); head != "" {
		p.Pairings = append(p.Pairings, [2]string{head, "one thing twice"})
	}
	return p
}

// takesNothing reports whether a form is one call of a tool that has no arguments.
func (c *Codec) takesNothing(symbols []string) bool {
	if len(symbols) != 3 {
		return false
	}
	t := c.Pipeline.Tools.ToolOf(symbols[1])
	return t != nil && len(t.Slots) == 0
}

// repeater returns the head of a node that has nothing but one subtree twice, or "".
func repeater(trees []notation.Tree) string {
	for _, t := range trees {
		if len(t.Items) == 3 && !t.Items[1].IsAtom() && reflect.DeepEqual(t.Items[1], t.Items[2]) {
			return t.Head()
		} else if head := repeater(t.Items); head != "" {
			return head
		}
	}
	return ""
}
