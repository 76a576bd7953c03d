package phrasal

import (
	"math"
	"slices"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
	"github.com/purport/purport/internal/language/doubt"
)

// vagueVerbs need other words to name a method.
const vagueVerbs = english.Light + " " + english.Discard + " " + english.Create

// isAskedFor reports whether the words point to the call's method: by a word that
// is telling in itself, by the whole of a phrase, or by a value that only it takes.
func (p *Problem) isAskedFor(c *call, w *learn.Weights) bool {
	f := c.method
	if f.repeats || p.isTaught(w, "verb", p.verb, f) || c.outcome.Effect.Kind != kb.Sets && p.verbMeans(c.outcome.Effect.Kind) {
		return true
	}
	var matched []int
	for _, i := range p.matches(f) {
		if m := p.owner[i]; m == nil || !c.uses(m) && p.explains(f, m) {
			matched = append(matched, i)
		}
	}
	if p.saysAnyPhrase(f, matched) {
		return true
	}
	// "Download" is not for deleteDownloads, if another method has all of it.
	isOutdone := slices.ContainsFunc(p.methods, func(other *method) bool {
		theirs := p.matches(other)
		return len(matched) > 0 && !c.hasValue() && !slices.ContainsFunc(matched, func(i int) bool { return !slices.Contains(theirs, i) }) &&
			other.subjectType() == f.subjectType() && len(other.params) == len(f.params) && p.saysAnyPhrase(other, matched)
	})
	return !isOutdone && (slices.ContainsFunc(matched, func(i int) bool { return p.isTelling(f, i) }) || p.argumentsAsk(c))
}

// matches returns the places of the words that relate to a method, other than types and names.
func (s *sentence) matches(f *method) (places []int) {
	for i, kin := range s.kin[f.number] {
		if kin != "" && s.partOfSentence(i) != "type" && family(s.kind(i)) != nameSense {
			places = append(places, i)
		}
	}
	return places
}

// isTelling reports whether token i names a method without the rest of its phrase,
// as "paid" does markPaid, and "sale" does not endSale.
func (s *sentence) isTelling(f *method, i int) bool {
	if s.kin[f.number][i] != same {
		return !english.In(s.verbAt(i), vagueVerbs) && (!s.is(i, particles) || s.verbAt(s.verb) == s.at(s.verb).Lemma)
	}
	return slices.ContainsFunc(s.methodPhrases[f.number], func(phrase words) bool {
		place := slices.Index(phrase, s.tokens[i].Lemma)
		if place == 0 {
			return !english.In(phrase[0], vagueVerbs) && verbOf(phrase) == phrase[0]
		}
		return place > 0 && english.In(phrase[0], english.Light+" "+english.Create) && !english.In(verbOf(phrase), english.Discard)
	})
}

func (s *sentence) saysAnyPhrase(f *method, tokens []int) bool {
	return slices.ContainsFunc(s.methodPhrases[f.number], func(phrase words) bool { return s.saysPhrase(f, phrase, tokens) })
}

// saysPhrase reports whether some tokens give all of a phrase but its types.
func (s *sentence) saysPhrase(f *method, phrase words, tokens []int) bool {
	verb := verbOf(phrase)
	for j, word := range phrase {
		says := func(i int) bool { return s.kinship(i, words{word}, nil) != "" }
		switch {
		case j == 0 && verb != word:
			says = func(i int) bool { return s.verbAt(i) == verb || s.sharesClass(i, words{verb}) }
		case j == 0:
			says = func(i int) bool {
				return s.kinship(i, words{word}, words{word}) != "" && (s.owner[i] == nil || len(phrase) == 1 || i == 0)
			}
		case s.isTypeWord(word) || english.In(word, plainNouns) || verb == phrase[0]+"_"+word:
			continue
		}
		if !slices.ContainsFunc(tokens, says) {
			return false
		}
	}
	return len(f.params) > 1 || !english.In(verb, english.Light) || slices.ContainsFunc(tokens, func(i int) bool { return s.tokens[i].Lemma == verb })
}

// argumentsAsk reports whether an argument says what to do, as in "make it urgent".
func (p *Problem) argumentsAsk(c *call) bool {
	f, verb := c.method, p.at(p.verb).Lemma
	isLight := english.In(verb, english.Light) && verb != "send"
	for i, arg := range c.args {
		switch {
		case arg.value != nil && isNumeric(f.params[i]): // a number to move to is a place
			return (!english.In(verb, english.Move) || verb == "put" || p.kin[f.number][p.verb] != "" || p.directionAt(p.verb) != 0) && p.isPlausible(f, i, arg.value)
		case f.implied[i] != kb.Empty, arg.value != nil && p.Sort(arg.value.values) != world.String:
			return true
		case arg.value != nil && isLight && p.isKnownValue(f, i, arg.value.values) && !p.says(p.propertyWords[f.targets[i].property]):
			return true
		case i != f.subject && arg.kept != nil && isLight && !p.takesOut(f) && (arg.kept.mention.preposition == "to" || p.kin[f.number][p.verb] != ""):
			return true
		}
	}
	return isLight && slices.ContainsFunc(p.mentions, func(m *mention) bool { return !c.uses(m) && f.presumed.property != "" && p.explains(f, m) })
}

// isPlausible reports whether a number that no word labels is meant for a parameter,
// where the subject has several quantities. It must be of the size of its target's
// values, and in a mere statement, such as "Rex is 9", of no other's.
func (s *sentence) isPlausible(f *method, param int, value *sense) bool {
	if value.update != nil || s.quantities(f.subjectType()) < 2 || !f.targets[param].replaces {
		return true
	}
	isOrder := s.verb >= 0 && !s.hasWithin(0, s.verb, "is are was has")
	for _, r := range s.Relations {
		if r.Owner != f.subjectType() || r.Range != kb.Number {
			continue
		}
		isNear := func(pair kb.Pair) bool {
			old := math.Abs(s.Node(pair.Object).Number)
			return value.node.Number <= 5*old && value.node.Number >= old/10
		}
		if near, isTarget := slices.ContainsFunc(r.Pairs, isNear), r.Property == f.targets[param].property; isTarget && !near && value.node.Number != 0 || !isTarget && near && !isOrder {
			return false
		}
	}
	return true
}

// takesOut reports whether a method takes one entity out of another.
func (s *sentence) takesOut(f *method) bool {
	return len(f.params) == 2 && slices.ContainsFunc(english.Identifier(s.methodName(f)), func(t english.Token) bool { return t.Text == "from" })
}

// isKnownValue reports whether some entity already has a string in the parameter's
// target, and that is no name of its own.
func (s *sentence) isKnownValue(f *method, param int, value kb.Set) bool {
	property := f.targets[param].property
	r := s.findRelation(func(r *kb.Relation) bool { return r.Owner == f.subjectType() && r.Property == property })
	return r != nil && !s.identifies(r.Owner, property) && s.Size(value) == 1 && s.Join(r, value) != kb.Empty
}

// isTaught reports whether training tied token i to a method.
func (p *Problem) isTaught(w *learn.Weights, as string, i int, f *method) bool {
	l := featureList{Problem: p}
	l.addSpecific(as, p.at(i).Lemma, p.methodName(f))
	return w.Score(l.list) > 0
}

// otherVerb finds a main verb that is only a synonym for the call's method, and the
// very verb of another that takes the same arguments, or nearer to its name.
func (p *Problem) otherVerb(c *call) []doubt.Doubt {
	verb := p.verbAt(p.verb)
	if p.verb < 0 || p.kin[c.method.number][p.verb] == same || english.In(verb, english.Light) {
		return nil
	}
	for _, f := range p.methods {
		isVerb := func(phrase words) bool { return len(phrase) == 1 && phrase[0] == verb }
		isNearer := p.kin[c.method.number][p.verb] != "" && p.isCalled(f) && !p.isCalled(c.method)
		if slices.Equal(f.params, c.method.params) && (isNearer || slices.ContainsFunc(p.methodPhrases[f.number], isVerb)) {
			return []doubt.Doubt{p.doubt(doubt.UnusedWords, p.verb, p.verb+1, "%q asks for "+p.methodName(f))}
		}
	}
	return nil
}

// isCalled reports whether the main verb removes, and a method's name says no more than that.
func (s *sentence) isCalled(f *method) bool {
	name := nameWords(s.methodName(f)).without(s.typeWords[f.subjectType()])
	return len(name) == 1 && name.within(english.Remove) && english.In(s.verbAt(s.verb), english.Discard)
}
