package world

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrNoEntity marks an argument whose entity the state does not have.
var ErrNoEntity = errors.New("the state has no such entity")

// MethodNamed returns the place of a method in Methods.
func (a *Application) MethodNamed(name string) (int, error) {
	var names []string
	for i, method := range a.Methods {
		if method.Name == name {
			return i, nil
		}
		names = append(names, method.Name)
	}
	return 0, fmt.Errorf("%s has no method %.40q; choose one of %s", a.Name, name, strings.Join(names, ", "))
}

// DecodeArguments reads the arguments of a method from a JSON list, in which
// each entity of the state is its id: [["b1", "b2"], "LENT"]. If the error is
// [ErrNoEntity], it still returns the arguments, with nil for those concerned.
func (a *Application) DecodeArguments(method *Method, state State, text []byte) ([]any, error) {
	var args []any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&args); err != nil && len(text) > 0 || len(args) != len(method.Params) {
		return nil, fmt.Errorf("the arguments of %s must be a list of the types %v", method.Name, method.Params)
	}
	entities := state.Entities()
	var missing error
	for i, param := range method.Params {
		var err error
		if args[i], err = a.argument(args[i], param, entities); err == nil {
			continue
		}
		if missing = fmt.Errorf("argument %d of %s: %w", i+1, method.Name, err); !errors.Is(err, ErrNoEntity) {
			return nil, missing
		}
	}
	return args, missing
}

func (a *Application) argument(raw any, param Type, entities []*Entity) (any, error) {
	element, isList := param.Element()
	if !isList && !a.isEntity(param) {
		return a.primitiveOf(raw, param)
	}
	if !isList {
		id, _ := idOf(raw)
		if i := slices.IndexFunc(entities, func(e *Entity) bool { return e.Type == param && (e.ID == id || e.OwnID() == id) }); i >= 0 {
			return entities[i], nil
		}
		return nil, fmt.Errorf("%w: want the id of a %s, not %s", ErrNoEntity, param, describe(raw))
	}
	list, _ := raw.([]any)
	if len(list) == 0 {
		return nil, fmt.Errorf("want a list of one %s or more, not %s", element, describe(raw))
	}
	var members []*Entity
	for i := range list {
		var err error
		if list[i], err = a.argument(list[i], element, entities); err != nil {
			return nil, err
		}
		if e, isEntity := list[i].(*Entity); isEntity {
			members = append(members, e)
		}
	}
	if members != nil {
		return members, nil
	}
	return list, nil
}
