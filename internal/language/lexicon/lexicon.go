// Package lexicon indexes names, so that finding them in a sentence costs the
// same however many there are.
package lexicon

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/purport/purport/internal/language/text"
)

// maxWords is the most words that a name may have.
const maxWords = 32

// Index is a list of names and a trie of their phrases, flattened into a map.
// It holds no pointers, so a million names cost the garbage collector nothing.
type Index struct {
	fields strings.Builder // each name's phrase, constant and type, back to back
	ends   [][3]uint32     // where they end
	// prefixes is keyed by a seeded 64-bit hash of the words. Among a million
	// names, a lookup meets a false match less than once in 10^12.
	prefixes map[uint64]entry
	seed     maphash.Seed
	meanings []meaning    // linked lists; 0 ends one
	tokens   []text.Token // scratch for Add
}

// entry is what an index knows of a sequence of words.
type entry struct {
	first     uint32
	continues bool // a longer name starts with them
}

type meaning struct{ name, next uint32 }

// Handle is all that a data.Lexicon holds. It has no exported method, so that
// embedding it lets only this module reach the index.
type Handle struct{ held Index }

func (h *Handle) index() *Index { return &h.held }

// Of returns the index of a *data.Lexicon, or nil for nil.
func Of[L interface {
	comparable
	index() *Index
}](l L) *Index {
	if l == *new(L) {
		return nil
	}
	return l.index()
}

// Reserve readies an empty index for Add, with room for size names.
func (x *Index) Reserve(size int) {
	x.ends, x.meanings = make([][3]uint32, 0, size), make([]meaning, 1, size+1)
	x.prefixes, x.seed = make(map[uint64]entry, size+size/4), maphash.MakeSeed()
}

// Len returns the number of names. A nil index has none.
func (x *Index) Len() int {
	if x == nil {
		return 0
	}
	return len(x.ends)
}

// At returns name i, in the order added.
func (x *Index) At(i uint32) (phrase, constant, kind string) {
	fields, end, start := x.fields.String(), x.ends[i], uint32(0)
	if i > 0 {
		start = x.ends[i-1][2]
	}
	return fields[start:end[0]], fields[end[0]:end[1]], fields[end[1]:end[2]]
}

// possessive is the word left of "texas's" once the name is replaced.
const possessive = "'s"

// Match is a name that some tokens start with.
type Match struct {
	Phrase, Constant, Type string
	Tokens                 int    // how many it covers
	Rest                   string // what is left of the last one
	Rank                   int    // among the meanings of its phrase
}

// Find visits the names that tokens start with, the shortest first.
func (x *Index) Find(tokens []text.Token, visit func(Match)) {
	var room [128]byte
	key := room[:0]
	for i, more := 0, x.Len() > 0; more && i < len(tokens); i++ {
		key = appendKey(key, tokens[i].Word)
		found, rest := x.prefixes[maphash.Bytes(x.seed, key)], ""
		more = found.continues
		if found.first == 0 && strings.HasSuffix(tokens[i].Word, possessive) {
			found, rest = x.prefixes[maphash.Bytes(x.seed, key[:len(key)-len(possessive)])], possessive
		}
		for rank, at := 0, found.first; at != 0; rank, at = rank+1, x.meanings[at].next {
			phrase, constant, kind := x.At(x.meanings[at].name)
			visit(Match{phrase, constant, kind, i + 1, rest, rank})
		}
	}
}

// appendKey adds one normalised word to a key. Hyphens count as spaces and
// accents not at all, so that "saint etienne" finds Saint-Étienne.
func appendKey(key []byte, word string) []byte {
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
func (x *Index) Add(phrase, constant, kind string) error {
	phrase, constant, kind = oneLine(phrase), oneLine(constant), oneLine(kind)
	x.tokens = text.AppendTokens(x.tokens[:0], phrase)
	switch {
	case len(x.tokens) == 0:
		return fmt.Errorf("the phrase for %.40q has no words; give it some or remove it", constant)
	case len(x.tokens) > maxWords:
		return fmt.Errorf("the phrase has %d words, and the limit is %d; shorten it", len(x.tokens), maxWords)
	case constant == "":
		return errors.New("the constant is blank; write what the phrase stands for in a form")
	case kind == "":
		kind = typeOf(constant)
	}
	kind = text.Fold(strings.TrimSuffix(kind, "."))
	if x.fields.Len()+len(phrase)+len(constant)+len(kind) > math.MaxInt32 {
		return errors.New("the lexicon is larger than 2 GiB, which is the limit")
	}
	if !x.insert(constant, kind) {
		return nil
	}
	var end [3]uint32
	for i, field := range [...]string{phrase, constant, kind} {
		x.fields.WriteString(field)
		end[i] = uint32(x.fields.Len())
	}
	// People leave apostrophes out: ohare, mcdonalds.
	if slices.ContainsFunc(x.tokens, func(t text.Token) bool { return strings.Contains(t.Word, "'") }) {
		for i, token := range x.tokens {
			x.tokens[i].Word = strings.ReplaceAll(token.Word, "'", "")
		}
		x.insert(constant, kind)
	}
	x.ends = append(x.ends, end)
	return nil
}

// insert files the name being added under x.tokens, unless they already mean it.
func (x *Index) insert(constant, kind string) bool {
	var room [128]byte
	key := room[:0]
	for _, token := range x.tokens {
		key = appendKey(key, token.Word)
	}
	hash := maphash.Bytes(x.seed, key)
	whole := x.prefixes[hash]
	link, count := &whole.first, 0
	for ; *link != 0; link, count = &x.meanings[*link].next, count+1 {
		at := x.meanings[*link].name
		if int(at) == len(x.ends) {
			return false // the name being added
		}
		if _, otherConstant, otherKind := x.At(at); otherConstant == constant && otherKind == kind {
			return false
		}
	}
	if count == maxMeanings {
		return true
	}
	*link = uint32(len(x.meanings))
	x.meanings, x.prefixes[hash] = append(x.meanings, meaning{name: uint32(len(x.ends))}), whole
	for end := bytes.LastIndexByte(key, ' '); end > 0; end = bytes.LastIndexByte(key[:end], ' ') {
		hash := maphash.Bytes(x.seed, key[:end])
		prefix := x.prefixes[hash]
		if prefix.continues {
			break
		}
		prefix.continues = true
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
