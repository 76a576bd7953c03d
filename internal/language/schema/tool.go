package schema

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/purport/purport/internal/language/text"
)

// A Type is how a slot's value comes from a sentence.
type Type string

// The types. Those of dates are named as their formats.
const (
	Text     Type = "text"
	Number   Type = "number"
	Boolean  Type = "boolean"
	Choice   Type = "choice"
	Date     Type = "date"
	Time     Type = "time"
	DateTime Type = "date-time"
	Duration Type = "duration"
)

// A Slot is an argument, or a part of one, that takes a single value or a list of such.
type Slot struct {
	// Name is the keys that lead to it, joined by full stops.
	Name        string
	Description string
	Type        Type
	// Values are a choice's, or true and false.
	Values   []any
	Required bool
	// List says that it takes a list, and Bare that one value may also stand alone.
	List, Bare bool
	// Numeric says that it takes numbers, as a choice may besides its values.
	Numeric bool
	// Patterned says that a format or a pattern narrows a text.
	Patterned bool
	// Unit is in seconds, for a tool's only number that is named after a unit of time.
	Unit float64

	path []string
	// group is how many keys of the path lead to a list of objects, or 0.
	group int
}

// Grouped reports whether the slot lies in a list of objects.
func (s *Slot) Grouped() bool { return s.group > 0 }

// A Tool never changes, and is safe for concurrent use.
type Tool struct {
	Definition
	// Slots are in the order of the schema's text.
	Slots  []*Slot
	schema *jsonschema.Schema
	keys   map[string]shape
}

// Slot returns nil for a name that the tool lacks.
func (t *Tool) Slot(name string) *Slot {
	if i := slices.IndexFunc(t.Slots, func(s *Slot) bool { return s.Name == name }); i >= 0 {
		return t.Slots[i]
	}
	return nil
}

func compile(d Definition) (t *Tool, err error) {
	t = &Tool{Definition: d}
	if t.schema, err = compileSchema(d.Parameters); err != nil {
		return nil, err
	}
	top := shapeOf(t.schema)
	if types := top.types(); types != nil && !slices.Contains(types, "object") {
		return nil, errors.New(`has parameters that are no object; give them "type": "object" and "properties"`)
	}
	t.keys = top.properties()
	err = (&flattener{tool: t}).object(top, Slot{Required: true})
	t.findUnit()
	return t, err
}

var units = map[string]float64{"ms": 0.001, "milliseconds": 0.001, "seconds": 1, "secs": 1, "minutes": 60, "mins": 60, "hours": 3600, "days": 86400}

// findUnit sets none where several numbers, such as hours and minutes, share a duration.
func (t *Tool) findUnit() {
	var timed []*Slot
	for _, slot := range t.Slots {
		for word := range strings.FieldsSeq(text.InWords(slot.Name)) {
			if units[word] > 0 && slot.Type == Number {
				slot.Unit, timed = units[word], append(timed, slot)
			}
		}
	}
	for i := 0; i < len(timed) && len(timed) > 1; i++ {
		timed[i].Unit = 0
	}
}

// A shape is a schema with all that it refers to, combines or chooses among.
type shape []*jsonschema.Schema

func shapeOf(schemas ...*jsonschema.Schema) (all shape) {
	for seen := map[*jsonschema.Schema]bool{nil: true}; len(schemas) > 0; schemas = schemas[1:] {
		if s := schemas[0]; !seen[s] {
			seen[s], all = true, append(all, s)
			schemas = append(schemas, slices.Concat(s.AllOf, s.AnyOf, s.OneOf, []*jsonschema.Schema{s.Ref})...)
		}
	}
	return all
}

func (all shape) types() (types []string) {
	for _, s := range all {
		if s.Types != nil {
			types = append(types, s.Types.ToStrings()...)
		}
	}
	return slices.DeleteFunc(types, func(name string) bool { return name == "null" })
}

func (all shape) properties() map[string]shape {
	properties := map[string]shape{}
	for _, s := range all {
		for key, property := range s.Properties {
			properties[key] = append(properties[key], shapeOf(property)...)
		}
	}
	return properties
}

func (all shape) items() (items shape) {
	for _, s := range all {
		old, _ := s.Items.(*jsonschema.Schema)
		items = append(items, shapeOf(s.Items2020, old)...)
	}
	return items
}

// A flattener finds a tool's slots.
type flattener struct {
	tool    *Tool
	above   shape // the objects that are open, at which a recursive schema is cut off
	visited int
}

func (f *flattener) object(all shape, parent Slot) error {
	holders := slices.DeleteFunc(slices.Clone(all), func(s *jsonschema.Schema) bool { return s.Properties == nil })
	if slices.ContainsFunc(holders, func(s *jsonschema.Schema) bool { return slices.Contains(f.above, s) }) {
		return nil
	}
	if len(parent.path) >= maxDepth {
		return fmt.Errorf("has objects more than %d deep, which is the limit; flatten them", maxDepth)
	}
	defer func(open int) { f.above = f.above[:open] }(len(f.above))
	f.above = append(f.above, holders...)
	properties := all.properties()
	if f.visited += len(properties); f.visited > maxSlots {
		return fmt.Errorf("has more than %d arguments, which is the limit; split it", maxSlots)
	}
	places := map[string]int{}
	for key := range properties {
		places[key] = bytes.Index(f.tool.Parameters, []byte(Print(key)+":"))
	}
	for _, key := range slices.SortedFunc(maps.Keys(properties), func(a, b string) int { return cmp.Or(places[a]-places[b], cmp.Compare(a, b)) }) {
		required := slices.ContainsFunc(all, func(s *jsonschema.Schema) bool { return slices.Contains(s.Required, key) })
		if err := f.property(properties[key], Slot{path: append(slices.Clip(parent.path), key), group: parent.group, Required: parent.Required && required}); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) property(all shape, slot Slot) error {
	value := all
	if types := all.types(); slices.Contains(types, "array") {
		slot.List, slot.Bare, value = true, slices.ContainsFunc(types, func(name string) bool { return name != "array" }), all.items()
	}
	types := value.types()
	switch {
	case slices.Contains(types, "array"):
		return nil // no sentence gives lists within lists
	case slices.Contains(types, "object") || len(value.properties()) > 0:
		if slot.List && slot.Grouped() {
			return nil
		} else if slot.List {
			slot.group = len(slot.path)
		}
		return f.object(value, slot)
	}
	format := ""
	for _, s := range slices.Concat(all, value) {
		if slot.Description = cmp.Or(slot.Description, s.Description); s.Format != nil {
			format = cmp.Or(format, s.Format.Name)
		}
	}
	for _, s := range value {
		if s.Enum != nil {
			slot.Values = append(slot.Values, s.Enum.Values...)
		} else if s.Const != nil {
			slot.Values = append(slot.Values, *s.Const)
		} else if own := (shape{s}).types(); slices.Contains(own, "integer") || slices.Contains(own, "number") {
			slot.Numeric = true
		}
		slot.Patterned = slot.Patterned || s.Format != nil || s.Pattern != nil && s.Pattern.String() != ""
	}
	slot.Name, slot.Values = strings.Join(slot.path, "."), slices.DeleteFunc(slot.Values, func(v any) bool { return v == nil })
	switch {
	case len(slot.Values) > maxValues:
		return fmt.Errorf("has %d values for %s, and the limit is %d; make it a string, and list them in a lexicon", len(slot.Values), slot.Name, maxValues)
	case len(slot.Values) > 0:
		slot.Type = Choice
	case slices.Contains([]Type{Date, Time, DateTime, Duration}, Type(format)):
		slot.Type = Type(format)
	case slot.Numeric:
		slot.Type = Number
	case slices.Contains(types, "boolean") && !slices.Contains(types, "string"):
		slot.Type, slot.Values = Boolean, []any{true, false}
	default:
		slot.Type = Text
	}
	f.tool.Slots = append(f.tool.Slots, &slot)
	return nil
}
