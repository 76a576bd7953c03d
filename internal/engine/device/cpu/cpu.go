// Package cpu is the device that computes on the host's cores, with package
// kernel's routines. It divides work so that results do not depend on the
// number of threads, and allocates nothing once its scratch memory has grown.
package cpu

import (
	"fmt"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/kernel"
)

// Device implements device.Device.
type Device struct {
	kernels   *kernel.Set
	precision device.Precision
	pool      *pool

	// Scratch memory that the workers share during one call.
	left, right, dY, dh, dc, feed, fed kernel.Buffer
	packedU, packedFeed                kernel.Buffer
	zeros                              kernel.Buffer // never written

	// The jobs live here so that starting one allocates nothing.
	gather     gatherJob
	scatter    scatterJob
	add        addJob
	join       joinJob
	pack       packJob
	narrow     narrowJob
	tall       tallJob
	wide       wideJob
	tanhGrad   tanhGradJob
	columnSum  columnSumJob
	recur      recurJob
	recurGrad  recurGradJob
	attend     attendJob
	attendGrad attentionGradJob
	norm       normJob
	normGrad   normGradJob
	gainGrad   gainGradJob
	gelu       geluJob
	selfAttend selfAttendJob
	entropy    crossEntropyJob
	optimise   optimiseJob
}

// A worker is one thread's routines and scratch memory.
type worker struct {
	*kernel.Set
	product *kernel.Multiplier // in the device's precision
	exact   *kernel.Multiplier // in float32, for attention's small products
	a, b    kernel.Buffer
	waves   waves
}

// New returns a device with the given number of threads. Where the kernels lack the
// precision, it computes in float32.
func New(kernels *kernel.Set, precision device.Precision, threads int) *Device {
	d := &Device{kernels: kernels, precision: device.Float32}
	if precision == device.BFloat16 && kernels.HasBFloat16() || precision == device.Int8 && kernels.HasBlocks() {
		d.precision = precision
	}
	workers := make([]*worker, max(threads, 1))
	for i := range workers {
		workers[i] = &worker{Set: kernels, product: kernels.NewMultiplier(d.precision == device.BFloat16), exact: kernels.NewMultiplier(false)}
		if d.precision == device.Int8 {
			workers[i].product = kernels.NewBlockMultiplier()
		}
	}
	d.pool = newPool(workers)
	return d
}

// Precision returns the precision that products really use.
func (d *Device) Precision() device.Precision { return d.precision }

// Name implements device.Storage.
func (d *Device) Name() string { return fmt.Sprintf("cpu (%s, %s)", d.kernels.Name, d.Precision()) }

// Alloc implements device.Storage.
func (d *Device) Alloc(rows, cols int) device.Matrix {
	return device.Matrix{Rows: rows, Cols: cols, Host: kernel.Aligned(rows * cols)}
}

// Free leaves the matrix to the garbage collector.
func (d *Device) Free(device.Matrix) {}

// Upload implements device.Storage.
func (d *Device) Upload(dst device.Matrix, src []float32) { copy(dst.Host, src) }

// Download implements device.Storage.
func (d *Device) Download(dst []float32, src device.Matrix) { copy(dst, src.Host) }

// DownloadLater implements device.Storage.
func (d *Device) DownloadLater(dst []float32, src device.Matrix) { copy(dst, src.Host) }

// Freeze returns a matrix that keeps its packed forms once they are made.
func (d *Device) Freeze(content []float32, rows, cols int) device.Matrix {
	return device.Matrix{Rows: rows, Cols: cols, Host: content, Packed: new(frozen)}
}

// FreezeBytes implements device.Storage. Kernels that cannot multiply bytes
// get the same weights as floats.
func (d *Device) FreezeBytes(b device.Bytes) device.Matrix {
	if !d.kernels.HasBlocks() {
		return d.Freeze(b.Floats(), b.Rows, b.Cols)
	}
	packed := new(cachedPanels)
	packed.once.Do(func() { packed.panels = d.kernels.PackBlocks(b.Values, b.Scales, b.Rows) })
	return device.Matrix{Rows: b.Rows, Cols: b.Cols, Packed: packed}
}

// Stage implements device.Storage.
func (d *Device) Stage(_ device.Ints, values []int32) device.Ints { return device.Ints{Host: values} }

// Sync has nothing to wait for: every call runs before it returns.
func (d *Device) Sync() error { return nil }

// Fork returns a device with one thread, which needs no closing.
func (d *Device) Fork() device.Device { return New(d.kernels, d.Precision(), 1) }

// Close ends the threads.
func (d *Device) Close() { d.pool.close() }

// view returns m for the kernels.
func view(m device.Matrix) kernel.View { return kernel.Dense(m.Host, m.Rows, m.Cols) }

// rowOf returns rows[i], or i if there is no such list.
func rowOf(rows device.Ints, i int) int {
	if rows.Empty() {
		return i
	}
	return int(rows.Host[i])
}

// rowsPerTask returns how many rows of light work are worth handing to a thread.
func rowsPerTask(cols int) int { return max(1, 8192/max(cols, 1)) }
