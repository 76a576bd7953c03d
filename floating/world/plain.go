package world

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// plainRoot returns the root's properties if text is plain JSON. A bare list
// stands for the root's only property.
func (a *Application) plainRoot(text []byte) (map[string]any, bool) {
	var top any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if !json.Valid(text) || decoder.Decode(&top) != nil {
		return nil, false
	}
	names := slices.Collect(maps.Keys(a.Root))
	if list, isList := top.([]any); isList && len(names) == 1 {
		return map[string]any{names[0]: list}, true
	}
	object, _ := top.(map[string]any)
	if _, hasRoot := lookUp(object, "root"); hasRoot && (a.Root["root"] == "" || object["entities"] != nil) {
		return nil, false
	}
	declares := func(name string) bool { _, found := lookUp(object, name); return found }
	return object, object != nil && (len(names) == 0 || slices.ContainsFunc(names, declares))
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// sameName lets "dueDate" be "due_date", and "ON_SHELF" be "on shelf".
func sameName(a, b string) bool {
	return strings.EqualFold(separators.Replace(a), separators.Replace(b))
}

func lookUp(object map[string]any, name string) (any, bool) {
	if value, found := object[name]; found {
		return value, true
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if sameName(key, name) {
			return object[key], true
		}
	}
	return nil, false
}

type entityKey struct {
	Type
	id string
}

// plainReader builds entities from nested objects. One entity may be written in
// several places, in whole or in part.
type plainReader struct {
	app      *Application
	entities map[entityKey]*Entity
	places   map[*Entity]string // where each was first met
}

func (a *Application) decodePlain(root map[string]any) (State, error) {
	r := plainReader{a, map[entityKey]*Entity{}, map[*Entity]string{}}
	state := State{Root: Props{}}
	if err := r.fill(state.Root, a.Root, root, ""); err != nil {
		return State{}, err
	}
	entities, uses := state.Entities(), map[string]int{}
	for _, e := range entities {
		if e.Props == nil {
			return State{}, fmt.Errorf("%s: no %s has the id %q; add it or remove the reference", r.places[e], e.Type, e.ID)
		}
		uses[e.ID]++
	}
	for _, e := range entities {
		if uses[e.ID] > 1 {
			e.ID += e.qualifier()
		}
	}
	return state, a.Check(state)
}

func (e *Entity) qualifier() string { return " (" + string(e.Type) + ")" }

// OwnID returns the ID by which the application knows the entity. It differs
// from ID only where plain JSON gave entities of two types the same "id".
func (e *Entity) OwnID() string { return strings.TrimSuffix(e.ID, e.qualifier()) }

func (r plainReader) fill(props Props, fields Fields, object map[string]any, place string) error {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		raw, _ := lookUp(object, name)
		value, err := r.value(raw, fields[name], place+"/"+name)
		if err != nil {
			return err
		}
		if old := props[name]; old == nil {
			props[name] = value
		} else if _, isList := fields[name].Element(); value != nil && !isList && !equal(old, value) {
			return fmt.Errorf("%s/%s: another object with this id has %s; give each entity its own id", place, name, describe(old))
		}
	}
	return nil
}

func (r plainReader) value(raw any, want Type, place string) (any, error) {
	element, isList := want.Element()
	list, gotList := raw.([]any)
	switch {
	case raw == nil:
		return nil, nil
	case isList && gotList:
		return r.list(list, element, place)
	case r.app.isEntity(want):
		return r.entity(raw, want, place)
	}
	value, err := r.app.primitiveOf(raw, want)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", place, err)
	}
	return value, nil
}

func (r plainReader) list(list []any, element Type, place string) (any, error) {
	entities, values := []*Entity{}, []any{}
	for i, raw := range list {
		value, err := r.value(raw, element, place+"/"+strconv.Itoa(i))
		if err != nil {
			return nil, err
		}
		if e, isEntity := value.(*Entity); isEntity {
			entities = append(entities, e)
		} else if value != nil {
			values = append(values, value)
		}
	}
	if r.app.isEntity(element) {
		return entities, nil
	}
	return values, nil
}

// entity names an object without an "id" by its place, as a JSON pointer.
func (r plainReader) entity(raw any, t Type, place string) (any, error) {
	object, isObject := raw.(map[string]any)
	if isObject {
		if raw, _ = lookUp(object, "id"); raw == nil {
			raw = place
		}
	}
	id, isID := idOf(raw)
	if !isID {
		return nil, fmt.Errorf("%s: want a %s as an object, or its id as a string or number, not %s", place, t, describe(raw))
	}
	e := r.entities[entityKey{t, id}]
	if e == nil {
		e = &Entity{ID: id, Type: t}
		r.entities[entityKey{t, id}], r.places[e] = e, place
	}
	if !isObject {
		return e, nil
	}
	if e.Props == nil {
		e.Props = Props{}
	}
	return e, r.fill(e.Props, r.app.Entities[t], object, place)
}

func idOf(raw any) (string, bool) {
	switch id := raw.(type) {
	case string:
		return id, id != ""
	case json.Number:
		return id.String(), true
	}
	return "", false
}

var timeLayouts = [...]string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}

// primitiveOf converts a decoded value, plain or tagged, to a type other than
// an entity.
func (a *Application) primitiveOf(raw any, want Type) (any, error) {
	value, err := resolver{app: a}.resolve(raw, want)
	if err != nil {
		return nil, err
	}
	if text, isText := value.(string); isText && want == Time {
		for _, layout := range timeLayouts {
			if at, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
				return at, nil
			}
		}
		return nil, fmt.Errorf("%.40q is not a time such as 2016-11-09T09:00:00Z or 2016-11-09", text)
	} else if isText {
		constants := a.Enums[want]
		if slices.Contains(constants, text) {
			value = Enum(text)
		} else if i := slices.IndexFunc(constants, func(c string) bool { return sameName(c, text) }); i >= 0 {
			value = Enum(constants[i])
		}
	}
	return value, a.checkValue(value, want)
}

func equal(a, b any) bool {
	if at, isTime := a.(time.Time); isTime {
		other, _ := b.(time.Time)
		return at.Equal(other)
	}
	return a == b
}
