// Package reference is a slow, plain Device that follows the contracts word for
// word and sums in float64. The fast devices are tested against it.
package reference

import "github.com/purport/purport/internal/engine/device"

// New returns the reference device.
func New() device.Device { return plain{} }

// plain has no state: the garbage collector owns its memory.
type plain struct{}

func (plain) Name() string { return "reference" }

func (plain) Alloc(rows, cols int) device.Matrix {
	return device.Matrix{Rows: rows, Cols: cols, Host: make([]float32, rows*cols)}
}

func (plain) Free(device.Matrix) {}

func (plain) Upload(dst device.Matrix, src []float32) { copy(dst.Host, src) }

func (plain) Download(dst []float32, src device.Matrix) { copy(dst, src.Host) }

func (plain) DownloadLater(dst []float32, src device.Matrix) { copy(dst, src.Host) }

func (plain) Freeze(content []float32, rows, cols int) device.Matrix {
	return device.Matrix{Rows: rows, Cols: cols, Host: content}
}

func (p plain) FreezeBytes(b device.Bytes) device.Matrix { return p.Freeze(b.Floats(), b.Rows, b.Cols) }

func (plain) Stage(_ device.Ints, values []int32) device.Ints { return device.Ints{Host: values} }

func (plain) Sync() error { return nil }

func (p plain) Fork() device.Device { return p }

func (plain) Close() {}
