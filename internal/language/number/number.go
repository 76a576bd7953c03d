// Package number finds numbers and clock times among a sentence's words:
// digits in any language, and number words in English.
package number

import (
	"strconv"
	"strings"

	"github.com/purport/purport/internal/language/text"
)

// Number is a number that starts at the first of some tokens.
type Number struct {
	// Value is in plain decimal digits: "50000", "-2.5".
	Value string
	// Padded is Value with the zeros that were typed before it, as in a code, or "".
	Padded string
	// Tokens is how many tokens it covers.
	Tokens int
	// Unit is what follows it in its last token, as "km" does in "5km".
	Unit string
	// Ordinal marks "third" and "3rd", and Spelt a number in words.
	Ordinal, Spelt bool
}

// At returns the longest number that tokens start with.
func At(tokens []text.Token) (Number, bool) {
	if len(tokens) == 0 {
		return Number{}, false
	}
	if word := tokens[0].Word; word == "minus" || word == "negative" {
		n, ok := unsigned(tokens[1:])
		n.Value, n.Padded, n.Tokens = "-"+n.Value, "", n.Tokens+1
		return n, ok && !n.Ordinal && n.Value[1] != '-'
	}
	return unsigned(tokens)
}

func unsigned(tokens []text.Token) (Number, bool) {
	if len(tokens) == 0 {
		return Number{}, false
	}
	n, ok := inDigits(tokens[0].Word)
	if !ok {
		return inWords(tokens)
	}
	zeros := 0
	if n.Unit == "k" {
		zeros, n.Unit = 3, ""
	} else if w := wordAt(tokens, 1); n.Unit == "" && !n.Ordinal && w.magnitude >= hundred && !w.ordinal {
		zeros, n.Tokens = len(strconv.Itoa(int(w.value)))-1, 2
	}
	if zeros > 0 {
		whole, fraction, _ := strings.Cut(n.Value, ".")
		fraction += strings.Repeat("0", zeros)
		n.Value, n.Padded = tidy(whole+fraction[:zeros], fraction[zeros:]), ""
	} else if digits, length := fractionAt(tokens[1:]); length > 0 && n.Unit == "" && !n.Ordinal && !strings.Contains(n.Value, ".") {
		n.Value, n.Padded, n.Tokens = tidy(n.Value, digits), "", 1+length
	}
	return n, true
}

// fractionAt returns the decimals of the "1/2", "½" or "and a half" that follows a whole
// number, and its length in tokens. A third has no such decimals.
func fractionAt(tokens []text.Token) (digits string, length int) {
	switch {
	case len(tokens) == 0:
		return "", 0
	case text.StartsWith(tokens, "and", "a", "half"):
		return "5", 3
	}
	switch tokens[0].Word {
	case "1/2", "½":
		return "5", 1
	case "1/4", "¼":
		return "25", 1
	case "3/4", "¾":
		return "75", 1
	}
	return "", 0
}

// inDigits reads 30, -2.5, 2,5, 50,000, 3rd and 5km.
func inDigits(word string) (Number, bool) {
	if word[0] > '9' {
		return Number{}, false // the usual case, quickly
	}
	if len(word) > 1 && word[0] == '#' && isDigit(word[1]) {
		word = word[1:]
	}
	end := len(word) - len(strings.TrimLeft(strings.TrimPrefix(word, "-"), "0123456789.,"))
	digits, unit := word[:end], strings.TrimPrefix(word[end:], "-")
	if end == 0 || !isDigit(digits[end-1]) || strings.ContainsFunc(unit, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return Number{}, false
	}
	whole, fraction, decimal := strings.Cut(digits, ".")
	if groups := strings.Split(whole, ","); len(groups) == 2 && !decimal && len(groups[1]) != 3 {
		whole, fraction = groups[0], groups[1] // a decimal comma
	} else if len(groups) > 1 {
		if len(groups[len(groups)-1]) != 3 {
			return Number{}, false
		}
		whole = strings.Join(groups, "")
	}
	if strings.ContainsAny(fraction, ".,") {
		return Number{}, false
	}
	n := Number{Value: tidy(whole, fraction), Tokens: 1, Unit: unit}
	if len(digits) > 1 && digits[0] == '0' && strings.Trim(digits, text.Digits) == "" {
		n.Padded = digits
	}
	if unit == "st" || unit == "nd" || unit == "rd" || unit == "th" {
		n.Ordinal, n.Unit = true, ""
	}
	return n, true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// tidy joins the two parts of a number, without needless zeros.
func tidy(whole, fraction string) string {
	whole, negative := strings.CutPrefix(whole, "-")
	if whole = strings.TrimLeft(whole, "0"); whole == "" {
		whole = "0"
	}
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		whole += "." + fraction
	}
	if negative {
		return "-" + whole
	}
	return whole
}
