// Package slips mends a sentence's mistyped words and names. It changes only what a word is
// read as, never the text, so that whatever a form copies stays as typed.
package slips

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/purport/purport/internal/language/lexicon"
	"github.com/purport/purport/internal/language/number"
	"github.com/purport/purport/internal/language/text"
	"github.com/purport/purport/internal/language/wordclass"
)

// Name stands for any name or number, and Edge for a sentence's ends, among a word's neighbours.
const (
	Name = "<>"
	Edge = ""
)

// A Mender is what a model knows of words.
type Mender struct {
	// Count returns how often the examples have a word, and Follows whether they have two in a row.
	Count   func(word string) int
	Follows func(first, second string) bool
	// IsWord, if set, is a dictionary.
	IsWord func(word string) bool
	// Alphabet has the letters that may have been dropped or missed.
	Alphabet []rune
	Names    []*lexicon.Index
}

// A Correction is some bytes of a sentence, and what they are read as.
type Correction struct {
	Start, End int
	Read       string
	// Name says that they are read as a name of a lexicon.
	Name bool
}

// mostMended bounds the unknown words of one sentence that are looked into.
const mostMended = 24

// Mend returns a sentence's words as they were meant, and what it changed. The tokens stay as they are.
func (m *Mender) Mend(tokens []text.Token) ([]text.Token, []Correction) {
	s := &sentence{Mender: m, tokens: tokens, names: m.named(tokens, true)}
	for i, tried := 0, 0; i < len(s.tokens) && tried < mostMended; i++ {
		if s.unknown(i) {
			tried++
		}
		if c, ok := s.best(i); ok {
			s.apply(i, c)
			i += len(c.words) - 1
		}
	}
	return s.tokens, s.corrections
}

type sentence struct {
	*Mender
	tokens      []text.Token
	names       []int // see named
	corrections []Correction
	trial       []text.Token
}

// InNames marks the tokens that are part of a name.
func (m *Mender) InNames(tokens []text.Token) []bool {
	named := make([]bool, len(tokens))
	for i, length := range m.named(tokens, false) {
		named[i] = length > 0
	}
	return named
}

// named returns, for each token, the length of the longest name, or number, that covers it.
func (m *Mender) named(tokens []text.Token, numbers bool) []int {
	lengths := make([]int, len(tokens))
	for start := range tokens {
		length := 0
		if n, ok := number.At(tokens[start:]); ok && numbers {
			length = n.Tokens
		}
		for _, names := range m.Names {
			names.Find(tokens[start:], func(match lexicon.Match) { length = max(length, match.Tokens) })
		}
		for i := start; i < start+length; i++ {
			lengths[i] = max(lengths[i], length)
		}
	}
	return lengths
}

func (s *sentence) unknown(i int) bool { return s.names[i] == 0 && s.Count(s.tokens[i].Word) == 0 }

// neighbour returns token i as Follows takes it.
func (s *sentence) neighbour(i int) string {
	switch {
	case i < 0 || i >= len(s.tokens):
		return Edge
	case s.names[i] > 0:
		return Name
	}
	return s.tokens[i].Word
}

// A candidate is some words to read in the place of one token, or of a few.
type candidate struct {
	words    []string
	replaces int
	slip     slip

	name          string // the phrase of the name that it completes, if any
	before, after int    // the other tokens of that name
	fit           int    // how many of its two sides the examples have
	count         int
}

// best returns the one plausible reading of token i, if there is one.
func (s *sentence) best(i int) (best candidate, found bool) {
	var rival candidate
	s.candidates(i, func(c candidate) {
		if !s.weigh(i, &c) || !s.plausible(i, c) || found && slices.Equal(c.words, best.words) {
			return
		}
		if c.words = slices.Clone(c.words); !found || c.rank() > best.rank() || c.rank() == best.rank() && c.count > best.count {
			best, rival, found = c, best, true
		} else if rival.words == nil || c.rank() >= rival.rank() {
			rival = c
		}
	})
	const clearly = 3
	return best, found && (rival.words == nil || rival.rank() < best.rank() || best.count >= clearly*rival.count)
}

func (c candidate) rank() int { return 2*(c.fit+c.before+c.after+c.replaces) - int(c.slip) }

// weigh completes a candidate, and reports whether the model knows its words.
func (s *sentence) weigh(i int, c *candidate) bool {
	first, last := c.words[0], c.words[len(c.words)-1]
	switch {
	case s.findName(i, c):
		first, last, c.count = Name, Name, 1
	case s.names[i] > 0 || c.replaces > 2:
		return false
	default:
		for k, word := range c.words {
			count := s.Count(word)
			if count == 0 && len(c.words) > 1 && s.isName(word) {
				count, word = 1, Name
			} else if count == 0 && (len(word) < 5 || c.slip > usual || !wordclass.IsWord(word) && !slices.Contains(calendar, word)) {
				return false
			}
			if last = word; k == 0 {
				first, c.count = word, max(count, 1)
			}
		}
	}
	left, right := i-c.before-1, i+c.replaces+c.after
	for side, seen := range [...]bool{s.Follows(s.neighbour(left), first), s.Follows(last, s.neighbour(right))} {
		if seen || side == 1 && right < len(s.tokens) && s.unknown(right) && c.fit > 0 {
			c.fit++
		}
	}
	return true
}

func (s *sentence) isName(word string) (found bool) {
	alone := []text.Token{{Word: word}}
	_, found = number.At(alone)
	for _, names := range s.Names {
		names.Find(alone, func(lexicon.Match) { found = true })
	}
	return found
}

// findName looks for a name that has all of a candidate's words, and is longer than any
// that the token is in already.
func (s *sentence) findName(i int, c *candidate) bool {
	const reach = 3
	if len(s.Names) == 0 {
		return false
	}
	from := max(0, i-reach)
	s.trial = append(s.trial[:0], s.tokens[from:i]...)
	for _, word := range c.words {
		s.trial = append(s.trial, text.Token{Word: word})
	}
	end := len(s.trial)
	s.trial = append(s.trial, s.tokens[i+c.replaces:min(len(s.tokens), i+c.replaces+reach)]...)
	longest := s.names[i]
	for start := range i - from + 1 {
		for _, names := range s.Names {
			names.Find(s.trial[start:], func(m lexicon.Match) {
				if typed := m.Tokens - len(c.words) + c.replaces; start+m.Tokens >= end && typed > longest {
					c.name, c.before, c.after, longest = m.Phrase, i-from-start, start+m.Tokens-end, typed
				}
			})
		}
	}
	return c.name != ""
}

// isReal reports whether a word is one of the language, which only a usual slip turns another into.
func (s *sentence) isReal(word string) bool {
	return wordclass.IsWord(word) || strings.Contains(word, "'") || s.IsWord != nil && s.IsWord(word)
}

// plausible asks more of a candidate, the likelier it is that the typed word was meant.
func (s *sentence) plausible(i int, c candidate) bool {
	typed := s.tokens[i].Word
	length, inName := utf8.RuneCountInString(typed), c.before+c.after > 0
	switch {
	case c.slip == respelt:
		return true
	case c.replaces > 1:
		return c.name != "" || c.fit > 0
	case s.Count(typed) > 0:
		return c.fit == 2 && (!s.Follows(s.neighbour(i-1), typed) || !s.Follows(typed, s.neighbour(i+1)))
	case wordclass.Of(typed) == wordclass.Negation, c.slip > usual && wordclass.Of(c.words[0]) == wordclass.Negation, c.name == "" && c.words[0] == typed+"s":
		return false
	case s.isReal(typed):
		return c.slip == usual && (c.fit == 2 || inName)
	case s.IsWord != nil:
		return c.fit > 0 || inName || length > 3 || c.slip == usual && length > 2
	case c.slip == usual:
		return c.fit > 0 && (length > 2 || c.fit == 2) || inName || length > 5
	}
	return c.slip == nearby && (inName || length > 6 || length > 4 && c.fit > 0 || length > 3 && c.fit == 2)
}

func (s *sentence) apply(i int, c candidate) {
	start, end := s.tokens[i].Start, s.tokens[i+c.replaces-1].End
	correction := Correction{Start: s.tokens[i-c.before].Start, End: s.tokens[i+c.replaces+c.after-1].End, Read: c.name, Name: c.name != ""}
	read := make([]text.Token, len(c.words))
	for k, word := range c.words {
		read[k] = text.Token{Word: word, Start: start, End: end, Mended: true}
		if k < len(c.words)-1 { // only a word whose bytes are its letters is split
			read[k].End, start = start+len(word), start+len(word)
		}
		if c.name == "" {
			correction.Read += " "[:min(k, 1)] + word
		}
	}
	s.tokens = slices.Concat(s.tokens[:i], read, s.tokens[i+c.replaces:])
	// A name takes in the corrections of its earlier words.
	s.corrections = append(slices.DeleteFunc(s.corrections, func(earlier Correction) bool { return earlier.Start >= correction.Start }), correction)
	s.names = s.named(s.tokens, true)
}
