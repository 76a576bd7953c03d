package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	guard      = 12345
	guardWords = 20
)

// fenced returns random values between two runs of guard values, and the whole.
func fenced(random *rand.Rand, n int) (values, whole []float32) {
	whole = make([]float32, n+2*guardWords)
	for i := range whole {
		whole[i] = guard
	}
	values = whole[guardWords:][:n:n]
	for i := range values {
		values[i] = float32(2 * random.NormFloat64())
	}
	return values, whole
}

func assertClose(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if difference := math.Abs(float64(got[i] - want[i])); !(difference <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s: element %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

// Each call gets six arrays of 4n random values, and may return a result.
var calls = map[string]func(s *Set, n int, x [6][]float32) float32{
	"Add":       func(s *Set, n int, x [6][]float32) float32 { s.Add(x[0][:n], x[1], x[2]); return 0 },
	"AddScaled": func(s *Set, n int, x [6][]float32) float32 { s.AddScaled(x[0][:n], x[1], 0.3); return 0 },
	"Affine":    func(s *Set, n int, x [6][]float32) float32 { s.Affine(x[0][:n], x[1], 0.3, -2); return 0 },
	"Sum":       func(s *Set, n int, x [6][]float32) float32 { return s.Sum(x[0][:n]) / 10 },
	"Dot":       func(s *Set, n int, x [6][]float32) float32 { return s.Dot(x[0][:n], x[1]) / 30 },
	"Dropout": func(s *Set, n int, x [6][]float32) float32 {
		s.Dropout(x[0][:n], x[1], math.MaxUint32-40, 1<<23, 2)
		return 0
	},
	"Max": func(s *Set, n int, x [6][]float32) float32 {
		affinePlain(x[0][:n], x[0], 1, -50) // a masked lane's zero must not win
		return s.Max(x[0][:n])
	},
	"ExpSum": func(s *Set, n int, x [6][]float32) float32 { return s.ExpSum(x[0][:n], x[1], -1) },
	"Softmax": func(s *Set, n int, x [6][]float32) float32 {
		affinePlain(x[1], x[1], 40, 0)
		return s.Softmax(x[0][:n], x[1][:n])
	},
	"Tanh": func(s *Set, n int, x [6][]float32) float32 {
		x[1][0], x[1][n/2] = 1e30, -1e30
		s.Tanh(x[0][:n], x[1])
		return 0
	},
	"TanhGrad": func(s *Set, n int, x [6][]float32) float32 { s.TanhGrad(x[0][:n], x[1], x[2]); return 0 },
	"Gates":    func(s *Set, n int, x [6][]float32) float32 { s.Gates(x[0], x[1], x[2], n); return 0 },
	"Cell":     func(s *Set, n int, x [6][]float32) float32 { s.Cell(x[0][:n], x[1], x[2], x[3]); return 0 },
	"CellGrad": func(s *Set, n int, x [6][]float32) float32 {
		tanhPlain(x[0], x[0])
		s.CellGrad(x[0], x[1], x[2][:n], x[3], x[4], x[5])
		return 0
	},
	"RMSProp": func(s *Set, n int, x [6][]float32) float32 {
		expSumPlain(x[1], x[1], 0)
		s.RMSProp(x[0][:n], x[1], x[2], 0.1, 0.95, 1e-3, 2)
		return 0
	},
	"Adam": func(s *Set, n int, x [6][]float32) float32 {
		expSumPlain(x[1], x[1], 0)
		s.Adam(x[0][:n], x[1], x[2], x[3], 0.1, 0.95, 1e-3, 2, 0.9)
		return 0
	},
	"GELU": func(s *Set, n int, x [6][]float32) float32 {
		x[1][0], x[1][n/2] = 1e30, -1e30
		s.GELU(x[0][:n], x[1])
		return 0
	},
	"GELUGrad": func(s *Set, n int, x [6][]float32) float32 {
		x[2][0], x[2][n/2] = 1e30, -1e30
		s.GELUGrad(x[0][:n], x[1], x[2])
		return 0
	},
	"AddProduct": func(s *Set, n int, x [6][]float32) float32 { s.AddProduct(x[0][:n], x[1], x[2], x[3], 0.3); return 0 },
	"widenBytes": func(s *Set, n int, x [6][]float32) float32 { s.widenBytes(x[0], x[1][:n], 0x80808080, 0.5); return 0 },
	"copyRows":   func(s *Set, n int, x [6][]float32) float32 { s.copyRows(x[0], x[1], 2, n, 2*n+1, n+1); return 0 },
	"prefetch":   func(s *Set, n int, x [6][]float32) float32 { s.prefetch(x[0][:n]); return 0 },
	"largest":    func(s *Set, n int, x [6][]float32) float32 { return s.largest(x[0][:n]) },
	"roundToBytes": func(s *Set, n int, x [6][]float32) float32 {
		s.roundToBytes(x[0][:n], x[1], 10, unsignedRounder)
		for i, word := range x[0][:n] { // each half as a number that can be compared
			x[0][i], x[2][i] = float32(math.Float32bits(word)>>16), float32(math.Float32bits(word)&0xffff)
		}
		return 0
	},
	"raiseToColumns": func(s *Set, n int, x [6][]float32) float32 {
		s.raiseToColumns(x[0], x[1], x[1], 3, n, n+n/3, signedValues)
		s.raiseToColumns(x[2], x[1], x[1], 3, n, n, magnitudes)
		return 0
	},
	"SoftmaxColumns": func(s *Set, n int, x [6][]float32) float32 {
		affinePlain(x[0], x[0], 1, -500)
		s.NewMultiplier(false).SoftmaxColumns(View{x[0], 3, n, n + n/3, 1}, 0.7)
		return 0
	},
	"roundColumns": func(s *Set, n int, x [6][]float32) float32 {
		s.roundColumns(x[0], x[1], x[2], x[3], x[4], x[5], 2, n, 2*n+1, unsignedRounder)
		for i, word := range x[0] {
			x[0][i], x[2][i] = float32(math.Float32bits(word)>>16), float32(math.Float32bits(word)&0xffff)
		}
		return 0
	},
	"addSums":  func(s *Set, n int, x [6][]float32) float32 { s.addSums(x[0][:n], x[1], x[2], x[3], 1e-9); return 0 },
	"pairRows": func(s *Set, n int, x [6][]float32) float32 { s.pairRows(x[0], x[1], x[2], 2, n, 2*n+1, n+1); return 0 },
}

func TestRoutinesMatchTheirPlainTwins(t *testing.T) {
	for _, set := range assemblySets() {
		for name, call := range calls {
			t.Run(set.Name+"/"+name, func(t *testing.T) {
				for _, n := range []int{1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 33, 150, 200} {
					run := func(s *Set) (results []float32) {
						random := rand.New(rand.NewPCG(1, uint64(n)))
						var x, whole [6][]float32
						for i := range x {
							x[i], whole[i] = fenced(random, 4*n)
						}
						results = append(results, call(s, n, x))
						for _, w := range whole {
							results = append(results, w...)
						}
						return results
					}
					assertClose(t, fmt.Sprint("size ", n), run(set), run(&portable), 5e-6)
				}
			})
		}
	}
}

func TestNaNIsNotHidden(t *testing.T) {
	nan := float32(math.NaN())
	for _, set := range Available() {
		out, weights := []float32{0}, []float32{0}
		set.Tanh(out, []float32{nan})
		set.RMSProp(weights, []float32{1}, []float32{nan}, 1, 0.5, 1, 5)
		logSum := set.Softmax(make([]float32, 3), []float32{1, nan, 2})
		for i, got := range []float32{out[0], weights[0], logSum} {
			if !math.IsNaN(float64(got)) {
				t.Errorf("%s: result %d is %v", set.Name, i, got)
			}
		}
	}
}

func TestChosenFollowsTheEnvironment(t *testing.T) {
	t.Setenv(Variable, "portable")
	if set, err := Chosen(); err != nil || set != &portable {
		t.Errorf("got %v, %v", set, err)
	}
	t.Setenv(Variable, "abacus")
	if _, err := Chosen(); err == nil || !strings.Contains(err.Error(), "portable") {
		t.Errorf("got error %v", err)
	}
}
