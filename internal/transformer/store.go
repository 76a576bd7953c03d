package transformer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/transformer/tokenizer"
)

const (
	configKey     = "transformer"
	tokenizerName = Prefix + "tokenizer"
	scalesSuffix  = ".scales"
)

// Store adds the model to f, exactly as it is: the metadata entry "transformer", and
// tensors whose names start with Prefix. They share the model's memory, unless that is mapped.
func (m *Model) Store(f *tensorfile.File) error {
	config, err := json.Marshal(m.Config)
	if err != nil {
		return err
	}
	pieces, err := m.Tokenizer.MarshalBinary()
	if err != nil {
		return err
	}
	if f.Metadata == nil {
		f.Metadata = map[string]string{}
	}
	f.Metadata[configKey] = string(config)
	// The lists may be the caller's own, with room to spare.
	f.Tensors, f.Bytes = slices.Clip(f.Tensors), slices.Clip(f.Bytes)
	for _, s := range m.Config.shapes() {
		t := m.tables[s.name]
		if t.floats != nil {
			f.Tensors = append(f.Tensors, tensorfile.Tensor{Name: s.name, Rows: s.rows, Cols: s.cols, Data: t.floats})
			continue
		}
		f.Tensors = append(f.Tensors, tensorfile.Tensor{Name: s.name + scalesSuffix, Rows: 1, Cols: len(t.scales), Data: t.scales})
		f.Bytes = append(f.Bytes, tensorfile.ByteTensor{Name: s.name, Rows: s.rows, Cols: s.cols, Data: m.mapping.Own(t.bytes)})
	}
	f.Bytes = append(f.Bytes, tensorfile.ByteTensor{Name: tokenizerName, Rows: 1, Cols: len(pieces), Data: tensorfile.Signed(pieces)})
	return nil
}

// StaysMapped reports whether Stored can leave a byte tensor in a mapped file.
func StaysMapped(name string) bool { return strings.HasPrefix(name, Prefix) && name != tokenizerName }

// Stored returns the model that Store added to f, in f's memory, or nil if f has none.
func Stored(f *tensorfile.File) (*Model, error) {
	config, ok := f.Metadata[configKey]
	if !ok {
		return nil, nil
	}
	m := &Model{tables: map[string]table{}, mapping: f.Mapping}
	if err := m.restore(f, config); err != nil {
		return nil, fmt.Errorf("its encoder cannot be used: %w", err)
	}
	return m, nil
}

func (m *Model) restore(f *tensorfile.File, config string) (err error) {
	if err := json.Unmarshal([]byte(config), &m.Config); err != nil {
		return err
	}
	if err := m.Config.validate(); err != nil {
		return err
	}
	for _, s := range m.Config.shapes() {
		t, ok := storedTable(f, s)
		if !ok {
			return fmt.Errorf("%s is missing or damaged", s.name)
		}
		m.tables[s.name] = t
	}
	pieces := f.Bytes.Find(tokenizerName)
	if pieces == nil {
		return fmt.Errorf("%s is missing", tokenizerName)
	}
	if m.Tokenizer, err = tokenizer.Unmarshal(tensorfile.Unsigned(pieces.Data)); err != nil {
		return err
	}
	return checkTokenizer(m.Config, m.Tokenizer)
}

func storedTable(f *tensorfile.File, s shape) (table, bool) {
	if t := f.Tensors.Find(s.name); t != nil {
		return table{shape: s, floats: t.Data}, t.Rows == s.rows && t.Cols == s.cols
	}
	t, scales := f.Bytes.Find(s.name), f.Tensors.Find(s.name+scalesSuffix)
	if t == nil || scales == nil || s.rounding == never {
		return table{}, false
	}
	symmetric := bytes.IndexByte(tensorfile.Unsigned(t.Data), -math.MinInt8) < 0
	return table{shape: s, bytes: t.Data, scales: scales.Data},
		t.Rows == s.rows && t.Cols == s.cols && len(scales.Data) == s.scaleCount() && symmetric
}
