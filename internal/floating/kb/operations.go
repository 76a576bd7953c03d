package kb

import (
	"cmp"
	"slices"

	"github.com/purport/purport/floating/world"
)

const (
	opUnion int32 = iota
	opIntersect
	opMinus
	opJoin
	opProject
	opArgmax
	opArgmin
	opCompare // and one more for each Comparator
)

// Where returns the nodes of the graph that pass a test.
func (x *Executor) Where(test func(Node) bool) Set {
	for i, n := range x.Nodes {
		if test(n) {
			x.scratch.add(int32(i))
		}
	}
	return x.store()
}

// All returns the entities of a type.
func (x *Executor) All(t world.Type) Set {
	s, found := x.sorts[t]
	if !found {
		s = x.Where(func(n Node) bool { return n.Sort == t })
		x.sorts[t] = s
	}
	return s
}

// Union returns a ∪ b.
func (x *Executor) Union(a, b Set) Set {
	if len(x.sets[a].members) < len(x.sets[b].members) {
		a, b = b, a
	}
	return x.combine(opUnion, a, b, func(v, w uint64) uint64 { return v | w })
}

// Intersect returns a ∩ b.
func (x *Executor) Intersect(a, b Set) Set {
	return x.combine(opIntersect, a, b, func(v, w uint64) uint64 { return v & w })
}

// Minus returns the members of a that are not in b.
func (x *Executor) Minus(a, b Set) Set {
	return x.combine(opMinus, a, b, func(v, w uint64) uint64 { return v &^ w })
}

func (x *Executor) combine(code int32, a, b Set, merge func(v, w uint64) uint64) Set {
	return x.remember(operation{code, int32(a), int32(b)}, func() {
		other := x.sets[b].members
		for i, v := range x.sets[a].members {
			var w uint64
			if i < len(other) {
				w = other[i]
			}
			x.scratch = append(x.scratch, merge(v, w))
		}
	})
}

// Join returns R[r].s: the entities with an r-value in s.
func (x *Executor) Join(r *Relation, s Set) Set {
	return x.remember(operation{opJoin, r.number, int32(s)}, func() {
		for _, pair := range r.Pairs {
			if x.Has(s, pair.Object) {
				x.scratch.add(pair.Subject)
			}
		}
	})
}

// Project returns r.s: the r-values of the entities in s.
func (x *Executor) Project(r *Relation, s Set) Set {
	return x.remember(operation{opProject, r.number, int32(s)}, func() {
		for _, pair := range r.Pairs {
			if x.Has(s, pair.Subject) {
				x.scratch.add(pair.Object)
			}
		}
	})
}

// Comparator is a test of a value against a bound.
type Comparator int32

// The comparators. All but Unequal need ordered values of one sort.
const (
	Less Comparator = iota
	AtMost
	Greater
	AtLeast
	Unequal
)

func (c Comparator) String() string { return [...]string{"<", "<=", ">", ">=", "!="}[c] }

func (c Comparator) holds(value, bound *Node) bool {
	if c == Unequal {
		return *value != *bound
	}
	v, b := value.Number, bound.Number
	return [...]bool{v < b, v <= b, v > b, v >= b}[c]
}

// Compare returns the entities with an r-value that passes c against the one
// member of bound.
func (x *Executor) Compare(r *Relation, c Comparator, bound Set) Set {
	if x.Size(bound) != 1 || c != Unequal && (!Ordered(r.Range) || r.Range != x.Sort(bound)) {
		return Empty
	}
	return x.remember(operation{opCompare + int32(c), r.number, int32(bound)}, func() {
		limit := x.First(bound)
		for _, pair := range r.Pairs {
			if c.holds(&x.Nodes[pair.Object], &limit) {
				x.scratch.add(pair.Subject)
			}
		}
	})
}

// Superlative returns the members of s with the greatest or least r-value.
func (x *Executor) Superlative(s Set, r *Relation, greatest bool) Set {
	if !Ordered(r.Range) {
		return Empty
	}
	code, sign := opArgmin, -1.0
	if greatest {
		code, sign = opArgmax, 1
	}
	return x.remember(operation{code, r.number, int32(s)}, func() {
		var best float64
		for _, pair := range r.Pairs {
			value := sign * x.Nodes[pair.Object].Number
			if !x.Has(s, pair.Subject) || len(x.scratch) > 0 && value < best {
				continue
			}
			if value != best {
				x.scratch, best = x.scratch[:0], value
			}
			x.scratch.add(pair.Subject)
		}
	})
}

// Ranks are some places in an order.
type Ranks struct {
	Descending bool
	// From is the first place, from 1, or 0 for the middle. Equal values share
	// a place.
	From int
	// Count is the number of entities wanted. Those that tie with the last are
	// included.
	Count int
}

// Rank returns the members of s that hold the given places in the order of
// their r-values, or Empty if there are too few.
func (x *Executor) Rank(s Set, r *Relation, ranks Ranks) Set {
	pairs := slices.DeleteFunc(slices.Clone(r.Pairs), func(p Pair) bool { return !x.Has(s, p.Subject) })
	slices.SortFunc(pairs, func(p, q Pair) int { return cmp.Compare(x.Node(p.Object).Number, x.Node(q.Object).Number) })
	if ranks.Descending {
		slices.Reverse(pairs)
	}
	start := 0
	if ranks.From == 0 {
		start = max(0, len(pairs)-ranks.Count) / 2
	}
	for place := 1; place < ranks.From && start < len(pairs); start++ {
		if start+1 == len(pairs) || pairs[start].Object != pairs[start+1].Object {
			place++
		}
	}
	if ranks.Count < 1 || ranks.Count > len(pairs)-start {
		return Empty
	}
	for i := start; i < len(pairs) && (i < start+ranks.Count || pairs[i].Object == pairs[i-1].Object); i++ {
		x.scratch.add(pairs[i].Subject)
	}
	return x.store()
}

// Degree returns the entities that have exactly n r-values.
func (x *Executor) Degree(r *Relation, n int) Set {
	degrees := make([]int, len(x.Entities))
	for _, pair := range r.Pairs {
		degrees[pair.Subject]++
	}
	for entity, degree := range degrees {
		if degree == n {
			x.scratch.add(int32(entity))
		}
	}
	return x.store()
}

// Count returns the size of a set of entities.
func (x *Executor) Count(s Set) Set {
	if _, isEntity := x.App.Entities[x.Sort(s)]; !isEntity {
		return Empty
	}
	return x.Constant(NumberNode(float64(x.Size(s))))
}

// Sum returns the sum of a set of two or more numbers.
func (x *Executor) Sum(s Set) Set {
	if x.Sort(s) != Number || x.Size(s) < 2 {
		return Empty
	}
	sum := 0.0
	for member := range x.Members(s) {
		sum += x.Node(member).Number
	}
	return x.Constant(NumberNode(sum))
}

// Counts returns a relation from each entity of r's owner to the number of its
// r-values. It serves only for [Executor.Rank].
func (x *Executor) Counts(r *Relation) *Relation {
	degrees := make([]int, len(x.Entities))
	for _, pair := range r.Pairs {
		degrees[pair.Subject]++
	}
	counts := &Relation{Name: "count(" + r.Name + ")", Owner: r.Owner, Property: r.Property, Range: Number}
	for entity := range x.Members(x.All(r.Owner)) {
		for count := range x.Members(x.Constant(NumberNode(float64(degrees[entity])))) {
			counts.Pairs = append(counts.Pairs, Pair{entity, count})
		}
	}
	return counts
}
