package parser

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/language/lattice"
	"github.com/purport/purport/internal/language/pipeline"
)

// MaxBeam limits the width of a search, and the number of its results.
const MaxBeam = 256

// Options says how to parse. The zero value asks for the model's best form.
type Options struct {
	Beam, NBest int
	Lexicons    []*data.Lexicon // names beyond the model's
	Explain     bool            // whether to record attention and the deciding examples
	Turn        *data.Turn
	Dates       dates.Settings
}

// For returns the options with an example's own turn, whose time may be left to them.
func (o Options) For(e data.Example) Options {
	if e.Turn != nil {
		turn := *e.Turn
		if turn.Now.IsZero() && o.Turn != nil {
			turn.Now = o.Turn.Now
		}
		o.Turn = &turn
	}
	return o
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
	decoder.Recall
	// Calls is the form, if forms are tool calls.
	Calls []calls.Call
	// Doubtful says that a date might well have been meant otherwise, or that a value was
	// left out for breaking its schema.
	Doubtful bool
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
	if o.Beam < 0 || o.NBest < 0 || max(o.Beam, o.NBest) > MaxBeam {
		return nil, fmt.Errorf("the beam and the number of forms must be between 1 and %d", MaxBeam)
	}
	dated, ambiguous := p.contents.Pipeline.DatesIn(sentence, o.Turn, o.Dates)
	readings, err := p.contents.Pipeline.Read(sentence, append(dated, o.Lexicons...)...)
	if err != nil {
		return nil, err
	}
	var all []Hypothesis
	if p.contents.Pipeline.Tools == nil {
		all, err = p.parseReadings(readings, o)
	} else if len(readings[0].Words) > 0 {
		all, err = p.parseCalls(readings[0], o)
	}
	for i := range all {
		all[i].Lessons, all[i].Doubtful = lessons, all[i].Doubtful || ambiguous
	}
	return all, err
}

func (p *Parser) parseReadings(readings []pipeline.Sentence, o Options) ([]Hypothesis, error) {
	described := make([]*pipeline.Sentence, len(readings))
	for i := range readings {
		described[i] = &readings[i]
	}
	if err := p.engine.reader.Describe(described...); err != nil {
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
	return all, nil
}

// Decode returns the forms of one reading, in order. Some may be the same form
// with its conjuncts in another order.
func (p *Parser) Decode(reading pipeline.Sentence, in *Input, o Options) ([]Hypothesis, error) {
	decoding := &p.contents.Decoding
	search := decoder.Options{Beam: max(cmp.Or(o.Beam, decoding.Beam), o.NBest), Wanted: max(o.NBest, 1), Explain: o.Explain}
	var forms []decoder.Form
	if err := p.inSession(func(s *session) { forms = s.decode(in, search) }); err != nil {
		return nil, err
	}

	hypotheses := make([]Hypothesis, len(forms))
	for i, form := range forms {
		h := &hypotheses[i]
		*h = Hypothesis{
			Symbols: in.symbols(form.Symbols), Reading: reading, Input: in, Sources: form.Sources,
			Probabilities: form.Probabilities, Attention: form.Attention, Recall: form.Recall,
			LogProbability: form.LogProbability + reading.LogPrior,
		}
		h.Recalled += reading.LogPrior
		h.Form = p.contents.Pipeline.Write(h.Symbols, h.Sources, reading)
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
			*kept = min(0, lattice.LogAdd(*kept, h.LogProbability))
		}
	}
	slices.SortStableFunc(distinct, byProbability)
	return distinct[:min(n, len(distinct))]
}
