package reverse

import (
	"math"
	"slices"
	"testing"

	"github.com/purport/purport/internal/parser/network"
)

// Words 10 and 11 come from symbols 6 and 7. Word 12 comes and goes.
func fitted() *Model {
	return Fit(slices.Repeat([]network.Example{
		{Words: []int32{10, 12}, Symbols: []int32{6}}, {Words: []int32{10}, Symbols: []int32{6}},
		{Words: []int32{11, 12}, Symbols: []int32{7}}, {Words: []int32{11}, Symbols: []int32{7}},
	}, 10), 8)
}

func TestTheFormThatExplainsEveryWordWins(t *testing.T) {
	m := fitted()
	score := func(words []int32, symbols ...int32) float64 {
		return m.LogLikelihood(network.Example{Words: words, Symbols: symbols}, 8)
	}
	if both := []int32{10, 11, 12}; score(both, 6, 7) < score(both, 6)+1 {
		t.Error("leaving a symbol out costs nothing")
	}
	if one := []int32{10}; score(one, 6) < score(one, 6, 7)+1 {
		t.Error("adding a symbol costs nothing")
	}
}

func TestProbabilitiesOfAllSentencesSumToOne(t *testing.T) {
	m, total := fitted(), 0.0
	for set := range 8 {
		e := network.Example{Symbols: []int32{6}}
		for bit := range int32(3) {
			if set>>bit&1 == 1 {
				e.Words = append(e.Words, 10+bit)
			}
		}
		total += math.Exp(m.LogLikelihood(e, 8))
	}
	if math.Abs(total-1) > 1e-9 {
		t.Errorf("they sum to %v", total)
	}
}
