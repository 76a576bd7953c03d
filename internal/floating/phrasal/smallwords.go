package phrasal

import (
	"slices"

	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/language/doubt"
)

// strayFunctionWord finds a small word that changes the meaning, and that the call ignores.
func (p *Problem) strayFunctionWord(c *call) []doubt.Doubt {
	for i := range p.tokens {
		// A particle counts even where it is also a constant, as in "and turn on the hall".
		if m := p.owner[i]; m != nil && (m.end > m.start+1 || !p.is(i, particles) || c.uses(m) && c.hasValue()) || p.idle[i] != 0 {
			continue
		}
		var kind, message string
		switch {
		case p.ignoresNegation(c, i):
			kind, message = doubt.Negation, "%q may reverse the meaning"
		case p.ignoresParticle(c, i):
			kind, message = doubt.UnusedWords, "%q asks for something other than "+p.methodName(c.method)
		case p.startsAnother(c.method, i):
			kind, message = doubt.UnusedWords, "%q starts another instruction"
		case p.leavesOpen(i):
			kind, message = doubt.Ambiguous, "%q leaves open which are meant"
		case p.dangles(i):
			kind, message = doubt.UnknownName, "nothing that was said before is %q"
		case p.comparesNothing(i) && p.kin[c.method.number][i] == "":
			kind, message = doubt.Condition, "%q is followed by nothing to compare with"
		default:
			continue
		}
		return []doubt.Doubt{p.doubt(kind, i, i+1, message)}
	}
	return nil
}

func (p *Problem) ignoresNegation(c *call, i int) bool {
	if !p.marksException(i) {
		return p.is(i, english.Negators) && !p.is(i+1, "more less fewer") && !p.isHyphenated(i) && p.kin[c.method.number][i] == ""
	}
	// The search can only except the next mention, and strayMentions sees that it does.
	if next := slices.IndexFunc(p.mentions, func(m *mention) bool { return m.start > i }); next >= 0 {
		return !p.mentions[next].excepted
	}
	return !p.keeps(i) || !p.hasWithin(i, len(p.tokens), "else rest others other")
}

// isAnothers reports whether token i is a word of some method, but not of f.
func (s *sentence) isAnothers(f *method, i int) bool {
	return s.kin[f.number][i] != same && slices.ContainsFunc(s.kin, func(kin []string) bool { return kin[i] == same })
}

func (p *Problem) ignoresParticle(c *call, i int) bool {
	givesDirection := func(a argument) bool {
		return a.value != nil && (a.value.update != nil || a.value.node.Sort == kb.Number && p.directionAt(i) != 0)
	}
	if !p.is(i, particles) || p.isMerePreposition(i) || p.kin[c.method.number][i] != "" || p.is(i+1, "of to") || slices.ContainsFunc(c.args[:], givesDirection) {
		return false
	}
	return p.isAnothers(c.method, i) || i == p.particle && p.verbAt(p.verb) != p.tokens[p.verb].Lemma
}

// startsAnother reports whether token i is a further verb that one call cannot serve.
func (s *sentence) startsAnother(f *method, i int) bool {
	isVerb := i > s.verb && s.isFree(i) && s.is(i-1, english.Coordinators+" .") && s.tokens[i].Text == s.tokens[i].Lemma && s.opensRequest(i)
	return isVerb && (s.isAnothers(f, i) || len(f.params) > 1 && s.kin[f.number][i] != "")
}

// leavesOpen recognises "some files" and "the hall or the den".
func (s *sentence) leavesOpen(i int) bool {
	return s.is(i, "some several few most") && !s.is(i-1, "at") ||
		s.is(i, "or") && s.number == "one" && s.kind(i+1)+s.kind(i+2) != "" && !s.is(i+1, "more less fewer")
}

// dangles reports whether token i is a pronoun with nothing before it to stand for.
func (s *sentence) dangles(i int) bool {
	isDescribed := s.is(i+1, "that which who with in on from") || s.is(i, "those") && (s.isFree(i+1) || s.kind(i+1) != "")
	return s.is(i, "his her him their them those") && !isDescribed && !anyWithin(0, i, func(j int) bool { return s.owner[j] != nil || isPlural(s.tokens[j]) })
}

func (s *sentence) comparesNothing(i int) bool {
	return s.is(i, "before after than") && !s.isInPhrase(i) && !slices.ContainsFunc(s.mentions, func(m *mention) bool {
		return m.start > i && (m.compared || m.senses[0].isRange || m.negated) || s.openEnd(m) == i
	})
}
