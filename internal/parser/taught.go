package parser

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/lattice"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/wordclass"
	"github.com/purport/purport/internal/parser/account"
	"github.com/purport/purport/internal/parser/memory"
)

func (p *Parser) ledger() *account.Ledger {
	if p.amended != nil {
		return p.amended.ledger
	}
	return p.contents.Ledger
}

// memory returns the one that decodes, or nil.
func (p *Parser) memory() *memory.Memory {
	m := p.contents.Memory
	if m != nil && p.amended != nil {
		m = p.amended.memory
	}
	return m
}

func courtesiesOf(s *pipeline.Sentence) []wordclass.Run { return wordclass.Courtesies(s.Copies) }

// literally returns the form that was taught for just this sentence, if any. Otherwise it returns
// the parser to go on with, which for a training sentence has no taught examples.
func (p *Parser) literally(sentence string, o Options) (*Parser, []Hypothesis) {
	a, c := p.amended, p.contents
	if a == nil || a.trained == nil || o.Turn != nil && len(o.Turn.Pending) > 0 {
		return p, nil
	}
	key := c.wording(sentence)
	if e, ok := a.literal[key]; ok {
		tokens, _ := c.Pipeline.Tokenize(sentence) // it has the words of one that was
		symbols, _ := c.Pipeline.Tokens(e.form)
		h := p.given(c.Pipeline.Plain(sentence, tokens), exact{lesson: e.lesson, symbols: symbols}, e.form)
		if box := c.Pipeline.Tools; box != nil {
			parsed, _ := calls.Parse(e.form)
			if slices.ContainsFunc(parsed, func(call calls.Call) bool { return box.Check(call) != nil }) {
				return p, nil // the tools have changed since
			}
			h.Calls, h.Form = append([]calls.Call{}, parsed...), box.Print(parsed)
			h.verbatim, h.commanded = make([]bool, len(tokens)), make([]bool, len(tokens))
		}
		h.Doubtful = e.day != "" && e.day != dayOf(o.Turn) // "tomorrow" is another day now
		return p, []Hypothesis{h}
	} else if a.trained(key) {
		plain := *p
		if plain.amended = nil; c == a.contents {
			plain.contents = p.Base().contents
		}
		return &plain, nil
	}
	return p, nil
}

// worded returns the form that was taught for a reading's words.
func (p *Parser) worded(s *pipeline.Sentence) (e exact, ok bool) {
	if p.amended != nil && len(p.amended.worded) > 0 {
		e, ok = p.amended.worded[wordingOf(s)]
	}
	return e, ok
}

// Holds reports whether a taught example has a sentence's very words.
func (p *Parser) Holds(sentence string) bool { return p.holds(sentence, nil) }

func (p *Parser) holds(sentence string, lexicons []*data.Lexicon) bool {
	if p.amended == nil {
		return false
	}
	readings, _ := p.contents.Pipeline.Read(sentence, lexicons...) // one that is too long has none
	_, literal := p.amended.literal[p.contents.wording(sentence)]
	return literal || slices.ContainsFunc(readings, func(s pipeline.Sentence) bool { _, ok := p.worded(&s); return ok })
}

func dayOf(turn *data.Turn) string { return calls.Now(turn).Format(time.DateOnly) }

func (p *Parser) given(reading pipeline.Sentence, e exact, form string) Hypothesis {
	n := len(e.symbols)
	return Hypothesis{
		Form: form, Symbols: e.symbols, Reading: reading, Input: p.contents.Encode(reading), Lessons: []int{e.lesson}, taught: true,
		Sources: slices.Repeat([]int{-1}, n), Probabilities: slices.Repeat([]float32{1}, n),
		Attention: slices.Repeat([][]float32{memory.Attention(-1, len(reading.Words))}, n),
	}
}

// leastVote is the weight from which a lesson counts as used.
const leastVote = 0.05

// usedLessons returns the weightiest first.
func usedLessons(votes []memory.LessonVote) (ids []int) {
	for _, vote := range slices.SortedStableFunc(slices.Values(votes), func(a, b memory.LessonVote) int { return cmp.Compare(b.Weight, a.Weight) }) {
		if vote.Weight >= leastVote {
			ids = append(ids, vote.ID)
		}
	}
	return ids
}

// lessonsShare returns how much of a sentence the lessons account for, from 0 to 1.
func lessonsShare(votes []memory.LessonVote) (share float64) {
	for _, vote := range votes {
		share += float64(vote.Weight)
	}
	return min(max(2*share, 0), 1)
}

// LessonSharpness turns a lesson's vote into log probability. From about a third, its form
// beats one that a network is sure of.
var LessonSharpness = 16.0

// heed raises the forms that lessons vote for among the networks', and adds any that those lack.
func (s *session) heed(forms []decoder.Form, in *Input) []decoder.Form {
	var votes []memory.LessonVote
	for _, vote := range s.votes {
		if at := slices.IndexFunc(votes, func(v memory.LessonVote) bool { return slices.Equal(v.Symbols, vote.Symbols) }); at >= 0 {
			votes[at].Weight += vote.Weight
		} else {
			votes = append(votes, vote)
		}
	}
	total := func() float64 {
		sum := math.Inf(-1)
		for _, f := range forms {
			sum = lattice.LogAdd(sum, f.LogProbability)
		}
		return sum
	}
	before, heeded := total(), false
	for _, vote := range votes {
		if vote.Weight < leastVote || len(forms) == 0 || !in.has(vote.Symbols) {
			continue
		}
		at := slices.IndexFunc(forms, func(f decoder.Form) bool { return slices.Equal(f.Symbols, vote.Symbols) })
		if n := len(vote.Symbols); at < 0 {
			at, forms = len(forms), append(forms, decoder.Form{
				Symbols: vote.Symbols, Sources: slices.Repeat([]int{-1}, n), Probabilities: slices.Repeat([]float32{min(vote.Weight, 1)}, n),
				Attention: slices.Repeat([][]float32{memory.Attention(-1, len(in.Words))}, n), LogProbability: math.Inf(-1),
			})
		}
		forms[at].LogProbability, heeded = max(forms[at].LogProbability, before-rerankMargin)+LessonSharpness*float64(vote.Weight), true
	}
	if !heeded {
		return forms
	}
	after := total()
	for i := range forms {
		forms[i].LogProbability += before - after
	}
	slices.SortStableFunc(forms, func(a, b decoder.Form) int { return cmp.Compare(b.LogProbability, a.LogProbability) })
	return forms
}

// has reports whether the sentence has all the placeholders of a form.
func (in *Input) has(ids []int32) bool {
	return !slices.ContainsFunc(in.symbols(ids), func(symbol string) bool {
		_, name := in.codec.Pipeline.IsPlaceholder(symbol)
		return name && !slices.Contains(in.Words, symbol)
	})
}

// StandsBeyond reports whether the examples have a stemmed word for something that a form lacks.
func (p *Parser) StandsBeyond(word string, h *Hypothesis) bool {
	ledger := p.ledger()
	return ledger != nil && ledger.Stands(word, new(p.contents.statement(&h.Reading, h.Symbols, h.outline())))
}
