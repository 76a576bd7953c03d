package world

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// slot is a property of an argument's entities, or of the root.
type slot struct {
	param    int // -1 for the root
	property string
	of       Type
}

// owners returns the properties that hold the slot.
func (s slot) owners(root Props, args []any) []Props {
	if s.param < 0 {
		return []Props{root}
	}
	var owners []Props
	for _, e := range entitiesIn(args[s.param]) {
		owners = append(owners, e.Props)
	}
	return owners
}

func entitiesIn(arg any) []*Entity {
	if e, isOne := arg.(*Entity); isOne {
		return []*Entity{e}
	}
	entities, _ := arg.([]*Entity)
	return entities
}

// operand gives a constant or an argument.
type operand func(args []any) any

// requirement allows a call if a slot has one of some values.
type requirement struct {
	slot
	allowed []operand
}

func (r requirement) check(args []any) error {
	for _, e := range entitiesIn(args[r.param]) {
		value := e.Props[r.property]
		if !slices.ContainsFunc(r.allowed, func(allowed operand) bool { return equal(value, allowed(args)) }) {
			if other, isEntity := value.(*Entity); isEntity {
				value = other.OwnID()
			}
			return fmt.Errorf("the %s of %s is %v, which does not allow it", r.property, e.OwnID(), value)
		}
	}
	return nil
}

// readEffects makes a method's requirements and Run from what its description says.
func (d *description) readEffects(m *Method, values map[string]*yaml.Node) {
	var effects []func(root Props, args []any)
	d.pairs(values["requires"], "properties and their values", func(name string, key, value *yaml.Node) {
		r := requirement{slot: d.slot(m, name, key)}
		if _, isList := r.of.Element(); isList || r.param < 0 {
			d.fail(key, "only a single value of an argument can be required; remove %q", name)
		}
		choices := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			choices = value.Content
		}
		for _, choice := range choices {
			r.allowed = append(r.allowed, d.operand(m, r.of, choice))
		}
		m.requires = append(m.requires, r)
	})
	for _, verb := range [...]string{"sets", "adds"} {
		d.pairs(values[verb], "properties and their values", func(name string, key, value *yaml.Node) {
			effects = append(effects, d.assignment(m, d.slot(m, name, key), value, verb == "adds"))
		})
	}
	var removes bool
	if n := values["removes"]; n != nil && (n.Decode(&removes) != nil || removes && d.subject(m) < 0) {
		d.fail(n, `"removes" is true or false, in a method that takes entities`)
	}
	if subject := d.subject(m); removes {
		effects = append(effects, func(root Props, args []any) { removeEverywhere(root, entitiesIn(args[subject])) })
	}
	if len(effects) == 0 {
		return
	}
	m.Run = func(root Props, args []any) error {
		for _, effect := range effects {
			effect(root, args)
		}
		return nil
	}
}

// subject returns the first parameter that takes entities, or -1.
func (d *description) subject(m *Method) int {
	return slices.IndexFunc(m.Params, func(t Type) bool { element, _ := t.Element(); return d.app.isEntity(element) })
}

// param reads "$2".
func (d *description) param(m *Method, text string, n *yaml.Node) int {
	number, err := strconv.Atoi(text[1:])
	if err != nil || number < 1 || number > len(m.Params) {
		d.fail(n, "%s has no parameter %s; they count from $1, and it has %d", m.Name, text, len(m.Params))
		return -1
	}
	return number - 1
}

// slot reads "status", of the subject or else the root, or "$2.status".
func (d *description) slot(m *Method, name string, key *yaml.Node) slot {
	s, fields, owner := slot{param: d.subject(m), property: name}, d.app.Root, Type("the root")
	if param, property, found := strings.Cut(name, "."); found && strings.HasPrefix(param, "$") {
		s.param, s.property = d.param(m, param, key), property
	}
	if s.param >= 0 {
		owner, _ = m.Params[s.param].Element()
		fields = d.app.Entities[owner]
	}
	if s.of = fields[s.property]; s.of == "" {
		d.fail(key, "%s has no property %q; check its spelling", owner, s.property)
	}
	return s
}

func (d *description) operand(m *Method, want Type, n *yaml.Node) operand {
	n = followAlias(n)
	var raw any = n.Value
	switch {
	case n.Kind != yaml.ScalarNode:
		d.fail(n, "want one value here, or a parameter such as $2")
	case n.Tag == "!!null":
		return func([]any) any { return nil }
	case strings.HasPrefix(n.Value, "$"):
		param := d.param(m, n.Value, n)
		if param >= 0 && m.Params[param] != want {
			d.fail(n, "%s has the type %s, and %s is needed here; make them the same", n.Value, m.Params[param], want)
		}
		return func(args []any) any { return args[param] }
	case n.Tag == "!!bool" && want == Bool:
		raw = strings.EqualFold(n.Value, "true")
	case (n.Tag == "!!int" || n.Tag == "!!float") && (want == Int || want == Float):
		raw = json.Number(n.Value)
	}
	value, err := d.app.primitiveOf(raw, want)
	d.check(n, err)
	return func([]any) any { return value }
}

// assignment sets a slot, or adds to its number or list.
func (d *description) assignment(m *Method, s slot, n *yaml.Node, adds bool) func(Props, []any) {
	want := s.of
	element, isList := want.Element()
	if adds && (!isList && want != Int && want != Float || n.Tag == "!!null") {
		d.fail(n, `only a number or a list can be added to; put %q under "sets"`, s.property)
	}
	namesList := d.err == nil && strings.HasPrefix(n.Value, "$") && d.param(m, n.Value, n) >= 0 && m.Params[d.param(m, n.Value, n)] == want
	if adds && isList && !namesList {
		want = element
	}
	value := d.operand(m, want, n)
	return func(root Props, args []any) {
		for _, owner := range s.owners(root, args) {
			if adds {
				owner[s.property] = sum(owner[s.property], value(args), isList)
			} else {
				owner[s.property] = value(args)
			}
		}
	}
}

// sum adds numbers, or gives a list the members that it lacks. Null is nothing.
func sum(old, added any, isList bool) any {
	if entities := entitiesIn(added); entities != nil {
		return withMembers(old, entities)
	}
	if values, isMany := added.([]any); isMany {
		return withMembers(old, values)
	}
	if isList {
		return withMembers(old, []any{added})
	}
	if whole, isInt := added.(int); isInt {
		before, _ := old.(int)
		return before + whole
	}
	before, _ := old.(float64)
	return before + added.(float64)
}

func withMembers[T comparable](old any, members []T) []T {
	list, _ := old.([]T)
	for _, member := range members {
		if !slices.Contains(list, member) {
			list = append(slices.Clip(list), member)
		}
	}
	return list
}

// removeEverywhere takes entities out of every list, and makes other references
// to them null.
func removeEverywhere(root Props, removed []*Entity) {
	owners := []Props{root}
	for _, e := range (State{Root: root}).Entities() {
		owners = append(owners, e.Props)
	}
	for _, props := range owners {
		for name, value := range props {
			if e, isOne := value.(*Entity); isOne && slices.Contains(removed, e) {
				props[name] = nil
			} else if len(props.List(name)) > 0 {
				props.Remove(name, removed...)
			}
		}
	}
}
