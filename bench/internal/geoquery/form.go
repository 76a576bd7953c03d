package geoquery

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/notation"
)

// maxFormTokens is about ten times the longest form of the benchmark.
const maxFormTokens = 1000

// expression is an atom, or a head applied to arguments.
type expression struct {
	head string
	args []*expression
	free []string // the variables that it uses but does not bind
}

func isVariable(atom string) bool { return strings.HasPrefix(atom, "$") }

func isBinder(head string) bool {
	return slices.Contains([]string{"lambda", "exists", "the", "count", "sum", "argmax", "argmin"}, head)
}

func parseForm(form string) (*expression, error) {
	tokens := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(form))
	if len(tokens) > maxFormTokens {
		return nil, fmt.Errorf("the form has more than %d tokens", maxFormTokens)
	}
	trees := notation.Trees(tokens) // which mends brackets
	if len(trees) != 1 || !slices.Equal(notation.AppendSymbols(nil, trees), tokens) {
		return nil, errors.New("the form's brackets do not balance, or more follows its end")
	}
	e, err := newExpression(trees[0])
	if err == nil && len(e.free) > 0 {
		return nil, fmt.Errorf("nothing binds %s", e.free[0])
	}
	return e, err
}

func newExpression(t notation.Tree) (*expression, error) {
	if isVariable(t.Atom) {
		return &expression{head: t.Atom, free: []string{t.Atom}}, nil
	} else if t.IsAtom() {
		return &expression{head: t.Atom}, nil
	}
	e := &expression{head: t.Head()}
	for i := 1; i < len(t.Items); i++ {
		arg, err := newExpression(t.Items[i])
		if err != nil {
			return nil, err
		}
		e.args, e.free = append(e.args, arg), append(e.free, arg.free...)
	}
	if len(e.args) == 0 || isVariable(e.head) || isBinder(e.head) && (!isVariable(e.args[0].head) || len(e.args) < 2) {
		return nil, fmt.Errorf("%s lacks an argument or its variable", e.head)
	}
	if e.head == "lambda" && e.args[1].head == "e" {
		e.args = slices.Delete(e.args, 1, 2)
	}
	slices.Sort(e.free)
	e.free = slices.DeleteFunc(slices.Compact(e.free), func(v string) bool { return isBinder(e.head) && v == e.args[0].head })
	return e, nil
}

// numbers reports whether a variable stands where a number does.
func (e *expression) numbers(variable string) bool {
	if len(e.args) == 2 && e.args[1].head == variable && isMeasure(strings.TrimSuffix(e.head, ":t")) {
		return true
	}
	return slices.ContainsFunc(e.args, func(arg *expression) bool { return arg.numbers(variable) })
}

func isMeasure(name string) bool {
	return slices.Contains([]string{"population", "area", "len", "elevation", "size", "density"}, name)
}
