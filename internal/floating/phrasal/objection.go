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

const (
	offTopic  = "no word of the instruction names a method that can act on this state"
	disagrees = "nothing agrees with both %q and the rest of the instruction"
)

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
		if f.subject >= 0 && p.number != "one" && p.Size(f.all[f.subject]) > maxCalls {
			return kb.Doubt(doubt.Unsupported, "%s takes %v, which the instruction does not give in up to %d calls; select fewer", p.methodName(f), f.params, maxCalls)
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
		kind, message := doubt.UnusedWords, disagrees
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
