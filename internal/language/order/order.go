// Package order finds the operators whose children a data set keeps sorted, in
// whatever order a sentence names them.
package order

import (
	"slices"

	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/notation"
)

// fewestPairs is the number of different pairs of neighbours that must be in order.
// By chance they all are once in a thousand times.
const fewestPairs = 10

// pair is the first atoms in which two neighbouring children of a sample differ.
type pair struct {
	atoms  [2]string
	sample int
}

// Sorted returns the heads whose children are in the order of their printed text in
// every form, where that is neither chance nor meaning. The top level has the head "".
// places says where a sample's sentence names each atom that it does name.
func Sorted(n *notation.Notation, samples []corpus.Sample, places func(corpus.Sample) map[string]int) (heads []string) {
	pairs, unsorted := map[string][]pair{}, map[string]bool{}
	for i, s := range samples {
		notation.EachNode(notation.Trees(s.Symbols), func(head string, items []notation.Tree) {
			if len(items) < 2 || unsorted[head] {
				return
			}
			children, _ := notation.Children(items)
			if unsorted[head] = !slices.IsSortedFunc(children, n.ComparePrinted); unsorted[head] {
				delete(pairs, head)
				return
			}
			for j := 1; j < len(children); j++ {
				if atoms, ok := firstDifference(children[j-1], children[j]); ok {
					pairs[head] = append(pairs[head], pair{atoms, i})
				}
			}
		})
	}
	for head, all := range pairs {
		if !arePeers(all) {
			continue // without looking at the sentences, which is slow
		}
		var named []pair
		reversed := 0
		for _, p := range all {
			at := places(samples[p.sample])
			first, hasFirst := at[p.atoms[0]]
			if second, hasSecond := at[p.atoms[1]]; hasFirst && hasSecond {
				if named = append(named, p); second < first {
					reversed++
				}
			}
		}
		// Forms that only follow their sentences, as in "from 3 to 7", show nothing.
		if arePeers(named) && 5*reversed >= len(named) {
			heads = append(heads, head)
		}
	}
	slices.Sort(heads)
	return heads
}

func firstDifference(a, b []notation.Tree) (atoms [2]string, ok bool) {
	x, y := notation.AppendSymbols(nil, a), notation.AppendSymbols(nil, b)
	for i := range min(len(x), len(y)) {
		if x[i] != y[i] {
			return [2]string{x[i], y[i]}, true
		}
	}
	return atoms, false
}

// arePeers reports whether there are enough different pairs, and two atoms at least
// stand on either side. In (set hall on), each side has a role and atoms of its own.
func arePeers(pairs []pair) bool {
	different, left, both := map[[2]string]bool{}, map[string]bool{}, map[string]bool{}
	for _, p := range pairs {
		different[p.atoms], left[p.atoms[0]] = true, true
	}
	for atoms := range different {
		if left[atoms[1]] {
			both[atoms[1]] = true
		}
	}
	return len(different) >= fewestPairs && len(both) >= 2
}
