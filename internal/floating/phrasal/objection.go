package phrasal

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
)

// blockedLead is the lead in score by which a call that fails or changes
// nothing is taken to be what the user meant.
const blockedLead = 1.0

// objection says why the best call should still not be made. The filter and
// the freedom to pass over words nearly always leave some call, even for an
// instruction that asks for the impossible.
func (p *Problem) objection(c *call, rivals []*call, w *learn.Weights) string {
	if p.is(0, english.Prohibitions) || p.is(0, "do please") && p.is(1, english.Prohibitions) {
		return "the instruction says not to act"
	}
	if p.is(0, questionWords) {
		return "that is a question, not an instruction"
	}
	if objection := p.blockedRival(c, rivals); objection != "" {
		return objection
	}
	if !p.isAskedFor(c, w) {
		return "no word of the instruction names a method that can act on this state"
	}
	return cmp.Or(p.secondRequest(c), p.strayMention(c), p.missingSubject(c))
}

const questionWords = "what which who where when why how is are was were does did"

func (p *Problem) blockedRival(c *call, rivals []*call) string {
	best := c
	for _, rival := range rivals {
		if !rival.outcome.Useful() && rival.score > max(best.score, c.score+blockedLead) && p.missingSubject(rival) == "" {
			best = rival
		}
	}
	switch {
	case best == c:
		return ""
	case best.outcome.Err != nil:
		return fmt.Sprintf("%s fails: %v", p.form(best), best.outcome.Err)
	}
	return p.form(best) + " changes nothing"
}

// secondRequest finds the verb of another method after "and".
func (p *Problem) secondRequest(c *call) string {
	for i := range p.tokens {
		opensClause := p.isFree(i) && p.is(i-1, english.Coordinators) && p.tokens[i].Text == p.tokens[i].Lemma && p.partOfSentence(i) != "type"
		namesAnother := slices.ContainsFunc(p.methods, func(f *method) bool { return p.kinship(i, f) == "same" })
		if (opensClause || p.isParticle(i) && !p.is(i-1, "is are")) && namesAnother && p.kinship(i, c.method) == "" {
			return fmt.Sprintf("%q asks for another method than %s; give one instruction at a time", p.tokens[i].Raw, p.methodName(c.method))
		}
	}
	return ""
}

// strayMention finds a name or number that the call ignores, or a value that it
// takes for a position only because nothing has it.
func (p *Problem) strayMention(c *call) string {
	for _, m := range p.mentions {
		if p.ignores(c, m) && m.preposition != "from" && p.identifies(m) {
			return fmt.Sprintf("nothing agrees with both %q and the rest of the instruction", english.Join(p.tokens[m.start:m.end]))
		}
	}
	for _, arg := range c.args {
		for t := arg.kept; t != nil; t = t.previous {
			isBare := len(t.mention.before) == 0 || t.mention.before.has("number")
			if t.manner == "index" && t.sense.kind == numeralSense && isBare && p.isNumbered(t.owner) {
				return fmt.Sprintf("%s is not a value of what it would act on; for a position, use an ordinal", t.sense.node)
			}
		}
	}
	return ""
}

// isNumbered reports whether a number, other than a measure, is all that a
// type's entities are known by.
func (s *sentence) isNumbered(t world.Type) bool {
	has := func(sort world.Type) bool {
		return nil != s.findRelation(func(r *kb.Relation) bool {
			return r.Owner == t && r.Range == sort && !s.propertyWords[r.Property].within(english.Measures)
		})
	}
	return has(kb.Number) && !has(world.String)
}

func (p *Problem) missingSubject(c *call) string {
	if i := c.method.subject; i >= 0 && c.args[i].kept == nil && p.Size(c.Args[i]) > 1 && !p.meansAll(c, c.args[i]) {
		return "the instruction names nothing in the state to act on"
	}
	return ""
}

// isAskedFor reports whether any word points to the call's method.
func (p *Problem) isAskedFor(c *call, w *learn.Weights) bool {
	l := featureList{Problem: p}
	l.addSpecific("verb", p.at(p.verb).Lemma, p.methodName(c.method))
	hasValue := slices.ContainsFunc(c.args[:], func(a argument) bool { return a.value != nil && a.value.kind != textSense })
	return c.method.named || hasValue || p.verbMeans(c.outcome.Effect.Kind) || w.Score(l.list) > 0
}

// identifies reports whether a mention is surely there to pick something out.
func (s *sentence) identifies(m *mention) bool {
	isNumber := family(m.kind()) == cardinalSense || m.kind() == ordinalSense
	return m.kind() == nameSense || m.kind() == timeSense || isNumber && (m.labels().meets(s.vocabulary) || m.preposition == "none")
}

// meansAll tells "the lamps" and "every lamp" from "the lamp" and "the garage
// lamps", and "all but X" from the same with an unknown X.
func (p *Problem) meansAll(c *call, arg argument) bool {
	if arg.excepted != nil {
		return true
	}
	if p.isExcepted(len(p.tokens)) {
		return false
	}
	for i := range p.tokens {
		modifies := p.isUnknown(i) && (p.isFree(i+1) || !p.is(i-1, english.Determiners))
		if m := p.owner[i]; modifies || m != nil && p.ignores(c, m) {
			return false
		}
	}
	return p.number == "every" || p.number == "several" && len(p.unused(c)) == 0
}
