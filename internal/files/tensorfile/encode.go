package tensorfile

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/purport/purport/internal/files/atomicfile"
)

// Save replaces the file at path with f, atomically, and sets f.Checksum.
func Save(path string, f *File) error {
	return atomicfile.Write(path, func(w io.Writer) error { return Encode(w, f) })
}

// Encode writes f to w and sets f.Checksum. Equal content gives equal bytes.
// It writes nothing if f could not be read back.
func Encode(w io.Writer, f *File) error {
	if err := f.validate(); err != nil {
		return err
	}
	checksum := Checksum(f)
	header, _, err := encodeHeader(f, checksum)
	if err != nil {
		return err
	}
	if _, err := w.Write(header); err != nil {
		return err
	}
	for _, t := range f.Tensors {
		if _, err := w.Write(asBytes(t.Data)); err != nil {
			return err
		}
	}
	for _, t := range f.Bytes {
		if _, err := w.Write(Unsigned(t.Data)); err != nil {
			return err
		}
	}
	f.Checksum = checksum
	return nil
}

// Size returns the number of bytes that Encode would write, or the limit that they pass.
func Size(f *File) (int64, error) {
	_, total, err := encodeHeader(f, Checksum(new(File))) // all checksums are of one length
	return total, err
}

func (f *File) validate() error {
	if f.Kind == "" || !utf8.ValidString(f.Kind) || f.Version < 1 {
		return fmt.Errorf("a file needs a kind and a positive version, not %q and %d", f.Kind, f.Version)
	}
	for key, value := range f.Metadata {
		if strings.HasPrefix(key, reservedPrefix) {
			return fmt.Errorf("the metadata key %q is reserved", key)
		}
		if !utf8.ValidString(key) || !utf8.ValidString(value) {
			return fmt.Errorf("the metadata entry %q is not UTF-8", key)
		}
	}
	taken := map[string]bool{metadataKey: true}
	admit := func(name string, rows, cols, count int) error {
		switch {
		case taken[name] || !utf8.ValidString(name):
			return fmt.Errorf("the tensor name %q is taken or is not UTF-8", name)
		case !shapeHolds(int64(rows), int64(cols), int64(count)):
			return fmt.Errorf("tensor %q is %d × %d but has %d values", name, rows, cols, count)
		}
		taken[name] = true
		return nil
	}
	for _, t := range f.Tensors {
		if err := admit(t.Name, t.Rows, t.Cols, len(t.Data)); err != nil {
			return err
		}
		if !Finite(t.Data) {
			return fmt.Errorf("tensor %q has %w; train again with a lower learning rate", t.Name, ErrNotFinite)
		}
	}
	for _, t := range f.Bytes {
		if err := admit(t.Name, t.Rows, t.Cols, len(t.Data)); err != nil {
			return err
		}
	}
	return nil
}

// shapeHolds reports whether a rows × cols matrix has count values. The
// bounds keep the product from overflowing.
func shapeHolds(rows, cols, count int64) bool {
	return min(rows, cols) >= 0 && max(rows, cols) <= MaxFileSize && rows*cols == count
}

// encodeHeader returns all that comes before the first tensor, and the size of the file.
func encodeHeader(f *File, checksum string) ([]byte, int64, error) {
	metadata := map[string]string{kindKey: f.Kind, versionKey: strconv.Itoa(f.Version), checksumKey: checksum}
	maps.Copy(metadata, f.Metadata)

	// The object is joined by hand because a map would lose the tensors' order.
	header := append(make([]byte, prefixSize), '{')
	header = appendMember(header, metadataKey, metadata)
	var dataSize int64
	list := func(name, tag string, rows, cols int, size int64) {
		header = appendMember(append(header, ','), name,
			entry{tag, []int64{int64(rows), int64(cols)}, []int64{dataSize, dataSize + size}})
		dataSize += size
	}
	for _, t := range f.Tensors {
		list(t.Name, float32Tag, t.Rows, t.Cols, floatSize*int64(len(t.Data)))
	}
	for _, t := range f.Bytes {
		list(t.Name, int8Tag, t.Rows, t.Cols, int64(len(t.Data)))
	}
	header = append(header, '}')
	for len(header)%alignment != 0 {
		header = append(header, ' ')
	}

	size := len(header) - prefixSize
	if size > MaxHeaderSize {
		return nil, 0, fmt.Errorf("its text takes %d bytes and the limit is %d; use fewer examples or a smaller lexicon", size, MaxHeaderSize)
	}
	total := int64(len(header)) + dataSize
	if total > MaxFileSize {
		return nil, 0, fmt.Errorf("it takes %d bytes and the limit is 2 GiB; use a smaller model", total)
	}
	binary.LittleEndian.PutUint64(header, uint64(size))
	return header, total, nil
}

func appendMember[T entry | map[string]string](object []byte, key string, value T) []byte {
	quoted, _ := json.Marshal(key) // neither type can fail
	encoded, _ := json.Marshal(value)
	return append(append(append(object, quoted...), ':'), encoded...)
}
