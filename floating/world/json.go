package world

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"time"
)

type stateJSON struct {
	Root     Props        `json:"root"`
	Entities []entityJSON `json:"entities"`
}

type entityJSON struct {
	ID    string `json:"id"`
	Type  Type   `json:"type"`
	Props Props  `json:"props"`
}

// MarshalJSON writes the form that [Application.DecodeState] reads.
func (s State) MarshalJSON() ([]byte, error) {
	encoded := stateJSON{Root: encodeProps(s.Root), Entities: []entityJSON{}}
	for _, e := range s.Entities() {
		encoded.Entities = append(encoded.Entities, entityJSON{e.ID, e.Type, encodeProps(e.Props)})
	}
	return json.Marshal(encoded)
}

func encodeProps(props Props) Props {
	encoded := make(Props, len(props))
	for name, value := range props {
		encoded[name] = encodeValue(value)
	}
	return encoded
}

func encodeList[T any](list []T) []any {
	encoded := make([]any, len(list))
	for i, member := range list {
		encoded[i] = encodeValue(member)
	}
	return encoded
}

func encodeValue(value any) any {
	switch v := value.(type) {
	case Enum:
		return Props{"enum": v}
	case time.Time:
		return Props{"time": v}
	case *Entity:
		if v == nil {
			return nil
		}
		return Props{"ref": v.ID}
	case []*Entity:
		return encodeList(v)
	case []any:
		return encodeList(v)
	default:
		return value
	}
}

// DecodeState reads and checks a state such as
//
//	{"root": {"rooms": [{"ref": "e1"}]},
//	 "entities": [{"id": "e1", "type": "Room", "props": {"floor": 2, "lightMode": {"enum": "ON"}}}]}
//
// A time is {"time": "2016-11-09T09:00:00Z"}, in RFC 3339.
//
// An object without "root" is plain JSON, as an application's own API returns it:
//
//	{"rooms": [{"id": "e1", "floor": 2, "lightMode": "ON"}]}
//
// There an entity is an object, or the "id" of one. Keys that the application
// does not declare are ignored, and those that are absent are null.
func (a *Application) DecodeState(text []byte) (State, error) {
	if root, isPlain := a.plainRoot(text); isPlain {
		return a.decodePlain(root)
	}
	var encoded stateJSON
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&encoded); err != nil {
		return State{}, explainJSON(text, err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return State{}, errors.New("more text follows the state; give one JSON object")
	}
	if encoded.Root == nil {
		return State{}, errors.New(`the state has no "root", nor any property of the root; give those, or an object with "root" and "entities"`)
	}
	r := resolver{a, make(map[string]*Entity, len(encoded.Entities))}
	for _, e := range encoded.Entities {
		if r.entities[e.ID] != nil {
			return State{}, fmt.Errorf("two entities have the id %q; give each its own", e.ID)
		}
		r.entities[e.ID] = &Entity{ID: e.ID, Type: e.Type, Props: e.Props}
	}
	if err := r.resolveProps(encoded.Root, a.Root); err != nil {
		return State{}, fmt.Errorf("the root: %w", err)
	}
	for _, e := range encoded.Entities {
		if err := r.resolveProps(e.Props, a.Entities[e.Type]); err != nil {
			return State{}, fmt.Errorf("entity %q: %w", e.ID, err)
		}
	}
	state := State{Root: encoded.Root}
	if err := a.Check(state); err != nil {
		return State{}, err
	}
	if reached := len(state.Entities()); reached < len(encoded.Entities) {
		return State{}, fmt.Errorf("nothing leads from the root to %d of the entities; refer to them or remove them", len(encoded.Entities)-reached)
	}
	return state, nil
}

func explainJSON(text []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("the state is not JSON at its line %d: %w", 1+bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n")), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf(`the state has an unexpected %s at byte %d; give an object with "root" and a list of "entities"`, mismatch.Value, mismatch.Offset)
	}
	return errors.New(`the state is empty or cut short; give an object with "root" and "entities"`)
}

// resolver turns decoded JSON into values. It leaves wrong types to Check.
type resolver struct {
	app      *Application
	entities map[string]*Entity
}

func (r resolver) resolveProps(props Props, fields Fields) error {
	for _, name := range props.sortedNames(nil) {
		value, err := r.resolve(props[name], fields[name])
		if err != nil {
			return fmt.Errorf("property %q: %w", name, err)
		}
		props[name] = value
	}
	return nil
}

func (r resolver) resolve(value any, want Type) (any, error) {
	switch v := value.(type) {
	case json.Number:
		if whole, err := v.Int64(); err == nil && want != Float {
			return int(whole), nil
		}
		number, err := v.Float64()
		if want == Int && number == math.Trunc(number) && math.Abs(number) < 1<<53 {
			return int(number), nil
		}
		return number, err
	case []any:
		return r.resolveList(v, want)
	case map[string]any:
		return r.resolveTagged(v)
	default:
		return value, nil
	}
}

func (r resolver) resolveList(list []any, want Type) (any, error) {
	element, _ := want.Element()
	entities := []*Entity{}
	for i := range list {
		var err error
		if list[i], err = r.resolve(list[i], element); err != nil {
			return nil, err
		}
		if !r.app.isEntity(element) {
			continue
		}
		e, isEntity := list[i].(*Entity)
		if !isEntity {
			return nil, fmt.Errorf(`item %d: want {"ref": ID} of a %s, not %s`, i+1, element, describe(list[i]))
		}
		entities = append(entities, e)
	}
	if r.app.isEntity(element) {
		return entities, nil
	}
	return list, nil
}

func (r resolver) resolveTagged(object map[string]any) (any, error) {
	for tag, value := range object {
		text, isText := value.(string)
		switch {
		case !isText || len(object) > 1:
		case tag == "enum":
			return Enum(text), nil
		case tag == "time":
			at, err := time.Parse(time.RFC3339, text)
			if err != nil {
				return nil, fmt.Errorf("%q is not a time such as 2016-11-09T09:00:00Z", text)
			}
			return at, nil
		case tag == "ref" && r.entities[text] == nil:
			return nil, fmt.Errorf("it refers to %q, but no entity has that id; add the entity or remove the reference", text)
		case tag == "ref":
			return r.entities[text], nil
		}
	}
	return nil, errors.New(`an object must be {"enum": NAME}, {"time": TIME} or {"ref": ID}`)
}
