package memory

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/files/tensorfile"
)

func TestALargeSolveAgreesWithAPlainOne(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{1, 13, 192, 193, 500} {
		const columns = 7
		x, right := mat.NewDense(n, 20, nil), mat.NewDense(n, columns, nil)
		for _, m := range []*mat.Dense{x, right} {
			m.Apply(func(int, int, float64) float64 { return random.NormFloat64() / 4 }, m)
		}
		var gram, want mat.Dense
		gram.Mul(x, x.T())
		system := new(kernel.Buffer).Dense(n, n+columns)
		for i := range n {
			gram.Set(i, i, gram.At(i, i)+ridge)
			for j, value := range append(mat.Row(nil, i, &gram), right.RawRowView(i)...)[i:] {
				system.Row(i)[i+j] = float32(value)
			}
		}
		got, err := solveLarge(t.Context(), system, 2)
		if err != nil || want.Solve(&gram, right) != nil {
			t.Fatal(err)
		}
		for i := range n {
			for j, value := range got.Row(i) {
				if !(math.Abs(float64(value)-want.At(i, j)) < 2e-3) {
					t.Fatalf("of %d rows, (%d, %d) is %v, not %v", n, i, j, value, want.At(i, j))
				}
			}
		}
	}
}

const testSymbols, testWidth = firstWord + 6, 64

// randomExamples have so few words that a solve near a sentence takes in them all.
func randomExamples(random *rand.Rand, words int) (examples []Example) {
	for {
		e := randomExample(random)
		if words -= len(e.Words); words < 0 {
			return examples
		}
		for _, k := range randomKeys(random, len(e.Words), testWidth) {
			e.Vectors = append(e.Vectors, Widen(Narrow(k.meaning)))
		}
		e.Vector = e.Vectors[0]
		examples = append(examples, e)
	}
}

func remembered(examples []Example) *Memory {
	return Lay(examples, testSymbols).Remember(examples, nil).Ready()
}

func solved(t *testing.T, examples []Example) *Memory {
	m := remembered(examples)
	if err := m.SolveWhole(t.Context(), true, 2); err != nil || m.coefficients.Data == nil {
		t.Fatal(err)
	}
	return m
}

// assertSameVotes compares two memories on the first word of some examples.
func assertSameVotes(t *testing.T, a, b *Memory, examples []Example) {
	t.Helper()
	type place struct {
		node   int32
		begins bool
	}
	for i, e := range examples {
		e.Words, e.Vectors = e.Words[:1], e.Vectors[:1]
		differences, largest := map[place]float32{}, float32(0)
		for sign, m := range map[float32]*Memory{1: a, -1: b} {
			NewRecaller().Use(m).Words(&e.Sentence, e.Symbols[1], func(node int32, begins bool, weights []float32) {
				differences[place{node, begins}] += sign * weights[0]
				largest = max(largest, weights[0])
			})
		}
		for p, difference := range differences {
			if max(difference, -difference) > 0.04 || largest < 0.1 {
				t.Fatalf("example %d: votes of up to %v differ by %v at %+v", i, largest, difference, p)
			}
		}
	}
}

func TestTheWholeSolveVotesAsOneNearASentenceDoes(t *testing.T) {
	examples := randomExamples(rand.New(rand.NewPCG(5, 6)), nearWords)
	given := examples[:len(examples)-5]
	assertSameVotes(t, solved(t, given), remembered(given), examples)
}

func TestLessonsBesideTheWholeSolveVoteAsIfTheyWereGiven(t *testing.T) {
	examples := randomExamples(rand.New(rand.NewPCG(7, 8)), nearLessons)
	m := solved(t, examples[:len(examples)/2])
	for _, e := range examples[len(examples)/2:] {
		m = m.Taught([]Lesson{{Example: e, Tagged: true}}, testSymbols)
	}
	assertSameVotes(t, m, solved(t, examples), examples)
}

func TestStoredCoefficientsMustFitTheWords(t *testing.T) {
	examples := randomExamples(rand.New(rand.NewPCG(9, 10)), 100)
	m, f := solved(t, examples), &tensorfile.File{Metadata: map[string]string{}}
	if err := m.Store(f, "m"); err != nil {
		t.Fatal(err)
	}
	shape := Shape{Symbols: testSymbols, Sentence: testWidth, Word: testWidth, Copies: true}
	stored, err := Stored(f, "m", shape)
	if err != nil || stored.coefficients.Data == nil {
		t.Fatal(err)
	}
	assertSameVotes(t, stored.Ready(), m, examples)
	f.Tensors[0].Rows--
	if _, err := Stored(f, "m", shape); err == nil {
		t.Error("coefficients that lack a word were read")
	}
}
