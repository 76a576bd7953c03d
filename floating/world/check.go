package world

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

// Check reports the first way in which a state departs from the application's
// types.
func (a *Application) Check(state State) error {
	if err := a.checkProps(state.Root, a.Root); err != nil {
		return fmt.Errorf("the root: %w", err)
	}
	taken := map[string]bool{"": true}
	for _, e := range state.Entities() {
		if taken[e.ID] {
			return fmt.Errorf("an entity of type %s needs an ID of its own, not %q", e.Type, e.ID)
		}
		taken[e.ID] = true
		if err := a.checkProps(e.Props, a.Entities[e.Type]); err != nil {
			return fmt.Errorf("entity %q: %w", e.ID, err)
		}
	}
	return nil
}

func (a *Application) checkProps(props Props, fields Fields) error {
	for _, name := range props.sortedNames(nil) {
		want, declared := fields[name]
		if !declared {
			return fmt.Errorf("%s declares no property %q here; remove it or check its spelling", a.Name, name)
		}
		if e, isEntity := props[name].(*Entity); props[name] == nil || isEntity && e == nil {
			continue
		}
		if err := a.checkValue(props[name], want); err != nil {
			return fmt.Errorf("property %q: %w", name, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if _, found := props[name]; !found {
			return fmt.Errorf("property %q is missing; give it a value, or null", name)
		}
	}
	return nil
}

func checkList[T any](a *Application, list []T, element Type) error {
	for i, member := range list {
		if err := a.checkValue(member, element); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

func (a *Application) checkValue(value any, want Type) error {
	element, isList := want.Element()
	var got Type
	switch v := value.(type) {
	case []*Entity:
		if isList && a.isEntity(element) {
			return checkList(a, v, element)
		}
	case []any:
		if isList && !a.isEntity(element) {
			return checkList(a, v, element)
		}
	case Enum:
		if slices.Contains(a.Enums[want], string(v)) {
			return nil
		}
	case *Entity:
		if v != nil && a.isEntity(v.Type) {
			got = v.Type
		}
	case string:
		got = String
	case int:
		got = Int
	case float64:
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			got = Float
		}
	case bool:
		got = Bool
	case time.Time:
		got = Time
	}
	if got == want {
		return nil
	}
	if constants, isEnum := a.Enums[want]; isEnum {
		return fmt.Errorf("want a constant of %s (%s), not %s", want, strings.Join(constants, ", "), describe(value))
	}
	return fmt.Errorf("want the type %s, not %s", want, describe(value))
}

func describe(value any) string {
	if e, isEntity := value.(*Entity); isEntity && e != nil {
		return fmt.Sprintf("entity %q of type %q", e.ID, e.Type)
	}
	switch v := value.(type) {
	case nil, *Entity:
		return "null"
	case string:
		return fmt.Sprintf("the string %.40q", v)
	case []any, []*Entity:
		return fmt.Sprintf("a list (%T)", v)
	default:
		return fmt.Sprintf("%v (%T)", v, v)
	}
}
