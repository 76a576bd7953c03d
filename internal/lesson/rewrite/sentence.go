// Package rewrite rewords sentences by rules, from a user's own words into those
// that a model knows. Package induce finds the rules.
package rewrite

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/text"
)

// A Sentence is text, cut into units.
type Sentence struct {
	Text  string
	Units []Unit
}

// A Unit is a word or a whole name.
type Unit struct {
	// Key is its normalised words, joined by spaces.
	Key        string
	Start, End int // in bytes
	// Names has what it may stand for, likeliest first. A mere word has none.
	Names []Name
	// Taught says that only a lesson makes it a name.
	Taught bool
}

// A Name is a constant, and the kind of placeholder that stands for it.
type Name struct {
	Kind     string `json:"kind"`
	Constant string `json:"constant"`
}

// IsName reports whether the unit stands for a constant.
func (u Unit) IsName() bool { return len(u.Names) > 0 }

// Same reports whether two units are one word, or can name one thing.
func (u Unit) Same(v Unit) bool {
	return u.Key == v.Key || slices.ContainsFunc(u.Names, func(n Name) bool { return slices.Contains(v.Names, n) })
}

const possessive = "'s"

// Read cuts a sentence as its likeliest reading does.
func Read(p *pipeline.Pipeline, sentence string, lexicons ...*data.Lexicon) (Sentence, error) {
	readings, err := p.Read(sentence, lexicons...)
	if err != nil {
		return Sentence{}, err
	}
	units := unitsOf(p, readings[0])
	for _, reading := range readings[1:] {
		for _, other := range unitsOf(p, reading) {
			i := slices.IndexFunc(units, func(u Unit) bool { return u.Start == other.Start && u.End == other.End })
			if i >= 0 && units[i].IsName() && other.IsName() && !slices.Contains(units[i].Names, other.Names[0]) {
				units[i].Names = append(units[i].Names, other.Names[0])
			}
		}
	}
	return Sentence{sentence, units}, nil
}

func unitsOf(p *pipeline.Pipeline, reading pipeline.Sentence) []Unit {
	units, end := make([]Unit, 0, len(reading.Words)), 0
	for i, word := range reading.Words {
		surface := reading.Surface[i]
		start := end + strings.Index(reading.Text[end:], surface)
		end = start + len(surface)
		if name, ok := NameOf(p, reading, word); ok {
			units = append(units, Unit{Key: keyOf(p, surface), Start: start, End: end, Names: []Name{name}})
		} else if owner, ok := strings.CutSuffix(reading.Copies[i], possessive); ok && owner != "" {
			// A word that is taught later must be found before its 's too.
			_, s := utf8.DecodeLastRuneInString(surface)
			_, apostrophe := utf8.DecodeLastRuneInString(surface[:len(surface)-s])
			cut := end - s - apostrophe
			units = append(units, Unit{Key: p.StemWord(owner), Start: start, End: cut}, Unit{Key: p.StemWord(possessive), Start: cut, End: end})
		} else {
			units = append(units, Unit{Key: word, Start: start, End: end})
		}
	}
	return units
}

// NameOf returns what a word or symbol stands for, if it is a placeholder.
func NameOf(p *pipeline.Pipeline, reading pipeline.Sentence, word string) (Name, bool) {
	kind, ok := p.IsPlaceholder(word)
	if !ok {
		return Name{}, false
	}
	for _, a := range reading.Arguments {
		if a.Placeholder == word {
			return Name{kind, a.Constant}, true
		}
	}
	return Name{kind, word}, true // the data came with placeholders
}

func keyOf(p *pipeline.Pipeline, phrase string) string {
	words := text.Words(phrase)
	for i, word := range words {
		words[i] = p.StemWord(word)
	}
	return strings.Join(words, " ")
}

// A Span is the units from From up to To.
type Span struct{ From, To int }

// Len returns the number of units.
func (s Span) Len() int { return s.To - s.From }

// Contains reports whether t lies within s.
func (s Span) Contains(t Span) bool { return s.From <= t.From && t.To <= s.To }

// All returns the span of the whole sentence.
func (s Sentence) All() Span { return Span{0, len(s.Units)} }

// In returns a span's units.
func (s Sentence) In(span Span) []Unit { return s.Units[span.From:span.To] }

// Typed returns a span as it was typed.
func (s Sentence) Typed(span Span) string {
	if span.Len() == 0 {
		return ""
	}
	return s.Text[s.Units[span.From].Start:s.Units[span.To-1].End]
}

// Key returns the keys of a span, joined by spaces.
func (s Sentence) Key(span Span) string {
	if span.Len() == 1 {
		return s.Units[span.From].Key
	}
	var key strings.Builder
	for i, u := range s.In(span) {
		if i > 0 {
			key.WriteByte(' ')
		}
		key.WriteString(u.Key)
	}
	return key.String()
}

// join appends a piece of text, with a space if two words would run together.
func join(text []byte, piece string) []byte {
	last, _ := utf8.DecodeLastRune(text)
	first, _ := utf8.DecodeRuneInString(piece)
	if inWord(last) && inWord(first) {
		text = append(text, ' ')
	}
	return append(text, piece...)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
