//go:build !linux

package kernel

// Release leaves memory that will not be read again to the garbage collector.
func Release([]float32) {}
