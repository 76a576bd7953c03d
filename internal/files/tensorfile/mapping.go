package tensorfile

import (
	"errors"
	"runtime"
	"slices"

	"github.com/purport/purport/internal/files/atomicfile"
)

// A Mapping is a file's content, read from it as it is needed. It ends when nothing refers to it, so
// whoever reads its tensors must keep it alive. A nil one stands for ordinary memory.
type Mapping struct{ content []byte }

// Map is Load, but the byte tensors that it is told to leave stay in the file, which must not be
// written to while the result's Mapping lives. What the system cannot map is read.
func Map(path, kind string, newestVersion int, leave func(name string) bool) (*File, error) {
	file, err := atomicfile.Open(path)
	if err != nil {
		return nil, describe(path, kind, err)
	}
	defer func() { _ = file.Close() }()
	content, err := mapFile(file)
	if errors.Is(err, errors.ErrUnsupported) {
		return Read(path, file, kind, newestVersion)
	} else if err != nil {
		return nil, describe(path, kind, err)
	}
	m := &Mapping{content}
	defer runtime.KeepAlive(m)
	runtime.AddCleanup(m, unmap, content)
	f, err := Decode(path, content, kind, newestVersion)
	if err != nil {
		return nil, err
	}
	for i, t := range f.Tensors {
		f.Tensors[i].Data = slices.Clone(t.Data)
	}
	for i, t := range f.Bytes {
		if !leave(t.Name) {
			f.Bytes[i].Data = slices.Clone(t.Data)
		}
	}
	f.Mapping = m
	return f, nil
}

// Own returns a tensor's values in memory that needs no mapping.
func (m *Mapping) Own(values []int8) []int8 {
	if m == nil {
		return values
	}
	defer runtime.KeepAlive(m)
	return slices.Clone(values)
}

// Evict gives back the memory of all that was read so far.
func (m *Mapping) Evict() {
	if m != nil {
		evict(m.content)
		runtime.KeepAlive(m)
	}
}
