package phrasal

import (
	"slices"

	"github.com/purport/purport/internal/floating/kb"
)

// argument is what the mentions so far say about one parameter. A set of
// entities is a union of clauses, less a union of excepted clauses. In a
// clause, the conditions on one path form a list ("floors 2 and 3"), and the
// lists intersect.
type argument struct {
	value          *sense // of a parameter that takes no entities
	kept, excepted *term  // the latest term of each side
}

// term is a condition in its place, linked to those before it on its side.
type term struct {
	*condition
	mention  *mention
	previous *term
	opens    bool   // it starts a clause
	either   bool   // "or" joins it to its list
	earlier  kb.Set // the union of the clauses before its own
	total    kb.Set // and with its own
}

// clause returns the terms of t's clause up to t, in the sentence's order.
func (t *term) clause(terms []*term) []*term {
	if !t.opens {
		terms = t.previous.clause(terms)
	}
	return append(terms, t)
}

func (t *term) length() int {
	if t == nil {
		return 0
	}
	return 1 + t.previous.length()
}

// named counts the entities that a side names one by one.
func (t *term) named() int {
	if t == nil {
		return 0
	}
	terms, most := t.clause(nil), 0
	for _, first := range terms {
		listed := 0
		for _, other := range terms {
			if other == first || other.listsWith(first.condition) {
				listed += max(1, other.ranks.Count)
			}
		}
		most = max(most, listed)
	}
	return most + terms[0].previous.named()
}

// listsWith reports whether two conditions of one clause form a list.
func (c *condition) listsWith(other *condition) bool {
	if c.ranked || other.ranked {
		return c.ranked == other.ranked
	}
	return c.path == other.path && !c.compared && !other.compared
}

// algebra builds a clause's denotation or its form, so that the two agree.
type algebra[T any] interface {
	filter(c *condition) T
	rank(within T, c *condition) T
	degree(r *kb.Relation, n int) T
	union(a, b T) T
	intersect(a, b T) T
}

// foldClause combines the terms of a clause over the entities in base.
func foldClause[T any](s *sentence, a algebra[T], base T, terms []*term) T {
	for i, first := range terms {
		if first.ranked || slices.ContainsFunc(terms[:i], func(t *term) bool { return t.listsWith(first.condition) }) {
			continue
		}
		list, length, last := a.filter(first.condition), 1, first
		for _, t := range terms[i+1:] {
			if !t.listsWith(first.condition) {
				continue
			}
			if length, last = length+1, t; s.listRelation(t.path) != nil && !t.either {
				list = a.intersect(list, a.filter(t.condition))
			} else {
				list = a.union(list, a.filter(t.condition))
			}
		}
		if base = a.intersect(base, list); last.exclusive {
			base = a.intersect(base, a.degree(s.listRelation(last.path), length))
		}
	}
	result, ranked := base, false
	for _, t := range terms {
		if t.ranked && ranked {
			result = a.union(result, a.rank(base, t.condition))
		} else if t.ranked {
			result, ranked = a.rank(base, t.condition), true
		}
	}
	return result
}

// denotations is the algebra of sets.
type denotations struct {
	*kb.Executor
	ranked map[rankKey]kb.Set
}

type rankKey struct {
	within    kb.Set
	condition *condition
}

func (denotations) filter(c *condition) kb.Set            { return c.members }
func (d denotations) degree(r *kb.Relation, n int) kb.Set { return d.Degree(r, n) }
func (d denotations) union(a, b kb.Set) kb.Set            { return d.Union(a, b) }
func (d denotations) intersect(a, b kb.Set) kb.Set        { return d.Intersect(a, b) }

func (d denotations) rank(within kb.Set, c *condition) kb.Set {
	if d.Size(within) < 2 {
		return kb.Empty
	}
	key := rankKey{within, c}
	if _, found := d.ranked[key]; !found {
		d.ranked[key] = d.Rank(within, c.relation, c.ranks)
	}
	return d.ranked[key]
}
