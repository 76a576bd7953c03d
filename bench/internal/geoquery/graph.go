package geoquery

import (
	"slices"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/kb"
)

// application describes the database as any application describes its state.
// The benchmark's "major" is a constant, since only constants are anchored.
func application() *world.Application {
	const name, number = world.String, world.Float
	return &world.Application{
		Name:  "geo",
		Root:  world.Fields{"country": "country"},
		Enums: map[world.Type][]string{"Importance": {"MAJOR"}, "Terrain": {"MOUNTAIN"}},
		Entities: map[world.Type]world.Fields{
			"country": {"population": number, "area": number, "states": "[]state"},
			"state": {
				"name": name, "population": number, "area": number, "density": number, "capital": "city",
				"borders": "[]state", "cities": "[]city", "rivers": "[]river", "lakes": "[]lake", "places": "[]place",
			},
			"city":  {"name": name, "population": number, "importance": "Importance"},
			"river": {"name": name, "length": number, "importance": "Importance"},
			"lake":  {"name": name, "area": number, "importance": "Importance"},
			"place": {"name": name, "elevation": number, "terrain": "Terrain"},
		},
	}
}

// graph returns the facts as the floating parser sees them.
func (db *Database) graph() *kb.Graph {
	app := application()
	entities := map[*thing]*world.Entity{}
	for _, t := range db.things {
		entities[t] = &world.Entity{ID: t.constant, Type: world.Type(t.kind), Props: t.values()}
	}
	link := func(from *thing, list string, to *thing) {
		entities[from].Props[list] = append(entities[from].Props.List(list), entities[to])
	}
	lists := map[string]string{"state": "states", "city": "cities", "river": "rivers", "lake": "lakes", "place": "places"}
	for _, t := range db.things {
		entities[t].Props["capital"] = entities[t.capital]
		for _, neighbour := range t.borders {
			link(t, "borders", neighbour)
		}
		for _, region := range t.within {
			link(region, lists[t.kind], t)
		}
	}
	// The graph takes only the properties that the description declares.
	return kb.NewGraph(app, world.State{Root: world.Props{"country": entities[db.things[0]]}})
}

func (t *thing) values() world.Props {
	props := world.Props{"name": t.name}
	for measure, value := range t.measures {
		if measure == "len" {
			measure = "length"
		}
		props[measure] = value
	}
	if t.isMajor() {
		props["importance"] = world.Enum("MAJOR")
	}
	if t.isMountain {
		props["terrain"] = world.Enum("MOUNTAIN")
	}
	return props
}

// isAnswer returns a test of whether some nodes are an answer.
func isAnswer(want Answer) func([]kb.Node) bool {
	return func(nodes []kb.Node) bool {
		return len(nodes) == len(want) && !slices.ContainsFunc(nodes, func(n kb.Node) bool {
			if n.Sort == kb.Number {
				n.Text = formatNumber(n.Number)
			}
			return !slices.Contains(want, n.Text)
		})
	}
}
