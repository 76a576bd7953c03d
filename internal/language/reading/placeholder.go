package reading

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/purport/purport/internal/language/text"
)

// placeholderFor names a mention that follows the given arguments. No word can
// look like the result, since "<" and ">" are always words by themselves.
func placeholderFor(kind, constant string, earlier []Argument) string {
	word, number := asOneWord(kind), 0
	for i, a := range earlier {
		if a.Type == kind && a.Constant == constant {
			return a.Placeholder
		}
		repeated := slices.ContainsFunc(earlier[:i], func(b Argument) bool { return b.Placeholder == a.Placeholder })
		if !repeated && asOneWord(a.Type) == word {
			number++
		}
	}
	return "<" + word + strconv.Itoa(number) + ">"
}

// asOneWord makes a type one word, to which a number can be added.
func asOneWord(kind string) string {
	kind = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, kind)
	if kind == "" || strings.ContainsAny(kind[len(kind)-1:], text.Digits) {
		return kind + "_"
	}
	return kind
}

// PlaceholderKind recognises the placeholders that AddName makes.
func PlaceholderKind(symbol string) (kind string, ok bool) {
	if len(symbol) < 4 || symbol[0] != '<' || symbol[len(symbol)-1] != '>' {
		return "", false
	}
	kind = strings.TrimRight(symbol[1:len(symbol)-1], text.Digits)
	if kind == "" || len(kind) == len(symbol)-2 {
		return "", false
	}
	return kind, true
}

// Plain returns a placeholder as the benchmarks write theirs, city0 for
// <city0>, and any other symbol as it is.
func Plain(symbol string) string {
	if _, ok := PlaceholderKind(symbol); ok {
		return symbol[1 : len(symbol)-1]
	}
	return symbol
}
