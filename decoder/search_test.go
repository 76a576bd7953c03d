package decoder

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/purport/purport/internal/engine/device/reference"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/layout"
	"github.com/purport/purport/internal/language/vocab"
)

const a, b, forbidden, symbols = 6, 7, 8, 9

// find searches under the usual constraints.
func find(tree bool, beam, wanted, maxSteps int, score func(*step) []float32, more ...Constraint) []Form {
	allowed := make(Placeholders, symbols)
	allowed[a], allowed[b] = true, true
	in := &Input{Symbols: symbols, Constraints: append(more, allowed, &Brackets{Tree: tree, Symbols: symbols, MaxSteps: maxSteps})}
	return (&search{score: score}).run(in, Options{Beam: beam, Wanted: wanted})
}

// bigrams scores a symbol by the one before it, at random.
func bigrams(seed uint64) func(*step) []float32 {
	random := rand.New(rand.NewPCG(seed, 0))
	table := make([]float32, symbols*symbols)
	for i := range table {
		table[i] = float32(math.Pow(random.Float64(), 3))
	}
	return func(step *step) (rows []float32) {
		for _, input := range step.Inputs {
			rows = append(rows, table[input*symbols:][:symbols]...)
		}
		return rows
	}
}

func TestEveryFormIsWellFormedWhateverTheScores(t *testing.T) {
	for seed := range uint64(200) {
		tree, beam := seed%2 == 0, 1+int(seed%7)
		forms := find(tree, beam, beam, 12, bigrams(seed))
		if len(forms) == 0 || len(forms) > beam {
			t.Fatalf("seed %d: %d forms from a beam of %d", seed, len(forms), beam)
		}
		for i, form := range forms {
			depth := 0
			for _, symbol := range form.Symbols {
				if depth += vocab.DepthChange(symbol); depth < 0 || symbol < vocab.Reserved || symbol == forbidden {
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
		forms := find(tree, 3, 3, 10, func(step *step) []float32 {
			return slices.Repeat([]float32{float32(math.NaN())}, symbols*len(step.Inputs))
		})
		if len(forms) == 0 {
			t.Errorf("tree %v: no form", tree)
		}
	}
}

func TestAWideSearchOfEndlessFormsKeepsFewStates(t *testing.T) {
	const beam, steps = 256, 2000
	row, states := make([]float32, symbols), 0
	row[a], row[b] = 0.5, 0.5
	forms := find(false, beam, beam, steps, func(step *step) []float32 {
		states += len(step.Inputs)
		return slices.Repeat(row, len(step.Inputs))
	})
	if !slices.ContainsFunc(forms, func(f Form) bool { return len(f.Symbols) > steps/2 }) || states > beam*steps/4 {
		t.Errorf("%d forms took %d states", len(forms), states)
	}
}

func TestBeamFindsWhatGreedMisses(t *testing.T) {
	score := func(step *step) (rows []float32) {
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
		if got := find(false, beam, 1, 9, score)[0].Symbols; !slices.Equal(got, []int32{want}) {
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
		builder := layout.FormBuilder{Symbols: symbols, Tree: tree}
		builder.Add(layout.Target{Symbols: form})
		var (
			l       layout.Forms
			indices graph.Indices
		)
		builder.Finish(&l, &indices)
		indices.Stage(reference.New())
		row, node := int32(0), -1
		found := find(tree, 1, 1, 1000, func(step *step) []float32 {
			before, parent := row-1, int32(-1)
			if tree {
				if node+1 < len(l.Order.Nodes.Host) && l.Order.Nodes.Host[node+1] == row {
					node++
					before = l.Order.Parents.Host[node]
				}
				parent = l.Order.Parents.Host[node]
			}
			want := fmt.Sprint(l.Symbols.Host[l.Order.Input.Host[row]], before+1, parent+1)
			if got := fmt.Sprint(step.Inputs[0], step.States[0], step.Parents[0]); got != want {
				t.Fatalf("%v, step %d: input, state and parent are %s, want %s", form, row, got, want)
			}
			p := make([]float32, symbols)
			p[l.Gold.Symbols.Host[row]], row = 1, row+1
			return p
		})
		if got := found[0].Symbols; !slices.Equal(got, form) {
			t.Fatalf("found %v, want %v", got, form)
		}
	}
}

// atMostTwice counts the symbol a in its state.
type atMostTwice struct{}

func (atMostTwice) Start() State                       { return 0 }
func (atMostTwice) Permits(s State, symbol int32) bool { return symbol != a || s < 2 }
func (atMostTwice) Next(s State, symbol int32) State {
	if symbol == a {
		s++
	}
	return s
}

func TestEachHypothesisHasItsOwnStateOfAConstraint(t *testing.T) {
	fondOfA := func(step *step) []float32 {
		return slices.Repeat([]float32{vocab.End: 0.01, a: 0.8, b: 0.1, symbols - 1: 0}, len(step.Inputs))
	}
	most := 0
	for _, form := range find(false, 6, 6, 5, fondOfA, atMostTwice{}) {
		most = max(most, len(slices.DeleteFunc(form.Symbols, func(symbol int32) bool { return symbol != a })))
	}
	if most != 2 {
		t.Errorf("a form has the symbol %d times", most)
	}
}
