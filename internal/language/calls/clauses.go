package calls

import (
	"slices"

	"github.com/purport/purport/data"
)

// A Cut is where one command may end and another begin. The words from End to Start join them.
type Cut struct{ End, Start int }

// Cuts returns those at a sentence's pauses and conjunctions, in order.
func (s *Sentence) Cuts() (cuts []Cut) {
	for end := 1; end < len(s.Tokens); end++ {
		start := end
		for start < len(s.Tokens) && joiners[s.Tokens[start].Word] {
			start++
		}
		if start < len(s.Tokens) && (start > end || s.Pauses(end)) {
			cuts, end = append(cuts, Cut{end, start}), start
		}
	}
	return cuts
}

// kind is a cut's last conjunction, or else its mark.
func (s *Sentence) kind(c Cut) string {
	switch {
	case c.Start > c.End:
		return s.Tokens[c.Start-1].Word
	case s.Stops(c.End):
		return "."
	}
	return ","
}

func (b *stored) countCuts(s *Sentence) {
	kinds := map[string]bool{}
	for _, c := range s.Cuts() {
		kinds[s.kind(c)] = true
	}
	for kind := range kinds {
		b.Uncut[kind]++
	}
	b.Singles++
}

// Usual estimates the share of single commands that have a cut of that kind inside them.
func (b *Box) Usual(s *Sentence, c Cut) float32 {
	return (1 + float32(max(0, b.Uncut[s.kind(c)]))) / (10 + float32(max(0, b.Singles)))
}

// Part returns the sentence of some words.
func (s *Sentence) Part(from, to int) *Sentence {
	if from == 0 && to == len(s.Tokens) {
		return s
	}
	part, start := *s, s.Tokens[from].Start
	part.Text, part.Tokens = s.Text[start:s.Tokens[to-1].End], slices.Clone(s.Tokens[from:to])
	for i := range part.Tokens {
		part.Tokens[i].Start -= start
		part.Tokens[i].End -= start
	}
	return &part
}

// Coordinates reports whether a value that ends at one word and one that starts at
// another are listed together, as in "the hall, study and the garage".
func (s *Sentence) Coordinates(end, start int) bool {
	joined := s.marksBefore(end, ",")
	for _, token := range s.Tokens[end:start] {
		if !joiners[token.Word] && !determiners[token.Word] {
			return false
		}
		joined = joined || joiners[token.Word]
	}
	return joined
}

// Separate returns examples of one command each: one with several tools is cut between
// their values. It counts those that it had to leave out, for lack of a place to cut.
func (b *Box) Separate(examples []data.Example, names *data.Lexicon) (single []data.Example, leftOut int) {
	for _, e := range examples {
		calls, _ := Parse(e.Form)
		parts := b.parts(e, calls, NewSentence(e.Sentence, e.Turn, names))
		if parts == nil && !slices.ContainsFunc(calls, func(c Call) bool { return c.Name != calls[0].Name }) {
			parts = []data.Example{e}
		}
		if single = append(single, parts...); parts == nil {
			leftOut++
		}
	}
	return single, leftOut
}

// parts returns an example for each call, or nil. Each ends at the first cut before
// which all its values lie.
func (b *Box) parts(e data.Example, calls []Call, s *Sentence) (parts []data.Example) {
	if len(calls) < 2 || e.Turn != nil && e.Turn.Pending != nil {
		return nil
	}
	said := func(c Call, from, to int) (count int) {
		d, _ := b.Align(data.Example{Form: b.Print([]Call{c})}, s.Part(from, to))
		for _, f := range d.Fillings {
			count += min(f.To, 1)
		}
		return count
	}
	all, from, cuts := len(s.Tokens), 0, append(s.Cuts(), Cut{len(s.Tokens), len(s.Tokens)})
	for i, c := range calls {
		spare := len(cuts) - (len(calls) - i)
		at := slices.IndexFunc(cuts, func(cut Cut) bool { return said(c, from, cut.End) >= said(c, 0, all) })
		if at < 0 || at > spare {
			return nil
		} else if i == len(calls)-1 {
			at = spare
		}
		part := e
		part.Sentence, part.Form = s.Part(from, cuts[at].End).Text, b.Print([]Call{c})
		parts, from, cuts = append(parts, part), cuts[at].Start, cuts[at+1:]
	}
	return parts
}
