// Package tensorfile stores matrices of float32 or int8, and text, in the
// safetensors format. It is the container of models, checkpoints and lessons.
//
// A file is the header's length in eight little-endian bytes, a JSON header,
// and the tensors one after another. The header's __metadata__ holds the
// caller's entries and purport.kind, purport.version and purport.sha256.
package tensorfile

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"maps"
	"slices"
)

// Limits, in bytes, on what is written and read.
const (
	MaxFileSize   = 1<<31 - 1
	MaxHeaderSize = 100_000_000 // as in the reference implementation
)

// ErrNotFinite is wrapped by the error for weights that are NaN or infinite.
var ErrNotFinite = errors.New("NaN or infinite weights")

// Tensor is a named matrix.
type Tensor struct {
	Name       string
	Rows, Cols int
	Data       []float32 // Rows × Cols, row by row
}

// ByteTensor is a named matrix of signed bytes.
type ByteTensor struct {
	Name       string
	Rows, Cols int
	Data       []int8 // Rows × Cols, row by row
}

// File is the content of one file.
type File struct {
	Kind     string            // what the file holds, as a word for messages: "model"
	Version  int               // of that kind's format, from 1
	Metadata map[string]string // UTF-8; no key may begin with "purport."
	Tensors  Tensors           // their order is kept
	Bytes    ByteTensors       // stored last, which keeps the floats aligned
	Checksum string            // set by encoding and decoding
	Mapping  *Mapping          // that some of the bytes lie in, after Map
}

const (
	metadataKey    = "__metadata__"
	reservedPrefix = "purport."
	kindKey        = reservedPrefix + "kind"
	versionKey     = reservedPrefix + "version"
	checksumKey    = reservedPrefix + "sha256"

	prefixSize = 8  // the header's length
	floatSize  = 4  // one float32
	alignment  = 64 // of the first tensor: a cache line
	float32Tag = "F32"
	int8Tag    = "I8"
)

// entry is a tensor's line in the header.
type entry struct {
	Type    string  `json:"dtype"`
	Shape   []int64 `json:"shape"`
	Offsets []int64 `json:"data_offsets"`
}

// Checksum returns the SHA-256, in hexadecimal, of all that f holds but its
// Checksum field. It does not depend on how the JSON header is spelled.
func Checksum(f *File) string {
	hash := sha256.New()
	number := func(n int) { hash.Write(binary.LittleEndian.AppendUint64(nil, uint64(n))) }
	text := func(s string) {
		number(len(s))
		_, _ = io.WriteString(hash, s)
	}
	text(f.Kind)
	number(f.Version)
	number(len(f.Metadata))
	for _, key := range slices.Sorted(maps.Keys(f.Metadata)) {
		text(key)
		text(f.Metadata[key])
	}
	for _, t := range f.Tensors {
		text(t.Name)
		number(t.Rows)
		number(t.Cols)
		hash.Write(asBytes(t.Data))
	}
	for _, t := range f.Bytes {
		number(-1) // no name's length, so these cannot pass for floats
		text(t.Name)
		number(t.Rows)
		number(t.Cols)
		hash.Write(Unsigned(t.Data))
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Tensors is a list of named matrices, such as one network's weights.
type Tensors []Tensor

// Find returns the named matrix, or nil.
func (ts Tensors) Find(name string) *Tensor {
	for i := range ts {
		if ts[i].Name == name {
			return &ts[i]
		}
	}
	return nil
}

// Count returns the number of parameters.
func (ts Tensors) Count() (n int) {
	for _, t := range ts {
		n += t.Rows * t.Cols
	}
	return n
}

// Prefixed returns the same matrices with prefix before their names.
func (ts Tensors) Prefixed(prefix string) Tensors {
	ts = slices.Clone(ts)
	for i := range ts {
		ts[i].Name = prefix + ts[i].Name
	}
	return ts
}
