package world

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// ErrPanic marks the error of a method that panicked.
var ErrPanic = errors.New("panicked")

// Call runs the method on a copy of the state and returns that copy. Entities
// among args belong to the given state, which does not change. A method without
// Run only checks what its description requires, and returns the zero State.
func (m *Method) Call(state State, args ...any) (after State, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			after, err = State{}, fmt.Errorf("method %s %w: %v; it should return an error to refuse a call", m.Name, ErrPanic, cause)
		}
	}()
	for _, r := range m.requires {
		if err := r.check(args); err != nil {
			return State{}, err
		}
	}
	if m.Run == nil {
		return State{}, nil
	}
	c := make(copier, 16)
	after = State{Root: c.props(state.Root)}
	copied := make([]any, len(args))
	for i, arg := range args {
		copied[i] = c.value(arg)
	}
	if err := m.Run(after.Root, copied); err != nil {
		return State{}, err
	}
	c.nameNewEntities(after)
	return after, nil
}

// copier maps entities to their deep copies.
type copier map[*Entity]*Entity

func (c copier) props(props Props) Props {
	copied := maps.Clone(props)
	for name, value := range props {
		switch value.(type) {
		case *Entity, []*Entity, []any:
			copied[name] = c.value(value)
		}
	}
	return copied
}

func (c copier) entity(e *Entity) *Entity {
	copied := c[e]
	if copied == nil && e != nil {
		copied = &Entity{ID: e.ID, Type: e.Type}
		c[e] = copied
		copied.Props = c.props(e.Props)
	}
	return copied
}

func (c copier) value(value any) any {
	switch v := value.(type) {
	case *Entity:
		return c.entity(v)
	case []*Entity:
		copied := make([]*Entity, len(v))
		for i, e := range v {
			copied[i] = c.entity(e)
		}
		return copied
	case []any:
		return slices.Clone(v)
	default:
		return value
	}
}

// nameNewEntities gives each entity without an ID one that is used neither
// before the call nor after it.
func (c copier) nameNewEntities(after State) {
	entities := after.Entities()
	if !slices.ContainsFunc(entities, func(e *Entity) bool { return e.ID == "" }) {
		return
	}
	taken := map[string]bool{"": true}
	for _, e := range slices.AppendSeq(slices.Clone(entities), maps.Keys(c)) {
		taken[e.ID] = true
	}
	number := len(c)
	for _, e := range entities {
		for unnamed := e.ID == ""; unnamed; unnamed = taken[e.ID] {
			number++
			e.ID = "e" + strconv.Itoa(number)
		}
	}
}
