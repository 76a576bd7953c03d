package seed

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/purport/purport/floating/world"
)

type (
	entities = []*world.Entity
	row      = []any
)

// table makes an entity of each row, with IDs such as s1 and s2 for Song.
func table(t world.Type, columns string, rows ...row) entities {
	var made entities
	for i, values := range rows {
		e := &world.Entity{ID: strings.ToLower(string(t[:1])) + strconv.Itoa(i+1), Type: t, Props: world.Props{}}
		for j, column := range strings.Fields(columns) {
			e.Props[column] = values[j]
		}
		made = append(made, e)
	}
	return made
}

// each makes a method that does something to every entity of its first argument.
func each(name, phrases string, do func(root world.Props, e *world.Entity, last any), params ...world.Type) world.Method {
	return world.Method{Name: name, Phrases: strings.Split(phrases, "; "), Params: params, Run: func(root world.Props, args []any) error {
		subjects, isSet := args[0].(entities)
		if !isSet {
			subjects = entities{args[0].(*world.Entity)}
		}
		for _, e := range subjects {
			do(root, e, args[len(args)-1])
		}
		return nil
	}}
}

// put sets a property to a value or, for nil, to the last argument.
func put(property string, value any) func(world.Props, *world.Entity, any) {
	return func(_ world.Props, e *world.Entity, last any) {
		if e.Props[property] = value; value == nil {
			e.Props[property] = last
		}
	}
}

func leave(list string) func(world.Props, *world.Entity, any) {
	return func(root world.Props, e *world.Entity, _ any) { root.Remove(list, e) }
}

func playlist() scene {
	requeue := func(first bool) func(world.Props, *world.Entity, any) {
		return func(root world.Props, song *world.Entity, _ any) {
			root.Remove("songs", song)
			place := len(root.List("songs"))
			if first {
				place = 0
			}
			root["songs"] = slices.Insert(root.List("songs"), place, song)
		}
	}
	return scene{
		&world.Application{
			Name: "seed-playlist",
			Root: world.Fields{"songs": "[]Song"},
			Entities: map[world.Type]world.Fields{
				"Song": {"title": world.String, "artists": "[]string", "duration": world.Int, "plays": world.Int, "pinned": world.Bool},
			},
			Methods: []world.Method{
				each("dropSongs", "drop; remove", leave("songs"), "[]Song"),
				each("sendToFront", "move; front", requeue(true), "Song"),
				each("sendToBack", "move; back", requeue(false), "Song"),
				each("pinSongs", "pin", put("pinned", true), "[]Song"),
				each("unpinSongs", "unpin", put("pinned", false), "[]Song"),
			},
		},
		world.State{Root: world.Props{"songs": table("Song", "title artists duration plays pinned",
			row{"Paper Boats", row{"Mira", "Otto"}, 4, 12, false},
			row{"Night Ferry", row{"Mira"}, 2, 3, true},
			row{"Glass Harbour", row{"Otto", "Juno", "Mira"}, 7, 40, false},
			row{"Saltwater", row{"Juno", "Kofi"}, 3, 2, true},
			row{"Amber", row{"Kofi"}, 6, 25, false},
			row{"Winter Radio", row{"Otto", "Kofi"}, 5, 4, false},
		)}},
	}
}

func greenhouse() scene {
	const on, off = world.Enum("ON"), world.Enum("OFF")
	return scene{
		&world.Application{
			Name: "seed-greenhouse",
			Root: world.Fields{"sprinklers": "[]Sprinkler"},
			Entities: map[world.Type]world.Fields{
				"Sprinkler": {"crop": world.String, "zone": world.Int, "valve": "Valve", "flow": world.Int},
			},
			Enums: map[world.Type][]string{"Valve": {"ON", "OFF"}},
			Methods: []world.Method{
				each("switchOn", "switch on; water", put("valve", on), "[]Sprinkler"),
				each("switchOff", "switch off; stop", put("valve", off), "[]Sprinkler"),
				each("setFlow", "set; flow", put("flow", nil), "[]Sprinkler", world.Int),
				each("removeSprinklers", "remove", leave("sprinklers"), "[]Sprinkler"),
			},
		},
		world.State{Root: world.Props{"sprinklers": table("Sprinkler", "crop zone valve flow",
			row{"basil", 1, off, 20}, row{"tomato", 1, on, 35}, row{"sweet pepper", 1, off, 30},
			row{"basil", 2, on, 20}, row{"tomato", 2, off, 50}, row{"mint", 2, off, 15},
			row{"basil", 3, off, 10}, row{"mint", 3, on, 25},
		)}},
	}
}

func planner() scene {
	const low, normal, urgent = world.Enum("MINOR"), world.Enum("NORMAL"), world.Enum("URGENT")
	people := table("Person", "name", row{"Ines"}, row{"Tariq"}, row{"Wen"}, row{"Yara"})
	for i, mentor := range []any{nil, people[0], people[0], people[1]} {
		people[i].Props["mentor"] = mentor
	}
	at := func(day, hour int) time.Time { return time.Date(2024, time.March, day, hour, 0, 0, 0, time.UTC) }
	addTask := func(root world.Props, args []any) error {
		task := &world.Entity{Type: "Task", Props: world.Props{"title": args[0], "due": nil, "priority": normal, "owner": nil}}
		root["tasks"] = append(root.List("tasks"), task)
		return nil
	}
	return scene{
		&world.Application{
			Name: "seed-planner",
			Root: world.Fields{"tasks": "[]Task", "people": "[]Person"},
			Entities: map[world.Type]world.Fields{
				"Task":   {"title": world.String, "due": world.Time, "priority": "Priority", "owner": "Person"},
				"Person": {"name": world.String, "mentor": "Person"},
			},
			Enums: map[world.Type][]string{"Priority": {"MINOR", "NORMAL", "URGENT"}},
			Methods: []world.Method{
				each("deleteTasks", "delete", leave("tasks"), "[]Task"),
				each("setPriority", "mark; priority", put("priority", nil), "[]Task", "Priority"),
				each("assignTasks", "assign; owner", put("owner", nil), "[]Task", "Person"),
				each("setMentor", "mentor", put("mentor", nil), "[]Person", "Person"),
				each("renameTask", "rename; title", put("title", nil), "Task", world.String),
				{Name: "createTask", Phrases: []string{"create", "new"}, Params: []world.Type{world.String}, Run: addTask},
			},
		},
		world.State{Root: world.Props{"people": people, "tasks": table("Task", "title due priority owner",
			row{"paying the rent", at(5, 14), urgent, people[0]},
			row{"budget review", at(4, 9), normal, people[1]},
			row{"ordering toner", at(5, 9), low, people[0]},
			row{"backups", at(4, 16), normal, people[2]},
			row{"newsletter", at(4, 11), low, people[1]},
			row{"audit", at(5, 11), urgent, people[2]},
		)}},
	}
}

func depot() scene {
	parcels := table("Parcel", "label weight material",
		row{"kx301", 4, "Cardboard Box"}, row{"rb118", 2, "Padded Envelope"}, row{"mm740", 9, "Wooden Crate"},
		row{"zt052", 1, "Padded Envelope"}, row{"qa963", 6, "Cardboard Box"}, row{"hv227", 3, "Cardboard Box"})
	unshelve := func(root world.Props, parcel *world.Entity, _ any) {
		for _, shelf := range root.List("shelves") {
			shelf.Props.Remove("parcels", parcel)
		}
	}
	reshelve := func(root world.Props, parcel *world.Entity, target any) {
		unshelve(root, parcel, nil)
		shelf := target.(*world.Entity).Props
		shelf["parcels"] = append(shelf.List("parcels"), parcel)
	}
	ship := func(root world.Props, args []any) error {
		root["orders"] = append(root.List("orders"), &world.Entity{Type: "Order", Props: world.Props{"parcels": args[0]}})
		return nil
	}
	return scene{
		&world.Application{
			Name: "seed-depot",
			Root: world.Fields{"parcels": "[]Parcel", "shelves": "[]Shelf", "orders": "[]Order"},
			Entities: map[world.Type]world.Fields{
				"Parcel": {"label": world.String, "weight": world.Int, "material": world.String},
				"Shelf":  {"name": world.String, "parcels": "[]Parcel"},
				"Order":  {"parcels": "[]Parcel"},
			},
			Methods: []world.Method{
				each("discardParcels", "discard", unshelve, "[]Parcel"),
				each("moveParcels", "move", reshelve, "[]Parcel", "Shelf"),
				{Name: "createOrder", Phrases: []string{"create", "new"}, Params: []world.Type{"[]Parcel"}, Run: ship},
				each("cancelOrders", "cancel", leave("orders"), "[]Order"),
			},
		},
		world.State{Root: world.Props{
			"parcels": parcels,
			"shelves": table("Shelf", "name parcels", row{"Inbound", parcels[:3]}, row{"Returns", parcels[3:5]}, row{"Customs", parcels[5:]}),
			"orders": table("Order", "parcels",
				row{parcels[:2]}, row{parcels[1:3]}, row{entities{parcels[0], parcels[4]}}, row{parcels[:3]}),
		}},
	}
}
