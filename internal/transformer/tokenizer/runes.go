package tokenizer

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/rangetable"
)

// The library takes its categories from Unicode 8 and its normal forms from
// Unicode 9, and the models were trained with it. So later characters are plain
// letters here, and the few that have changed category keep the old one.
var (
	unicode8 = rangetable.Assigned("8.0.0")
	unicode9 = rangetable.Assigned("9.0.0")
)

// dropped is what a mapping of characters returns to remove one.
const dropped = -1

func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf { // here symbols count too
		return '!' <= r && r <= '/' || ':' <= r && r <= '@' || '[' <= r && r <= '`' || '{' <= r && r <= '~'
	}
	return r == 0x166D || r == 0x111C9 || unicode.IsPunct(r) && unicode.Is(unicode8, r)
}

// isWord is \w of Unicode's regular expressions.
func isWord(r rune) bool {
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic, unicode.Join_Control)
}

// isIdeograph follows the library, whose sixth block starts 256 characters late.
func isIdeograph(r rune) bool {
	return 0x4E00 <= r && r <= 0x9FFF || 0x3400 <= r && r <= 0x4DBF || 0xF900 <= r && r <= 0xFAFF ||
		0x20000 <= r && r <= 0x2A6DF || 0x2A700 <= r && r <= 0x2B81F ||
		0x2B920 <= r && r <= 0x2CEAF || 0x2F800 <= r && r <= 0x2FA1F
}

// cleanBERT drops control characters and makes all white space a space.
func cleanBERT(r rune) rune {
	switch {
	case r == '\t' || r == '\n' || r == '\r':
		return ' '
	case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && unicode.Is(unicode8, r):
		return dropped
	case unicode.IsSpace(r):
		return ' '
	}
	return r
}

// cleanNMT is SentencePiece's counterpart of cleanBERT.
func cleanNMT(r rune) rune {
	switch r {
	case '\t', '\n', '\f', '\r', 0x1680, 0x200B, 0x200C, 0x200D, 0x200E, 0x200F, 0x2028, 0x2029, 0x2581, 0xFEFF, 0xFFFD:
		return ' '
	}
	if 0 < r && r < ' ' || r == 0x7F || r == 0x8F || r == 0x9F {
		return dropped
	}
	return r
}

func dropNonspacingMark(r rune) rune {
	switch r {
	case 0x1734, 0x1171E:
		return dropped
	case 0x1885, 0x1886, 0xA9BD, 0x111C9:
		return r
	}
	if unicode.Is(unicode.Mn, r) && unicode.Is(unicode8, r) {
		return dropped
	}
	return r
}

func dropMark(r rune) rune {
	if r == 0x1CF2 || r == 0x1CF3 || r != 0x111C9 && unicode.IsMark(r) && unicode.Is(unicode9, r) {
		return dropped
	}
	return r
}

// lower adds the two capitals that Unicode 16 gave to old letters, for which
// the library is newer than Go.
func lower(r rune) rune {
	switch r {
	case 0xA7CB:
		return 'ɤ'
	case 0xA7DC:
		return 'ƛ'
	}
	return unicode.ToLower(r)
}
