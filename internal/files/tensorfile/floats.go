package tensorfile

import (
	"encoding/binary"
	"math"
	"unsafe"
)

func littleEndian() bool { return binary.NativeEndian.Uint16([]byte{1, 0}) == 1 }

// asBytes returns values in the file's byte order, in the same memory where
// the machine allows.
func asBytes(values []float32) []byte {
	if littleEndian() {
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), floatSize*len(values))
	}
	raw := make([]byte, 0, floatSize*len(values))
	for _, v := range values {
		raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(v))
	}
	return raw
}

// AsFloats reads little-endian floats, in the same memory where the machine allows.
func AsFloats(raw []byte) []float32 {
	if len(raw) == 0 {
		return nil
	}
	if first := unsafe.Pointer(&raw[0]); littleEndian() && uintptr(first)%floatSize == 0 {
		return unsafe.Slice((*float32)(first), len(raw)/floatSize)
	}
	values := make([]float32, len(raw)/floatSize)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[floatSize*i:]))
	}
	return values
}

// Finite reports whether no value is NaN or infinite. Only those have every
// exponent bit set, so only there does one more carry into the sign bit.
func Finite(values []float32) bool {
	const exponent, one = 0xff << 23, 1 << 23
	var carries uint32
	for _, v := range values {
		carries |= math.Float32bits(v)&exponent + one
	}
	return carries>>31 == 0
}
