package paraphrase

import (
	"slices"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
)

func TestMinePairs(t *testing.T) {
	var examples []data.Example
	for _, e := range [][2]string{{"a", "(and x y)"}, {"b", "(and y x)"}, {"A!", "(and x y)"}, {"c", "(and x y)"}, {"d", "(f)"}, {"e", "(g)"}, {"f", "(g)"}} {
		examples = append(examples, data.Example{Sentence: e[0], Form: e[1]})
	}
	p, err := pipeline.Learn(examples, pipeline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	instances, err := p.PrepareAll(examples)
	if err != nil {
		t.Fatal(err)
	}
	all := MinePairs(instances, p, 100, 1)
	slices.SortFunc(all, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	if want := [][2]int{{0, 1}, {0, 3}, {1, 0}, {1, 3}, {3, 0}, {3, 1}, {5, 6}, {6, 5}}; !slices.Equal(all, want) {
		t.Errorf("got %v, want %v", all, want)
	}
	drawn := map[[2]int]int{}
	for seed := range uint64(400) {
		for _, pair := range MinePairs(instances, p, 2, seed) {
			drawn[pair]++
		}
	}
	for _, pair := range all {
		if drawn[pair] < 65 || drawn[pair] > 135 { // 100, within four deviations
			t.Errorf("%v was drawn %d times in 800", pair, drawn[pair])
		}
	}
}
