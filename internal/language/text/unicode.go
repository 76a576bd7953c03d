package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// plainRuneAt decodes the character at s[i:], as plainRune sees it. Past the
// end it is a space.
func plainRuneAt(s string, i int) (r rune, size int) {
	if i >= len(s) {
		return ' ', 0
	}
	if s[i] < utf8.RuneSelf {
		return rune(s[i]), 1
	}
	r, size = utf8.DecodeRuneInString(s[i:])
	return plainRune(r), size
}

// plainRune maps typographic and full-width characters to those of a keyboard.
func plainRune(r rune) rune {
	switch {
	case r == '’', r == '‘', r == 'ʼ', r == '´', r == '′':
		return '\''
	case r == '‐', r == '‑', r == '−':
		return '-'
	case '！' <= r && r <= '～':
		return r - '！' + '!'
	}
	return r
}

// Fold returns the form of a word under which all its spellings are equal:
// compatibility-normalised, case-folded and free of invisible characters.
func Fold(word string) string {
	if isASCII(word) {
		return strings.ToLower(word)
	}
	word = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return plainRune(r)
	}, word)
	word = norm.NFKC.String(cases.Fold().String(norm.NFKC.String(word)))
	// A few ligatures and signs expand to text that would split a word.
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '(' || r == ')' {
			return -1
		}
		return r
	}, word)
}

// appendSegments appends the words of sentence[start:end], which has no
// spaces. Unicode's word boundaries apply beside emoji and scripts that are
// written without spaces; elsewhere they would cut c++ or saint-étienne.
func appendSegments(tokens []Token, sentence string, start, end int) []Token {
	from, previousAlone := start, false
	cut := func(to int) {
		if word := Fold(sentence[from:to]); word != "" {
			tokens = append(tokens, Token{Word: word, Start: from, End: to})
		}
		from = to
	}
	for segments := words.FromString(sentence[start:end]); segments.Next(); {
		first, _ := utf8.DecodeRuneInString(segments.Value())
		alone := isUnspaced(first)
		if alone || previousAlone {
			cut(start + segments.Start())
		}
		previousAlone = alone
	}
	cut(end)
	return tokens
}

func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.So, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}

// Unaccent removes the accents of Latin letters. Turkish has two letters i, whose capitals
// other languages fold wrongly, so they become one.
func Unaccent(word string) string {
	if isASCII(word) {
		return word
	}
	afterLatin := false
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r == 'ı' {
			r = 'i'
		}
		if !unicode.Is(unicode.Mn, r) {
			afterLatin = unicode.Is(unicode.Latin, r)
		} else if afterLatin {
			return -1
		}
		return r
	}, norm.NFD.String(word)))
}
