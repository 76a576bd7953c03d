package number

import (
	"slices"
	"strconv"
	"strings"

	"github.com/purport/purport/internal/language/text"
)

// magnitude says which number words may follow which.
type magnitude int

const (
	none  magnitude = iota
	zero            // only by itself, or after a point
	unit            // 1 to 9
	teen            // 10 to 19
	tens            // 20 to 90
	mixed           // twenty-one
	hundred
	scale // thousand and up
)

type numberWord struct {
	value     int64
	magnitude magnitude
	ordinal   bool
}

func wordAt(tokens []text.Token, i int) numberWord {
	if i >= len(tokens) {
		return numberWord{}
	}
	word := tokens[i].Word
	dash := strings.IndexByte(word, '-')
	if dash < 0 {
		return lookup(word)
	}
	if a, b := cardinal(word[:dash]), lookup(word[dash+1:]); a.magnitude == tens && b.magnitude == unit {
		return numberWord{a.value + b.value, mixed, b.ordinal}
	}
	return numberWord{}
}

func lookup(word string) numberWord {
	base := strings.TrimSuffix(word, "th")
	if i := slices.Index(irregularOrdinals[:], word); i > 0 {
		base = cardinals[i]
	} else if stem, ok := strings.CutSuffix(word, "ieth"); ok {
		base = stem + "y"
	}
	w := cardinal(base)
	w.ordinal = base != word
	return w
}

// cardinals and irregularOrdinals are arrays, which unlike maps cost nothing at start-up.
var (
	cardinals = [...]string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine",
		"ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
		"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
		"hundred", "thousand", "million", "billion",
	}
	irregularOrdinals = [...]string{1: "first", 2: "second", 3: "third", 5: "fifth", 8: "eighth", 9: "ninth", 12: "twelfth"}
)

func cardinal(word string) numberWord {
	switch i := int64(slices.Index(cardinals[:], word)); {
	case i < 0:
		return numberWord{}
	case i == 0:
		return numberWord{magnitude: zero}
	case i < 10:
		return numberWord{value: i, magnitude: unit}
	case i < 20:
		return numberWord{value: i, magnitude: teen}
	case i < 28:
		return numberWord{value: 10 * (i - 18), magnitude: tens}
	case word == "hundred":
		return numberWord{value: 100, magnitude: hundred}
	default:
		return numberWord{value: [...]int64{1e3, 1e6, 1e9}[i-29], magnitude: scale}
	}
}

// inWords reads "two hundred and five", "a thousand", "twenty-first", "two point
// five" and "one and a half".
func inWords(tokens []text.Token) (Number, bool) {
	var total, group int64 // group is the part below the last scale
	lastScale, last, n := int64(1e12), none, Number{Spelt: true}
	for i := 0; i < len(tokens) && !n.Ordinal; i++ {
		w := wordAt(tokens, i)
		if w.magnitude == none {
			word := tokens[i].Word
			if word == "a" && i == 0 {
				group, last = 1, mixed // only "hundred" or a scale can follow
				continue
			}
			if next := word == "and" && last >= hundred && n.Tokens == i; next && wordAt(tokens, i+1).magnitude < hundred {
				continue
			}
			break
		}
		small := w.magnitude > zero && w.magnitude < hundred
		switch {
		case w.magnitude == zero && i == 0:
		case small && (last == none || last >= hundred), w.magnitude == unit && last == tens:
			group += w.value
		case w.magnitude == hundred && (i == 0 || group > 0 && group < 100):
			group = max(group, 1) * 100
		case w.magnitude == scale && group > 0 && w.value < lastScale:
			total, group, lastScale = total+group*w.value, 0, w.value
		default:
			return finish(n, total+group, tokens)
		}
		if last, n.Tokens, n.Ordinal = w.magnitude, i+1, w.ordinal; last == zero {
			break
		}
	}
	return finish(n, total+group, tokens)
}

// finish gives a number its whole part, and the fraction that follows it.
func finish(n Number, whole int64, tokens []text.Token) (Number, bool) {
	if n.Tokens == 0 {
		return Number{}, false
	}
	rest, fraction := tokens[n.Tokens:], ""
	if digits, length := fractionAt(rest); !n.Ordinal && length > 0 {
		fraction, n.Tokens = digits, n.Tokens+length
	} else if !n.Ordinal && text.StartsWith(rest, "point") {
		for w := wordAt(rest, 1); (w.magnitude == zero || w.magnitude == unit) && !w.ordinal; w = wordAt(rest, 1+len(fraction)) {
			fraction += strconv.FormatInt(w.value, 10)
		}
		if fraction != "" {
			n.Tokens += 1 + len(fraction)
		}
	}
	n.Value = tidy(strconv.FormatInt(whole, 10), fraction)
	return n, true
}
