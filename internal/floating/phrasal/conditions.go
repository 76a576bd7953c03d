package phrasal

import (
	"slices"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// exclusives say that a list is complete.
const exclusives = "only just exactly"

// path leads from an entity to a value, directly or through a neighbour.
type path struct {
	step     *kb.Relation // nil if it is direct
	backward bool         // the neighbour points at the entity
	relation *kb.Relation
	start    world.Type
	owner    world.Type // of the relation
}

// condition is one way for a mention to select entities of a type: a filter,
// or some ranks among those that pass the filters of its clause.
type condition struct {
	path
	sense      *sense
	members    kb.Set // of a filter
	ranked     bool
	ranks      kb.Ranks
	compared   bool
	comparator kb.Comparator
	pivot      *kb.Relation // "after X" compares with the entity that this relation names X
	exclusive  bool         // the entity has no values on this path but those listed

	detour bool   // the mention also names such an entity directly
	manner string // for features: how it selects
	// fit is +1 if English favours this reading and -1 if it tells against it.
	// Sharing that feature lets one application teach another constructions
	// that it never uses itself.
	fit int
}

func (s *sentence) paths(t world.Type) []path {
	var paths []path
	through := func(step *kb.Relation, backward bool, owner world.Type) {
		for _, r := range s.Relations {
			if !r.ToEntities && (r.Owner == owner || r.Name == kb.Index) {
				paths = append(paths, path{step, backward, r, t, owner})
			}
		}
	}
	through(nil, false, t)
	for _, step := range s.Relations {
		if step.ToEntities && step.Owner == t {
			through(step, false, step.Range)
		}
		if step.ToEntities && step.Owner != "" && step.Range == t {
			through(step, true, step.Owner)
		}
	}
	return paths
}

// follow turns a set of the path's owners into the entities that it starts from.
func (s *sentence) follow(p path, owners kb.Set) kb.Set {
	owners = s.Intersect(owners, s.All(p.owner))
	switch {
	case p.step == nil:
		return owners
	case p.backward:
		return s.Project(p.step, owners)
	}
	return s.Join(p.step, owners)
}

// listRelation returns the relation that gives an entity several values on
// the path, or nil.
func (s *sentence) listRelation(p path) *kb.Relation {
	r := p.relation
	if p.step != nil {
		r = p.step
	}
	if _, isList := s.App.Entities[r.Owner][r.Property].Element(); isList && !p.backward {
		return r
	}
	return nil
}

// naming says how the sentence names a path: "labelled" beside the mention,
// "named" elsewhere, or "unnamed".
func (s *sentence) naming(m *mention, p path) string {
	name := s.propertyWords[p.relation.Property]
	if p.step != nil {
		name = slices.Concat(name, s.propertyWords[p.step.Property], s.typeWords[p.owner])
	}
	name = slices.DeleteFunc(slices.Clone(name), s.typeWords[p.start].has)
	switch {
	case m.labels().meets(name):
		return "labelled"
	case s.says(name):
		return "named"
	}
	return "unnamed"
}

// conditions lists the ways in which a mention can select entities of a type.
func (s *sentence) conditions(m *mention, t world.Type) []*condition {
	var found []*condition
	paths := s.paths(t)
	labelsAnother := slices.ContainsFunc(paths, func(p path) bool { return p.relation.Range == kb.Number && s.naming(m, p) == "labelled" })
	for i := range m.senses {
		for _, p := range paths {
			c := condition{path: p, sense: &m.senses[i]}
			for _, c := range slices.Concat(s.filters(m, c), s.rankings(m, c)) {
				if c.relation.Range == kb.Number && labelsAnother && s.naming(m, p) != "labelled" {
					c.fit = -1
				}
				if c.ranked || c.members != kb.Empty {
					found = append(found, &c)
				}
			}
		}
	}
	for _, c := range found {
		c.detour = c.step != nil && slices.ContainsFunc(found, func(rival *condition) bool { return rival.step == nil && rival.sense == c.sense })
		if c.detour {
			if c.fit = -1; s.says(s.propertyWords[c.step.Property]) && c.step.Owner == c.step.Range {
				c.fit = 0
			}
		}
		m.fitting = m.fitting || c.fit > 0
	}
	return found
}

// filters completes c in each way that tests the values of its relation.
func (s *sentence) filters(m *mention, c condition) []condition {
	r, kind := c.relation, c.sense.kind
	naming := s.naming(m, c.path)
	if r.Range != s.Sort(c.sense.values) || kind == truthSense || kind == textSense || kind == flagSense && r.Property != c.sense.property ||
		c.step != nil && r.Range == kb.Number && naming != "labelled" {
		return nil
	}
	c.members, c.manner = s.follow(c.path, s.Join(r, c.sense.values)), "value"
	switch {
	case r.Name == kb.Index:
		c.manner = "index"
		if kind == ordinalSense && s.timeOrder(c.owner) == nil || kind == cardinalSense && len(m.before) > 0 {
			c.fit = 1
		}
	case r.Range != kb.Number || naming == "labelled":
		c.fit = 1
	case kind == ordinalSense || naming == "unnamed" && len(m.after) == 0 && s.propertyWords[r.Property].within(english.Measures):
		c.fit = -1 // a measure wants its name or a unit
	default:
		c.fit = 1
	}
	if s.counts(m) && naming != "labelled" {
		c.fit = -1
	}
	filters := []condition{c}
	if s.listRelation(c.path) != nil && (s.number == "one" || s.has(exclusives) || s.has(english.Exceptions)) {
		c.exclusive = true
		filters = append(filters, c)
	}
	if m.compared {
		filters[0].fit = -1
		filters = append(filters, s.comparison(m, c))
	}
	return filters
}

// comparison turns a test of equality into "more than 5" or "after lunch".
func (s *sentence) comparison(m *mention, c condition) condition {
	bound := c.sense.values
	if !kb.Ordered(c.relation.Range) {
		order := s.timeOrder(c.owner)
		if order == nil {
			order = s.findRelation(func(r *kb.Relation) bool { return r.Name == kb.Index })
		}
		if order == nil || c.step != nil || !s.has("after before") {
			return condition{path: c.path}
		}
		c.pivot, c.relation, bound = c.relation, order, s.Project(order, c.members)
	}
	c.compared, c.comparator, c.exclusive, c.manner, c.fit = true, m.comparator, false, "compare", 1
	if c.relation.Name == kb.Index && c.pivot == nil && c.sense.kind != ordinalSense {
		c.fit = -1
	}
	c.members = s.follow(c.path, s.Compare(c.relation, c.comparator, bound))
	return c
}

// timeOrder returns the relation that orders a type's entities in time, or nil.
func (s *sentence) timeOrder(t world.Type) *kb.Relation {
	return s.findRelation(func(r *kb.Relation) bool { return r.Owner == t && r.Facet == kb.Instant })
}

func (s *sentence) findRelation(test func(*kb.Relation) bool) *kb.Relation {
	if i := slices.IndexFunc(s.Relations, test); i >= 0 {
		return s.Relations[i]
	}
	return nil
}

// rankings completes c in the way, if any, that orders entities by its relation.
func (s *sentence) rankings(m *mention, c condition) []condition {
	r, kind := c.relation, c.sense.kind
	if c.step != nil || r.Range != kb.Number && r.Range != kb.Instant || c.sense.ranks.Count == 0 {
		return nil
	}
	c.ranked, c.ranks, c.manner, c.fit = true, c.sense.ranks, "rank", 1
	naming := s.naming(m, c.path)
	switch {
	case kind == degreeSense:
		c.fit = s.degreeFit(c, naming)
	case r.Name == kb.Index:
		if s.timeOrder(c.owner) != nil {
			c.fit = 0
		}
	case r.Range == kb.Instant:
	case kind == placeSense && naming == "labelled":
		// "The top floor" is the highest, and one value like "the third floor".
		c.ranks.Descending = !s.has("bottom") && c.ranks.Descending != slices.ContainsFunc(s.tokens[m.start:m.end], isTop)
		c.ranked, c.members = false, s.Rank(s.All(c.owner), r, c.ranks)
	default:
		return nil
	}
	return []condition{c}
}

func isTop(token english.Token) bool { return english.In(token.Text, "top topmost uppermost") }

// degreeFit says whether an adjective's scale is that of the relation.
func (s *sentence) degreeFit(c condition, naming string) int {
	r, scale := c.relation, c.sense.scale
	isTime := r.Range == kb.Instant || r.Name == kb.Index || s.propertyWords[r.Property].within(english.Moment)
	switch {
	case isTime != (scale == english.Moment) && naming != "labelled":
		return -1
	case r.Name == kb.Index:
		return 0
	case isTime || naming != "unnamed" || s.propertyWords[r.Property].within(scale):
		return 1
	}
	return 0
}
