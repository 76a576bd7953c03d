package kb

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/purport/purport/floating/apps"
	"github.com/purport/purport/floating/world"
)

// randomRooms has more rooms than a word has bits.
func randomRooms(random *rand.Rand) *Executor {
	app, _ := apps.Named("lighting")
	rooms := make([]*world.Entity, 70+random.IntN(70))
	for i := range rooms {
		rooms[i] = &world.Entity{ID: fmt.Sprint(i), Type: "Room", Props: world.Props{"floor": random.IntN(9) - 4}}
	}
	return NewExecutor(NewGraph(app, world.State{Root: world.Props{"rooms": rooms}}))
}

func TestOperationsAgreeWithTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 50 {
		x := randomRooms(random)
		floor, level := x.Relations[0], func(i int32) int { return x.Entities[i].Props["floor"].(int) }
		some := func() Set {
			return x.Where(func(n Node) bool { return n.Sort == "Room" && random.IntN(8) == 0 })
		}
		a, b, bound := some(), some(), random.IntN(9)-4
		higher := func(i int32) (n int) {
			for j := range x.Members(a) {
				if level(j) > level(i) {
					n++
				}
			}
			return n
		}
		limit := x.Constant(NumberNode(float64(bound)))
		for name, c := range map[string]struct {
			got  Set
			want func(i int32) bool
		}{
			"union":     {x.Union(a, b), func(i int32) bool { return x.Has(a, i) || x.Has(b, i) }},
			"intersect": {x.Intersect(a, b), func(i int32) bool { return x.Has(a, i) && x.Has(b, i) }},
			"minus":     {x.Minus(a, b), func(i int32) bool { return x.Has(a, i) && !x.Has(b, i) }},
			"join":      {x.Join(floor, limit), func(i int32) bool { return level(i) == bound }},
			"at most":   {x.Compare(floor, AtMost, limit), func(i int32) bool { return level(i) <= bound }},
			"unequal":   {x.Compare(floor, Unequal, limit), func(i int32) bool { return level(i) != bound }},
			"argmax":    {x.Superlative(a, floor, true), func(i int32) bool { return x.Has(a, i) && higher(i) == 0 }},
			"top three": {x.Rank(a, floor, Ranks{true, 1, 3}), func(i int32) bool { return x.Has(a, i) && higher(i) < 3 && x.Size(a) >= 3 }},
			"project": {x.Join(floor, x.Project(floor, a)), func(i int32) bool {
				return slices.ContainsFunc(slices.Collect(x.Members(a)), func(j int32) bool { return level(j) == level(i) })
			}},
		} {
			want := x.Where(func(n Node) bool { return n.Sort == "Room" && c.want(x.numbers[n]) })
			if c.got != want {
				t.Fatalf("%s gave %v, want %v", name, slices.Collect(x.Members(c.got)), slices.Collect(x.Members(want)))
			}
		}
	}
}

func TestEffects(t *testing.T) {
	for _, c := range []struct {
		app    string
		method int32
		ids    []string
		want   Effect
	}{
		{"lighting", 1, []string{"e1"}, Effect{Sets, "lightMode", 1}},
		{"lighting", 0, []string{"e1"}, Effect{}},
		{"list", 0, []string{"e1"}, Effect{Removes, "", 1}},
		{"list", 1, []string{"e4"}, Effect{Advances, "", 1}},
		{"list", 2, []string{"e2"}, Effect{Defers, "", 1}},
		{"list", 2, []string{"e4"}, Effect{Reorders, "", 1}},
		{"messenger", 0, []string{"e4"}, Effect{Creates, "", 1}},
		{"file", 1, []string{"e1", "e6"}, Effect{Moves, "", 1}},
		{"file", 1, []string{"e1", "e5"}, Effect{}}, // the graph has no order within a directory
	} {
		app, _ := apps.Named(c.app)
		state, _ := apps.Sample(app)
		caller, call := NewCaller(NewGraph(app, state)), Call{Method: c.method}
		for i, id := range c.ids {
			call.Args[i] = caller.Where(func(n Node) bool { return n.Text == id })
		}
		if got := caller.Try(call); got.Err != nil || got.Effect != c.want {
			t.Errorf("%s%v: %+v", app.Methods[c.method].Name, c.ids, got.Effect)
		}
	}
}
