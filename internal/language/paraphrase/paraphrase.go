// Package paraphrase finds the different sentences that have one form.
package paraphrase

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/pipeline"
)

// groupsOf groups instances by form. A group holds the index of the first
// instance of each different sentence, and has at least two.
func groupsOf(instances []pipeline.Instance, p *pipeline.Pipeline) [][]int {
	var groups [][]int
	places, seen := map[string]int{}, map[[2]string]bool{}
	for i, instance := range instances {
		form := p.FormKey(instance.Symbols)
		both := [2]string{form, strings.Join(instance.Words, " ")}
		if seen[both] {
			continue
		}
		seen[both] = true
		place, known := places[form]
		if !known {
			place, places[form], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[place] = append(groups[place], i)
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) < 2 })
}

// MinePairs draws n different ordered pairs of instances that have the same
// form and different words, uniformly, or all there are. Its cost does not
// depend on how many there are.
func MinePairs(instances []pipeline.Instance, p *pipeline.Pipeline, n int, seed uint64) [][2]int {
	groups := groupsOf(instances, p)
	// Pairs are numbered group by group; ends[g] is one past group g's last.
	ends, total := make([]int, len(groups)), 0
	for g, group := range groups {
		total += len(group) * (len(group) - 1)
		ends[g] = total
	}
	pairs := make([][2]int, max(min(n, total), 0))
	random := rand.New(rand.NewPCG(seed, 0x7061697273))
	// A Fisher-Yates shuffle of all numbers, which records only those it moves.
	moved := map[int]int{}
	at := func(i int) int {
		if number, ok := moved[i]; ok {
			return number
		}
		return i
	}
	for i := range pairs {
		j := i + random.IntN(total-i)
		number := at(j)
		moved[j] = at(i)
		g, _ := slices.BinarySearch(ends, number+1)
		group, within := groups[g], ends[g]-1-number
		first, second := within/(len(group)-1), within%(len(group)-1)
		if second >= first {
			second++
		}
		pairs[i] = [2]int{group[first], group[second]}
	}
	return pairs
}
