package stats

import (
	"slices"
	"sort"
)

// AUROC is the chance that a value of high exceeds one of low, a tie counting
// half. It is 0 if either is empty.
func AUROC(high, low []float64) float64 {
	low = slices.Sorted(slices.Values(low))
	wins := 0
	for _, value := range high {
		wins += sort.SearchFloat64s(low, value) + sort.Search(len(low), func(i int) bool { return low[i] > value })
	}
	return float64(wins) / float64(max(2*len(high)*len(low), 1))
}
