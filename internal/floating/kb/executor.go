package kb

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"

	"github.com/purport/purport/floating/world"
)

// Set names a set of nodes within one Executor. Equal sets have equal names.
type Set int32

// Empty is the empty set, and the result of an operation that fails.
const Empty Set = 0

// Executor computes the denotations of lambda-DCS operations and remembers
// them: the thousands of forms in a chart denote only a few hundred sets. It
// is not safe for concurrent use.
type Executor struct {
	*Graph
	extra   []Node // constants that the graph lacks, numbered after its nodes
	sets    []denotation
	names   map[string]Set
	sorts   map[world.Type]Set
	results map[operation]Set
	scratch bitset
	key     []byte
}

type denotation struct {
	members bitset
	size    int
	sort    world.Type
}

// operation identifies a result. It has no padding, so maps hash it at once.
type operation struct{ code, a, b int32 }

// NewExecutor returns an executor with nothing remembered.
func NewExecutor(g *Graph) *Executor {
	return &Executor{Graph: g, sets: []denotation{{}}, names: map[string]Set{"": Empty}, sorts: map[world.Type]Set{}, results: map[operation]Set{}}
}

// bitset has no trailing zero word once it is stored.
type bitset []uint64

func (b bitset) has(i int32) bool { return int(i>>6) < len(b) && b[i>>6]&(1<<(i&63)) != 0 }

func (b *bitset) add(i int32) {
	for int(i>>6) >= len(*b) {
		*b = append(*b, 0)
	}
	(*b)[i>>6] |= 1 << (i & 63)
}

// Node returns the node with a given number.
func (x *Executor) Node(number int32) Node {
	if int(number) < len(x.Nodes) {
		return x.Nodes[number]
	}
	return x.extra[int(number)-len(x.Nodes)]
}

// Size counts the members of s.
func (x *Executor) Size(s Set) int { return x.sets[s].size }

// Sort returns the sort that all members of s have, or Mixed.
func (x *Executor) Sort(s Set) world.Type { return x.sets[s].sort }

// Has reports whether s holds a node.
func (x *Executor) Has(s Set, node int32) bool { return x.sets[s].members.has(node) }

// Members yields the numbers of the nodes in s, in ascending order.
func (x *Executor) Members(s Set) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i, word := range x.sets[s].members {
			for ; word != 0; word &= word - 1 {
				if !yield(int32(i<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// First returns the first node of a set that is not empty.
func (x *Executor) First(s Set) Node {
	for member := range x.Members(s) {
		return x.Node(member)
	}
	return Node{}
}

// Constant returns the set of one node, which the graph need not have.
func (x *Executor) Constant(n Node) Set {
	number, found := x.numbers[n]
	if !found {
		if !slices.Contains(x.extra, n) {
			x.extra = append(x.extra, n)
		}
		number = int32(len(x.Nodes) + slices.Index(x.extra, n))
	}
	x.scratch.add(number)
	return x.store()
}

// store names the set in x.scratch, which it leaves empty.
func (x *Executor) store() Set {
	members := x.scratch
	x.scratch, x.key = x.scratch[:0], x.key[:0]
	for len(members) > 0 && members[len(members)-1] == 0 {
		members = members[:len(members)-1]
	}
	for _, word := range members {
		x.key = binary.LittleEndian.AppendUint64(x.key, word)
	}
	if s, found := x.names[string(x.key)]; found {
		return s
	}
	s := Set(len(x.sets))
	x.sets, x.names[string(x.key)] = append(x.sets, denotation{members: slices.Clone(members)}), s
	d := &x.sets[s]
	for member := range x.Members(s) {
		if sort := x.Node(member).Sort; d.size == 0 {
			d.sort = sort
		} else if sort != d.sort {
			d.sort = Mixed
		}
		d.size++
	}
	return s
}

// remember returns the result of an operation, which fill puts in x.scratch
// the first time.
func (x *Executor) remember(op operation, fill func()) Set {
	s, found := x.results[op]
	if !found {
		fill()
		s = x.store()
		x.results[op] = s
	}
	return s
}
