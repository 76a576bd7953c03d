package conformance

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/purport/purport/internal/engine/device"
)

// A trial is one run of a check on one device. It makes the arguments, the
// same on every device, and remembers what to inspect afterwards.
type trial struct {
	device.Device
	rng *rand.Rand
	// guard is the number of NaNs on each side of a matrix. A stray write
	// changes them, and a stray read spoils a result.
	guard int

	fenced []fenced
	frozen []device.Matrix
	staged []device.Ints
	err    error
}

type role int

const (
	argument role = iota // must not change
	compared             // must match the reference
	scratch              // may hold anything
)

type fenced struct {
	name    string
	role    role
	cols    int
	whole   device.Matrix // with its guards
	initial []float32
}

type result struct {
	name   string
	cols   int
	values []float32
}

func attempt(d device.Device, c Check) (results []result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	seed := crc32.ChecksumIEEE([]byte(c.Name))
	// Half of the checks get matrices that are not aligned to any vector.
	t := &trial{Device: d, rng: rand.New(rand.NewPCG(uint64(seed), 0)), guard: 64 + 3*int(seed%2)}
	c.calls(t)
	results, err = t.inspect()
	t.release()
	if failure := errors.Join(t.err, d.Sync()); failure != nil {
		return nil, failure
	}
	return results, err
}

func (t *trial) inspect() ([]result, error) {
	var results []result
	for _, f := range t.fenced {
		now := make([]float32, f.whole.Len())
		t.Download(now, f.whole)
		from, to := t.guard, len(now)-t.guard
		switch {
		case !sameBits(now[:from], f.initial[:from]):
			return nil, fmt.Errorf("wrote before the start of %s", f.name)
		case !sameBits(now[to:], f.initial[to:]):
			return nil, fmt.Errorf("wrote past the end of %s", f.name)
		case f.role == argument && !sameBits(now, f.initial):
			return nil, fmt.Errorf("changed the argument %s", f.name)
		case f.role == compared:
			results = append(results, result{f.name, f.cols, now[from:to]})
		}
	}
	return results, nil
}

func (t *trial) release() {
	for _, f := range t.fenced {
		t.Free(f.whole)
	}
	for _, m := range t.frozen {
		t.Free(m)
	}
	for _, v := range t.staged {
		t.Stage(v, nil)
	}
}

// place returns a fenced matrix with the given content, or else full of NaN.
func (t *trial) place(name string, r role, rows, cols int, content []float32) device.Matrix {
	// Each matrix has a signalling NaN of its own, so that neither copying
	// another's guard nor computing with its own leaves the bits as they were.
	nan := math.Float32frombits(0x7f800001 + uint32(len(t.fenced)))
	initial := slices.Repeat([]float32{nan}, rows*cols+2*t.guard)
	copy(initial[t.guard:], content)
	whole := t.Alloc(1, len(initial))
	t.Upload(whole, initial)
	t.fenced = append(t.fenced, fenced{name, r, cols, whole, initial})
	return whole.View(t.guard, rows, cols)
}

// uniform returns n values between low and high.
func (t *trial) uniform(n int, low, high float32) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = low + (high-low)*t.rng.Float32()
	}
	return values
}

// input returns an argument with values within ±spread.
func (t *trial) input(name string, rows, cols int, spread float32) device.Matrix {
	return t.place(name, argument, rows, cols, t.uniform(rows*cols, -spread, spread))
}

// weights returns a matrix that keeps the size of what it multiplies.
func (t *trial) weights(name string, rows, cols int, frozen bool) device.Matrix {
	spread := float32(math.Sqrt(3 / float64(rows)))
	if !frozen {
		return t.input(name, rows, cols, spread)
	}
	m := t.Freeze(t.uniform(rows*cols, -spread, spread), rows, cols)
	t.frozen = append(t.frozen, m)
	return m
}

func (t *trial) output(name string, rows, cols int) device.Matrix {
	return t.place(name, compared, rows, cols, nil)
}

// A wishList names the gradients that a check asks for, joined by "+".
type wishList string

const all wishList = "all"

// gradient returns room for m's gradient, if it is wanted and m is not left out.
func (t *trial) gradient(name string, m device.Matrix, wants wishList) device.Matrix {
	if m.Empty() || wants != all && !strings.Contains(string(wants), name) {
		return device.Matrix{}
	}
	return t.output(name, m.Rows, m.Cols)
}

// ints stages values as a part of a longer list, as an epoch's batches are.
func (t *trial) ints(values []int32) device.Ints {
	const wild = 1 << 30
	whole := t.Stage(device.Ints{}, slices.Concat([]int32{wild}, values, []int32{wild}))
	t.staged = append(t.staged, whole)
	return whole.Slice(1, 1+len(values))
}

// draw returns n numbers from low up to high, with repeats.
func (t *trial) draw(n, low, high int) []int32 {
	values := make([]int32, n)
	for i := range values {
		values[i] = int32(low + t.rng.IntN(high-low))
	}
	return values
}

// lengths returns n lengths in no order, among them longest and, if n > 1, 1.
func (t *trial) lengths(n, longest int) []int32 {
	lengths := t.draw(n, 1, longest+1)
	lengths[0] = 1
	lengths[n/2] = int32(longest)
	return lengths
}

// offsets returns the running sums of lengths, from 0.
func offsets(lengths []int32) []int32 {
	sums := make([]int32, len(lengths)+1)
	for i, n := range lengths {
		sums[i+1] = sums[i] + n
	}
	return sums
}

func sameBits(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) })
}

// errorAgainst returns the worst difference, as a share of want's largest
// element, and its place. A NaN is infinitely wrong.
func (r result) errorAgainst(want result) (worst float64, at int) {
	scale := 1e-6 // for results that are zero but for rounding
	for _, v := range want.values {
		if v != device.Masked {
			scale = max(scale, math.Abs(float64(v)))
		}
	}
	for i, v := range want.values {
		share := math.Abs(float64(r.values[i])-float64(v)) / scale
		if math.IsNaN(share) {
			return math.Inf(1), i
		}
		if share > worst {
			worst, at = share, i
		}
	}
	return worst, at
}
