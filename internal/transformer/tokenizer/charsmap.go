package tokenizer

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// charsmap is SentencePiece's precompiled table of replacements: a double-array
// trie in the layout of Darts-clone, whose values point at texts ended by a zero.
type charsmap struct {
	units        []byte // little-endian uint32s
	replacements []byte
}

// maxCluster is the most bytes of a grapheme cluster that the library looks up
// as a whole. It looks up longer ones character by character.
const maxCluster = 5

func newCharsmap(blob []byte) (normalizer, error) {
	damaged := errors.New("its precompiled_charsmap is damaged")
	if len(blob) < 4 {
		return nil, damaged
	}
	size, blob := uint64(binary.LittleEndian.Uint32(blob)), blob[4:]
	if size == 0 || size%4 != 0 || size > uint64(len(blob)) || !utf8.Valid(blob[size:]) {
		return nil, damaged
	}
	c := &charsmap{blob[:size], blob[size:]}
	return c.normalize, nil
}

func (c *charsmap) normalize(out *aligned, text aligned) bool {
	done := 0
	replace := func(i, j int) bool {
		replacement, found := c.lookup(text.bytes[i:j])
		if found {
			out.add(text.slice(done, i))
			out.addInstead(replacement, text.slice(i, j))
			done = j
		}
		return found
	}
	for clusters := graphemes.FromBytes(text.bytes); clusters.Next(); {
		i, end := clusters.Start(), clusters.End()
		if end-i <= maxCluster && replace(i, end) || end-i == 1 {
			continue
		}
		for i < end {
			_, n := utf8.DecodeRune(text.bytes[i:end])
			replace(i, i+n)
			i += n
		}
	}
	if done > 0 {
		out.add(text.slice(done, len(text.bytes)))
	}
	return done > 0
}

// lookup returns the replacement for the shortest key that text starts with.
// The library puts it in place of all of text.
func (c *charsmap) lookup(text []byte) (replacement []byte, found bool) {
	const valueBit, hasValueBit, wideBit = 1 << 31, 1 << 8, 1 << 9
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & wideBit >> 6) }
	at := offset(c.unit(0))
	for _, b := range text {
		at ^= uint32(b)
		unit := c.unit(at)
		if b == 0 || unit&(valueBit|0xFF) != uint32(b) {
			break
		}
		at ^= offset(unit)
		if unit&hasValueBit != 0 {
			rest := c.replacements[min(int(c.unit(at)&^valueBit), len(c.replacements)):]
			replacement, _, found = bytes.Cut(rest[:min(len(rest), maxPiece)], []byte{0})
			return replacement, found
		}
	}
	return nil, false
}

// unit returns 0, which matches nothing, where a damaged table points outside itself.
func (c *charsmap) unit(i uint32) uint32 {
	if i >= uint32(len(c.units)/4) {
		return 0
	}
	return binary.LittleEndian.Uint32(c.units[4*i:])
}
