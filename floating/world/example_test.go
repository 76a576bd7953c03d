package world_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/purport/purport/floating/world"
)

// A state may come as JSON, and a call changes only a copy of it.
func Example() {
	app := &world.Application{
		Name:     "lamps",
		Root:     world.Fields{"lamps": "[]Lamp"},
		Entities: map[world.Type]world.Fields{"Lamp": {"lit": world.Bool}},
		Methods: []world.Method{{Name: "light", Params: []world.Type{"Lamp"}, Run: func(_ world.Props, args []any) error {
			args[0].(*world.Entity).Props["lit"] = true
			return nil
		}}},
	}
	before, err := app.DecodeState([]byte(`{"root": {"lamps": [{"ref": "a"}]},
		"entities": [{"id": "a", "type": "Lamp", "props": {"lit": false}}]}`))
	if err != nil {
		log.Fatal(err)
	}
	lamp := before.Root.List("lamps")[0]
	after, err := app.Methods[0].Call(before, lamp)
	if err != nil {
		log.Fatal(err)
	}
	text, _ := json.Marshal(after)
	fmt.Println(string(text))
	fmt.Println(lamp.Props["lit"])
	// Output:
	// {"root":{"lamps":[{"ref":"a"}]},"entities":[{"id":"a","type":"Lamp","props":{"lit":true}}]}
	// false
}
