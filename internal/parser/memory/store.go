package memory

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/language/vocab"
)

// The names of a memory's tensors are its own, and then these.
const sentenceVectors, wordVectors, spellingsOfBoth, coefficients = ".sentences", ".words", ".spellings", ".coefficients"

// Store adds the memory to a file, under a name.
func (m *Memory) Store(f *tensorfile.File, own string) error {
	encoded, err := json.Marshal(m.stored)
	f.Metadata[own] = string(encoded)
	// Each list of hashes is its length and then their differences, as varints.
	var spellings []byte
	for _, hashes := range slices.Concat(m.sentenceSpellings, m.wordSpellings) {
		spellings = binary.AppendUvarint(spellings, uint64(len(hashes)))
		previous := uint32(0)
		for _, hash := range hashes {
			spellings, previous = binary.AppendUvarint(spellings, uint64(hash-previous)), hash
		}
	}
	add := func(name string, rows byteRows) {
		if rows.width > 0 {
			f.Bytes = append(f.Bytes, tensorfile.ByteTensor{Name: own + name, Rows: len(rows.data) / rows.width, Cols: rows.width, Data: rows.data})
		}
	}
	add(sentenceVectors, m.sentenceVectors)
	add(wordVectors, m.wordVectors)
	add(spellingsOfBoth, byteRows{len(spellings), tensorfile.Signed(spellings)})
	if c := m.coefficients; c.Data != nil {
		f.Tensors = append(f.Tensors, tensorfile.Tensor{Name: own + coefficients, Rows: c.Rows, Cols: c.Cols, Data: c.Data})
	}
	return err
}

// A Shape is what a stored memory must fit.
type Shape struct {
	Symbols int
	// The widths of the encoder's vectors, or zero.
	Sentence, Word int
	// Copies says that sentences come with the symbols that their words yield.
	Copies bool
}

var errDamaged = errors.New("its memory is damaged")

// Stored returns the memory that Store added to a file, or nil if it has none.
func Stored(f *tensorfile.File, own string, shape Shape) (*Memory, error) {
	encoded, found := f.Metadata[own]
	if !found {
		return nil, nil
	}
	m := &Memory{indexed: new(sync.Once)}
	if json.Unmarshal([]byte(encoded), &m.stored) != nil || !m.valid(shape) {
		return nil, errDamaged
	}
	words := 0
	for _, tags := range m.WordTags {
		words += len(tags)
	}
	take := func(name string, rows, width int) byteRows {
		t := f.Bytes.Find(own + name)
		if rows*width == 0 {
			return byteRows{}
		} else if t == nil || t.Rows != rows || t.Cols != width {
			found = false
			return byteRows{}
		}
		return byteRows{width, t.Data}
	}
	m.sentenceVectors, m.wordVectors = take(sentenceVectors, len(m.Roots), shape.Sentence), take(wordVectors, words, shape.Word)
	if t := f.Tensors.Find(own + coefficients); t != nil {
		m.coefficients, found = kernel.Dense(t.Data, t.Rows, t.Cols), found && words > 0 && t.Rows == words && t.Cols == len(m.Tags)
	}
	lists := len(m.Roots)
	if shape.Word == 0 {
		lists += words
	}
	spellings := readSpellings(f.Bytes.Find(own + spellingsOfBoth))
	if !found || words > MaxWords || len(spellings) != lists {
		return nil, errDamaged
	}
	m.sentenceSpellings, m.wordSpellings = spellings[:len(m.Roots)], spellings[len(m.Roots):]
	return m, nil
}

// readSpellings returns nil for a tensor that is missing or cut short.
func readSpellings(t *tensorfile.ByteTensor) (lists [][]uint32) {
	if t == nil {
		return nil
	}
	reader := bytes.NewReader(tensorfile.Unsigned(t.Data))
	for reader.Len() > 0 {
		length, err := binary.ReadUvarint(reader)
		if err != nil || length > uint64(reader.Len()) {
			return nil
		}
		hashes, hash := make([]uint32, length), uint32(0)
		for i := range hashes {
			difference, err := binary.ReadUvarint(reader)
			if err != nil {
				return nil
			}
			hash += uint32(difference)
			hashes[i] = hash
		}
		lists = append(lists, hashes)
	}
	return lists
}

func (s *stored) valid(shape Shape) bool {
	within := func(numbers []int32, least, count int) bool {
		return !slices.ContainsFunc(numbers, func(n int32) bool { return int(n) < least || int(n) >= count })
	}
	ok := s.Given > 0 && s.Given <= min(len(s.Roots), MaxExamples) && within(s.Roots, 0, len(s.Frames)) && s.Confidence.Check() == nil &&
		(s.WordTags == nil || len(s.WordTags) == s.Given && shape.Copies && slices.ContainsFunc(s.Tags, func(t tag) bool { return t.Open == 0 }))
	for _, f := range s.Frames {
		ok = ok && within(f.Before, vocab.Unknown, shape.Symbols) && within(f.After, vocab.Reserved, shape.Symbols)
	}
	for _, t := range s.Tags {
		ok = ok && within(t.Path, 0, len(s.Frames)) && 0 <= t.Open && t.Open <= len(t.Path)
	}
	for _, tags := range s.WordTags {
		ok = ok && within(tags, 0, len(s.Tags))
	}
	return ok
}
