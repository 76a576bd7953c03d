package transformer

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/purport/purport/internal/files/tensorfile"
)

const weightsFile = "model.safetensors"

// An archive is a safetensors file that another program wrote.
type archive struct {
	data    *io.SectionReader
	entries map[string]entry // by plain name
}

type entry struct {
	Type    string   `json:"dtype"`
	Shape   []int64  `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

var (
	elementSizes = map[string]int64{"F32": 4, "F16": 2, "BF16": 2}
	oldNames     = strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")
)

// openArchive reads the header. Names lose the prefix that a model with a head has.
func openArchive(file *os.File, prefix string) (*archive, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	const prefixSize = 8
	var size uint64
	if binary.Read(file, binary.LittleEndian, &size) != nil || size > tensorfile.MaxHeaderSize || int64(size) > info.Size()-prefixSize {
		return nil, errors.New("it is not in the safetensors format")
	}
	var entries map[string]entry
	if err := json.NewDecoder(io.LimitReader(file, int64(size))).Decode(&entries); err != nil {
		return nil, fmt.Errorf("its header is damaged: %w", err)
	}
	start := prefixSize + int64(size)
	a := &archive{io.NewSectionReader(file, start, info.Size()-start), map[string]entry{}}
	for name, e := range entries {
		a.entries[oldNames.Replace(strings.TrimPrefix(name, prefix))] = e
	}
	return a, nil
}

// find returns a tensor that has at least the given rows, if the file holds all of
// it. A vector is one row.
func (a *archive) find(name string, rows, cols int, exact bool) (entry, error) {
	e, ok := a.entries[name]
	shape, size := e.Shape, elementSizes[e.Type]
	if len(shape) == 1 {
		shape = slices.Insert(slices.Clone(shape), 0, 1)
	}
	switch begin, end := e.Offsets[0], e.Offsets[1]; {
	case !ok:
		return e, fmt.Errorf("it lacks the tensor %s", name)
	case size == 0:
		return e, fmt.Errorf("%s is of the type %.20q, and purport reads F32, F16 and BF16", name, e.Type)
	case len(shape) != 2 || shape[1] != int64(cols) || shape[0] < int64(rows) || shape[0] > MaxPieces || exact && shape[0] != int64(rows):
		return e, fmt.Errorf("%s has the shape %v, and config.json needs %d × %d", name, e.Shape[:min(len(e.Shape), 8)], rows, cols)
	case begin < 0 || end < begin || end > a.data.Size() || end-begin != shape[0]*shape[1]*size:
		return e, fmt.Errorf("it is damaged or cut short at %s", name)
	}
	return e, nil
}

// read fills dst from the tensor's elements, starting at the given one.
func (a *archive) read(dst []float32, e entry, first int, scratch []byte) error {
	size := int(elementSizes[e.Type])
	for from := 0; from < len(dst); from += len(scratch) / size {
		part := dst[from:min(from+len(scratch)/size, len(dst))]
		raw := scratch[:len(part)*size]
		if _, err := a.data.ReadAt(raw, e.Offsets[0]+int64(first+from)*int64(size)); err != nil {
			return err
		}
		if decodeFloats(part, raw, e.Type); !tensorfile.Finite(part) {
			return tensorfile.ErrNotFinite
		}
	}
	return nil
}

func decodeFloats(dst []float32, raw []byte, kind string) {
	switch kind {
	case "F32":
		copy(dst, tensorfile.AsFloats(raw))
	case "BF16":
		for i := range dst {
			dst[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
		}
	case "F16":
		for i := range dst {
			dst[i] = fromHalf(binary.LittleEndian.Uint16(raw[2*i:]))
		}
	}
}

// fromHalf converts an IEEE 754 binary16. Scaling moves the exponent's bias from 127
// to 15, and is right for subnormal numbers too.
func fromHalf(half uint16) float32 {
	const exponent = 0x1f << 10
	if half&exponent == exponent {
		return float32(math.NaN())
	}
	return math.Float32frombits(uint32(half&0x8000)<<16|uint32(half&0x7fff)<<13) * 0x1p112
}
