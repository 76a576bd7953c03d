package cpu

import (
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/conformance"
	"github.com/purport/purport/internal/engine/kernel"
)

func TestConformance(t *testing.T) {
	for i, kernels := range kernel.Available() {
		for _, precision := range []device.Precision{device.Float32, device.BFloat16, device.Int8} {
			for _, threads := range []int{1, 3} {
				d := New(kernels, precision, threads)
				t.Cleanup(d.Close)
				if d.Precision() != precision {
					continue
				}
				t.Run(fmt.Sprint(kernels.Name, "/", precision, "/", threads), func(t *testing.T) {
					for _, check := range conformance.Checks() {
						// How work is divided does not depend on the kernels.
						if check.Large && (testing.Short() || i > 0 || threads == 1) {
							continue
						}
						if _, err := check.Run(d, conformance.Tolerance(precision)); err != nil {
							t.Errorf("%s: %v", check.Name, err)
						}
					}
				})
			}
		}
	}
}

func TestFrozenWeightsAreRoundedOnlyWithLeave(t *testing.T) {
	const terms, cols = 150, 70
	kernels, random := kernel.Available()[0], rand.New(rand.NewPCG(1, 2))
	values := make([]float32, terms*(1+cols))
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	multiply := func(precision device.Precision, inBytes, inBlocks bool) (y []float64) {
		d := New(kernels, precision, 1)
		l := device.Linear{Y: d.Alloc(1, cols), X: d.Freeze(values[:terms], 1, terms), W: d.Freeze(values[terms:], terms, cols)}
		l.W.Int8, l.W.Blocks = inBytes, inBlocks
		d.Linear(l)
		for _, v := range l.Y.Host {
			y = append(y, float64(v))
		}
		return y
	}
	exact, hasBytes := multiply(device.Float32, false, false), kernels.HasBytes() && kernels.HasBFloat16()
	for _, c := range []struct {
		possible          bool
		precision         device.Precision
		inBytes, inBlocks bool
		least, most       float64
	}{
		{true, device.Float32, true, false, 0, 0},
		{kernels.HasBlocks(), device.Float32, true, true, 0.01, 0.03},
		{hasBytes, device.BFloat16, false, false, 0.001, 0.004},
		{hasBytes, device.BFloat16, true, true, 0.005, 0.015},
	} {
		if off := floats.Distance(multiply(c.precision, c.inBytes, c.inBlocks), exact, 2) / floats.Norm(exact, 2); c.possible && (off < c.least || off > c.most) {
			t.Errorf("%+v: off by %.4f", c, off)
		}
	}
}

type jobFunc func(from, to int)

func (f jobFunc) run(_ *worker, from, to int) { f(from, to) }

func TestPoolRunsEveryItemOnce(t *testing.T) {
	p := newPool(make([]*worker, 16))
	defer p.close()
	for round := range 300 {
		if round%100 == 0 {
			time.Sleep(10 * spinFor) // lets the helpers fall asleep
		}
		counts := make([]atomic.Int32, round)
		p.run(jobFunc(func(from, to int) {
			for i := from; i < to; i++ {
				counts[i].Add(1)
			}
		}), round, 1+round%7)
		for i := range counts {
			if n := counts[i].Load(); n != 1 {
				t.Fatalf("round %d: item %d ran %d times", round, i, n)
			}
		}
	}
}

func TestPoolHandsAPanicToItsCaller(t *testing.T) {
	p := newPool(make([]*worker, 3))
	defer p.close()
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	p.run(jobFunc(func(int, int) { panic("broken") }), 50, 1)
}
