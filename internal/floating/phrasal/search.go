package phrasal

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
)

// hypothesis is a method with a use for each mention so far.
type hypothesis struct {
	parent       *hypothesis
	method       *method
	args         [world.MaxParams]argument
	used         uint64 // a bit for each mention in an argument
	score        float64
	features     learn.Features // of its last step
	linkFeatures learn.Features
}

// step is a hypothesis that is scored but not yet executed.
type step struct {
	parent *hypothesis
	option *option
	opens  bool
	link   learn.Features
	score  float64
	uses   int
	order  int
}

// search returns the best hypotheses that have passed every mention.
func (p *Problem) search(w *learn.Weights) []*hypothesis {
	var beam []*hypothesis
	for _, f := range p.methods {
		beam = append(beam, &hypothesis{method: f, features: f.features, score: w.Score(f.features)})
	}
	var steps []step
	for _, m := range p.mentions {
		steps = p.propose(steps[:0], beam, m, w)
		// Among equals, as before any training, using more mentions is better.
		slices.SortFunc(steps, func(a, b step) int {
			if a.score != b.score {
				return cmp.Compare(b.score, a.score)
			}
			return cmp.Or(b.uses-a.uses, a.order-b.order)
		})
		beam = beam[:0]
		for i := 0; i < len(steps) && len(beam) < p.beam; i++ {
			if h := p.take(&steps[i], m); h != nil {
				beam = append(beam, h)
			}
		}
	}
	return beam
}

// propose appends every way in which a hypothesis of the beam can use m.
func (p *Problem) propose(steps []step, beam []*hypothesis, m *mention, w *learn.Weights) []step {
	scores := make([][]float64, len(p.methods))
	for i, f := range p.methods {
		for _, o := range f.options[m.number] {
			scores[i] = append(scores[i], w.Score(o.features))
		}
	}
	for _, h := range beam {
		options := h.method.options[m.number]
		for i := range options {
			o := &options[i]
			add := func(opens bool, link learn.Features) {
				score := h.score + scores[h.method.number][i] + w.Score(link)
				steps = append(steps, step{h, o, opens, link, score, bits.OnesCount64(h.used) + min(i, 1), len(steps)})
			}
			if o.param >= 0 && h.args[o.param].value != nil {
				if _, isSet := h.method.params[o.param].Element(); isSet && m.number > 0 && h.used>>(m.number-1)&1 == 1 && p.gap(p.mentions[m.number-1], m) != closeGap {
					add(true, nil)
				}
				continue
			}
			last := h.lastTerm(o)
			if last == nil {
				add(true, nil)
				continue
			}
			joining, opening := p.linkOptions(last, o.condition, m)
			if _, isSet := h.method.params[o.param].Element(); !isSet && !o.excepted && (o.param != h.method.subject || p.gap(last.mention, m) == closeGap) {
				if opening = ""; joining != "narrow" && p.listRelation(o.condition.path) == nil {
					continue // one entity is not a union
				}
			}
			if joining != "" {
				add(false, p.linkFeatures(linkKey{last.mention, m, joining}))
			}
			if opening != "" {
				add(true, p.linkFeatures(linkKey{last.mention, m, opening}))
			}
		}
	}
	return steps
}

// lastTerm returns the term that an option's condition would follow, or nil.
func (h *hypothesis) lastTerm(o *option) *term {
	switch {
	case o.condition == nil:
		return nil
	case o.excepted:
		return h.args[o.param].excepted
	}
	return h.args[o.param].kept
}

// linkOptions names the way in which a condition would join the last term's
// clause, and the way in which it would open another. Either may be ruled out.
func (p *Problem) linkOptions(last *term, c *condition, m *mention) (joining, opening string) {
	gap := p.gap(last.mention, m)
	var buffer [8]*term
	terms := last.clause(buffer[:0])
	lists := func(t *term) bool { return t.listsWith(c) }
	switch {
	case last.listsWith(c):
		joining, opening = "list", "again"
		isAlone := !slices.ContainsFunc(terms, func(t *term) bool { return !lists(t) })
		if !isAlone && gap != listGap {
			joining = "rejoin"
		}
		// A new clause would only repeat the union, or break up a list of members.
		hasMembers := p.listRelation(c.path) != nil
		if hasMembers && gap == listGap || !hasMembers && isAlone {
			opening = ""
		}
		if last.exclusive || gap == closeGap && (m.preposition != "none" || !hasMembers && family(m.kind()) == nameSense) {
			joining = ""
		}
	case slices.ContainsFunc(terms, lists):
		joining, opening = "rejoin", "parallel"
	default:
		joining, opening = "narrow", "other"
	}
	if gap == closeGap {
		opening = ""
	}
	return joining, opening
}

// take executes a step. It returns nil if the step leaves a clause empty.
func (p *Problem) take(s *step, m *mention) *hypothesis {
	o := s.option
	h := *s.parent
	h.parent, h.score, h.features, h.linkFeatures = s.parent, s.score, o.features, s.link
	if o.param >= 0 {
		h.used |= 1 << m.number
		arg := &h.args[o.param]
		if earlier := arg.value; earlier != nil && o.value != nil {
			arg.value = &sense{kind: earlier.kind, values: p.Union(earlier.values, o.value.values)}
		} else if arg.value = o.value; o.condition != nil && !p.extend(arg, h.method.all[o.param], s, m) {
			return nil
		}
	}
	return new(h)
}

func (p *Problem) extend(arg *argument, all kb.Set, s *step, m *mention) bool {
	side := &arg.kept
	if s.option.excepted {
		// An exception need not be among the kept, as in "the thesis, not the notes".
		if side = &arg.excepted; s.option.condition.ranked || p.Intersect(arg.kept.within(all), s.option.condition.members) != kb.Empty {
			all = arg.kept.within(all)
		}
	}
	t := &term{condition: s.option.condition, mention: m, previous: *side, opens: s.opens, either: p.is(m.start-1, "or")}
	if t.previous != nil {
		if t.earlier = t.previous.earlier; t.opens {
			t.earlier = t.previous.total
		}
	}
	var buffer [8]*term
	clause := foldClause(p.sentence, p.sets, all, t.clause(buffer[:0]))
	t.total, *side = p.Union(t.earlier, clause), t
	return clause != kb.Empty
}

// within returns the entities that a side selects: all, if it has no term.
func (t *term) within(all kb.Set) kb.Set {
	if t == nil {
		return all
	}
	return t.total
}
