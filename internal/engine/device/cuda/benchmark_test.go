//go:build gpu

package cuda

import (
	"fmt"
	"testing"

	"github.com/purport/purport/internal/engine/device"
)

// The benchmarks have the sizes of a batch of ATIS: 20 forms of 30 symbols.
const benchLanes, benchSteps, benchRows = 20, 30, 20 * 30

// A workload returns the calls to be timed, for states of width h.
type workload func(s *stream, h int, zeros func(rows, cols int) device.Matrix) func()

// onEachWidth times a workload at both precisions, queued back to back. The last width is MiniLM's.
func onEachWidth(b *testing.B, prepare workload) {
	for _, h := range []int{150, 200, 300, 384} {
		b.Run(fmt.Sprint("H=", h, "/f32"), func(b *testing.B) { measure(b, open(b), h, prepare) })
		b.Run(fmt.Sprint("H=", h, "/bf16"), func(b *testing.B) { measure(b, openNarrow(b), h, prepare) })
	}
}

func measure(b *testing.B, s *stream, h int, prepare workload) {
	if s.emulated() {
		b.Skip("the stand-in says nothing of speed")
	}
	calls := prepare(s, h, func(rows, cols int) device.Matrix { return s.Freeze(make([]float32, rows*cols), rows, cols) })
	calls()
	_ = s.Sync() // a failure stays
	b.ResetTimer()
	for range b.N {
		calls()
	}
	if err := s.Sync(); err != nil {
		b.Fatal(err)
	}
}

func BenchmarkRecurAndGrad(b *testing.B) {
	onEachWidth(b, func(s *stream, h int, zeros func(rows, cols int) device.Matrix) func() {
		lanes := make([]int32, benchLanes+1)
		for i := range lanes {
			lanes[i] = int32(i * benchSteps)
		}
		r := device.Recur{
			States: zeros(benchRows+2*benchLanes, h), Memo: zeros(benchRows, device.MemoWidth*h),
			Inputs: zeros(benchRows, 4*h), U: zeros(h, 4*h), Order: device.Order{Lanes: s.Stage(device.Ints{}, lanes)},
		}
		d := device.RecurGrad{DStates: zeros(r.States.Rows, h), DInputs: zeros(benchRows, 4*h), DU: zeros(h, 4*h)}
		return func() {
			s.Recur(r)
			s.RecurGrad(r, d)
		}
	})
}

func BenchmarkLinearAndGrad(b *testing.B) {
	onEachWidth(b, func(s *stream, h int, zeros func(rows, cols int) device.Matrix) func() {
		l := device.Linear{Y: zeros(benchRows, h), X: zeros(benchRows, 2*h), W: zeros(2*h, h), Bias: zeros(1, h), Tanh: true}
		d := device.LinearGrad{DY: zeros(benchRows, h), DX: zeros(benchRows, 2*h), DW: zeros(2*h, h), DBias: zeros(1, h)}
		return func() {
			s.Linear(l)
			s.LinearGrad(l, d)
		}
	})
}
