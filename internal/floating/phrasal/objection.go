package phrasal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
	"github.com/purport/purport/internal/language/doubt"
)

// blockedLead is the lead in score by which a call that fails or changes
// nothing is taken to be what the user meant, over another call of its method.
const blockedLead = 1.0

// read spells out a call, and says why it should not be made even if it is the
// best. The filter and the freedom to pass over words nearly always leave some
// call, even for an instruction that asks for the impossible.
func (p *Problem) read(c *call, rivals []*call, w *learn.Weights) kb.Reading {
	reading := kb.Reading{Calls: c.calls, Form: p.form(c), Unused: p.unused(c), Doubts: p.moodDoubts()}
	if reading.Doubts == nil {
		reading.Doubts = p.objections(p.blockedRival(c, rivals, w), w)
	}
	return reading
}

// Unfit says why an instruction has no candidate.
func (p *Problem) Unfit(w *learn.Weights) []doubt.Doubt {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if doubts := p.moodDoubts(); doubts != nil {
		return doubts
	}
	if calls := p.complete(p.search(w), w); len(calls) > 0 {
		best := calls[0]
		for _, c := range calls {
			if c.score > best.score {
				best = c
			}
		}
		return p.objections(best, w)
	}
	if doubts := p.incomplete(); doubts != nil {
		return doubts
	}
	return kb.Doubt(doubt.OffTopic, offTopic)
}

const offTopic = "no word of the instruction names a method that can act on this state"

// blockedRival returns the call that fails or changes nothing, if the words fit it
// at least as well as they fit c, and else c.
func (p *Problem) blockedRival(c *call, rivals []*call, w *learn.Weights) *call {
	best := c
	for _, rival := range rivals {
		least := c.score + blockedLead
		if rival.method != c.method {
			least = c.score - 1e-9
		}
		if !rival.outcome.Useful() && rival.score > least && (best == c || rival.score > best.score) && p.misfits(rival, w) == nil {
			best = rival
		}
	}
	return best
}

func (p *Problem) objections(c *call, w *learn.Weights) []doubt.Doubt {
	if doubts := p.misfits(c, w); doubts != nil {
		return doubts
	}
	if c.outcome.Err != nil {
		return kb.Doubt(kb.NotAllowed, "%s fails: %v", p.form(c), c.outcome.Err)
	}
	if !c.outcome.Useful() {
		return kb.Doubt(kb.NothingToDo, "there is nothing to do: %s changes nothing", p.form(c))
	}
	for i, t := range c.method.targets {
		limits, limited := p.limits(c.method, t)
		for _, made := range c.calls {
			if n := p.First(made.Args[i]); limited && t.replaces && (n.Number < limits[0] || n.Number > limits[1]) {
				return kb.Doubt(kb.NotAllowed, "%s must be from %v to %v, not %s", t.property, limits[0], limits[1], n)
			}
		}
	}
	return nil
}

// misfits finds the first way in which a call differs from what the words ask for.
func (p *Problem) misfits(c *call, w *learn.Weights) []doubt.Doubt {
	if !p.isAskedFor(c, w) {
		if doubts := p.incomplete(); doubts != nil {
			return doubts
		}
		return kb.Doubt(doubt.OffTopic, offTopic)
	}
	if doubts := slices.Concat(p.strayMentions(c), p.strayWords(c, w)); doubts != nil {
		return doubts
	}
	for _, check := range [...]func(*call) []doubt.Doubt{p.otherVerb, p.strayFunctionWord, p.missingSubject, p.missingGoal, p.strainedCondition, p.wrongObject, p.tooMany} {
		if doubts := check(c); doubts != nil {
			return doubts
		}
	}
	return nil
}

// incomplete explains why a method that the main verb names gave no call.
func (p *Problem) incomplete() []doubt.Doubt {
	for _, f := range p.methods {
		if p.verb < 0 || p.kin[f.number][p.verb] != same {
			continue
		}
		for _, m := range p.mentions {
			for _, o := range f.options[m.number] {
				if c := o.condition; c != nil && family(c.sense.kind) == nameSense && c.step == nil && p.Size(c.members) > 1 && !p.Fits(c.members, f.params[o.param]) {
					return []doubt.Doubt{p.doubt(doubt.Ambiguous, m.start, m.end, "%q fits more than one; say which")}
				}
			}
		}
		for i := range p.tokens {
			if p.isStrange(i) {
				return []doubt.Doubt{p.doubt(doubt.UnknownName, i, i+1, "nothing is known as %q")}
			}
		}
		return kb.Doubt(doubt.Unsupported, "%s takes %v, and the instruction does not give that", p.methodName(f), f.params)
	}
	return nil
}

// unused lists the mentions and words that a call does not account for.
func (p *Problem) unused(c *call) (unused []string) {
	left := p.leftovers(c)
	for i, token := range p.tokens {
		if m := p.owner[i]; m != nil && m.start == i && p.ignores(c, m) {
			unused = append(unused, english.Join(p.tokens[m.start:m.end]))
		}
		if slices.Contains(left, i) || p.idle[i] == aside && p.owner[i] == nil && token.Part == english.Content {
			unused = append(unused, token.Raw)
		}
	}
	return unused
}

func (p *Problem) strayMentions(c *call) (doubts []doubt.Doubt) {
	for _, m := range p.mentions {
		kind, message := doubt.UnusedWords, "nothing agrees with both %q and the rest of the instruction"
		switch next := p.mentions[min(m.number+1, len(p.mentions)-1)]; {
		case !p.ignores(c, m):
			continue
		case m.kind() == placeSense && p.is(m.end, "of") && next.preposition == "to" && c.uses(next) && len(c.method.params) > 1:
			continue // "to the top of the shelf" at least reaches the shelf
		case p.isDelay(m), m.kind() == timeSense && p.timeOrder(c.method.subjectType()) == nil:
			kind, message = doubt.Condition, "%q puts it off, and a call can only be made now"
		case slices.ContainsFunc(m.senses, func(sn sense) bool { return sn.kind == limitSense }):
			message = "the application gives no limits for %q; say a number"
		}
		doubts = append(doubts, p.doubt(kind, m.start, m.end, message))
	}
	return doubts
}

func (p *Problem) strayWords(c *call, w *learn.Weights) (doubts []doubt.Doubt) {
	var said []string
	for _, i := range p.leftovers(c) {
		switch {
		case p.isHarmless(c, i) || !p.isProper(i) && !p.vocabulary.has(p.tokens[i].Lemma) && p.isTaught(w, "word", i, c.method):
		case p.isProper(i) || p.isStrange(i) && p.missingSubject(c) != nil:
			doubts = append(doubts, p.doubt(doubt.UnknownName, i, i+1, "nothing is known as %q"))
		default:
			said = append(said, p.tokens[i].Raw)
		}
	}
	if said != nil {
		message := fmt.Sprintf("%s does not account for %q", p.methodName(c.method), strings.Join(said, ", "))
		doubts = append(doubts, doubt.Doubt{Kind: doubt.UnusedWords, Words: said, Message: message})
	}
	return doubts
}

// strayFunctionWord finds a small word that changes the meaning, and that the call ignores.
func (p *Problem) strayFunctionWord(c *call) []doubt.Doubt {
	kin := p.kin[c.method.number]
	for i, token := range p.tokens {
		// A particle counts even where it is also a constant, as in "and turn on the hall".
		if m := p.owner[i]; m != nil && (m.end > m.start+1 || !p.is(i, particles) || c.hasValue()) || p.idle[i] != 0 {
			continue
		}
		namesAnother := kin[i] != same && slices.ContainsFunc(p.kin, func(other []string) bool { return other[i] == same })
		kind, message := doubt.UnusedWords, ""
		switch {
		case p.marksException(i) && !p.isHeeded(c, i), p.is(i, english.Negators) && !p.marksException(i) && !p.is(i+1, "more less fewer") && kin[i] == "":
			kind, message = doubt.Negation, "%q may reverse the meaning"
		case p.isParticle(i) && !p.isMerePreposition(i) && kin[i] == "" && (namesAnother || i == p.particle && p.verbAt(p.verb) != p.tokens[p.verb].Lemma) && !p.givesDirection(c, i) && !p.is(i+1, "of to"):
			message = "%q asks for something other than " + p.methodName(c.method)
		case i > p.verb && p.isFree(i) && p.is(i-1, english.Coordinators+" .") && token.Text == token.Lemma && p.opensRequest(i) && (namesAnother || len(c.method.params) > 1 && kin[i] != ""):
			message = "%q starts another instruction"
		case p.is(i, "some several few most") && !p.is(i-1, "at"), p.is(i, "or") && p.number == "one" && p.kind(i+1)+p.kind(i+2) != "" && !p.is(i+1, "more less fewer"):
			kind, message = doubt.Ambiguous, "%q leaves open which are meant"
		case p.is(i, "his her him their them those") && !p.is(i+1, "that which who with in on from") && !anyWithin(0, i, func(j int) bool { return p.owner[j] != nil || isPlural(p.tokens[j]) }) && (!p.is(i, "those") || !p.isFree(i+1) && p.kind(i+1) == ""):
			kind, message = doubt.UnknownName, "nothing that was said before is %q"
		case p.is(i, "before after than") && !slices.ContainsFunc(p.mentions, func(m *mention) bool {
			return m.start > i && (m.compared || m.senses[0].isRange || m.negated) || p.openEnd(m) == i
		}) && kin[i] == "" && !p.isInPhrase(i):
			kind, message = doubt.Condition, "%q is followed by nothing to compare with"
		default:
			continue
		}
		return []doubt.Doubt{p.doubt(kind, i, i+1, message)}
	}
	return nil
}

func (p *Problem) givesDirection(c *call, i int) bool {
	return slices.ContainsFunc(c.args[:], func(a argument) bool {
		return a.value != nil && (a.value.update != nil || a.value.node.Sort == kb.Number && p.directionAt(i) != 0)
	})
}

// isHeeded reports whether the call spares what follows an exception's word.
func (p *Problem) isHeeded(c *call, marker int) bool {
	next := slices.IndexFunc(p.mentions, func(m *mention) bool { return m.start > marker })
	if next < 0 {
		return p.keeps(marker) && p.hasWithin(marker, len(p.tokens), "else rest others other")
	}
	return p.mentions[next].excepted || !p.keeps(marker) && p.exceptionBefore(p.mentions[next].start) > marker
}

// strainedCondition finds a mention that is read in some way only because the
// natural one selects nothing.
func (p *Problem) strainedCondition(c *call) []doubt.Doubt {
	for i, arg := range c.args {
		for t := arg.kept; t != nil; t = t.previous {
			m, isSubject := t.mention, i == c.method.subject
			isVerbal := p.explains(c.method, m) && m.start <= p.verb+2 && m.kind() == flagSense // "end the sale"
			isGoal := isSubject && family(m.kind()) == nameSense && t.step != nil && p.prepositionFor(c.method, m, option{param: i, condition: t.condition}) == "to" &&
				p.naming(m, t.path) == unnamed && (!p.isFree(m.start-2) || isPlural(p.tokens[m.start-2]))
			if isVerbal || isGoal || p.isRoundabout(m, t.condition, !isSubject) {
				return []doubt.Doubt{p.doubt(doubt.UnknownName, t.mention.start, t.mention.end, "%q names no "+string(t.start))}
			}
		}
	}
	for t := range c.terms() {
		m, r := t.mention, t.relation
		message := ""
		isBare := len(m.before) == 0 || m.before.has("number") || m.before.meets(p.vocabulary) && p.isNumbered(t.owner)
		switch {
		case t.manner == "index" && t.sense.kind == numeralSense && isBare && p.isNumbered(t.owner):
			message = "%q is not a value of what it would act on; for a position, use an ordinal"
		case t.detour && t.backward && m.possessive && t.step.Property == c.method.targets[1].property, // "Ana's mentor" is what changes
			t.sense.kind == constantSense && t.previous == nil && m.preposition == "to" && p.takes(t.sense.node.Sort),
			t.fit < 0 && !t.detour, m.unit.Scale != "" && (r.Name == kb.Index || p.naming(m, t.path) == unnamed && !p.hasUnit(m, r)):
			message = "nothing agrees with both %q and the rest of the instruction"
		case t.compared && t.pivot == nil && r.Range == kb.Number && p.naming(m, t.path) == unnamed && p.quantities(t.owner) > 1,
			t.ranked && t.sense.kind == degreeSense && t.fit == 0 && (p.quantities(t.owner) > 1 || !english.In(english.SenseName(t.sense.scale), "size length height") && t.sense.scale != ""):
			return []doubt.Doubt{p.doubt(doubt.Ambiguous, m.start, m.end, "it is not clear what %q measures; name the property")}
		default:
			continue
		}
		return []doubt.Doubt{p.doubt(doubt.UnknownName, m.start, m.end, message)}
	}
	return nil
}

func (s *sentence) hasUnit(m *mention, r *kb.Relation) bool {
	_, ok := s.inUnits(1, m.unit, s.propertyWords[r.Property])
	return ok
}
