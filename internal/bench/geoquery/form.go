package geoquery

import (
	"errors"
	"fmt"
	"slices"
	"strings"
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
	e, rest, err := parseExpression(tokens)
	switch {
	case err != nil:
		return nil, err
	case len(rest) > 0:
		return nil, errors.New("more follows the end of the form")
	case len(e.free) > 0:
		return nil, fmt.Errorf("nothing binds %s", e.free[0])
	}
	return e, nil
}

func parseExpression(tokens []string) (e *expression, rest []string, err error) {
	unbalanced := errors.New("the form's brackets do not balance")
	switch {
	case len(tokens) == 0 || tokens[0] == ")" || tokens[0] == "(" && len(tokens) < 3:
		return nil, nil, unbalanced
	case isVariable(tokens[0]):
		return &expression{head: tokens[0], free: tokens[:1]}, tokens[1:], nil
	case tokens[0] != "(":
		return &expression{head: tokens[0]}, tokens[1:], nil
	}
	e, rest = &expression{head: tokens[1]}, tokens[2:]
	for len(rest) == 0 || rest[0] != ")" {
		var arg *expression
		if arg, rest, err = parseExpression(rest); err != nil {
			return nil, nil, err
		}
		e.args, e.free = append(e.args, arg), append(e.free, arg.free...)
	}
	if len(e.args) == 0 || isVariable(e.head) || isBinder(e.head) && (!isVariable(e.args[0].head) || len(e.args) < 2) {
		return nil, nil, fmt.Errorf("%s lacks an argument or its variable", e.head)
	}
	if e.head == "lambda" && e.args[1].head == "e" {
		e.args = slices.Delete(e.args, 1, 2)
	}
	slices.Sort(e.free)
	e.free = slices.DeleteFunc(slices.Compact(e.free), func(v string) bool { return isBinder(e.head) && v == e.args[0].head })
	return e, rest[1:], nil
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
