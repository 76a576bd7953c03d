// Package text splits sentences into normalised words, and stems them.
//
// Case, sentence punctuation, odd spaces and curly quotes leave no trace in
// the words. Symbols inside a word (c++, -er, tcp/ip, 5:30) stay.
package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Digits lists those that numbers are written with.
const Digits = "0123456789"

// Token is one word of a sentence.
type Token struct {
	Word       string // normalised and case-folded
	Start, End int    // the bytes of the sentence that it came from
	Mended     bool   // Word is what those bytes were taken to be a slip for
}

// Tokenize returns the words of a sentence.
func Tokenize(sentence string) []Token {
	return AppendTokens(make([]Token, 0, min(len(sentence)/4+2, 64)), sentence)
}

// AppendTokens appends the words of a sentence to tokens.
func AppendTokens(tokens []Token, sentence string) []Token {
	start, previous := -1, ' ' // where the open word starts, and its last character
	finish := func(end int) {
		if start >= 0 {
			tokens = appendWord(tokens, sentence, start, end)
		}
		start, previous = -1, ' '
	}
	for i := 0; i < len(sentence); {
		if c := sentence[i]; 'a' <= c && c <= 'z' {
			if start < 0 {
				start = i
			}
			previous = rune(c)
			i++
			continue
		}
		r, size := plainRuneAt(sentence, i)
		next, _ := plainRuneAt(sentence, i+size)
		switch roleOf(previous, r, next) {
		case separates:
			finish(i)
		case standsAlone:
			finish(i)
			tokens = append(tokens, Token{Word: string(r), Start: i, End: i + size})
		case joins:
			if start < 0 {
				start = i
			}
			previous = r
		case invisible:
		}
		i += size
	}
	finish(len(sentence))
	return tokens
}

// Words returns the words of a sentence without their positions.
func Words(sentence string) []string {
	tokens := Tokenize(sentence)
	words := make([]string, len(tokens))
	for i, token := range tokens {
		words[i] = token.Word
	}
	return words
}

// NameWords returns the words of a constant, in which underscores stand for spaces.
func NameWords(name string) []string { return Words(strings.ReplaceAll(name, "_", " ")) }

// InWords returns an identifier, such as "findBus" or "order_status", as lower-case words.
func InWords(name string) string {
	var words strings.Builder
	words.Grow(len(name))
	previous, apart := ' ', false
	for _, r := range name {
		if strings.ContainsRune(" _-./:", r) {
			previous, apart = r, true
			continue
		}
		if words.Len() > 0 && (apart || unicode.IsLower(previous) && unicode.IsUpper(r)) {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToLower(r))
		previous, apart = r, false
	}
	return words.String()
}

// StartsWith reports whether tokens start with the given words.
func StartsWith(tokens []Token, words ...string) bool {
	for i, word := range words {
		if i >= len(tokens) || tokens[i].Word != word {
			return false
		}
	}
	return true
}

// role is what a character does to the word around it.
type role int

const (
	joins role = iota
	separates
	standsAlone
	invisible
)

// roleOf judges r between its neighbours; previous is a space at a word's start.
func roleOf(previous, r, next rune) role {
	joinsIf := func(inside bool) role {
		if inside {
			return joins
		}
		return separates
	}
	switch r {
	case ' ', '?', '!', ';', '"', '`', '(', ')', '[', ']', '{', '}':
		return separates
	case '<', '>', '%':
		return standsAlone
	case ',':
		return joinsIf(unicode.IsDigit(previous) && unicode.IsDigit(next))
	case ':', '\'':
		return joinsIf(isAlphanumeric(previous) && isAlphanumeric(next))
	case '.':
		return joinsIf(isAlphanumeric(next) && (previous == ' ' || isAlphanumeric(previous)))
	case '-':
		return joinsIf(isAlphanumeric(next))
	}
	switch {
	case unicode.IsControl(r), unicode.IsSpace(r), r == utf8.RuneError:
		return separates
	case r < utf8.RuneSelf:
		if r == '$' && (unicode.IsDigit(previous) || unicode.IsDigit(next)) {
			return standsAlone
		}
		return joins
	case unicode.Is(unicode.Cf, r):
		return invisible
	case unicode.IsPunct(r):
		return separates
	case unicode.Is(unicode.Sc, r), r == '°', '¼' <= r && r <= '¾':
		return standsAlone
	}
	return joins
}

func isAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// appendWord appends the word, or words, in sentence[start:end].
func appendWord(tokens []Token, sentence string, start, end int) []Token {
	// A word cannot begin inside an ellipsis or a double dash.
	if c := sentence[start]; (c == '.' || c == '-') && start > 0 && sentence[start-1] == c {
		start++
	}
	word := sentence[start:end]
	if !isASCII(word) {
		return appendSegments(tokens, sentence, start, end)
	}
	word = strings.ToLower(word)
	if isInitialism(word) {
		// "a.m." and "a.m" are one word, whether or not they end the sentence.
		word += "."
		if end < len(sentence) && sentence[end] == '.' {
			end++
		}
	}
	if sign := signBefore(tokens, sentence, start); sign >= 0 {
		word, start = "-"+word, sign
	}
	return append(tokens, Token{Word: word, Start: start, End: end})
}

// signBefore returns where the minus of a number starts, if it was typed as a dash or
// apart, or else -1. One that stands apart is more often a pause, unless a value is due.
func signBefore(tokens []Token, sentence string, start int) int {
	if c := sentence[start]; c < '0' || c > '9' {
		return -1
	}
	before := strings.TrimRight(sentence[:start], " ")
	dash, size := utf8.DecodeLastRuneInString(before)
	sign := len(before) - size
	if !unicode.Is(unicode.Dash, dash) || sign > 0 && sentence[sign-1] != ' ' {
		return -1
	}
	previous := ""
	if len(tokens) > 0 {
		previous = tokens[len(tokens)-1].Word
	}
	if slices.Contains(beforeValues, previous) || len(before) == start && !strings.ContainsAny(previous, Digits) {
		return sign
	}
	return -1
}

var beforeValues = []string{"to", "at", "of", "by", "is", "than", "above", "below", "over", "under", "from"}

// isInitialism reports whether word is single letters joined by full stops.
func isInitialism(word string) bool {
	if len(word) < 3 || len(word)%2 == 0 {
		return false
	}
	for i := range len(word) {
		if c := word[i]; i%2 == 1 && c != '.' || i%2 == 0 && (c < 'a' || c > 'z') {
			return false
		}
	}
	return true
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
