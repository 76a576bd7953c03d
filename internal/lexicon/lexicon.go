// Package lexicon indexes names, so that finding them in a sentence costs the
// same however many there are.
package lexicon

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/purport/purport/internal/text"
)

// MaxWords is the most words that a name may have.
const MaxWords = 32

// Name is one meaning of a phrase.
type Name struct{ Phrase, Constant, Type string }

// Index is a list of names and a trie of their phrases, flattened into a map.
type Index struct {
	names    []Name
	prefixes map[string]Entry
	tokens   []text.Token // scratch for Add
}

// Entry is what an index knows of a sequence of words.
type Entry struct {
	Rows      []int32 // the names with exactly these words, in the order added
	Continues bool    // a longer name starts with them
}

// New returns an empty index with room for size names.
func New(size int) *Index {
	return &Index{names: make([]Name, 0, size), prefixes: make(map[string]Entry, size+size/4)}
}

// Names returns the names in the order added. The caller must not change them.
func (x *Index) Names() []Name {
	if x == nil {
		return nil
	}
	return x.names
}

// Find looks up the words that AppendKey has joined.
func (x *Index) Find(key []byte) Entry { return x.prefixes[string(key)] }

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
// of its constant, or else "name". A repeated name is dropped.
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
	row := int32(len(x.names))
	x.names = append(x.names, name)
	if !x.insert(row) {
		x.names = x.names[:row]
	} else if strings.ContainsAny(name.Phrase, "'’") {
		// People leave apostrophes out: ohare, mcdonalds.
		for i, token := range x.tokens {
			x.tokens[i].Word = strings.ReplaceAll(token.Word, "'", "")
		}
		x.insert(row)
	}
	return nil
}

// insert files a row under x.tokens, unless an equal one is there.
func (x *Index) insert(row int32) bool {
	name := x.names[row]
	var room [128]byte
	buffer := room[:0]
	for _, token := range x.tokens {
		buffer = AppendKey(buffer, token.Word)
	}
	key := name.Phrase // most keys share their phrase's bytes
	if key != string(buffer) {
		key = string(buffer)
	}
	entry := x.prefixes[key]
	for _, other := range entry.Rows {
		if x.names[other].Constant == name.Constant && x.names[other].Type == name.Type {
			return false
		}
	}
	if len(entry.Rows) < maxMeanings {
		entry.Rows = append(entry.Rows, row)
	}
	x.prefixes[key] = entry
	for end := strings.LastIndexByte(key, ' '); end > 0; end = strings.LastIndexByte(key[:end], ' ') {
		prefix := x.prefixes[key[:end]]
		if prefix.Continues {
			break
		}
		prefix.Continues = true
		x.prefixes[key[:end]] = prefix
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
	return strings.Map(func(r rune) rune {
		if r < ' ' {
			return ' '
		}
		return r
	}, strings.TrimSpace(field))
}
