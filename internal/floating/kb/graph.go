// Package kb turns an application's state into a knowledge graph, and
// executes lambda-DCS operations and method calls on it.
package kb

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/purport/purport/floating/world"
)

// The relations that all applications share.
const (
	Index = "index" // an entity's position in a list of the root, from 1
	Next  = "next"  // the entity that follows it there
)

// Graph is a set of (entity, relation, node) triples. It does not change once
// it is built.
type Graph struct {
	App       *world.Application
	State     world.State
	Entities  []*world.Entity // the first nodes
	Nodes     []Node
	Types     []world.Type // those with an entity
	Relations []*Relation  // those with a triple, by name

	numbers map[Node]int32
}

// Relation holds the triples of one property.
type Relation struct {
	Name     string     // qualified by its owner: "File.name"
	Owner    world.Type // empty for Index and Next
	Property string
	// Facet is set in the relations that each give one view of a time: Instant,
	// Date, Clock or Weekday. The property's own relation mixes dates and clocks.
	Facet      world.Type
	Range      world.Type // the sort of all its objects, or Mixed
	ToEntities bool
	Pairs      []Pair

	number int32
}

// Pair is the subject and object of a triple, as numbers of nodes.
type Pair struct{ Subject, Object int32 }

// NewGraph builds the graph of a state that has passed the application's Check.
func NewGraph(app *world.Application, state world.State) *Graph {
	b := builder{
		Graph:     &Graph{App: app, State: state, Entities: state.Entities(), numbers: map[Node]int32{}},
		relations: map[relationKey]*Relation{},
	}
	for _, e := range b.Entities {
		b.node(NodeOf(e, e.Type))
		b.Types = append(b.Types, e.Type)
	}
	b.Types = slices.Compact(slices.Sorted(slices.Values(b.Types)))
	for _, owner := range b.Types {
		for _, property := range slices.Sorted(maps.Keys(app.Entities[owner])) {
			element, _ := app.Entities[owner][property].Element()
			for subject, e := range b.Entities {
				if e.Type == owner {
					b.addValue(relationKey{owner, property, ""}, int32(subject), e.Props[property], element)
				}
			}
		}
	}
	for _, property := range slices.Sorted(maps.Keys(state.Root)) {
		b.addOrder(state.Root.List(property))
	}
	b.Relations = slices.SortedFunc(maps.Values(b.relations), func(r, s *Relation) int { return cmp.Compare(r.Name, s.Name) })
	for i, r := range b.Relations {
		r.number = int32(i)
	}
	return b.Graph
}

// Names returns the constants that words can name: the strings of the state, then
// the constants of every enumeration.
func (g *Graph) Names() []Node {
	names := slices.DeleteFunc(slices.Clone(g.Nodes), func(n Node) bool { return n.Sort != world.String })
	for _, enum := range slices.Sorted(maps.Keys(g.App.Enums)) {
		for _, constant := range g.App.Enums[enum] {
			names = append(names, Node{Sort: enum, Text: constant})
		}
	}
	return names
}

type relationKey struct {
	owner    world.Type
	property string
	facet    world.Type
}

type builder struct {
	*Graph
	relations map[relationKey]*Relation
}

func (b builder) node(n Node) int32 {
	number, found := b.numbers[n]
	if !found {
		number = int32(len(b.Nodes))
		b.Nodes, b.numbers[n] = append(b.Nodes, n), number
	}
	return number
}

func (b builder) addOrder(list []*world.Entity) {
	for i, e := range list {
		subject := b.node(NodeOf(e, e.Type))
		b.add(relationKey{property: Index}, subject, NumberNode(float64(i+1)))
		if i+1 < len(list) {
			b.add(relationKey{property: Next}, subject, NodeOf(list[i+1], e.Type))
		}
	}
}

func (b builder) addValue(key relationKey, subject int32, value any, t world.Type) {
	switch v := value.(type) {
	case nil:
	case *world.Entity:
		if v != nil {
			b.add(key, subject, NodeOf(v, t))
		}
	case []*world.Entity:
		for _, member := range v {
			b.addValue(key, subject, member, t)
		}
	case []any:
		for _, member := range v {
			b.addValue(key, subject, member, t)
		}
	case time.Time:
		date, clock := DateNode(v.Year(), int(v.Month()), v.Day()), ClockNode(v.Hour()*60+v.Minute())
		b.add(key, subject, date)
		b.add(key, subject, clock)
		for _, view := range []Node{date, clock, WeekdayNode(v.Weekday()), {Sort: Instant, Number: float64(v.Unix())}} {
			b.add(relationKey{key.owner, key.property, view.Sort}, subject, view)
		}
	default:
		b.add(key, subject, NodeOf(value, t))
	}
}

func (b builder) add(key relationKey, subject int32, object Node) {
	number := b.node(object)
	r := b.relations[key]
	if r == nil {
		r = &Relation{
			Name: key.property, Owner: key.owner, Property: key.property, Facet: key.facet,
			Range: object.Sort, ToEntities: int(number) < len(b.Entities),
		}
		if key.owner != "" {
			r.Name = string(key.owner) + "." + r.Name
		}
		if key.facet != "" {
			r.Name += "." + string(key.facet[1:])
		}
		b.relations[key] = r
	}
	if r.Range != object.Sort {
		r.Range = Mixed
	}
	r.Pairs = append(r.Pairs, Pair{subject, number})
}
