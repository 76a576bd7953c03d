package memory

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/purport/purport/internal/engine/kernel"
)

func randomKeys(random *rand.Rand, n, width int) []key {
	keys := make([]key, n)
	for i := range keys {
		for range width {
			keys[i].meaning = append(keys[i].meaning, float32(random.NormFloat64()))
		}
		for range 1 + random.IntN(8) {
			keys[i].spelling = append(keys[i].spelling, random.Uint32N(40))
		}
		keys[i].spelling = distinct(keys[i].spelling)
	}
	return keys
}

// plainCosine compares two keys as dense vectors.
func plainCosine(x *index, a, b key) float64 {
	cosine := func(vector func(key) []float64) float64 {
		u, v := vector(a), vector(b)
		return floats.Dot(u, v) / max(floats.Norm(u, 2)*floats.Norm(v, 2), 1e-30)
	}
	meaning := cosine(func(k key) (v []float64) {
		for _, value := range k.meaning {
			v = append(v, float64(value))
		}
		return v
	})
	spelling := cosine(func(k key) []float64 {
		v := make([]float64, 40)
		for _, hash := range k.spelling {
			holders := 0
			if feature, known := x.features[hash]; known {
				holders = len(x.holders[feature])
			}
			if v[hash] = math.Sqrt(1 + math.Log(float64(1+x.first)/float64(1+holders))); hash&wholeWord != 0 {
				v[hash] *= wholeWordWeight
			}
		}
		return v
	})
	return float64(1-x.share())*meaning + float64(x.share())*spelling
}

func TestTheSolverAgreesWithADenseSolve(t *testing.T) {
	const rounding = 0.012
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ keys, width, most, queries int }{{1, 3, 8, 1}, {40, 0, 16, 1}, {300, 97, 128, 1}, {400, 70, 200, 3}} {
		keys, queries, groups := randomKeys(random, c.keys, c.width), randomKeys(random, c.queries, c.width), make([]int32, c.keys)
		for i := range groups {
			groups[i] = random.Int32N(2)
		}
		// The later half is added in steps, as lessons are.
		var spellings [][]uint32
		for _, k := range keys[:(c.keys+1)/2] {
			spellings = append(spellings, k.spelling)
		}
		x, s := newIndex(spellings, func(i int) []float32 { return keys[i].meaning }, likeness{gamma: 2, spelling: 0.25}), newSolver()
		for more := range slices.Chunk(keys[x.count:], 70) {
			x = x.with(more)
		}
		s.use(x)
		s.compare(queries)
		s.gather(c.most, min(5, c.keys), min(7, c.keys), nil, 0, 0)
		s.solve(groups, 1, 0.8)

		// The cosines are of vectors in eight bits, and the solve is held to those.
		kernel := func(cosine float32, a, b key, same bool) float64 {
			if want := plainCosine(x, a, b); math.Abs(float64(cosine)-want) > rounding {
				t.Fatalf("%+v: a cosine is %v, not %v", c, cosine, want)
			}
			return math.Exp(2*float64(cosine-1)) * map[bool]float64{true: 1, false: 0.8}[same]
		}
		n := len(s.neighbours)
		gram, right := mat.NewDense(n, n, nil), mat.NewDense(n, len(queries), nil)
		for i, a := range s.neighbours {
			for j, b := range s.neighbours {
				gram.Set(i, j, kernel(s.gram.Row(min(i, j))[max(i, j)], keys[a], keys[b], groups[a] == groups[b]))
			}
			gram.Set(i, i, gram.At(i, i)+ridge)
			for q, query := range queries {
				right.Set(i, q, kernel(s.cosines.Row(q)[a], keys[a], query, groups[a] == 1))
			}
		}
		var want mat.Dense
		if err := want.Solve(gram, right); err != nil {
			t.Fatal(err)
		}
		for q, query := range queries {
			for i := range n {
				if got := float64(s.weights.Row(q)[i]); math.Abs(got-want.At(i, q)) > 1e-3 {
					t.Fatalf("%+v: weight %d of query %d is %v, not %v", c, i, q, got, want.At(i, q))
				}
			}
			var cosines []float64
			for _, k := range keys {
				cosines = append(cosines, plainCosine(x, k, query))
			}
			for i := range keys {
				nearer := 0
				for _, other := range cosines {
					if other > cosines[i]-rounding {
						nearer++
					}
				}
				if taken, barred := slices.Contains(s.neighbours, int32(i)), i == 5 || i == 6; barred && taken || !barred && !taken && nearer <= c.most/c.queries {
					t.Fatalf("%+v: key %d is number %d in nearness, and taken is %v", c, i, nearer, taken)
				}
			}
		}
	}
}

func TestAPassageGivesTheCosinesOfWordsInContext(t *testing.T) {
	examples := randomExamples(rand.New(rand.NewPCG(11, 12)), 200)
	clear(examples[1].Vectors[0]) // as beyond an encoder's length
	m, s := remembered(examples[1:]), newSolver()
	s.use(m.words)
	for _, e := range examples[:3] {
		queries, meaning := wordKeysOf(&e.Sentence, new(kernel.Buffer)), m.wordMeanings()
		s.compare(queries)
		for word := range m.words.count {
			for i, query := range queries {
				if got, want := s.cosines.Row(i)[word], plainCosine(m.words, query, key{meaning: meaning(word)}); !(math.Abs(float64(got)-want) < 0.015) {
					t.Fatalf("word %d has the cosine %v with word %d, not %v", i, got, word, want)
				}
			}
		}
	}
}
