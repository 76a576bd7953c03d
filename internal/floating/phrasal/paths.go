package phrasal

import (
	"slices"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// path leads from an entity to a value: directly, through a neighbour, or
// through a neighbour's neighbour.
type path struct {
	step        *kb.Relation // nil if it is direct
	backward    bool         // the neighbour points at the entity
	far         *kb.Relation // a second step, or nil
	farBackward bool
	relation    *kb.Relation
	start       world.Type
	owner       world.Type // of the relation
}

// paths lists those from a type, the shorter first.
func (s *sentence) paths(t world.Type) (paths []path) {
	routes := []path{{start: t, owner: t}}
	for i := 0; i < len(routes); i++ {
		route := routes[i]
		for _, r := range slices.Concat(s.Relations, []*kb.Relation{itself}) {
			isValue := !r.ToEntities || route.step == nil
			if route.relation = r; isValue && r.Owner == route.owner || r == itself || r.Name == kb.Index && route.far == nil {
				paths = append(paths, route)
			}
			if !r.ToEntities || r.Owner == "" || route.far != nil {
				continue
			}
			if r.Owner == route.owner {
				routes = route.extend(routes, r, false, r.Range)
			}
			if r.Range == route.owner {
				routes = route.extend(routes, r, true, r.Owner)
			}
		}
	}
	return paths
}

// extend appends the route with one more step, unless that undoes its first.
func (p path) extend(routes []path, r *kb.Relation, backward bool, to world.Type) []path {
	switch p.owner = to; {
	case p.step == nil:
		p.step, p.backward = r, backward
	case p.step == r && p.backward != backward:
		return routes
	default:
		p.far, p.farBackward = r, backward
	}
	return append(routes, p)
}

// reaches reports whether a mention may take a path of two steps: if no shorter
// one serves it, or the sentence spells both out, as in "whose manager's manager".
func (s *sentence) reaches(m *mention, p path, found []*condition) bool {
	times := func(step *kb.Relation) (n int) {
		for _, token := range s.tokens[:min(len(s.tokens), m.end+2)] {
			name := s.propertyWords[step.Property]
			isType := step == p.step && step != p.far && s.typeWords[step.Range].has(token.Lemma)
			if (name.has(token.Lemma) || isAlike(token.Lemma, name) || isType) && !s.typeWords[p.start].has(token.Lemma) {
				n++
			}
		}
		return n
	}
	if !p.backward && !p.farBackward && times(p.step) > 0 && times(p.far) > 0 && (p.step != p.far || times(p.far) > 1) {
		return true
	}
	return p.owner != p.start && !slices.ContainsFunc(found, func(c *condition) bool { return c.far == nil })
}

// follow turns a set of the path's owners into the entities that it starts from.
func (s *sentence) follow(p path, owners kb.Set) kb.Set {
	back := func(step *kb.Relation, backward bool, entities kb.Set) kb.Set {
		switch {
		case step == nil:
			return entities
		case backward:
			return s.Project(step, entities)
		}
		return s.Join(step, entities)
	}
	return back(p.step, p.backward, back(p.far, p.farBackward, s.Intersect(owners, s.All(p.owner))))
}

// listRelation returns the relation that gives an entity several values on
// the path, or nil.
func (s *sentence) listRelation(p path) *kb.Relation {
	r := p.relation
	if p.step != nil {
		r = p.step
	}
	if _, isList := s.App.Entities[r.Owner][r.Property].Element(); isList && !p.backward && p.far == nil {
		return r
	}
	return nil
}

// pathWords returns the names of the properties and types along a path.
func (s *sentence) pathWords(p path) words {
	name := s.propertyWords[p.relation.Property]
	for _, step := range [...]*kb.Relation{p.step, p.far} {
		if step != nil {
			name = slices.Concat(name, s.propertyWords[step.Property], s.typeWords[step.Owner], s.typeWords[step.Range])
		}
	}
	return name.without(s.typeWords[p.start])
}

// How a sentence names a path.
const (
	labelled = "labelled" // beside the mention, by a noun, a unit or a preposition
	named    = "named"    // elsewhere
	unnamed  = "unnamed"
)

// roles are the nouns that a preposition stands for.
var roles = map[string]string{"from": "origin source departure sender", "to": "destination recipient", "by": "author artist creator director"}

func (s *sentence) naming(m *mention, p path) string {
	name, property := s.pathWords(p), p.relation.Property
	measures := func(d english.Degree) bool {
		return s.onScale(property, d.Scale) || d.Scale == english.Moment && p.relation.Facet != ""
	}
	switch {
	case m.labels().meets(name), p.step == nil && p.relation.Range == kb.Number && slices.ContainsFunc(m.labels(), func(label string) bool { return isAlike(label, name) }),
		name.within(roles[m.preposition]), slices.ContainsFunc(m.degrees, measures),
		p.relation.Range == kb.Number && s.onScale(property, m.unit.Scale),
		p.step == nil && s.onScale(property, english.Age) && s.is(m.start-1, "over under") && m.unit.Scale == "" && len(m.labels().without(s.typeWords[p.start])) == 0:
		return labelled
	case s.says(name):
		return named
	}
	return unnamed
}
