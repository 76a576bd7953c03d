package phrasal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/internal/floating/kb"
)

// argument is what the mentions so far say about one parameter. A set of
// entities is a union of clauses, less a union of excepted clauses. In a
// clause, the conditions on one path form a list ("floors 2 and 3"), and the
// lists intersect.
type argument struct {
	value          *sense // of a primitive parameter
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

// forms is the algebra of lambda-DCS text for one type of entity.
type forms struct {
	*kb.Executor
	all string
}

func (f forms) values(s kb.Set) string {
	var texts []string
	for member := range f.Members(s) {
		texts = append(texts, f.Node(member).String())
	}
	if len(texts) == 1 {
		return texts[0]
	}
	return "(" + strings.Join(texts, " ∪ ") + ")"
}

func (f forms) filter(c *condition) string {
	if c.manner == "rank" {
		return f.rank(f.all, c)
	}
	form := f.values(c.sense.values)
	if c.pivot != nil {
		form = fmt.Sprintf("%s.R[%s].%s", c.relation.Name, c.pivot.Name, form)
	}
	if c.compared {
		form = fmt.Sprintf("(%s %s)", c.comparator, form)
	}
	form = fmt.Sprintf("R[%s].%s", c.relation.Name, form)
	switch {
	case c.step == nil:
		return form
	case c.backward:
		return c.step.Name + "." + form
	}
	return fmt.Sprintf("R[%s].%s", c.step.Name, form)
}

func (forms) rank(within string, c *condition) string {
	name, places := "argmin", ""
	if c.ranks.From == 0 {
		name = "middle"
	} else if c.ranks.Descending {
		name = "argmax"
	}
	if c.ranks.From > 1 {
		places += fmt.Sprintf(", from %d", c.ranks.From)
	}
	if c.ranks.Count > 1 {
		places += fmt.Sprintf(", take %d", c.ranks.Count)
	}
	return fmt.Sprintf("%s(%s, %s%s)", name, within, c.relation.Name, places)
}

func (forms) degree(r *kb.Relation, n int) string { return fmt.Sprintf("R[count(%s)].%d", r.Name, n) }
func (forms) union(a, b string) string            { return "(" + a + " ∪ " + b + ")" }

func (f forms) intersect(a, b string) string {
	if a == f.all {
		return b
	}
	return "(" + a + " ∩ " + b + ")"
}

// side writes the union of the clauses that end with t.
func (f forms) side(s *sentence, base string, t *term) string {
	terms := t.clause(nil)
	form := foldClause(s, f, base, terms)
	if earlier := terms[0].previous; earlier != nil {
		return f.union(f.side(s, base, earlier), form)
	}
	return form
}

func (f forms) argument(s *sentence, a argument) string {
	if a.value != nil {
		return f.values(a.value.values)
	}
	form := f.all
	if a.kept != nil {
		form = f.side(s, f.all, a.kept)
	}
	if a.excepted != nil {
		form = fmt.Sprintf(`(%s \ %s)`, form, f.side(s, form, a.excepted))
	}
	return form
}
