package world

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"
)

// Enum is a constant of an enumeration.
type Enum string

// Props holds the values of properties; [Type] lists their Go types.
type Props map[string]any

// Entity is one thing in a state.
type Entity struct {
	// ID is unique within the state. A method may leave it empty in an entity
	// that it creates.
	ID    string
	Type  Type
	Props Props
}

// State is an application's data: its own properties, and every entity that
// they lead to.
type State struct {
	Root Props
}

// List returns the named list of entities, or nil if there is none.
func (p Props) List(name string) []*Entity {
	list, _ := p[name].([]*Entity)
	return list
}

// Remove takes entities out of the named list and keeps the order of the rest.
func (p Props) Remove(name string, entities ...*Entity) {
	unwanted := make(map[*Entity]bool, len(entities))
	for _, e := range entities {
		unwanted[e] = true
	}
	p[name] = slices.DeleteFunc(slices.Clone(p.List(name)), func(e *Entity) bool { return unwanted[e] })
}

// sortedNames appends the names of the properties to an empty buffer.
func (p Props) sortedNames(buffer []string) []string {
	for name := range p {
		buffer = append(buffer, name)
	}
	slices.Sort(buffer)
	return buffer
}

// numbering numbers entities from 0 in the order in which they are met.
type numbering struct {
	met     []*Entity
	numbers map[*Entity]int
}

func (n *numbering) of(e *Entity) int {
	number, found := n.numbers[e]
	if !found {
		number = len(n.met)
		n.met, n.numbers[e] = append(n.met, e), number
	}
	return number
}

// walk visits the root, as an entity without a type, and then every entity
// that visit numbers. It returns the latter.
func (s State) walk(visit func(e *Entity, sortedNames []string, n *numbering)) []*Entity {
	n := &numbering{met: []*Entity{{Props: s.Root}}, numbers: make(map[*Entity]int, 16)}
	var names []string
	for i := 0; i < len(n.met); i++ {
		names = n.met[i].Props.sortedNames(names[:0])
		visit(n.met[i], names, n)
	}
	return n.met[1:]
}

// Entities lists the entities breadth first, taking properties in the order
// of their names.
func (s State) Entities() []*Entity {
	return s.walk(func(e *Entity, names []string, n *numbering) {
		for _, name := range names {
			members := e.Props.List(name)
			if member, isEntity := e.Props[name].(*Entity); isEntity {
				members = []*Entity{member}
			}
			for _, member := range members {
				if member != nil {
					n.of(member)
				}
			}
		}
	})
}

// Fingerprint is the same for two states exactly when they are equal apart
// from the IDs of their entities. The order within every list counts. Compare
// fingerprints only within one run of a program.
func (s State) Fingerprint() [sha256.Size]byte {
	encoded := make([]byte, 0, 1024)
	s.walk(func(e *Entity, names []string, n *numbering) {
		encoded = appendText(encoded, 'T', string(e.Type))
		for _, name := range names {
			encoded = appendValue(appendText(encoded, 'P', name), e.Props[name], n)
		}
	})
	return sha256.Sum256(encoded)
}

func appendNumber(b []byte, tag byte, number int64) []byte {
	return binary.AppendVarint(append(b, tag), number)
}

func appendText(b []byte, tag byte, text string) []byte {
	return append(appendNumber(b, tag, int64(len(text))), text...)
}

func appendList[T any](b []byte, list []T, n *numbering) []byte {
	b = appendNumber(b, 'l', int64(len(list)))
	for _, member := range list {
		b = appendValue(b, member, n)
	}
	return b
}

func appendValue(b []byte, value any, n *numbering) []byte {
	switch v := value.(type) {
	case nil:
		return append(b, '0')
	case string:
		return appendText(b, 's', v)
	case Enum:
		return appendText(b, 'e', string(v))
	case int:
		return appendNumber(b, 'i', int64(v))
	case float64:
		return binary.BigEndian.AppendUint64(append(b, 'f'), math.Float64bits(v))
	case time.Time:
		return appendNumber(appendNumber(b, 't', v.Unix()), 'n', int64(v.Nanosecond()))
	case *Entity:
		if v == nil {
			return append(b, '0')
		}
		return appendNumber(b, 'r', int64(n.of(v)))
	case []*Entity:
		return appendList(b, v, n)
	case []any:
		return appendList(b, v, n)
	default:
		return appendText(b, '?', fmt.Sprint(v))
	}
}
