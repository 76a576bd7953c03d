package geoquery

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// maxSteps bounds the work of one form. The benchmark's need far fewer.
const maxSteps = 3_000_000

// Answer is a set of constants and numbers, sorted.
type Answer []string

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'g', 10, 64) }

// Execute returns the answer of a form in the notation of geo/raw, such as
// "( population:i texas:s )". Every term denotes a set: a superlative keeps its
// ties, a function maps over its argument, and a predicate holds if it does for
// any member.
func (db *Database) Execute(form string) (Answer, error) {
	e, err := parseForm(form)
	if err != nil {
		return nil, err
	}
	x := &execution{Database: db, bound: map[string][]value{}, known: map[bindingKey][]value{}}
	var items []string
	for _, v := range x.term(e) {
		if v.thing != nil {
			items = append(items, v.constant)
		} else {
			items = append(items, formatNumber(v.number))
		}
	}
	if x.err != nil {
		return nil, x.err
	}
	slices.Sort(items)
	return slices.Compact(items), nil
}

// value is a thing or, without one, a number.
type value struct {
	*thing
	number float64
}

func byNumber(a, b value) int { return cmp.Compare(a.number, b.number) }

// bindingKey identifies the result of a binder by the values of its free variables.
type bindingKey struct {
	binder *expression
	values [4]value
}

type execution struct {
	*Database
	bound map[string][]value
	known map[bindingKey][]value
	steps int
	err   error // the first; after it everything is empty and false
}

func (x *execution) fail(format string, args ...any) {
	x.err = cmp.Or(x.err, fmt.Errorf(format, args...))
}

func (x *execution) term(e *expression) []value {
	name, suffix, _ := strings.Cut(e.head, ":")
	switch {
	case isVariable(e.head):
		return x.bound[e.head]
	case len(e.args) == 0:
		return x.constant(e.head, name, suffix)
	case isBinder(e.head) && e.head != "exists":
		return x.bind(e)
	case len(e.args) == 1 && (suffix == "i" && isMeasure(name) || e.head == "capital:c"):
		var images []value
		for _, v := range x.term(e.args[0]) {
			images = append(images, apply(name, v)...)
		}
		return images
	}
	x.fail("%s with %d arguments is not a term", e.head, len(e.args))
	return nil
}

func (x *execution) constant(atom, name, suffix string) []value {
	if number, err := strconv.ParseFloat(name, 64); err == nil && suffix == "i" {
		return []value{{number: number}}
	}
	if suffix == "n" {
		return []value{{thing: &thing{constant: atom, name: strings.ReplaceAll(name, "_", " ")}}}
	}
	if t := x.byConstant[atom]; t != nil {
		return []value{{thing: t}}
	}
	x.fail("the database has no %s", atom)
	return nil
}

// bind evaluates a binder, once for each assignment to its free variables.
func (x *execution) bind(e *expression) []value {
	key := bindingKey{binder: e}
	arity := 2
	if e.head == "sum" || strings.HasPrefix(e.head, "arg") {
		arity = 3
	}
	if len(e.args) != arity || len(e.free) > len(key.values) {
		x.fail("%s has the wrong number of arguments or variables", e.head)
		return nil
	}
	for i, variable := range e.free {
		key.values[i] = x.bound[variable][0]
	}
	if _, found := x.known[key]; !found {
		members, measures := x.satisfy(e)
		x.known[key] = aggregate(e.head, members, measures)
	}
	return x.known[key]
}

// satisfy returns the values that satisfy a binder's body and, if it has a
// measure, those that they have.
func (x *execution) satisfy(e *expression) (members []value, measures []float64) {
	variable := e.args[0].head
	defer func(outer []value) { x.bound[variable] = outer }(x.bound[variable])
	domain := x.domain(e)
	for i, candidate := range domain {
		if x.bound[variable] = domain[i : i+1]; !x.holds(e.args[1]) {
			continue
		}
		if len(e.args) == 2 {
			members = append(members, candidate)
		} else if measure := x.term(e.args[2]); len(measure) > 0 && measure[0].thing == nil {
			extreme := slices.MaxFunc(measure, byNumber)
			if e.head == "argmin" {
				extreme = slices.MinFunc(measure, byNumber)
			}
			members, measures = append(members, candidate), append(measures, extreme.number)
		}
	}
	return members, measures
}

// domain returns the values that a binder's variable needs to range over.
func (x *execution) domain(binder *expression) []value {
	variable, body := binder.args[0].head, binder.args[1]
	if binder.numbers(variable) {
		return x.domains[numberDomain]
	}
	conjuncts := []*expression{body}
	if body.head == "and" {
		conjuncts = body.args
	}
	for _, c := range conjuncts {
		if kind, _ := strings.CutSuffix(c.head, ":t"); len(c.args) == 1 && c.args[0].head == variable && x.domains[kind] != nil {
			return x.domains[kind]
		}
	}
	return x.domains[thingDomain]
}

func aggregate(binder string, members []value, measures []float64) []value {
	switch binder {
	case "count":
		return []value{{number: float64(len(members))}}
	case "sum":
		return []value{{number: floats.Sum(measures)}}
	case "argmax", "argmin":
		var extremes []value
		for i, member := range members {
			if binder == "argmax" && measures[i] == slices.Max(measures) || binder == "argmin" && measures[i] == slices.Min(measures) {
				extremes = append(extremes, member)
			}
		}
		return extremes
	}
	return members
}

func (x *execution) holds(e *expression) bool {
	if x.steps++; x.steps > maxSteps && x.err == nil {
		x.err = errors.New("the form takes too long to execute")
	}
	switch {
	case x.err != nil:
		return false
	case e.head == "and" && len(e.args) > 0:
		return !slices.ContainsFunc(e.args, func(arg *expression) bool { return !x.holds(arg) })
	case e.head == "or" && len(e.args) > 0:
		return slices.ContainsFunc(e.args, x.holds)
	case e.head == "not" && len(e.args) == 1:
		return !x.holds(e.args[0])
	case e.head == "exists" && len(e.args) > 0:
		return len(x.bind(e)) > 0
	}
	name := strings.TrimSuffix(e.head, ":t")
	if test := property(name); test != nil && len(e.args) == 1 {
		return slices.ContainsFunc(x.term(e.args[0]), func(v value) bool { return v.thing != nil && test(v.thing) })
	}
	if test := relation(name); test != nil && len(e.args) == 2 {
		rights := x.term(e.args[1])
		return slices.ContainsFunc(x.term(e.args[0]), func(a value) bool {
			return slices.ContainsFunc(rights, func(b value) bool { return test(a, b) })
		})
	}
	x.fail("%s with %d arguments is not a predicate", e.head, len(e.args))
	return false
}
