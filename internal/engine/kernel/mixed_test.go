package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func eachMixedSet(t *testing.T, do func(t *testing.T, set *Set)) {
	for _, set := range Available() {
		t.Run(set.Name, func(t *testing.T) {
			if !set.HasMixed() {
				t.Skip("no mixed products")
			}
			do(t, set)
		})
	}
}

func TestMixedMatchesTheDefinition(t *testing.T) {
	eachMixedSet(t, func(t *testing.T, set *Set) {
		m, random := set.NewMultiplier(false), rand.New(rand.NewPCG(5, 6))
		sizes := []int{1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 32, 33, 70, 150, 230}
		for trial := range 400 {
			rows, terms, cols := sizes[trial%16], sizes[random.IntN(len(sizes))], sizes[random.IntN(len(sizes))]
			a, _ := randomView(random, rows, terms, false)
			c, got := randomView(random, rows, cols, false)
			bias, _ := fenced(random, cols)
			base := []View{{}, c, {Data: bias, ColStep: 1}}[random.IntN(3)]
			values, scales := make([]int8, terms*cols), make([]float32, cols)
			for i := range values {
				values[i], scales[i%cols] = int8(random.IntN(255)-127), random.Float32()/500
			}

			want := slices.Clone(got)
			for i := range rows {
				for j := range cols {
					var sum float64
					if base.Data != nil {
						sum = float64(*base.at(i, j))
					}
					for k := range terms {
						sum += float64(*a.at(i, k)) * float64(values[k*cols+j]) * float64(scales[j])
					}
					want[guardWords+i*c.RowStep+j] = float32(sum)
				}
			}
			m.MultiplyPacked(c, base, a, set.PackMixed(values, scales, terms))
			assertClose(t, fmt.Sprintf("trial %d, %d×%d×%d", trial, rows, terms, cols), got, want, 1e-3)
		}
	})
}

func TestMixedSumsDoNotOverflow(t *testing.T) {
	eachMixedSet(t, func(t *testing.T, set *Set) {
		for _, terms := range []int{516, 517, 3072, 16384} {
			for _, x := range []float32{-3, 0, 3} {
				c := new(Buffer).Dense(1, 1)
				b := set.PackMixed(slices.Repeat([]int8{127}, terms), []float32{1}, terms)
				set.NewMultiplier(false).MultiplyPacked(c, View{}, Dense(slices.Repeat([]float32{x}, terms), 1, terms), b)
				assertClose(t, fmt.Sprint(terms, " terms"), c.Data, []float32{x * 127 * float32(terms)}, 1e-6)
			}
		}
	})
}
