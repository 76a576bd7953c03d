package parser

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/pipeline"
)

// MaxBeam limits the width of a search, and the number of its results.
const MaxBeam = 256

// Options says how to parse. The zero value asks for the model's best form.
type Options struct {
	Beam, NBest int
	Lexicons    []*data.Lexicon // names beyond the model's
	Attention   bool            // whether to record it
}

// A Hypothesis is one form for a sentence.
type Hypothesis struct {
	Form    string
	Symbols []string
	Reading pipeline.Sentence
	Input   *Input
	// Sources has, for each symbol, the word that it repeats, or -1.
	Sources []int
	// Probabilities has the probability of each symbol, and LogProbability that
	// of the whole form with its reading.
	Probabilities  []float32
	LogProbability float64
	// Attention has, for each symbol, a weight for each word of the reading.
	Attention [][]float32
	// Lessons has the ids of the lessons that were used. Where they reworded the
	// sentence, Reading is that of the new wording.
	Lessons []int
}

// Parse returns a sentence's likeliest different forms, best first. A sentence
// with no words has none.
func (p *Parser) Parse(sentence string, o Options) ([]Hypothesis, error) {
	sentence, lessons, err := p.Reword(sentence, o.Lexicons)
	if err != nil {
		return nil, err
	}
	readings, err := p.contents.Pipeline.Read(sentence, o.Lexicons...)
	if err != nil {
		return nil, err
	}
	var all []Hypothesis
	for _, reading := range readings {
		// A reading's prior bounds the probability of all its forms.
		if len(reading.Words) == 0 || len(all) >= max(o.NBest, 1) && all[len(all)-1].LogProbability >= reading.LogPrior {
			continue
		}
		found, err := p.Decode(reading, p.contents.Encode(reading), o)
		if err != nil {
			return nil, err
		}
		all = p.best(append(all, found...), max(o.NBest, 1))
	}
	for i := range all {
		all[i].Lessons = lessons
	}
	return all, nil
}

// Decode returns the forms of one reading, in order. Some may be the same form
// with its conjuncts in another order.
func (p *Parser) Decode(reading pipeline.Sentence, in *Input, o Options) ([]Hypothesis, error) {
	decoding := p.contents.Decoding
	decoding.Beam = max(cmp.Or(o.Beam, decoding.Beam), o.NBest)
	if o.Beam < 0 || o.NBest < 0 || decoding.Beam > MaxBeam {
		return nil, fmt.Errorf("the beam and the number of forms must be between 1 and %d", MaxBeam)
	}
	s := p.acquire()
	s.search.Margin = 0
	if p.contents.Reverse != nil {
		s.search.Margin = rerankMargin
	}
	forms := s.run(in, decoding, max(o.NBest, 1), o.Attention)
	attention := s.attention
	if err := s.device.Sync(); err != nil {
		s.device.Close()
		return nil, err
	}
	p.release(s)
	p.contents.rerank(forms, in)

	hypotheses := make([]Hypothesis, len(forms))
	for i, form := range forms {
		h := &hypotheses[i]
		*h = Hypothesis{
			Symbols: in.symbols(form.Symbols), Reading: reading, Input: in, Sources: form.Sources,
			Probabilities: form.Probabilities, LogProbability: form.LogProbability + reading.LogPrior,
		}
		h.Form = p.contents.Pipeline.Write(h.Symbols, h.Sources, reading)
		for _, state := range form.States {
			if o.Attention {
				h.Attention = append(h.Attention, attention[state])
			}
		}
	}
	return hypotheses, nil
}

// best returns the n likeliest different forms. Equal ones pool their probability.
func (p *Parser) best(hypotheses []Hypothesis, n int) []Hypothesis {
	byProbability := func(a, b Hypothesis) int { return cmp.Compare(b.LogProbability, a.LogProbability) }
	slices.SortStableFunc(hypotheses, byProbability)
	distinct := hypotheses[:0]
	for _, h := range hypotheses {
		same := slices.IndexFunc(distinct, func(kept Hypothesis) bool {
			return len(kept.Form) == len(h.Form) && p.contents.Pipeline.Same(kept.Form, h.Form)
		})
		if same < 0 {
			distinct = append(distinct, h)
		} else {
			kept := &distinct[same].LogProbability
			*kept = min(0, pipeline.LogAdd(*kept, h.LogProbability))
		}
	}
	slices.SortStableFunc(distinct, byProbability)
	return distinct[:min(n, len(distinct))]
}
