package tensorfile

import "unsafe"

// ByteTensors is a list of named matrices of bytes.
type ByteTensors []ByteTensor

// Find returns the named matrix, or nil.
func (ts ByteTensors) Find(name string) *ByteTensor {
	for i := range ts {
		if ts[i].Name == name {
			return &ts[i]
		}
	}
	return nil
}

// Signed returns the same memory as a ByteTensor's data.
func Signed(raw []byte) []int8 {
	return unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(raw))), len(raw))
}

// Unsigned is the inverse of Signed.
func Unsigned(values []int8) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}
