// Package device is the interface between the graph's Ops and the hardware.
// It holds the contract only; the implementations are in the packages below.
//
// A batch has no padding. Every token is one row of a matrix, and the rows of
// one example, its lane, are adjacent. H is the width of a state. A gradient
// has its value's name with a D in front, and its shape.
package device

// A Device stores matrices and computes on them. Calls take effect in order
// but may return before they have run, so they report no errors: the first
// failure turns all later work into nothing, and Sync returns it.
//
// Results are overwritten, never added to, unless a method says otherwise. An
// empty Matrix or Ints stands for an optional argument that is left out, or a
// gradient that is not wanted. Results do not overlap arguments. Equal calls
// give equal bits. A Device serves one goroutine at a time.
type Device interface {
	Storage

	// Gather sets dst[i] = src[rows[i]] and applies dropout to dst. Without
	// rows, dst[i] = src[i] for the rows that dst has.
	Gather(dst, src Matrix, rows Ints, drop Dropout)
	// Scatter is the gradient of Gather. Rows that Gather did not read get zero.
	Scatter(dSrc, dDst Matrix, rows Ints, drop Dropout)

	// Add sets dst = a + b. Here dst may be a.
	Add(dst, a, b Matrix)
	// Accumulate adds the sum of x's elements to the 1×1 total.
	Accumulate(total, x Matrix)

	// Join sets dst[i] = [a[i] ; b[i]].
	Join(dst, a, b Matrix)
	// Split is the inverse of Join, and so its gradient. Both halves are wanted.
	Split(a, b, src Matrix)

	Linear(Linear)
	LinearGrad(Linear, LinearGrad)

	Recur(Recur)
	// RecurGrad follows a Recur with the same arguments, and may destroy its Memo.
	RecurGrad(Recur, RecurGrad)

	// Attend sets weights to the softmax of Match's scores, so zero beyond a
	// lane's keys, and out[i] = [Σₖ weights[i,k] key k ; queries[i]].
	Attend(out, weights Matrix, a Attention)
	AttendGrad(dOut, weights Matrix, a Attention, d AttentionGrad)

	// Match sets scores[i,k] = queries[i] · key k of i's lane, and Masked
	// where the lane has fewer keys than scores has columns.
	Match(scores Matrix, a Attention)
	// MatchGrad ignores the masked elements of dScores.
	MatchGrad(dScores Matrix, a Attention, d AttentionGrad)

	LayerNorm(LayerNorm)
	LayerNormGrad(LayerNorm, LayerNormGrad)

	// GELU sets y = x Φ(x), where Φ is the standard normal distribution function.
	GELU(y, x Matrix)
	GELUGrad(dx, dy, x Matrix)

	SelfAttend(SelfAttention)
	// SelfAttendGrad computes the weights again, and does not read a.Out.
	SelfAttendGrad(dQKV, dOut Matrix, a SelfAttention)

	// The losses compute their gradients in the same pass.
	CrossEntropy(CrossEntropy)
	SquaredError(SquaredError)

	// Optimise applies one step of the rule to all the updates' weights.
	Optimise(rule Rule, updates []Update)
}

// Storage is the part of a Device that manages memory and order.
type Storage interface {
	// Name describes the hardware and the kernels in use.
	Name() string

	// Alloc returns a matrix with undefined content.
	Alloc(rows, cols int) Matrix
	// Free releases what Alloc, Freeze or FreezeBytes returned, once earlier calls have run.
	Free(Matrix)
	// Upload copies src to dst. The caller may reuse src at once.
	Upload(dst Matrix, src []float32)
	// Download waits for earlier calls and copies src to dst.
	Download(dst []float32, src Matrix)
	// DownloadLater copies src, as it is now, to dst by the end of the next Download
	// or Sync, so that several copies share one wait. Until then dst is the device's.
	DownloadLater(dst []float32, src Matrix)
	// Freeze returns a read-only matrix with the given content, arranged for
	// use as a weight matrix. It may keep content, which must not change.
	Freeze(content []float32, rows, cols int) Matrix
	// FreezeBytes is Freeze for weights in eight bits. The result serves only as
	// the W of a Linear, which may round X to eight bits, in blocks of 32.
	FreezeBytes(Bytes) Matrix

	// Stage makes values readable by the device. It may keep values, which
	// must not change until the result is given back as old, to be reused, in
	// another call. Staging no values only releases old.
	Stage(old Ints, values []int32) Ints

	// Sync waits for earlier calls and returns the first failure.
	Sync() error
	// Fork returns a device for another goroutine. It runs beside this one and,
	// after a Sync, can read this one's matrices. Close it first.
	Fork() Device
	// Close releases the device and all that it allocated.
	Close()
}

// Precision is the number format in which matrix products read their
// operands. Sums, weights and all other arithmetic are float32.
type Precision string

// The precisions.
const (
	Float32  Precision = "f32"
	BFloat16 Precision = "bf16"
	// Int8 rounds afresh in each product, with a scale for each column and for every 32 terms of a row.
	Int8 Precision = "int8"
)
