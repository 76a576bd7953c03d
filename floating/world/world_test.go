package world

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func zoo() *Application {
	return &Application{
		Name: "zoo",
		Root: Fields{"animals": "[]Animal"},
		Entities: map[Type]Fields{
			"Animal": {"name": String, "legs": Int, "mass": Float, "tame": Bool, "fed": Time, "diet": "Diet", "tags": "[]string", "mate": "Animal"},
		},
		Enums: map[Type][]string{"Diet": {"MEAT", "LEAVES"}},
	}
}

func randomZoo(random *rand.Rand, idPrefix string) State {
	animals := make([]*Entity, 2+random.IntN(4))
	for i := range animals {
		animals[i] = &Entity{ID: fmt.Sprint(idPrefix, i), Type: "Animal"}
	}
	for i, animal := range animals {
		animal.Props = Props{
			"name": fmt.Sprint("<é\"", i), "legs": random.Int(), "mass": float64(random.IntN(8)) / 2, "tame": random.IntN(2) == 0,
			"fed": time.Unix(random.Int64N(1e9), 0).UTC(), "diet": Enum("MEAT"), "tags": []any{"a", "b"}[:random.IntN(3)], "mate": nil,
		}
		if random.IntN(3) > 0 {
			animal.Props["mate"] = animals[random.IntN(len(animals))]
		}
	}
	return State{Root: Props{"animals": animals}}
}

func TestStatesSurviveJSONAndRenamingButNotReordering(t *testing.T) {
	for seed := range uint64(100) {
		state := randomZoo(rand.New(rand.NewPCG(seed, 0)), "a")
		text, _ := json.Marshal(randomZoo(rand.New(rand.NewPCG(seed, 0)), "b"))
		decoded, err := zoo().DecodeState(text)
		if err != nil || decoded.Fingerprint() != state.Fingerprint() {
			t.Fatalf("%s: %v", text, err)
		}
		animals := decoded.Root.List("animals")
		animals[0], animals[1] = animals[1], animals[0]
		if decoded.Fingerprint() == state.Fingerprint() {
			t.Fatalf("order does not count in %s", text)
		}
	}
}

func TestBadStatesNameTheCause(t *testing.T) {
	const good = `{"root": {"animals": [{"ref": "a"}]}, "entities": [{"id": "a", "type": "Animal", "props": {"name": "Bo", "legs": 4.0,
		"mass": 3, "tame": true, "fed": {"time": "2020-01-02T03:04:05Z"}, "diet": {"enum": "MEAT"}, "tags": [], "mate": null}}]}`
	if _, err := zoo().DecodeState([]byte(good)); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{`"mate": null`, `"mate": {"ref": "z"}`, `entity "a": property "mate": it refers to "z"`},
		{`4.0`, `"four"`, `property "legs": want the type int, not the string "four"`},
		{`4.0`, `4.5`, `want the type int`},
		{`MEAT`, `FISH`, `a constant of Diet (MEAT, LEAVES)`},
		{`"Animal"`, `"Plant"`, `of type "Plant"`},
		{`"tame": true,`, ``, `"tame" is missing`},
		{`"tame"`, `"tane"`, `no property "tane"`},
		{`"tags": []`, `"tags": [1]`, `item 1: want the type string`},
		{`"mate": null`, `"mate": []`, `not a list`},
		{`[{"ref": "a"}]`, `[null]`, `item 1: want {"ref": ID}`},
		{`[{"ref": "a"}]`, `[]`, `nothing leads from the root to 1`},
		{`2020-01-02`, `2020`, `is not a time`},
		{`{"enum": "MEAT"}`, `{}`, `an object must be`},
		{`"entities": [`, `"entities": [{"id": "a"}, `, `two entities have the id "a"`},
		{`true`, `tru`, `not JSON at its line 2`},
		{`}}]}`, `}}]} {}`, `more text follows`},
		{good, `7`, `unexpected number`},
		{good, `{}`, `no "root"`},
		{good, ``, `empty or cut short`},
	} {
		if _, err := zoo().DecodeState([]byte(strings.Replace(good, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestBadDescriptionsNameTheCause(t *testing.T) {
	run := func(Props, []any) error { return nil }
	for want, spoil := range map[string]func(*Application){
		"no name":             func(a *Application) { a.Name = "" },
		`unknown type "Cage"`: func(a *Application) { a.Root["cage"] = "Cage" },
		"two types":           func(a *Application) { a.Enums["Animal"] = nil },
		"no numeric property": func(a *Application) { a.Limits = map[string][2]float64{"Animal.name": {0, 1}} },
		"a name of its own":   func(a *Application) { a.Methods = []Method{{Name: "feed", Run: run}, {Name: "feed", Run: run}} },
		"cannot have the type": func(a *Application) {
			a.Methods = []Method{{Name: "feed", Run: run, Params: []Type{"[]time"}}}
		},
		"the limit is 3": func(a *Application) {
			a.Methods = []Method{{Name: "feed", Run: run, Params: []Type{Int, Int, Int, Int}}}
		},
	} {
		app := zoo()
		spoil(app)
		if err := app.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCallWorksOnACopy(t *testing.T) {
	state := randomZoo(rand.New(rand.NewPCG(1, 0)), "e")
	before := state.Fingerprint()
	breed := Method{Name: "breed", Run: func(root Props, args []any) error {
		parent := args[0].(*Entity)
		parent.Props["tame"], parent.Props["legs"] = nil, 0
		root["animals"] = append(root.List("animals"), &Entity{Type: "Animal", Props: parent.Props})
		if len(args) > 1 {
			panic("twins")
		}
		return nil
	}}
	first := state.Root.List("animals")[0]
	after, err := breed.Call(state, first)
	if err != nil || zoo().Check(after) != nil || after.Root.List("animals")[0].Props["legs"] != 0 {
		t.Errorf("the call gave %v, and its state %v", err, zoo().Check(after))
	}
	if _, err := breed.Call(state, first, 2); !errors.Is(err, ErrPanic) || !strings.Contains(err.Error(), "breed panicked: twins") {
		t.Errorf("a panic gave %v", err)
	}
	if state.Fingerprint() != before {
		t.Error("the caller's state changed")
	}
}
