package reference_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/reference"
)

var dev = reference.New()

func random(rows, cols int) device.Matrix {
	rng := rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
	m := dev.Alloc(rows, cols)
	for i := range m.Host {
		m.Host[i] = 2*rng.Float32() - 1
	}
	return m
}

func like(m device.Matrix) device.Matrix { return dev.Alloc(m.Rows, m.Cols) }

func ints(values ...int32) device.Ints { return device.Ints{Host: values} }

func filled(rows int, value float32) device.Matrix {
	m := dev.Alloc(rows, 1)
	for i := range m.Host {
		m.Host[i] = value
	}
	return m
}

// checkGradients compares each argument's gradient, given as adjacent pairs,
// with central differences of dResult · result, where forward sets result.
func checkGradients(t *testing.T, forward func(), result, dResult device.Matrix, pairs ...device.Matrix) {
	t.Helper()
	const step, tolerance = 1.0 / 256, 3e-4
	lossAt := func(x *float32, shift float32) (sum float64) {
		defer func(saved float32) { *x = saved }(*x)
		*x += shift
		forward()
		for i, v := range result.Host {
			if v != device.Masked {
				sum += float64(v) * float64(dResult.Host[i])
			}
		}
		return sum
	}
	for p := 0; p < len(pairs); p += 2 {
		for i, got := range pairs[p+1].Host {
			x := &pairs[p].Host[i]
			want := (lossAt(x, step) - lossAt(x, -step)) / (2 * step)
			if !(math.Abs(float64(got)-want) < tolerance) {
				t.Fatalf("argument %d, element %d: gradient %g, finite difference %g", p/2, i, got, want)
			}
		}
	}
}

func TestGatherGradient(t *testing.T) {
	drop := device.Dropout{Rate: 0.3, Seed: 5}
	for _, rows := range []device.Ints{{}, ints(4, 0, 4)} {
		src, dst, dDst := random(5, 7), dev.Alloc(3, 7), random(3, 7)
		dSrc := like(src)
		dev.Scatter(dSrc, dDst, rows, drop)
		checkGradients(t, func() { dev.Gather(dst, src, rows, drop) }, dst, dDst, src, dSrc)
	}
}

func TestLinearGradient(t *testing.T) {
	for _, tanh := range []bool{false, true} {
		l := device.Linear{Y: dev.Alloc(3, 7), X: random(3, 5), W: random(5, 7), Bias: random(1, 7), Tanh: tanh}
		d := device.LinearGrad{DY: random(3, 7), DX: like(l.X), DW: like(l.W), DBias: like(l.Bias)}
		dev.Linear(l)
		dev.LinearGrad(l, d)
		checkGradients(t, func() { dev.Linear(l) }, l.Y, d.DY, l.X, d.DX, l.W, d.DW, l.Bias, d.DBias)
	}
}

func TestRecurGradient(t *testing.T) {
	const h = 3
	lanes, input, first := ints(0, 5, 6, 8), ints(0, 2, 2, 1, 7, 0, 3, 3), ints(1, 3, 1)
	for name, order := range map[string]device.Order{
		"plain":   {Lanes: lanes},
		"reverse": {Lanes: lanes, Input: input, First: first, Reverse: true},
		"trees":   {Lanes: lanes, First: first, Nodes: ints(0, 2, 3, 4, 5, 6, 7, 8), Parents: ints(-1, 0, 0, 2, -1, -1, -1)},
	} {
		t.Run(name, func(t *testing.T) {
			r := device.Recur{States: dev.Alloc(14, h), Inputs: random(8, 4*h), U: random(h, 4*h), Order: order}
			if !order.First.Empty() {
				r.Start = random(6, h)
			}
			if !order.Nodes.Empty() {
				r.Feed = random(h+1, 4*h).Slice(0, h)
			}
			d := device.RecurGrad{
				DStates: random(14, h), DInputs: like(r.Inputs), DU: like(r.U), DFeed: like(r.Feed), DStart: like(r.Start),
			}
			dev.RecurGrad(r, d)
			checkGradients(t, func() { dev.Recur(r) }, r.States, d.DStates,
				r.Inputs, d.DInputs, r.U, d.DU, r.Feed, d.DFeed, r.Start, d.DStart)
		})
	}
}

var spans = device.Spans{Lanes: ints(0, 3, 4), Ranges: ints(3, 6, 0, 2), Width: 3}

func TestAttentionGradients(t *testing.T) {
	a := device.Attention{Queries: random(6, 5), Keys: random(7, 5), Spans: spans}
	d := device.AttentionGrad{DQueries: like(a.Queries), DKeys: like(a.Keys)}
	out, dOut, scores, dScores := dev.Alloc(4, 10), random(4, 10), dev.Alloc(4, 3), random(4, 3)

	dev.Attend(out, scores, a)
	dev.AttendGrad(dOut, scores, a, d)
	checkGradients(t, func() { dev.Attend(out, scores, a) }, out, dOut, a.Queries, d.DQueries, a.Keys, d.DKeys)

	dev.MatchGrad(dScores, a, d)
	checkGradients(t, func() { dev.Match(scores, a) }, scores, dScores, a.Queries, d.DQueries, a.Keys, d.DKeys)
}

func TestCrossEntropyGradient(t *testing.T) {
	c := device.CrossEntropy{
		Loss: dev.Alloc(4, 1), Logits: random(4, 5), Gold: ints(1, 6, 0, 2), Smoothing: 0.1, Scale: 0.5,
		Scores: random(4, 3), Spans: spans, Symbols: ints(-1, 2, 0, 1, 6, 1),
	}
	withGradient := c
	withGradient.DLogits, withGradient.DScores = like(c.Logits), like(c.Scores)
	dev.CrossEntropy(withGradient)
	checkGradients(t, func() { dev.CrossEntropy(c) }, c.Loss, filled(4, c.Scale),
		c.Logits, withGradient.DLogits, c.Scores, withGradient.DScores)
}

func TestSquaredErrorGradient(t *testing.T) {
	s := device.SquaredError{Loss: dev.Alloc(3, 1), X: random(3, 5), Targets: random(2, 5), Pairs: ints(1, -1, 1), Scale: 0.5}
	withGradient := s
	withGradient.DX = like(s.X)
	dev.SquaredError(withGradient)
	checkGradients(t, func() { dev.SquaredError(s) }, s.Loss, filled(3, s.Scale), s.X, withGradient.DX)
}
