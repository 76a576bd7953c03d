package kernel

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Release gives the system the whole pages of memory that will not be read again.
// The garbage collector would take seconds to, and buffers grow in the first batches.
func Release(memory []float32) {
	page := os.Getpagesize()
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(memory))), 4*len(memory))
	if skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(bytes))) % uintptr(page)); len(bytes) >= skip+page {
		_ = unix.Madvise(bytes[skip:][:(len(bytes)-skip)/page*page], unix.MADV_DONTNEED) // only advice
	}
}
