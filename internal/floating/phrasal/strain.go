package phrasal

import (
	"slices"

	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/language/doubt"
)

// strainedCondition finds a mention that is read in some way only because the
// natural one selects nothing.
func (p *Problem) strainedCondition(c *call) []doubt.Doubt {
	for i, arg := range c.args {
		for t := arg.kept; t != nil; t = t.previous {
			if p.isMisplaced(c.method, i, t) {
				return []doubt.Doubt{p.doubt(doubt.UnknownName, t.mention.start, t.mention.end, "%q names no "+string(t.start))}
			}
		}
	}
	for t := range c.terms() {
		m := t.mention
		isBare := len(m.before) == 0 || m.before.has("number") || m.before.meets(p.vocabulary)
		switch {
		case t.manner == "index" && t.sense.kind == numeralSense && isBare && p.isNumbered(t.owner):
			return []doubt.Doubt{p.doubt(doubt.UnknownName, m.start, m.end, "%q is not a value of what it would act on; for a position, use an ordinal")}
		case p.isForced(c.method, t):
			return []doubt.Doubt{p.doubt(doubt.UnknownName, m.start, m.end, disagrees)}
		case p.lacksMeasure(t):
			return []doubt.Doubt{p.doubt(doubt.Ambiguous, m.start, m.end, "it is not clear what %q measures; name the property")}
		}
	}
	return nil
}

// isMisplaced reports whether the words give a term another part than to select
// the entities of a parameter.
func (p *Problem) isMisplaced(f *method, param int, t *term) bool {
	m := t.mention
	if p.explains(f, m) && m.start <= p.verb+2 && m.kind() == flagSense || p.isRoundabout(m, t.condition, param != f.subject) { // "end the sale"
		return true
	}
	if param != f.subject {
		isExtreme := t.sense.kind == degreeSense && m.end == len(p.tokens) // "to the maximum" is a value
		return isExtreme || t.previous == nil && p.takesOut(f) && !p.has("from out off")
	}
	// What follows an exception closely is part of it: "all but the hall on floor 1".
	if m.excepted && m.preposition != "from" && !p.hasWithin(p.exceptionBefore(m.start), m.start, english.Coordinators) {
		return true
	}
	followsParticiple := p.isFree(m.start-2) && !isPlural(p.tokens[m.start-2]) // "given to Ana" is no goal
	return family(m.kind()) == nameSense && t.step != nil && !followsParticiple && p.naming(m, t.path) == unnamed &&
		p.prepositionFor(f, m, option{param: param, condition: t.condition}) == "to"
}

// isForced reports whether English tells against a term's reading of its mention.
func (s *sentence) isForced(f *method, t *term) bool {
	m, r := t.mention, t.relation
	_, unitFits := s.inUnits(1, m.unit, s.propertyWords[r.Property])
	switch {
	case t.detour && t.backward && m.possessive && t.step.Property == f.targets[1].property: // "Ana's mentor" is what changes
	case t.sense.kind == constantSense && t.previous == nil && m.preposition == "to" && !m.possessive && len(m.after) == 0 && s.takes(t.sense.node.Sort):
	case t.backward && r.Range == kb.Number && s.creates(f): // the number describes what is created
	case m.unit.Scale != "" && (r.Name == kb.Index || s.naming(m, t.path) == unnamed && !unitFits):
	default:
		return t.fit < 0 && !t.detour
	}
	return true
}

// lacksMeasure reports whether nothing says that a comparison or a rank is by the term's property.
func (s *sentence) lacksMeasure(t *term) bool {
	if t.compared {
		return t.pivot == nil && t.relation.Range == kb.Number && s.naming(t.mention, t.path) == unnamed && s.quantities(t.owner) > 1
	}
	fitsAny := t.sense.scale == "" || english.In(english.SenseName(t.sense.scale), "size length height")
	return t.ranked && t.sense.kind == degreeSense && t.fit == 0 && (s.quantities(t.owner) > 1 || !fitsAny)
}

// isRoundabout reports whether a condition reaches its entities by steps that no
// word calls for. "Ana" may stand for her tasks, but not for their projects.
func (s *sentence) isRoundabout(m *mention, c *condition, isGoal bool) bool {
	if c.step == nil {
		return false
	}
	step := s.propertyWords[c.step.Property]
	if c.step.Owner == c.step.Range && c.far == nil && (m.possessive && step.has(s.at(s.skip(m.end, "'s")).Lemma) || m.before.meets(step) && m.preposition == "of") != c.backward {
		return true // "Ana's mentor" is not one whose mentor is Ana
	}
	isDoubled := func(i int) bool { return step.has(s.at(i).Lemma) && s.is(i+1, "'s") && step.has(s.at(i+2).Lemma) }
	if c.far == nil && anyWithin(0, m.start, isDoubled) {
		return true
	}
	if c.detour && (!m.possessive || c.sense.kind == timeSense) && !s.says(slices.Concat(step, s.typeWords[c.owner]).without(s.typeWords[c.start])) {
		return true
	}
	nouns := slices.Concat(s.typeWords[c.start], s.propertyWords[c.step.Property])
	saysNoun := func(i int) bool {
		return s.kind(i) == "" && i != s.verb && (nouns.has(s.at(i).Lemma) || s.is(i, "whoever"))
	}
	if isGoal {
		start := m.start
		for start > 0 && start > m.start-6 && !s.is(start, "to into onto") {
			start--
		}
		return !anyWithin(start, m.end+3, saysNoun) && m.preposition != "with"
	}
	if c.far != nil && family(c.sense.kind) != nameSense && !s.says(slices.Concat(s.typeWords[c.owner], s.propertyWords[c.far.Property])) {
		return true
	}
	_, isList := s.App.Entities[c.step.Owner][c.step.Property].Element()
	return (c.far != nil || c.backward && !isList) && !anyWithin(0, len(s.tokens), saysNoun) && s.number != "every"
}
