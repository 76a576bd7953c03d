package kb

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/purport/purport/floating/world"
)

// Step is a call with the Go values of its arguments.
type Step struct {
	Method *world.Method
	Args   []any
}

// Entities returns those of an argument, or nil if it holds other values.
func Entities(arg any) []*world.Entity {
	if e, isOne := arg.(*world.Entity); isOne {
		return []*world.Entity{e}
	}
	entities, _ := arg.([]*world.Entity)
	return entities
}

// Run makes some calls on a copy of a state. The fingerprint is that of the new
// state. If a method does not say what it does, there is no new state, and the
// fingerprint is that of the calls.
func Run(state world.State, steps []Step) (after world.State, fingerprint [32]byte, err error) {
	known, changed := true, false
	for _, step := range steps {
		args := step.Args
		if changed {
			args = Rebind(args, state)
		}
		if after, err = step.Method.Call(state, args...); err != nil {
			return world.State{}, fingerprint, err
		}
		if known = known && step.Method.Run != nil; step.Method.Run != nil {
			state, changed = after, true
		}
	}
	if known {
		return state, state.Fingerprint(), nil
	}
	return world.State{}, digest(steps), nil
}

// Rebind replaces each entity among args by the one of a state that has its ID, if any.
func Rebind(args []any, state world.State) []any {
	byID := map[string]*world.Entity{}
	for _, e := range state.Entities() {
		byID[e.ID] = e
	}
	bound := slices.Clone(args)
	for i, arg := range args {
		entities := slices.Clone(Entities(arg))
		for j, e := range entities {
			if twin := byID[e.ID]; twin != nil {
				entities[j] = twin
			}
		}
		if _, isOne := arg.(*world.Entity); isOne {
			bound[i] = entities[0]
		} else if entities != nil {
			bound[i] = entities
		}
	}
	return bound
}

// digest ignores the order of the calls and of the members of their sets.
func digest(steps []Step) [32]byte {
	var calls []string
	for _, step := range steps {
		call := step.Method.Name
		for _, arg := range step.Args {
			call += fmt.Sprintf("%q", slices.Sorted(slices.Values(spell(arg))))
		}
		calls = append(calls, call)
	}
	slices.Sort(calls)
	return sha256.Sum256([]byte(strings.Join(calls, "\n")))
}

func spell(arg any) (members []string) {
	switch v := arg.(type) {
	case *world.Entity, []*world.Entity:
		for _, e := range Entities(v) {
			members = append(members, e.ID)
		}
	case []any:
		for _, member := range v {
			members = append(members, spell(member)...)
		}
	case time.Time:
		members = []string{fmt.Sprint(v.Unix())}
	case float64:
		members = []string{fmt.Sprintf("%.12g", v)}
	default:
		members = []string{fmt.Sprint(v)}
	}
	return members
}
