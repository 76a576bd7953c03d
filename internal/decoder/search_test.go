package decoder

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/purport/purport/internal/vocab"
)

const a, b, forbidden, symbols = 6, 7, 8, 9

func newSearch(tree bool, beam, maxSteps int, score func(*Step) []float32) *Search {
	allowed := make([]bool, symbols)
	allowed[a], allowed[b] = true, true
	return &Search{Decoder: Decoder{Symbols: symbols, Tree: tree}, Beam: beam, MaxSteps: maxSteps, Allowed: allowed, Score: score}
}

// bigrams scores a symbol by the one before it, at random.
func bigrams(seed uint64) func(*Step) []float32 {
	random := rand.New(rand.NewPCG(seed, 0))
	table := make([]float32, symbols*symbols)
	for i := range table {
		table[i] = float32(math.Pow(random.Float64(), 3))
	}
	return func(step *Step) (rows []float32) {
		for _, input := range step.Inputs {
			rows = append(rows, table[input*symbols:][:symbols]...)
		}
		return rows
	}
}

func TestEveryFormIsWellFormedWhateverTheScores(t *testing.T) {
	for seed := range uint64(200) {
		tree, beam := seed%2 == 0, 1+int(seed%7)
		forms := newSearch(tree, beam, 12, bigrams(seed)).Run(beam)
		if len(forms) == 0 || len(forms) > beam {
			t.Fatalf("seed %d: %d forms from a beam of %d", seed, len(forms), beam)
		}
		for i, form := range forms {
			depth := 0
			for _, symbol := range form.Symbols {
				if depth += depthChange(symbol); depth < 0 || symbol < vocab.Reserved || symbol == forbidden {
					t.Fatalf("seed %d: bad form %v", seed, form.Symbols)
				}
			}
			if depth != 0 || len(form.Symbols) == 0 || len(form.Symbols) > 26 || i > 0 && form.LogProbability > forms[i-1].LogProbability {
				t.Fatalf("seed %d: form %d is %v", seed, i, form)
			}
		}
	}
}

func TestSearchSurvivesScoresThatAreNotNumbers(t *testing.T) {
	for _, tree := range []bool{false, true} {
		forms := newSearch(tree, 3, 10, func(step *Step) []float32 {
			return slices.Repeat([]float32{float32(math.NaN())}, symbols*len(step.Inputs))
		}).Run(3)
		if len(forms) == 0 {
			t.Errorf("tree %v: no form", tree)
		}
	}
}

func TestBeamFindsWhatGreedMisses(t *testing.T) {
	score := func(step *Step) (rows []float32) {
		for _, input := range step.Inputs {
			row := make([]float32, symbols)
			switch input {
			case vocab.Start:
				row[a], row[b] = 0.6, 0.4
			case a:
				row[vocab.End], row[a] = 0.5, 0.1
			case b:
				row[vocab.End] = 1
			}
			rows = append(rows, row...)
		}
		return rows
	}
	for beam, want := range map[int]int32{1: a, 2: b} {
		if got := newSearch(false, beam, 9, score).Run(1)[0].Symbols; !slices.Equal(got, []int32{want}) {
			t.Errorf("beam %d found %v", beam, got)
		}
	}
}

// The search must take the very steps that training lays out, from the same states.
func TestSearchRetracesTheStepsOfTraining(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var grow func(depth int) []int32
	grow = func(depth int) (form []int32) {
		for range 1 + random.IntN(3) {
			if depth > 0 && random.IntN(2) == 0 {
				form = slices.Concat(form, []int32{vocab.Open}, grow(depth-1), []int32{vocab.Close})
			} else {
				form = append(form, a+random.Int32N(2))
			}
		}
		return form
	}
	for trial := range 100 {
		tree, form := trial%2 == 0, grow(3)
		l := Builder{Decoder: Decoder{Symbols: symbols, Tree: tree}}
		l.Add(Target{Symbols: form})
		row, node := int32(0), -1
		search := newSearch(tree, 1, 1000, func(step *Step) []float32 {
			before, parent := row-1, int32(-1)
			if tree {
				if node+1 < len(l.nodes) && l.nodes[node+1] == row {
					node++
					before = l.parents[node]
				}
				parent = l.parents[node]
			}
			want := fmt.Sprint(l.tokens.Distinct[l.tokens.Slots[row]], before+1, parent+1)
			if got := fmt.Sprint(step.Inputs[0], step.States[0], step.Parents[0]); got != want {
				t.Fatalf("%v, step %d: input, state and parent are %s, want %s", form, row, got, want)
			}
			p := make([]float32, symbols)
			p[l.gold[row]], row = 1, row+1
			return p
		})
		if got := search.Run(1)[0].Symbols; !slices.Equal(got, form) {
			t.Fatalf("found %v, want %v", got, form)
		}
	}
}
