package parser

import (
	"cmp"
	"fmt"
	"math"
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
	// Lessons has the ids of the lessons that were used, the weightiest example's first, and
	// some perhaps twice. Where they reworded the sentence, Reading is that of the new wording.
	Lessons []int
	// Corrections has the slips that were mended.
	Corrections []Correction

	taught    bool     // a lesson has the sentence word for word
	ambiguous []string // the values that make it doubtful, as typed
	verbatim  []bool   // for tool calls, the words that are copied as text
	commanded []bool   // and those that are part of a command
	offTopic  float64  // the probability that the sentence is one of those given as such
}

// Parse returns a sentence's likeliest different forms, best first. A sentence
// with no words has none.
func (p *Parser) Parse(sentence string, o Options) ([]Hypothesis, error) {
	if o.Beam < 0 || o.NBest < 0 || max(o.Beam, o.NBest) > MaxBeam {
		return nil, fmt.Errorf("the beam and the number of forms must be between 1 and %d", MaxBeam)
	}
	p, taught := p.literally(sentence, o)
	if taught != nil {
		return taught, nil
	}
	reworded, lessons, err := p.Reword(sentence, o.Lexicons)
	if err != nil {
		return nil, err
	}
	if reworded != sentence && p.holds(sentence, o.Lexicons) { // an example goes before any rule
		reworded, lessons = sentence, nil
	} else if reworded != sentence {
		if p, taught = p.literally(reworded, o); taught != nil {
			taught[0].Lessons = append(taught[0].Lessons, lessons...)
			return taught, nil
		}
	}
	all, err := p.parseAsWorded(reworded, o)
	if len(all) > 0 && reworded != sentence && !p.rewriter.Quotes(lessons) {
		if spared := spare(sentence, &all[0]); spared != "" {
			all, err = p.parseAsWorded(spared, o)
		}
	}
	for i := range all {
		all[i].Lessons = slices.Concat(all[i].Lessons, lessons)
	}
	return all, err
}

func (p *Parser) parseAsWorded(sentence string, o Options) ([]Hypothesis, error) {
	dated, ambiguous := p.contents.Pipeline.DatesIn(sentence, o.Turn, o.Dates)
	lexicons := slices.Concat(dated, o.Lexicons)
	w, err := p.word(sentence, lexicons)
	if err != nil {
		return nil, err
	}
	var everyday func(string) bool
	if len(o.Lexicons) > 0 {
		everyday = func(word string) bool { return p.count(word) > 0 }
	}
	readings := p.contents.Pipeline.ReadTokens(w.text, w.tokens, everyday, lexicons...)
	var all []Hypothesis
	if p.contents.Pipeline.Tools == nil {
		all, err = p.parseReadings(readings, o)
	} else if len(readings[0].Words) > 0 {
		all, err = p.parseCalls(readings[0], w.tokens, o)
	}
	for i := range all {
		h := &all[i]
		h.Doubtful, h.Corrections = h.Doubtful || ambiguous, w.listed(sentence, h)
	}
	return all, err
}

func (p *Parser) parseReadings(readings []pipeline.Sentence, o Options) ([]Hypothesis, error) {
	var all []Hypothesis
	for i := 0; i < len(readings) && all == nil; i++ {
		if e, ok := p.worded(&readings[i]); ok {
			all = append(all, p.given(readings[i], e, p.contents.Pipeline.Write(e.symbols, nil, readings[i])))
		}
	}
	if all != nil && o.NBest <= 1 {
		return all, nil
	}
	described := make([]*pipeline.Sentence, len(readings))
	for i := range readings {
		described[i] = &readings[i]
	}
	if err := p.engine.reader.Describe(p.pause, described...); err != nil {
		return nil, err
	}
	for _, reading := range readings {
		// A reading's prior bounds the probability of all its forms.
		if len(reading.Words) == 0 || len(all) >= max(o.NBest, 1) && all[len(all)-1].LogProbability >= reading.LogPrior {
			continue
		}
		found, err := p.Decode(reading, p.contents.Encode(reading), o)
		if err != nil {
			return nil, err
		}
		for i := 0; len(o.Lexicons) > 0 && len(readings) > 1 && i < len(found); i++ {
			// The prior has not seen added names, so it is for the forms to show which belong.
			found[i].LogProbability -= math.Log1p(p.audit(&found[i]).audit.Odds)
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
	var lessons []int
	var offTopic float64
	if p.amended != nil {
		in.taught = p.amended.symbols
	}
	if err := p.inSession(func(s *session) { forms = s.decode(in, search); lessons, offTopic = usedLessons(s.votes), s.offTopic }); err != nil {
		return nil, err
	}

	hypotheses := make([]Hypothesis, len(forms))
	for i, form := range forms {
		h := &hypotheses[i]
		*h = Hypothesis{
			Symbols: in.symbols(form.Symbols), Reading: reading, Input: in, Sources: form.Sources,
			Probabilities: form.Probabilities, Attention: form.Attention, Recall: form.Recall,
			LogProbability: form.LogProbability + reading.LogPrior, Lessons: lessons, offTopic: offTopic,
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
