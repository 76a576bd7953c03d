package induce

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// commonLength is the textbook recursion for the longest common subsequence.
func commonLength(a, b []int) int {
	switch {
	case len(a) == 0 || len(b) == 0:
		return 0
	case a[0] == b[0]:
		return 1 + commonLength(a[1:], b[1:])
	}
	return max(commonLength(a[1:], b), commonLength(a, b[1:]))
}

func TestDifferencesAreTheFewestThatTurnOneIntoTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func() (items []int) {
		for range random.IntN(8) {
			items = append(items, random.IntN(4))
		}
		return items
	}
	for range 500 {
		a, b := draw(), draw()
		patched, kept := slices.Clone(a), len(a)
		for _, d := range slices.Backward(Differences(a, b, func(x, y int) bool { return x == y })) {
			patched, kept = slices.Replace(patched, d.New.From, d.New.To, b[d.Known.From:d.Known.To]...), kept-d.New.Len()
		}
		if !slices.Equal(patched, b) || kept != commonLength(a, b) {
			t.Fatalf("%v to %v: got %v, keeping %d", a, b, patched, kept)
		}
	}
}
