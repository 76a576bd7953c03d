package schema

import "slices"

// A Value is one that a slot holds.
type Value struct {
	Slot  *Slot
	Value any
	// Item counts from 0 the objects of the list that the slot lies in, if any.
	Item int
}

// Flatten returns the values of the tool's slots among some arguments.
func (t *Tool) Flatten(arguments map[string]any) (values []Value) {
	var descend func(slot *Slot, at any, depth, item int)
	descend = func(slot *Slot, at any, depth, item int) {
		switch at := at.(type) {
		case nil:
		case []any:
			for i, element := range at {
				if depth == slot.group {
					item = i
				}
				descend(slot, element, depth, item)
			}
		case map[string]any:
			if depth < len(slot.path) {
				descend(slot, at[slot.path[depth]], depth+1, item)
			} else if slot.Type == Choice {
				values = append(values, Value{slot, at, item})
			}
		default:
			if depth == len(slot.path) {
				values = append(values, Value{slot, at, item})
			}
		}
	}
	for _, slot := range t.Slots {
		descend(slot, arguments, 0, 0)
	}
	return values
}

// Nest is the inverse of Flatten. Its result always passes Check: where values do not
// go together, it leaves out as few of the last as it can find.
func (t *Tool) Nest(values []Value) map[string]any {
	valid := func(values []Value, part bool) bool {
		fault, _ := t.validate(nest(values), part)
		return fault == nil
	}
	if valid(values, false) {
		return nest(values)
	}
	var kept, whole []Value
	for _, v := range values {
		if more := slices.Concat(kept, []Value{v}); valid(more, true) {
			kept = more
		}
	}
	// A list may still be too short, so each argument stays or goes as one.
	for i, v := range kept {
		same := func(other Value) bool { return other.Slot.path[0] == v.Slot.path[0] }
		if slices.IndexFunc(kept, same) == i {
			others := func(other Value) bool { return !same(other) }
			if more := slices.Concat(whole, slices.DeleteFunc(slices.Clone(kept), others)); valid(more, false) {
				whole = more
			}
		}
	}
	return nest(whole)
}

func nest(values []Value) map[string]any {
	type item struct {
		key    string
		number int
	}
	arguments, items := map[string]any{}, map[item]map[string]any{}
	for _, v := range slices.SortedStableFunc(slices.Values(values), func(a, b Value) int { return a.Item - b.Item }) {
		at, path := arguments, v.Slot.path
		for depth, key := range path[:len(path)-1] {
			inner, _ := at[key].(map[string]any)
			if id := (item{Print(path[:depth+1]), v.Item}); depth+1 == v.Slot.group {
				if inner = items[id]; inner == nil {
					list, _ := at[key].([]any)
					inner = map[string]any{}
					items[id], at[key] = inner, append(list, inner)
				}
			} else if inner == nil {
				inner = map[string]any{}
				at[key] = inner
			}
			at = inner
		}
		key := path[len(path)-1]
		switch old, filled := at[key]; {
		case !v.Slot.List || v.Slot.Bare && !filled:
			at[key] = v.Value
		case !filled:
			at[key] = []any{v.Value}
		default:
			list, isList := old.([]any)
			if !isList {
				list = []any{old}
			}
			at[key] = append(list, v.Value)
		}
	}
	return arguments
}
