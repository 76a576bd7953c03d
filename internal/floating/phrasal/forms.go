package phrasal

import (
	"fmt"
	"strings"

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
	owners := atom("R[%s].%s", c.relation.Name, f.tested(c))
	if c.relation == itself {
		owners = f.values(c.sense.values)
	}
	return through(c.step, c.backward, through(c.far, c.farBackward, owners))
}

// tested writes the values that a filter accepts.
func (f forms) tested(c *condition) form {
	values := f.values(c.sense.values)
	switch {
	case c.manner == "absent":
		return atom("none")
	case c.pivot != nil:
		values = atom("%s.R[%s].%s", c.relation.Name, c.pivot.Name, values)
	case c.compared && (c.comparator == kb.Greater || c.comparator == kb.AtMost):
		values = f.values(c.sense.bound(1))
	case c.compared:
		values = f.values(c.sense.bound(0))
	case c.sense.isRange:
		return atom("[%s, %s]", f.values(c.sense.bounds[0]), f.values(c.sense.bounds[1]))
	}
	if c.compared {
		return atom("(%s %s)", c.comparator, values)
	}
	return values
}

func through(step *kb.Relation, backward bool, owners form) form {
	switch {
	case step == nil:
		return owners
	case backward:
		return atom("%s.%s", step.Name, owners)
	}
	return atom("R[%s].%s", step.Name, owners)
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
	if a.value != nil && a.value.update != nil {
		return atom("%s", a.value.update.form)
	}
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

func (p *Problem) form(c *call) string {
	var args []string
	for i, param := range c.method.params {
		t, _ := param.Element()
		f := forms{p.sentence, atom("%s", t)}
		if implied := c.method.implied[i]; implied != kb.Empty && c.args[i] == (argument{}) {
			f.all = f.values(implied)
		}
		args = append(args, f.argument(c.args[i]).text)
	}
	return p.methodName(c.method) + "(" + strings.Join(args, ", ") + ")"
}
