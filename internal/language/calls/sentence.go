package calls

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/language/text"
)

// A Sentence is one in which to find values.
type Sentence struct {
	Text     string
	Tokens   []text.Token
	Now      time.Time
	Settings dates.Settings
	Lexicons []*data.Lexicon
}

// NewSentence takes a nil turn, and nil lexicons.
func NewSentence(sentence string, turn *data.Turn, lexicons ...*data.Lexicon) *Sentence {
	return &Sentence{Text: sentence, Tokens: text.Tokenize(sentence), Now: Now(turn), Lexicons: lexicons}
}

// Now returns a turn's time, or else the clock's.
func Now(turn *data.Turn) time.Time {
	if turn == nil || turn.Now.IsZero() {
		return time.Now().Truncate(time.Second)
	}
	return turn.Now
}

// Typed returns some words as they were typed, on one line.
func (s *Sentence) Typed(from, to int) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(s.Text[s.Tokens[from].Start:s.Tokens[to-1].End], "")), " ")
}

// Negated reports whether a negation comes shortly before a word, in its clause.
func (s *Sentence) Negated(at int) bool {
	const reach = 4
	for i := at - 1; i >= max(0, at-reach) && !s.Pauses(i+1) && !joiners[s.Tokens[i].Word]; i-- {
		if negators[s.Tokens[i].Word] {
			return true
		}
	}
	return false
}

// Pauses reports whether a comma or a stop comes before a word.
func (s *Sentence) Pauses(word int) bool { return s.Stops(word) || s.marksBefore(word, ",") }

// Stops reports whether a sentence of the text ends before a word.
func (s *Sentence) Stops(word int) bool {
	const longestAbbreviation = 3 // as in "Dr." and "St."
	abbreviated := word > 0 && len(s.Tokens[word-1].Word) <= longestAbbreviation && s.HasCapital(word-1) && s.Text[s.Tokens[word-1].End-1] >= 'a' && !functionWords[s.Tokens[word].Word]
	return s.marksBefore(word, ";?!\n") || s.marksBefore(word, ".") && !abbreviated
}

func (s *Sentence) marksBefore(word int, marks string) bool {
	return word > 0 && strings.ContainsAny(s.Text[s.Tokens[word-1].End:max(s.Tokens[word].Start, s.Tokens[word-1].End)], marks)
}

// Capitalised reports whether there is such a word, with a capital that it would not have anyway.
func (s *Sentence) Capitalised(word int) bool {
	return word > 0 && word < len(s.Tokens) && s.HasCapital(word) && !s.Stops(word)
}

// HasCapital reports whether a word other than "I" starts with one.
func (s *Sentence) HasCapital(word int) bool {
	first, _ := utf8.DecodeRuneInString(s.Text[s.Tokens[word].Start:])
	pronoun, _, _ := strings.Cut(s.Tokens[word].Word, "'")
	return unicode.IsUpper(first) && pronoun != "i"
}
