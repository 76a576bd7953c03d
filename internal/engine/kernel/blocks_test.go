package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachBlockSet also tries the tiles that a processor has but does not prefer.
func eachBlockSet(t *testing.T, do func(t *testing.T, set *Set)) {
	for _, set := range Available() {
		t.Run(set.Name, func(t *testing.T) { do(t, set) })
		if other := *set; other.otherBlockTiles.peak != nil {
			other.blockTiles = other.otherBlockTiles
			t.Run(set.Name+" without VNNI", func(t *testing.T) { do(t, &other) })
		}
	}
}

func randomBytes(random *rand.Rand, rows, cols int) (values []int8, scales []float32) {
	values, scales = make([]int8, rows*cols), make([]float32, cols)
	for i := range values {
		values[i], scales[i%cols] = int8(random.IntN(255)-127), random.Float32()/500
	}
	return values, scales
}

func TestBlocksMatchTheDefinitionAndThePlainTile(t *testing.T) {
	eachBlockSet(t, func(t *testing.T, set *Set) {
		m, plain, random := set.NewMultiplier(false), portable.NewMultiplier(false), rand.New(rand.NewPCG(5, 6))
		sizes := []int{1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 32, 33, 70, 150, 600}
		for trial := range 200 {
			rows, terms, cols := sizes[trial%16], sizes[random.IntN(len(sizes))], sizes[random.IntN(len(sizes)-1)]
			a, _ := randomView(random, rows, terms, false)
			c, got := randomView(random, rows, cols, false)
			bias, _ := fenced(random, cols)
			base := []View{{}, {Data: bias, ColStep: 1}}[random.IntN(2)]
			values, scales := randomBytes(random, terms, cols)
			what := fmt.Sprintf("trial %d, %d×%d×%d", trial, rows, terms, cols)

			want, wanted := slices.Clone(got), c
			wanted.Data = want[guardWords:]
			plain.MultiplyPacked(wanted, base, a, portable.PackBlocks(values, scales, terms))
			m.MultiplyPacked(c, base, a, set.PackBlocks(values, scales, terms))
			assertClose(t, what, got, want, 1e-6)
			for i := range rows {
				for j := range cols {
					var sum, squares float64
					if base.Data != nil {
						sum = float64(bias[j])
					}
					for k, x := range a.Row(i) {
						sum, squares = sum+float64(x)*float64(values[k*cols+j])*float64(scales[j]), squares+float64(x*x)
					}
					if off := math.Abs(float64(*c.at(i, j)) - sum); off > 1e-6+0.1*math.Sqrt(squares)*73*float64(scales[j]) {
						t.Fatalf("%s: (%d, %d) is %v, want %v", what, i, j, *c.at(i, j), sum)
					}
				}
			}
		}
	})
}

func TestRoundingBothOperandsIsAsGoodAsRoundingTheWeightsFirst(t *testing.T) {
	eachBlockSet(t, func(t *testing.T, set *Set) {
		m, random := set.NewBlockMultiplier(), rand.New(rand.NewPCG(13, 14))
		sizes := []int{1, 2, 7, 8, 13, 32, 33, 70, 150}
		for trial := range 100 {
			rows, terms, cols := sizes[random.IntN(7)], sizes[random.IntN(len(sizes))], sizes[random.IntN(len(sizes))]
			a, _ := randomView(random, rows, terms, trial%2 == 0)
			b, _ := randomView(random, terms, cols, trial%4 < 2)
			c, got := randomView(random, rows, cols, false)
			values, scales := randomBytes(random, terms, cols)
			for i := range values {
				if i < cols {
					values[i] = highestByte // so that rounding finds these very scales
				}
				*b.at(i/cols, i%cols) = float32(values[i]) * scales[i%cols]
			}
			want, wanted, straight := slices.Clone(got), c, new(Buffer).Dense(rows, terms)
			wanted.Data = want[guardWords:]
			portable.Copy(straight, a)
			portable.NewMultiplier(false).MultiplyPacked(wanted, wanted, straight, portable.PackBlocks(values, scales, terms))
			m.Multiply(c, c, a, b)
			assertClose(t, fmt.Sprintf("trial %d, %d×%d×%d", trial, rows, terms, cols), got, want, 1e-5)
		}
	})
}

// The largest weights meet terms of their own sign, which are even, or few and large, or all rounded up.
func TestNoHalfOfABlockOverflows(t *testing.T) {
	eachBlockSet(t, func(t *testing.T, set *Set) {
		random := rand.New(rand.NewPCG(7, 8))
		for trial := range 2000 {
			a, sum, sign := make([]float32, blockTerms), 0.0, float32(1-trial%2*2)
			for i := range a {
				a[i] = sign * float32(math.Pow(random.Float64(), float64(trial%40)))
				sum += float64(a[i])
			}
			got := new(Buffer).Dense(1, 2)
			b := set.PackBlocks(slices.Repeat([]int8{127, -127}, blockTerms), []float32{1.0 / 127, 1.0 / 127}, blockTerms)
			set.NewMultiplier(false).MultiplyPacked(got, View{}, Dense(a, 1, blockTerms), b)
			assertClose(t, fmt.Sprint("trial ", trial), got.Data, []float32{float32(sum), float32(-sum)}, 0.05)
		}
	})
}

// VNNI's tiles run on few machines, so what they start from is held to its meaning on all.
func TestWholeSumsStartFromWhatRaisingAdds(t *testing.T) {
	src, _ := fenced(rand.New(rand.NewPCG(9, 10)), blockTerms)
	for _, set := range Available() {
		block, sum := make([]float32, blockWords), int32(0)
		set.roundBlocks(block, src, 1, 1, wholeSums.lowMask, wholeSums.highTimes)
		for i := range blockTerms {
			sum += int32(int8(math.Float32bits(block[i/termsPerWord]) >> (i % termsPerWord * 8)))
		}
		if start := int32(math.Float32bits(block[blockSteps])); sum == 0 || start != -128*sum {
			t.Errorf("%s: terms that add up to %d start from %d", set.Name, sum, start)
		}
	}
}

func BenchmarkBlocks(b *testing.B) {
	set, random := Available()[0], rand.New(rand.NewPCG(1, 2))
	for _, size := range [][3]int{{12, 384, 1536}, {12, 1536, 384}, {24, 384, 384}} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			a, _ := randomView(random, size[0], size[1], false)
			values, scales := randomBytes(random, size[1], size[2])
			m, c, panels := set.NewMultiplier(false), new(Buffer).Dense(size[0], size[2]), set.PackBlocks(values, scales, size[1])
			for b.Loop() {
				m.MultiplyPacked(c, View{}, a, panels)
			}
			b.ReportMetric(float64(2*size[0]*size[1]*size[2]*b.N)/b.Elapsed().Seconds()/1e9, "Gop/s")
			b.ReportMetric(set.BlockPeak()/1e9, "peak")
		})
	}
}

func TestDirectionsComeBackAndMultiply(t *testing.T) {
	eachBlockSet(t, func(t *testing.T, set *Set) {
		m, random := set.NewMultiplier(false), rand.New(rand.NewPCG(11, 12))
		for _, size := range [][2]int{{1, 1}, {3, 33}, {70, 384}, {40, 770}} {
			vectors, _ := randomView(random, size[0], size[1], false)
			d := NewDirections(vectors.Rows, vectors.Cols)
			for i := range vectors.Rows {
				m.Narrow(d, i, vectors.Row(i))
				affinePlain(vectors.Row(i), vectors.Row(i), 1/float32(math.Sqrt(float64(dotPlain(vectors.Row(i), vectors.Row(i))))), 0)
			}
			back, from := set.Widen(d, 0, d.Len(), new(Buffer)), (d.Len()-1)/set.panelWidth*set.panelWidth
			cosines := new(Buffer).Dense(d.Len(), d.Len()-from)
			m.MultiplyPacked(cosines, View{}, back, set.PackDirections(d, new(Buffer)).From(from))
			for i := range vectors.Rows {
				assertClose(t, fmt.Sprint(size, " vector ", i), back.Row(i), vectors.Row(i), 3e-3)
				for j, got := range cosines.Row(i) {
					assertClose(t, fmt.Sprint(size, " cosine ", i, j), []float32{got}, []float32{dotPlain(vectors.Row(i), vectors.Row(from+j))}, 0.01)
				}
			}
		}
	})
}
