//go:build gpu

package cuda

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/conformance"
	"github.com/purport/purport/internal/engine/device/reference"
)

var (
	h100 = limits{multiprocessors: 132, sharedBytes: 227 << 10, cooperative: true}
	t4   = limits{multiprocessors: 40, sharedBytes: 64 << 10, cooperative: true}
)

func TestPlansFitTheirCard(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		l := limits{1 + rng.IntN(200), (64 + rng.IntN(200)) << 10, rng.IntN(4) > 0}
		shape := pass{1 + rng.IntN(2048), 1 + rng.IntN(1<<rng.IntN(12)), 1 + rng.IntN(2), rng.IntN(2) > 0, rng.IntN(2) > 0}
		p, err := l.plan(shape)
		resident := p.teams >= 1 && p.teams*p.teamSize <= l.multiprocessors && (l.cooperative || p.teamSize == 1)
		covers := p.units%4 == 0 && p.units*p.teamSize >= shape.h && p.units*(p.teamSize-1) < shape.h
		if err != nil || !resident || !covers || p.sharedBytes > l.sharedBytes || (p.teams-1)*p.together >= shape.lanes {
			t.Fatalf("%+v on %+v: got %+v, %v", shape, l, p, err)
		}
	}
}

func TestUsualSizesKeepTheirWeightsInSharedMemory(t *testing.T) {
	for _, l := range []limits{h100, t4} {
		for h := 150; h <= 300; h += 50 {
			for _, backward := range []bool{false, true} {
				shape := pass{h: h, lanes: 20, matrices: 1, backward: backward}
				p, err := l.plan(shape)
				if err != nil || p.sharedBytes != shape.wholeBytes(p.together, p.teamSize) {
					t.Errorf("%+v on %+v: got %+v, %v", shape, l, p, err)
				}
				if l == h100 && p.teams*p.together != shape.lanes {
					t.Errorf("%+v: the lanes do not all run at once in %+v", shape, p)
				}
			}
		}
	}
}

func TestTooWideAStateIsRefused(t *testing.T) {
	_, err := t4.plan(pass{h: 5000, lanes: 20, matrices: 1, backward: true})
	wantError(t, err, "hidden size of 5000", "lower --hidden")
}

// openAs opens the card as if it were a smaller one.
func openAs(t *testing.T, l limits) *stream {
	s := open(t)
	smaller := *s.card
	smaller.limits = limits{min(l.multiprocessors, s.multiprocessors), min(l.sharedBytes, s.sharedBytes), l.cooperative && s.cooperative}
	s.card = &smaller
	return s
}

// These limits bring small states to what wide ones meet: weights that are
// cached in part or not at all, lanes that run alone, and teams that run many.
func TestRecurOnCrampedCards(t *testing.T) {
	for _, l := range []limits{{5, 4 << 10, true}, {2, 1 << 10, true}, {3, 3 << 10, false}} {
		t.Run(fmt.Sprint(l), func(t *testing.T) {
			s := openAs(t, l)
			for _, check := range conformance.Checks() {
				if check.Large || !strings.HasPrefix(check.Name, "Recur/") {
					continue
				}
				if _, err := check.Run(s, conformance.Tolerance(device.Float32)); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func TestWidestStateOnTheSmallestCard(t *testing.T) {
	if testing.Short() {
		t.Skip("the weights take 64 MiB")
	}
	const h, rows, lanes = 2048, 3, 2
	dInputsOn := func(d device.Device) []float32 {
		rng := rand.New(rand.NewPCG(1, 2))
		random := func(rows, cols int, spread float32) device.Matrix {
			values := make([]float32, rows*cols)
			for i := range values {
				values[i] = spread * (2*rng.Float32() - 1)
			}
			return d.Freeze(values, rows, cols)
		}
		r := device.Recur{
			States: d.Alloc(rows+2*lanes, h), Memo: d.Alloc(rows, device.MemoWidth*h),
			Inputs: random(rows, 4*h, 1), U: random(h, 4*h, 0.05),
			Order: device.Order{Lanes: d.Stage(device.Ints{}, []int32{0, 1, rows})},
		}
		grads := device.RecurGrad{DStates: random(r.States.Rows, h, 1), DInputs: d.Alloc(rows, 4*h)}
		d.Recur(r)
		d.RecurGrad(r, grads)
		result := make([]float32, grads.DInputs.Len())
		d.Download(result, grads.DInputs)
		if err := d.Sync(); err != nil {
			t.Fatal(err)
		}
		return result
	}
	got := dInputsOn(openAs(t, limits{2, 64 << 10, true}))
	for i, want := range dInputsOn(reference.New()) {
		if !(math.Abs(float64(got[i]-want)) < 5e-5) {
			t.Fatalf("DInputs[%d] is %g, want %g", i, got[i], want)
		}
	}
}
