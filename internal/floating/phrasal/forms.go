package phrasal

import (
	"fmt"

	"github.com/purport/purport/internal/floating/kb"
)

// form is lambda-DCS text, with its outermost operator if that is infix.
type form struct{ text, operator string }

func atom(format string, args ...any) form { return form{text: fmt.Sprintf(format, args...)} }

// String brackets the form for use inside another.
func (f form) String() string {
	if f.operator == "" {
		return f.text
	}
	return "(" + f.text + ")"
}

func infix(a form, operator string, b form) form {
	left := a.String()
	if a.operator == operator {
		left = a.text
	}
	return form{left + " " + operator + " " + b.String(), operator}
}

// forms is the algebra of text for one type of entity.
type forms struct {
	*sentence
	all form
}

func (f forms) values(s kb.Set) (list form) {
	for member := range f.Members(s) {
		if value := atom("%s", f.Node(member)); list.text == "" {
			list = value
		} else {
			list = f.union(list, value)
		}
	}
	return list
}

func (f forms) filter(c *condition) form {
	if c.manner == "rank" {
		return f.rank(f.all, c)
	}
	values := f.values(c.sense.values)
	if c.pivot != nil {
		values = atom("%s.R[%s].%s", c.relation.Name, c.pivot.Name, values)
	}
	if c.compared {
		values = atom("(%s %s)", c.comparator, values)
	}
	owners := atom("R[%s].%s", c.relation.Name, values)
	switch {
	case c.step == nil:
		return owners
	case c.backward:
		return atom("%s.%s", c.step.Name, owners)
	}
	return atom("R[%s].%s", c.step.Name, owners)
}

func (forms) rank(within form, c *condition) form {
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
	return atom("%s(%s, %s%s)", name, within.text, c.relation.Name, places)
}

func (forms) degree(r *kb.Relation, n int) form { return atom("R[count(%s)].%d", r.Name, n) }

func (forms) union(a, b form) form { return infix(a, "∪", b) }

func (f forms) intersect(a, b form) form {
	if a == f.all {
		return b
	}
	return infix(a, "∩", b)
}

// side writes the union of the clauses that end with t.
func (f forms) side(base form, t *term) form {
	terms := t.clause(nil)
	clause := foldClause(f.sentence, f, base, terms)
	if earlier := terms[0].previous; earlier != nil {
		return f.union(f.side(base, earlier), clause)
	}
	return clause
}

func (f forms) argument(a argument) form {
	if a.value != nil {
		return f.values(a.value.values)
	}
	kept := f.all
	if a.kept != nil {
		kept = f.side(f.all, a.kept)
	}
	if a.excepted != nil {
		return infix(kept, `\`, f.side(kept, a.excepted))
	}
	return kept
}
