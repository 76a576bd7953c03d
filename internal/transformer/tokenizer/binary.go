package tokenizer

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
)

// The binary form is the magic, a byte for the version, sections, and the CRC-32
// of all that. Each section starts with its length, and numbers are little-endian:
//
//	recipe     JSON
//	charsmaps  a section for each normaliser, empty if it has none
//	labels     a byte for each node of the trie
//	shape      a varint for each node: twice its children, plus 1 if a piece ends there
//	ids        a uint32 for each piece, in the order of the nodes
//	scores     a float64 for each id, for Unigram
const (
	magic   = "purport tokenizer\n"
	version = 1
)

var errDamaged = errors.New("it is damaged; fetch or train the model again")

// MarshalBinary returns the form that model files hold. Equal tokenizers give equal bytes.
func (t *Tokenizer) MarshalBinary() ([]byte, error) {
	recipe, err := json.Marshal(t.recipe)
	if err != nil {
		return nil, err
	}
	var shape, ids, scores []byte
	for n, id := range t.pieces.ids {
		code := 2 * uint64(t.pieces.children[n+1]-t.pieces.children[n])
		if id != none {
			code++
			ids = binary.LittleEndian.AppendUint32(ids, uint32(id))
		}
		shape = binary.AppendUvarint(shape, code)
	}
	for _, score := range t.scores {
		scores = binary.LittleEndian.AppendUint64(scores, math.Float64bits(score))
	}
	sections := [][]byte{recipe}
	for _, s := range t.Normalize {
		sections = append(sections, s.charsmap)
	}
	out := append([]byte(magic), version)
	for _, section := range append(sections, t.pieces.labels, shape, ids, scores) {
		out = append(binary.LittleEndian.AppendUint32(out, uint32(len(section))), section...)
	}
	return seal(out), nil
}

func seal(b []byte) []byte { return binary.LittleEndian.AppendUint32(b, crc32.ChecksumIEEE(b)) }

// Unmarshal reads what MarshalBinary wrote. It keeps no reference to b.
func Unmarshal(b []byte) (*Tokenizer, error) {
	t := new(Tokenizer)
	if err := t.unmarshal(b); err != nil {
		return nil, fmt.Errorf("cannot read the stored tokenizer: %w", err)
	}
	return t, nil
}

func (t *Tokenizer) unmarshal(b []byte) error {
	end := len(b) - crc32.Size
	if end <= len(magic) || !bytes.HasPrefix(b, []byte(magic)) {
		return errDamaged
	}
	if v := b[len(magic)]; v > version {
		return fmt.Errorf("it has version %d, and this release reads up to %d; upgrade purport", v, version)
	}
	if crc32.ChecksumIEEE(b[:end]) != binary.LittleEndian.Uint32(b[end:]) {
		return errDamaged
	}
	rest, whole := b[len(magic)+1:end], true
	section := func() (s []byte) {
		if len(rest) < 4 || uint64(binary.LittleEndian.Uint32(rest)) > uint64(len(rest)-4) {
			whole = false
			return nil
		}
		n := 4 + binary.LittleEndian.Uint32(rest)
		s, rest = rest[4:n], rest[n:]
		return s
	}
	if json.Unmarshal(section(), &t.recipe) != nil {
		return errDamaged
	}
	for i := range t.Normalize {
		t.Normalize[i].charsmap = bytes.Clone(section())
	}
	labels, shape, ids, scores := section(), section(), section(), section()
	if !whole || len(rest) > 0 || len(scores)%8 != 0 || !t.pieces.unmarshal(labels, shape, ids) {
		return errDamaged
	}
	t.scores = make([]float64, len(scores)/8)
	for i := range t.scores {
		t.scores[i] = math.Float64frombits(binary.LittleEndian.Uint64(scores[8*i:]))
	}
	return t.build()
}

// unmarshal reports whether the sections make a tree no deeper than a piece is long.
func (t *trie) unmarshal(labels, shape, ids []byte) bool {
	count := len(labels)
	if count == 0 || count > min(len(shape), math.MaxInt32) {
		return false
	}
	nodeIDs, children := make([]int32, count), make([]node, count+1)
	*t = trie{bytes.Clone(labels), nodeIDs, children}
	next, depth, levelEnd := 1, 0, 1 // next is the first node without a parent
	at, used := 0, 0                 // bytes of shape, and of ids
	for n := range nodeIDs {
		if n == levelEnd {
			depth, levelEnd = depth+1, next
		}
		if at == len(shape) {
			return false
		}
		code, width := uint64(shape[at]), 1
		if code >= 0x80 {
			code, width = binary.Uvarint(shape[at:])
		}
		if width <= 0 || n >= next || depth > maxPiece || code/2 > uint64(min(256, count-next)) {
			return false
		}
		id := uint32(0)
		if used+4 <= len(ids) {
			id = binary.LittleEndian.Uint32(ids[used:])
		}
		if id >= maxIDs {
			return false
		}
		// A branch on this bit would be mispredicted half of the time.
		ends := int32(code % 2)
		nodeIDs[n], children[n] = int32(id)|(ends-1), node(next)
		at, used, next = at+width, used+4*int(ends), next+int(code/2)
	}
	children[count] = node(count)
	return at == len(shape) && used == len(ids)
}
