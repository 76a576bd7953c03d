package phrasal

import (
	"slices"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// joinRanges makes one mention of "between 2 and 5" and of "floors 2 to 5".
func (s *sentence) joinRanges() {
	for i := 1; i < len(s.mentions); i++ {
		a, b := s.mentions[i-1], s.mentions[i]
		var senses []sense
		for _, first := range a.senses {
			for _, last := range b.senses {
				low, high := s.First(first.bound(0)), s.First(last.bound(1))
				if kb.Ordered(low.Sort) && low.Sort == high.Sort && low.Number < high.Number && s.spansRange(a, b, low.Sort) {
					senses = append(senses, s.span(first.kind, low, high))
				}
			}
		}
		if senses != nil {
			s.release(a.start, b.end)
			s.claim(&mention{start: a.start, end: b.end, senses: senses})
		}
	}
}

// bound returns the lower (0) or upper (1) end of what a sense stands for.
func (sn *sense) bound(end int) kb.Set {
	if sn.bounds[end] != kb.Empty {
		return sn.bounds[end]
	}
	return sn.values
}

func (s *sentence) spansRange(a, b *mention, sort world.Type) bool {
	link := a.end
	if english.UnitOf(s.at(link).Lemma).Scale != "" {
		link++
	}
	switch {
	case s.skip(link+1, "$ € £ the") != b.start:
		return false
	case s.is(link, "and"):
		return s.hasWithin(a.start-3, a.start, "between")
	case s.is(link, "through thru"), s.is(link, "-"):
		return true
	case !s.is(link, "to until"):
		return false
	}
	// "From 2 to 5" changes a value, unless no method that is named takes one, or another follows.
	isExact := func(method int) bool { return s.verb >= 0 && s.kin[method][s.verb] == same }
	takesOne := anyWithin(0, len(s.kin), func(method int) bool {
		return s.isNamed(method) && (isExact(method) || !anyWithin(0, len(s.kin), isExact) || english.In(s.at(s.verb).Lemma, "set change update")) && slices.ContainsFunc(s.App.Methods[method].Params, func(t world.Type) bool {
			return sort == kb.Number && isNumeric(t) || sort != kb.Number && t == world.Time
		})
	})
	return !takesOne || slices.ContainsFunc(s.mentions, func(m *mention) bool {
		return m.start >= b.end && family(m.kind()) == family(b.kind()) && s.hasWithin(m.start-2, m.start, "to by")
	})
}
