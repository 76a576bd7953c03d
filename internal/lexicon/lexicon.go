// Package lexicon indexes names, so that finding them in a sentence costs the
// same however many there are.
package lexicon

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/purport/purport/internal/text"
)

// MaxWords is the most words that a name may have.
const MaxWords = 32

// Name is one meaning of a phrase.
type Name struct{ Phrase, Constant, Type string }

// Index is a list of names and a trie of their phrases, flattened into a map.
// It holds no pointers, so a million names cost the garbage collector nothing.
type Index struct {
	fields strings.Builder // each name's phrase, constant and type, back to back
	ends   [][3]uint32     // where they end
	// prefixes is keyed by a seeded 64-bit hash of the words. Among a million
	// names, a lookup meets a false match less than once in 10^12.
	prefixes map[uint64]Entry
	seed     maphash.Seed
	meanings []meaning    // linked lists; 0 ends one
	tokens   []text.Token // scratch for Add
}

// Entry is what an index knows of a sequence of words.
type Entry struct {
	first     uint32
	Continues bool // a longer name starts with them
}

// IsName reports whether some name has exactly these words.
func (e Entry) IsName() bool { return e.first != 0 }

type meaning struct{ name, next uint32 }

// New returns an empty index with room for size names.
func New(size int) *Index {
	return &Index{
		ends:     make([][3]uint32, 0, size),
		prefixes: make(map[uint64]Entry, size+size/4),
		seed:     maphash.MakeSeed(),
		meanings: make([]meaning, 1, size+1),
	}
}

// Len returns the number of names. A nil index has none.
func (x *Index) Len() int {
	if x == nil {
		return 0
	}
	return len(x.ends)
}

func (x *Index) name(i uint32) Name {
	fields, end, start := x.fields.String(), x.ends[i], uint32(0)
	if i > 0 {
		start = x.ends[i-1][2]
	}
	return Name{fields[start:end[0]], fields[end[0]:end[1]], fields[end[1]:end[2]]}
}

// All yields the names in the order added.
func (x *Index) All() iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for i := range uint32(x.Len()) {
			if !yield(x.name(i)) {
				return
			}
		}
	}
}

// Find looks up the words that AppendKey has joined. The index must not be empty.
func (x *Index) Find(key []byte) Entry { return x.prefixes[maphash.Bytes(x.seed, key)] }

// Meanings yields the names of an entry in the order added, each with its rank.
func (x *Index) Meanings(e Entry) iter.Seq2[int, Name] {
	return func(yield func(int, Name) bool) {
		for rank, at := 0, e.first; at != 0; rank, at = rank+1, x.meanings[at].next {
			if !yield(rank, x.name(x.meanings[at].name)) {
				return
			}
		}
	}
}

// AppendKey adds one normalised word to a key. Hyphens count as spaces and
// accents not at all, so that "saint etienne" finds Saint-Étienne.
func AppendKey(key []byte, word string) []byte {
	if len(key) > 0 {
		key = append(key, ' ')
	}
	word = text.Unaccent(word)
	for i := range len(word) {
		switch c := word[i]; {
		case c == '-' && i > 0:
			key = append(key, ' ')
		case c != '.' || word[len(word)-1] != '.': // u.s.a. is usa
			key = append(key, c)
		}
	}
	return key
}

// maxMeanings bounds the rows kept for one phrase, and so the cost of a lookup.
const maxMeanings = 64

// Add indexes a name. A name without a type takes what follows the last colon
// of its constant, or else "name". Types are case-folded, and a repeated name is dropped.
func (x *Index) Add(name Name) error {
	name = Name{oneLine(name.Phrase), oneLine(name.Constant), oneLine(name.Type)}
	x.tokens = text.AppendTokens(x.tokens[:0], name.Phrase)
	switch {
	case len(x.tokens) == 0:
		return fmt.Errorf("the phrase for %.40q has no words; give it some or remove it", name.Constant)
	case len(x.tokens) > MaxWords:
		return fmt.Errorf("the phrase has %d words, and the limit is %d; shorten it", len(x.tokens), MaxWords)
	case name.Constant == "":
		return errors.New("the constant is blank; write what the phrase stands for in a form")
	case name.Type == "":
		name.Type = typeOf(name.Constant)
	}
	name.Type = text.Fold(strings.TrimSuffix(name.Type, "."))
	if x.fields.Len()+len(name.Phrase)+len(name.Constant)+len(name.Type) > math.MaxInt32 {
		return errors.New("the lexicon is larger than 2 GiB, which is the limit")
	}
	if !x.insert(name) {
		return nil
	}
	var end [3]uint32
	for i, field := range [...]string{name.Phrase, name.Constant, name.Type} {
		x.fields.WriteString(field)
		end[i] = uint32(x.fields.Len())
	}
	// People leave apostrophes out: ohare, mcdonalds.
	if slices.ContainsFunc(x.tokens, func(t text.Token) bool { return strings.Contains(t.Word, "'") }) {
		for i, token := range x.tokens {
			x.tokens[i].Word = strings.ReplaceAll(token.Word, "'", "")
		}
		x.insert(name)
	}
	x.ends = append(x.ends, end)
	return nil
}

// insert files the name being added under x.tokens, unless they already mean it.
func (x *Index) insert(name Name) bool {
	var room [128]byte
	key := room[:0]
	for _, token := range x.tokens {
		key = AppendKey(key, token.Word)
	}
	hash := maphash.Bytes(x.seed, key)
	entry := x.prefixes[hash]
	link, count := &entry.first, 0
	for ; *link != 0; link, count = &x.meanings[*link].next, count+1 {
		at := x.meanings[*link].name
		if int(at) == len(x.ends) {
			return false // the name being added
		}
		if other := x.name(at); other.Constant == name.Constant && other.Type == name.Type {
			return false
		}
	}
	if count == maxMeanings {
		return true
	}
	*link = uint32(len(x.meanings))
	x.meanings, x.prefixes[hash] = append(x.meanings, meaning{name: uint32(len(x.ends))}), entry
	for end := bytes.LastIndexByte(key, ' '); end > 0; end = bytes.LastIndexByte(key[:end], ' ') {
		hash := maphash.Bytes(x.seed, key[:end])
		prefix := x.prefixes[hash]
		if prefix.Continues {
			break
		}
		prefix.Continues = true
		x.prefixes[hash] = prefix
	}
	return true
}

func typeOf(constant string) string {
	if colon := strings.LastIndexByte(constant, ':'); colon > 0 {
		suffix := constant[colon+1:]
		if suffix != "" && !strings.ContainsFunc(suffix, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) }) {
			return suffix
		}
	}
	return "name"
}

// oneLine trims a field and turns its tabs and line breaks into spaces.
func oneLine(field string) string {
	field = strings.TrimSpace(field)
	if strings.IndexByte(field, '\t') < 0 && strings.IndexByte(field, '\n') < 0 {
		return field
	}
	return strings.Join(strings.Fields(field), " ")
}
