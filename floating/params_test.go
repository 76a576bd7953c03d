package floating

import (
	"slices"
	"testing"

	"github.com/purport/purport/floating/world"
)

// bakery has every kind of parameter that the seven applications lack.
func bakery() (*world.Application, world.State) {
	set := func(names ...string) func(world.Props, []any) error {
		return func(_ world.Props, args []any) error {
			for i, name := range names {
				args[0].(*world.Entity).Props[name] = args[i+1]
			}
			return nil
		}
	}
	app := &world.Application{
		Name:  "bakery",
		Root:  world.Fields{"ovens": "[]Oven", "closed": world.Bool, "notes": "[]string"},
		Enums: map[world.Type][]string{"Mode": {"GRILL", "FAN_BAKE"}},
		Entities: map[world.Type]world.Fields{
			"Oven": {"name": world.String, "temperature": world.Float, "steam": world.Bool, "mode": "Mode", "minutes": world.Int},
		},
		Methods: []world.Method{
			{Name: "closeShop", Run: func(root world.Props, _ []any) error { root["closed"] = true; return nil }},
			{Name: "addNote", Params: []world.Type{world.String}, Run: func(root world.Props, args []any) error {
				root["notes"] = slices.Concat(root["notes"].([]any), args)
				return nil
			}},
			{Name: "setTemperature", Phrases: []string{"heat"}, Params: []world.Type{"Oven", world.Float}, Run: set("temperature")},
			{Name: "setSteam", Params: []world.Type{"Oven", world.Bool}, Run: set("steam")},
			{Name: "renameOven", Params: []world.Type{"Oven", world.String}, Run: set("name")},
			{Name: "runProgram", Params: []world.Type{"Oven", "Mode", world.Int}, Run: set("mode", "minutes")},
		},
	}
	oven := func(id, name string, temperature float64) *world.Entity {
		return &world.Entity{ID: id, Type: "Oven", Props: world.Props{
			"name": name, "temperature": temperature, "steam": false, "mode": nil, "minutes": 0,
		}}
	}
	ovens := []*world.Entity{oven("a", "Bertha", 180), oven("b", "Old Smokey", 220.5)}
	return app, world.State{Root: world.Props{"ovens": ovens, "closed": false, "notes": []any{}}}
}

func TestEveryKindOfParameter(t *testing.T) {
	app, state := bakery()
	model := Default()
	for instruction, want := range map[string]string{
		"close the shop":                        "closeShop()",
		`add the note "Order 2 bags of flour"`:  `addNote("Order 2 bags of flour")`,
		"add a note saying call the miller":     `addNote("call the miller")`,
		"heat Bertha to 195.5 degrees":          "setTemperature(a, 195.5)",
		"set the hottest oven to 200":           "setTemperature(b, 200)",
		"turn the steam on in Old Smokey":       "setSteam(b, true)",
		"set Bertha's steam to true":            "setSteam(a, true)",
		"rename the first oven to Big Red":      `renameOven(a, "Big Red")`,
		"run Bertha on fan bake for 40 minutes": "runProgram(a, FAN_BAKE, 40)",
	} {
		if result, err := model.Parse(app, state, instruction); err != nil || result.String() != want {
			t.Errorf("%q gave %s, %v; want %s", instruction, result.Call, err, want)
		}
	}
}
