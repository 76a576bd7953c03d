package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachMultiplier runs do for every instruction set and precision.
func eachMultiplier(do func(name string, m *Multiplier)) {
	for _, set := range Available() {
		do(set.Name+"/f32", set.NewMultiplier(false))
		if set.HasBFloat16() {
			do(set.Name+"/bf16", set.NewMultiplier(true))
		}
	}
}

// randomView returns a matrix with gaps between its rows, or its columns.
func randomView(random *rand.Rand, rows, cols int, transposed bool) (View, []float32) {
	if transposed {
		v, whole := randomView(random, cols, rows, false)
		return v.T(), whole
	}
	stride := cols + random.IntN(3)
	data, whole := fenced(random, rows*stride)
	return View{data, rows, cols, stride, 1}, whole
}

func TestMultiplyMatchesTheDefinition(t *testing.T) {
	sizes := []int{1, 1, 2, 3, 5, 7, 8, 9, 10, 11, 12, 13, 16, 17, 25, 32, 33, 48, 70, 150}
	eachMultiplier(func(name string, m *Multiplier) {
		operand := func(x float32) float64 {
			if m.narrow {
				x = math.Float32frombits((math.Float32bits(x) + 0x8000) & 0xffff0000)
			}
			return float64(x)
		}
		random := rand.New(rand.NewPCG(1, 2))
		for trial := range 600 {
			rows, terms, cols := sizes[trial%len(sizes)], sizes[random.IntN(len(sizes))], sizes[random.IntN(len(sizes))]
			a, _ := randomView(random, rows, terms, random.IntN(2) == 0)
			b, _ := randomView(random, terms, cols, random.IntN(2) == 0)
			c, got := randomView(random, rows, cols, false)
			bias, _ := fenced(random, cols)
			base := []View{{}, c, {Data: bias, ColStep: 1}}[random.IntN(3)]

			want := slices.Clone(got)
			for i := range rows {
				for j := range cols {
					var sum float64
					if base.Data != nil {
						sum = float64(*base.at(i, j))
					}
					for k := range terms {
						sum += operand(*a.at(i, k)) * operand(*b.at(k, j))
					}
					want[guardWords+i*c.RowStep+j] = float32(sum)
				}
			}
			m.Multiply(c, base, a, b)
			assertClose(t, fmt.Sprintf("%s, trial %d, %d×%d×%d", name, trial, rows, terms, cols), got, want, 1e-4)
		}
	})
}

// roundedToBytes returns the rows of v as a product in eight bits sees them.
func roundedToBytes(v View) [][]float64 {
	rows := make([][]float64, v.Rows)
	for i := range rows {
		var largest float32
		for k := range v.Cols {
			largest = max(largest, *v.at(i, k), -*v.at(i, k))
		}
		scale := largest / 127
		for k := range v.Cols {
			rows[i] = append(rows[i], float64(scale)*math.RoundToEven(float64(*v.at(i, k))*float64(1/scale)))
		}
	}
	return rows
}

func TestBytesMatchTheDefinition(t *testing.T) {
	set := Available()[0]
	if !set.HasBytes() {
		t.Skip("this processor cannot multiply bytes")
	}
	m, random := set.NewMultiplier(true), rand.New(rand.NewPCG(5, 6))
	sizes := []int{1, 1, 2, 3, 5, 8, 13, 32, 33, 70, 150, 230}
	for trial := range 200 {
		rows, terms, cols := sizes[trial%8], sizes[random.IntN(len(sizes))], sizes[random.IntN(len(sizes))]
		a, _ := randomView(random, rows, terms, false)
		b, _ := randomView(random, terms, cols, false)
		c, got := randomView(random, rows, cols, false)
		bias, _ := fenced(random, cols)
		base := []View{{}, c, {Data: bias, ColStep: 1}}[random.IntN(3)]

		want, columns := slices.Clone(got), roundedToBytes(b.T())
		for i, row := range roundedToBytes(a) {
			for j, column := range columns {
				var sum float64
				if base.Data != nil {
					sum = float64(*base.at(i, j))
				}
				for k := range row {
					sum += row[k] * column[k]
				}
				want[guardWords+i*c.RowStep+j] = float32(sum)
			}
		}
		m.MultiplyPacked(c, base, a, m.PackBytes(b))
		assertClose(t, fmt.Sprintf("trial %d, %d×%d×%d", trial, rows, terms, cols), got, want, 1e-4)
	}

	zeros, c := new(Buffer).Dense(9, 9), new(Buffer).Dense(9, 9)
	m.MultiplyPacked(c, View{}, zeros, m.PackBytes(zeros))
	assertClose(t, "zeros", c.Data, zeros.Data, 0)
}

func TestARowsProductDoesNotDependOnItsNeighbours(t *testing.T) {
	eachMultiplier(func(name string, m *Multiplier) {
		random := rand.New(rand.NewPCG(3, 4))
		a, _ := randomView(random, 29, 37, false)
		b, _ := randomView(random, 37, 300, false)
		together, alone := new(Buffer).Dense(29, 300), new(Buffer).Dense(1, 300)
		m.Multiply(together, View{}, a, b)
		for i := range a.Rows {
			m.Multiply(alone, View{}, a.Slice(i, i+1), b)
			assertClose(t, name, alone.Row(0), together.Row(i), 0)
		}
	})
}

func BenchmarkSweep(b *testing.B) {
	eachMultiplier(func(name string, m *Multiplier) {
		for _, rows := range []int{1, 4, 10, 20, 400} {
			b.Run(fmt.Sprintf("%s/%dx200x800", name, rows), func(b *testing.B) {
				left, c := new(Buffer).Dense(rows, 200), new(Buffer).Dense(rows, 800)
				right := m.Pack(new(Buffer).Dense(200, 800), new(Buffer))
				for b.Loop() {
					m.MultiplyPacked(c, View{}, left, right)
				}
				b.ReportMetric(2*float64(b.N*rows)*200*800/float64(b.Elapsed()), "GFLOPS")
				b.ReportMetric(m.Peak()/1e9, "peak")
			})
		}
	})
}
