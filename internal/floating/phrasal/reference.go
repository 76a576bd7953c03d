package phrasal

import (
	"slices"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

const (
	pronouns       = "it its them they their he him his she her"
	pluralPronouns = "them they their those these others rest else ones"
)

// itself stands in a path for the entities that a reference means.
var itself = &kb.Relation{Name: "previous"}

// findReferences reads "it", "those" and "the other one" as entities of the
// previous calls. A pronoun after a name speaks of that name instead.
func (s *sentence) findReferences() {
	for i := 0; i < len(s.tokens) && len(s.Previous) > 0 && family(s.kind(i)) != nameSense; i++ {
		if s.owner[i] != nil || s.idle[i] != 0 {
			continue
		}
		pointing := s.is(i, "that this those these") && (i == 0 || i-1 == s.verb || s.is(i-1, english.Prepositions+" and")) ||
			s.is(i, "same") && (s.is(i+1, "one ones") || s.isTypeWord(s.at(i+1).Lemma))
		others := s.is(i, "other others rest else") && !s.is(i+1, "than")
		if !pointing && !others && !s.is(i, pronouns) {
			continue
		}
		m := &mention{start: i, end: s.skip(i+1, "one ones")}
		for _, entities := range s.previousEntities() {
			if others {
				entities = s.others(entities, !s.hasWithin(i, m.end, pluralPronouns) && !isPlural(s.at(i+1)))
			}
			m.senses = append(m.senses, sense{kind: referenceSense, values: entities})
		}
		s.claim(m)
	}
}

// previousEntities returns the entities of the previous calls, with a set for each type.
func (s *sentence) previousEntities() (sets []kb.Set) {
	for _, step := range s.Previous {
		var seen []world.Type // a second argument of one type is a goal, as a new manager is
		for _, arg := range step.Args {
			entities := kb.Entities(arg)
			if entities == nil || slices.Contains(seen, entities[0].Type) {
				continue
			}
			seen = append(seen, entities[0].Type)
			set := s.setOf(arg, "")
			if i := slices.IndexFunc(sets, func(other kb.Set) bool { return s.Sort(other) == s.Sort(set) }); i >= 0 {
				sets[i] = s.Union(sets[i], set)
			} else if set != kb.Empty {
				sets = append(sets, set)
			}
		}
	}
	return sets
}

// setOf returns the nodes of an argument of some type, less entities that are gone.
func (s *sentence) setOf(arg any, t world.Type) (set kb.Set) {
	for _, e := range kb.Entities(arg) {
		set = s.Union(set, s.Intersect(s.Constant(kb.NodeOf(e, e.Type)), s.All(e.Type)))
	}
	members, isList := arg.([]any)
	if !isList && arg != nil && kb.Entities(arg) == nil {
		members = []any{arg}
	}
	element, _ := t.Element()
	for _, member := range members {
		set = s.Union(set, s.Constant(kb.NodeOf(member, element)))
	}
	return set
}

// others returns the rest of a type. "The other one" among many is the one with the same name.
func (s *sentence) others(entities kb.Set, single bool) kb.Set {
	rest := s.Minus(s.All(s.Sort(entities)), entities)
	for _, r := range s.Relations {
		if single && r.Owner == s.Sort(entities) && s.identifies(r.Owner, r.Property) {
			if namesakes := s.Intersect(rest, s.Join(r, s.Project(r, entities))); namesakes != kb.Empty {
				return namesakes
			}
		}
	}
	return rest
}

// repeats reports whether the instruction asks for the previous method again, as
// "and the hall too" does without naming it.
func (s *sentence) repeats(f *method) bool {
	if len(s.Previous) == 0 || s.Previous[len(s.Previous)-1].Method.Name != s.methodName(f) {
		return false
	}
	if s.Continues {
		return len(f.params) > 1
	}
	hasVerb := s.verb >= 0 && s.opensRequest(s.verb) || anyWithin(0, len(s.tokens), func(i int) bool { return s.isParticle(i) && s.namesAny(i) })
	return !hasVerb && (s.is(0, "and now then") || s.has("too also same well again other likewise"))
}
