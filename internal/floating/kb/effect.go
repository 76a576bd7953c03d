package kb

import (
	"reflect"
	"slices"
	"time"

	"github.com/purport/purport/floating/world"
)

// Change classifies what a call does, in terms that suit any application.
type Change string

// The kinds of change.
const (
	Nothing  Change = ""
	Removes  Change = "removes"  // entities leave a list and join none
	Creates  Change = "creates"  // a new entity appears
	Moves    Change = "moves"    // entities join a list
	Advances Change = "advances" // an entity moves towards the start of a list
	Defers   Change = "defers"   // or towards its end
	Reorders Change = "reorders" // a list's order changes in another way
	Sets     Change = "sets"     // a property gets a new value
	Unknown  Change = "unknown"  // the method does not say what it does
)

// Effect summarises the difference between two states.
type Effect struct {
	Kind Change
	// Property is the first, by name, that a call of kind Sets changes.
	Property string
	// Touched counts the entities that are changed, added, moved or removed.
	Touched int
}

// difference collects the changes between two states.
type difference struct {
	created, left, joined, edited int
	property                      string
	order                         Change
}

func (c *Caller) effect(after world.State) Effect {
	var d difference
	d.compare(c.State.Root, after.Root, true)
	for _, e := range after.Entities() {
		if old := c.before[e.ID]; old == nil {
			d.created++
		} else {
			d.compare(old.Props, e.Props, false)
		}
	}
	switch {
	case d.created > 0:
		return Effect{Kind: Creates, Touched: d.created}
	case d.joined > 0:
		return Effect{Kind: Moves, Touched: d.joined}
	case d.left > 0:
		return Effect{Kind: Removes, Touched: d.left}
	case d.order != Nothing:
		return Effect{Kind: d.order, Touched: 1}
	case d.edited > 0:
		return Effect{Kind: Sets, Property: d.property, Touched: d.edited}
	}
	return Effect{}
}

// compare adds the changes in one entity. Only the root's lists have an order
// in the graph.
func (d *difference) compare(before, after world.Props, isRoot bool) {
	edited := false
	for name, value := range after {
		if list, isList := value.([]*world.Entity); isList {
			d.compareLists(before.List(name), list, isRoot)
		} else if !sameValue(before[name], value) {
			edited = true
			if d.property == "" || name < d.property {
				d.property = name
			}
		}
	}
	if edited {
		d.edited++
	}
}

func idOf(value any) string {
	if e, isEntity := value.(*world.Entity); isEntity && e != nil {
		return e.ID
	}
	return ""
}

func sameEntity(a, b *world.Entity) bool { return idOf(a) == idOf(b) }

func sameValue(a, b any) bool {
	switch a := a.(type) {
	case string, int, float64, bool, world.Enum:
		return a == b
	case *world.Entity:
		return idOf(a) == idOf(b)
	case time.Time:
		other, isTime := b.(time.Time)
		return isTime && other.Equal(a)
	default:
		return reflect.DeepEqual(a, b)
	}
}

func (d *difference) compareLists(before, after []*world.Entity, ordered bool) {
	if slices.EqualFunc(before, after, sameEntity) {
		return
	}
	held := make(map[string]bool, len(before))
	for _, e := range before {
		held[e.ID] = true
	}
	stayed := 0
	for _, e := range after {
		if held[idOf(e)] {
			stayed++
		}
	}
	d.left += len(before) - stayed
	d.joined += len(after) - stayed
	if !ordered || stayed != len(before) || stayed != len(after) {
		return
	}
	for sameEntity(before[0], after[0]) {
		before, after = before[1:], after[1:]
	}
	for n := len(before) - 1; sameEntity(before[n], after[n]); n-- {
		before, after = before[:n], after[:n]
	}
	n := len(before) - 1
	advances, defers := slices.EqualFunc(before[:n], after[1:], sameEntity), slices.EqualFunc(before[1:], after[:n], sameEntity)
	switch {
	case advances == defers || d.order != Nothing:
		d.order = Reorders
	case advances:
		d.order = Advances
	default:
		d.order = Defers
	}
}
