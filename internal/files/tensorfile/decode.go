package tensorfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"

	"github.com/purport/purport/internal/files/atomicfile"
)

const restore = "copy it again from its source, or make it again"

var (
	errForeign = errors.New("foreign")
	errCut     = errors.New("is cut short; " + restore)
	errAltered = errors.New("is damaged or was altered after it was saved; " + restore)
)

// Load reads the file at path, which must be of the given kind and of a
// version up to newestVersion. If there is none, the error wraps
// [fs.ErrNotExist].
func Load(path, kind string, newestVersion int) (*File, error) {
	file, err := atomicfile.Open(path)
	if err != nil {
		return nil, describe(path, kind, err)
	}
	defer func() { _ = file.Close() }()
	return Read(path, file, kind, newestVersion)
}

// Read is Load from a reader, which messages call name.
func Read(name string, r io.Reader, kind string, newestVersion int) (*File, error) {
	content, err := readAll(r)
	if err != nil {
		return nil, describe(name, kind, err)
	}
	return Decode(name, content, kind, newestVersion)
}

// Decode is Load for a file in memory, which messages call name. The tensors
// may share content's memory, so the caller gives content up.
func Decode(name string, content []byte, kind string, newestVersion int) (*File, error) {
	f, err := decode(content, kind, newestVersion)
	if err != nil {
		return nil, describe(name, kind, err)
	}
	return f, nil
}

// describe completes a message that lacks its subject.
func describe(name, kind string, err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return fmt.Errorf("cannot read %s: %w; name a purport %s file", name, pathErr.Err, kind)
	}
	if errors.Is(err, errForeign) {
		return fmt.Errorf("%s is not a purport %s file; name one that purport wrote", name, kind)
	}
	return fmt.Errorf("%s %w", name, err)
}

// readAll looks at the first bytes before it reads on, so that a large file
// of another format is refused at once.
func readAll(r io.Reader) ([]byte, error) {
	var size int64 // as far as it is known
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			size = info.Size()
		}
	}
	start, err := io.ReadAll(io.LimitReader(r, prefixSize+1))
	if err != nil {
		return nil, err
	}
	if _, err := headerSize(start); err != nil {
		return nil, err
	}
	if size > MaxFileSize {
		return nil, errors.New("is larger than the limit of 2 GiB; name a file that purport wrote")
	}
	content := bytes.NewBuffer(append(make([]byte, 0, size+bytes.MinRead), start...))
	_, err = content.ReadFrom(io.LimitReader(r, MaxFileSize))
	return content.Bytes(), err
}

// headerSize checks how a file starts and returns its header's length.
func headerSize(content []byte) (int, error) {
	if len(content) == 0 {
		return 0, errors.New("is empty; " + restore)
	}
	var prefix [prefixSize]byte
	copy(prefix[:], content)
	size := binary.LittleEndian.Uint64(prefix[:])
	switch {
	case size > MaxHeaderSize:
		return 0, errForeign
	case len(content) <= prefixSize:
		return 0, errCut
	case content[prefixSize] != '{':
		return 0, errForeign
	}
	return int(size), nil
}

func decode(content []byte, kind string, newestVersion int) (*File, error) {
	size, err := headerSize(content)
	if err != nil {
		return nil, err
	}
	if len(content) < prefixSize+size {
		return nil, errCut
	}
	h, err := decodeHeader(content[prefixSize : prefixSize+size])
	if err != nil {
		return nil, errAltered
	}
	// A newer version may store its tensors or checksum differently, so it is
	// recognised before either is looked at.
	f, err := h.identify(kind, newestVersion)
	if err != nil {
		return nil, err
	}
	if err := h.cut(f, content[prefixSize+size:]); err != nil {
		return nil, err
	}
	if Checksum(f) != f.Checksum {
		return nil, errAltered
	}
	for _, t := range f.Tensors {
		if !Finite(t.Data) {
			return nil, fmt.Errorf("has %w in tensor %q; train it again", ErrNotFinite, t.Name)
		}
	}
	return f, nil
}

// header is a file's JSON object, with the tensors in their order.
type header struct {
	metadata map[string]string
	names    []string
	entries  []entry
}

func decodeHeader(text []byte) (*header, error) {
	var h header
	decoder := json.NewDecoder(bytes.NewReader(text))
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		if name, _ := key.(string); name == metadataKey {
			err = decoder.Decode(&h.metadata)
		} else {
			h.names, h.entries = append(h.names, name), append(h.entries, entry{})
			err = decoder.Decode(&h.entries[len(h.entries)-1])
		}
		if err != nil {
			return nil, err
		}
	}
	if rest := text[decoder.InputOffset():]; string(bytes.Trim(rest, " ")) != "}" {
		return nil, errAltered
	}
	return &h, nil
}

// identify returns the file without its tensors, if it is the one expected.
func (h *header) identify(kind string, newestVersion int) (*File, error) {
	f := &File{Kind: h.metadata[kindKey], Checksum: h.metadata[checksumKey], Metadata: h.metadata}
	var err error
	f.Version, err = strconv.Atoi(h.metadata[versionKey])
	switch {
	case f.Kind == "" && f.Checksum == "":
		return nil, errForeign
	case f.Kind == "" || err != nil || f.Version < 1:
		return nil, errAltered
	case f.Kind != kind:
		return nil, fmt.Errorf("is a file of kind %.40q; name a %s file instead", f.Kind, kind)
	case f.Version > newestVersion:
		return nil, fmt.Errorf("has %s format version %d, and this purport reads up to %d; upgrade purport", kind, f.Version, newestVersion)
	}
	for _, key := range []string{kindKey, versionKey, checksumKey} {
		delete(f.Metadata, key)
	}
	return f, nil
}

// cut gives f the header's tensors, which must cover data exactly.
func (h *header) cut(f *File, data []byte) error {
	var begin int64
	for i, e := range h.entries {
		size := int64(1)
		if e.Type == float32Tag && f.Bytes == nil {
			size = floatSize
		} else if e.Type != int8Tag {
			return errAltered
		}
		if len(e.Shape) != 2 || len(e.Offsets) != 2 || e.Offsets[0] != begin {
			return errAltered
		}
		rows, cols, end := e.Shape[0], e.Shape[1], e.Offsets[1]
		if end < begin || (end-begin)%size != 0 || !shapeHolds(rows, cols, (end-begin)/size) {
			return errAltered
		}
		if end > int64(len(data)) {
			return errCut
		}
		if e.Type == int8Tag {
			f.Bytes = append(f.Bytes, ByteTensor{h.names[i], int(rows), int(cols), Signed(data[begin:end])})
		} else {
			f.Tensors = append(f.Tensors, Tensor{h.names[i], int(rows), int(cols), AsFloats(data[begin:end])})
		}
		begin = end
	}
	if begin != int64(len(data)) {
		return errAltered
	}
	return nil
}
