package phrasal

import (
	"slices"
	"strings"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// exclusives say that a list is complete.
const exclusives = "only just exactly"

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

// conditions lists the ways in which a mention can select entities of a type.
func (s *sentence) conditions(m *mention, paths []path) []*condition {
	var found []*condition
	for i := range m.senses {
		sn := &m.senses[i]
		if sn.kind == looseSense && m.kind() == nameSense && slices.ContainsFunc(found, func(c *condition) bool { return c.far == nil && !c.backward }) {
			continue
		}
		labelsAnother := slices.ContainsFunc(paths, func(p path) bool {
			return p.far == nil && p.relation.Range == s.sortOf(sn) && s.naming(m, p) == labelled &&
				(m.labels().meets(s.pathWords(p)) || family(sn.kind) != nameSense || s.Join(p.relation, sn.values) != kb.Empty)
		})
		nearest := len(found)
		for _, p := range paths {
			if p.far != nil && !s.reaches(m, p, found[nearest:]) {
				continue
			}
			c := condition{path: p, sense: sn}
			for _, c := range slices.Concat(s.filters(m, c), s.pivots(m, c), s.rankings(m, c)) {
				isPosition := c.relation.Name == kb.Index && (s.isPlain(m.end) || s.isTypeWord(s.at(m.end).Lemma))
				if labelsAnother && !isPosition && s.naming(m, p) != labelled && (p.step != nil || !s.identifies(p.owner, p.relation.Property) || sn.kind != nameSense) {
					c.fit = -1
				}
				if c.ranked || c.members != kb.Empty {
					found = append(found, &c)
				}
			}
		}
	}
	for _, c := range found {
		c.detour = c.step != nil && slices.ContainsFunc(found, func(rival *condition) bool {
			isOutdone := c.relation.Range == kb.Number && !c.backward && s.naming(m, rival.path) != labelled // only a labelled number takes a step
			return rival.step == nil && !isOutdone && (rival.sense == c.sense || rival.sense.kind == constantSense || rival.sense.kind == nameSense)
		})
		if c.detour {
			if c.fit = -1; s.says(s.propertyWords[c.step.Property]) && c.step.Owner == c.step.Range || m.possessive && s.saysPlural(s.typeWords[c.start]) {
				c.fit = 0
			}
		}
		m.fitting = m.fitting || c.fit > 0
	}
	return found
}

func (s *sentence) saysPlural(name words) bool {
	return slices.ContainsFunc(s.tokens, func(t english.Token) bool { return isPlural(t) && name.has(t.Lemma) })
}

func (s *sentence) sortOf(sn *sense) world.Type {
	switch {
	case sn.kind == degreeSense || sn.kind == placeSense:
		return kb.Number
	case sn.values == kb.Empty:
		return s.Sort(sn.bounds[0])
	}
	return s.Sort(sn.values)
}

// filters completes c in each way that tests the values of its relation.
func (s *sentence) filters(m *mention, c condition) []condition {
	r, sn, kind := c.relation, c.sense, c.sense.kind
	c.manner, c.fit = "value", 1
	switch {
	case kind == referenceSense && r == itself:
		c.members = s.follow(c.path, sn.values)
		return []condition{c}
	case kind == absenceSense && c.step == nil && r.Property == sn.property && r.Facet == "" && r != itself:
		filled := s.Join(r, s.Where(func(n kb.Node) bool { return n != kb.NumberNode(0) && n != kb.Node{Sort: world.String} }))
		c.manner, c.members = "absent", s.Minus(s.All(c.owner), filled)
		return []condition{c}
	case r.ToEntities || r == itself || kind == truthSense || kind == textSense || kind == flagSense && r.Property != sn.property || sn.ranks.Count > 0 && sn.values == kb.Empty,
		r.Range != s.sortOf(sn) && (!m.compared || r.Range != s.Sort(sn.bounds[0])):
		return nil
	}
	naming := s.naming(m, c.path)
	if c.step != nil && r.Range == kb.Number && naming != labelled {
		return nil
	}
	if number, ok := s.inUnits(sn.node.Number, m.unit, s.propertyWords[r.Property]); ok && number != sn.node.Number {
		converted := s.constant(kind, kb.NumberNode(number))
		c.sense = &converted
	}
	c.members = s.follow(c.path, s.Join(r, c.sense.values))
	switch {
	case r.Name == kb.Index:
		if c.manner = "index"; (kind != ordinalSense || s.timeOrder(c.owner) != nil) && (kind != cardinalSense || len(m.before) == 0) {
			c.fit = 0
		}
	case r.Range != kb.Number || naming == labelled:
	case kind == ordinalSense || naming == unnamed && len(m.after) == 0 && s.propertyWords[r.Property].within(english.Measures):
		c.fit = -1 // a measure wants its name or a unit
	}
	if s.counts(m) && naming != labelled {
		c.fit = -1
	}
	if m.compared && kb.Ordered(s.Sort(sn.bound(0))) && m.preposition == "than" && !s.is(m.start-1, "above below under") {
		return []condition{s.comparison(m, c)}
	}
	filters := []condition{c}
	if s.listRelation(c.path) != nil && (s.number == "one" || s.has(exclusives) || s.has(english.Exceptions)) {
		c.exclusive = true
		filters = append(filters, c)
	}
	if m.compared && (!s.is(m.start-1, "under") || family(kind) != nameSense) { // a name may be one to file things under
		filters[0].fit = -1
		filters = append(filters, s.comparison(m, c))
	}
	return filters
}

// comparison turns a test of equality into "more than 5" or "after lunch".
func (s *sentence) comparison(m *mention, c condition) condition {
	c.comparator = s.comparatorFor(m, c.relation)
	bound := c.sense.bound(0)
	if c.comparator == kb.Greater || c.comparator == kb.AtMost {
		bound = c.sense.bound(1)
	}
	switch r := c.relation; {
	case !kb.Ordered(r.Range):
		order := s.timeOrder(c.owner)
		if order == nil {
			order = s.findRelation(func(r *kb.Relation) bool { return r.Name == kb.Index })
		}
		if order == nil || c.step != nil || !m.temporal || c.sense.kind == timeSense {
			return condition{path: c.path}
		}
		c.pivot, c.relation, bound = r, order, s.Project(order, c.members)
	case m.temporal && r.Range == kb.Number && r.Name != kb.Index && !s.isTime(r) && s.naming(m, c.path) != labelled:
		return condition{path: c.path}
	}
	c.compared, c.exclusive, c.manner, c.fit = true, false, "compare", 1
	if c.relation.Name == kb.Index && c.pivot == nil && c.sense.kind != ordinalSense || s.identifies(c.owner, c.relation.Property) && s.quantities(c.owner) > 0 && s.naming(m, c.path) == unnamed {
		c.fit = -1
	}
	c.members = s.follow(c.path, s.Compare(c.relation, c.comparator, bound))
	return c
}

func (s *sentence) isTime(r *kb.Relation) bool {
	name := s.propertyWords[r.Property] // "year" is a time, and "ageInYears" and "years" are lengths of it
	return r.Facet != "" || name.within(english.Moment) && !name.within(english.Age) && !strings.HasSuffix(r.Property, "s")
}

// comparatorFor turns "older than" round for a date, as against an age.
func (s *sentence) comparatorFor(m *mention, r *kb.Relation) kb.Comparator {
	i := slices.IndexFunc(m.degrees, func(d english.Degree) bool { return d.Scale == english.Moment })
	if i > 0 && s.isTime(r) && m.degrees[i].More != m.degrees[0].More {
		return [...]kb.Comparator{kb.Less: kb.Greater, kb.AtMost: kb.AtLeast, kb.Greater: kb.Less, kb.AtLeast: kb.AtMost}[m.comparator]
	}
	return m.comparator
}

// pivots completes c in the ways that compare with the entity that it names:
// "cheaper than the soup".
func (s *sentence) pivots(m *mention, c condition) (found []condition) {
	if len(m.degrees) == 0 || c.step != nil || c.relation.Range != world.String || family(c.sense.kind) != nameSense {
		return nil
	}
	pivot := s.Join(c.relation, c.sense.values)
	for _, r := range s.Relations {
		if r.Owner != c.owner || r.Range != kb.Number && r.Range != kb.Instant {
			continue
		}
		than := condition{path: c.path, sense: c.sense, pivot: c.relation, compared: true, comparator: s.comparatorFor(m, r), manner: "compare", fit: 1}
		than.relation, than.members = r, s.Compare(r, than.comparator, s.Project(r, pivot))
		if s.naming(m, than.path) != unnamed {
			found = append(found, than)
		}
	}
	return found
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
	if c.step == nil && kind == degreeSense && c.sense.scale == "" && s.listRelation(c.path) != nil && s.naming(m, c.path) == labelled {
		c.ranked, c.ranks, c.manner, c.fit, c.relation = true, c.sense.ranks, "rank", 1, s.Counts(r)
		return []condition{c}
	}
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
	case kind == placeSense && naming == labelled:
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
	isTime := r.Name == kb.Index || s.isTime(r)
	switch {
	case (isTime != (scale == english.Moment) || r.Owner != "" && s.identifies(r.Owner, r.Property)) && naming != labelled:
		return -1
	case r.Name == kb.Index:
		return 0
	case isTime && naming == unnamed && s.has("oldest") && s.findRelation(func(r *kb.Relation) bool { return r.Owner == c.owner && s.onScale(r.Property, english.Age) }) != nil:
		return -1
	case isTime || naming != unnamed || s.onScale(r.Property, scale):
		return 1
	}
	return 0
}
