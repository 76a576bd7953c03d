package number

import (
	"strconv"
	"strings"

	"github.com/purport/purport/internal/text"
)

// class is the part that a word plays in a number.
type class int

const (
	none  class = iota
	zero        // only by itself, or after a point
	unit        // 1 to 9
	teen        // 10 to 19
	tens        // 20 to 90
	mixed       // twenty-one
	hundred
	scale // thousand and up
)

type numberWord struct {
	value   int64
	class   class
	ordinal bool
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
	if a, b := cardinal(word[:dash]), lookup(word[dash+1:]); a.class == tens && b.class == unit {
		return numberWord{a.value + b.value, mixed, b.ordinal}
	}
	return numberWord{}
}

func lookup(word string) numberWord {
	var base string
	switch word {
	case "first":
		base = "one"
	case "second":
		base = "two"
	case "third":
		base = "three"
	case "fifth":
		base = "five"
	case "eighth":
		base = "eight"
	case "ninth":
		base = "nine"
	case "twelfth":
		base = "twelve"
	default:
		if stem, ok := strings.CutSuffix(word, "ieth"); ok {
			base = stem + "y"
		} else {
			base = strings.TrimSuffix(word, "th")
		}
	}
	w := cardinal(base)
	w.ordinal = base != word
	return w
}

// cardinal is a switch, which unlike a map costs nothing at start-up.
func cardinal(word string) numberWord {
	switch word {
	case "zero":
		return numberWord{value: 0, class: zero}
	case "one":
		return numberWord{value: 1, class: unit}
	case "two":
		return numberWord{value: 2, class: unit}
	case "three":
		return numberWord{value: 3, class: unit}
	case "four":
		return numberWord{value: 4, class: unit}
	case "five":
		return numberWord{value: 5, class: unit}
	case "six":
		return numberWord{value: 6, class: unit}
	case "seven":
		return numberWord{value: 7, class: unit}
	case "eight":
		return numberWord{value: 8, class: unit}
	case "nine":
		return numberWord{value: 9, class: unit}
	case "ten":
		return numberWord{value: 10, class: teen}
	case "eleven":
		return numberWord{value: 11, class: teen}
	case "twelve":
		return numberWord{value: 12, class: teen}
	case "thirteen":
		return numberWord{value: 13, class: teen}
	case "fourteen":
		return numberWord{value: 14, class: teen}
	case "fifteen":
		return numberWord{value: 15, class: teen}
	case "sixteen":
		return numberWord{value: 16, class: teen}
	case "seventeen":
		return numberWord{value: 17, class: teen}
	case "eighteen":
		return numberWord{value: 18, class: teen}
	case "nineteen":
		return numberWord{value: 19, class: teen}
	case "twenty":
		return numberWord{value: 20, class: tens}
	case "thirty":
		return numberWord{value: 30, class: tens}
	case "forty":
		return numberWord{value: 40, class: tens}
	case "fifty":
		return numberWord{value: 50, class: tens}
	case "sixty":
		return numberWord{value: 60, class: tens}
	case "seventy":
		return numberWord{value: 70, class: tens}
	case "eighty":
		return numberWord{value: 80, class: tens}
	case "ninety":
		return numberWord{value: 90, class: tens}
	case "hundred":
		return numberWord{value: 100, class: hundred}
	case "thousand":
		return numberWord{value: 1e3, class: scale}
	case "million":
		return numberWord{value: 1e6, class: scale}
	case "billion":
		return numberWord{value: 1e9, class: scale}
	}
	return numberWord{}
}

// inWords reads "two hundred and five", "a thousand", "twenty-first", "two point
// five" and "one and a half".
func inWords(tokens []text.Token) (Number, bool) {
	var total, group int64 // group is the part below the last scale
	lastScale, last, n := int64(1e12), none, Number{Spelt: true}
	for i := 0; i < len(tokens) && !n.Ordinal; i++ {
		w := wordAt(tokens, i)
		if w.class == none {
			word := tokens[i].Word
			if word == "a" && i == 0 {
				group, last = 1, mixed // only "hundred" or a scale can follow
				continue
			}
			if next := word == "and" && last >= hundred && n.Tokens == i; next && wordAt(tokens, i+1).class < hundred {
				continue
			}
			break
		}
		small := w.class > zero && w.class < hundred
		switch {
		case w.class == zero && i == 0:
		case small && (last == none || last >= hundred), w.class == unit && last == tens:
			group += w.value
		case w.class == hundred && (i == 0 || group > 0 && group < 100):
			group = max(group, 1) * 100
		case w.class == scale && group > 0 && w.value < lastScale:
			total, group, lastScale = total+group*w.value, 0, w.value
		default:
			return finish(n, total+group, tokens)
		}
		if last, n.Tokens, n.Ordinal = w.class, i+1, w.ordinal; last == zero {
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
	fraction := ""
	if rest := tokens[n.Tokens:]; !n.Ordinal && startsWith(rest, "and", "a", "half") {
		fraction, n.Tokens = "5", n.Tokens+3
	} else if !n.Ordinal && startsWith(rest, "point") {
		for w := wordAt(rest, 1); (w.class == zero || w.class == unit) && !w.ordinal; w = wordAt(rest, 1+len(fraction)) {
			fraction += strconv.FormatInt(w.value, 10)
		}
		if fraction != "" {
			n.Tokens += 1 + len(fraction)
		}
	}
	n.Value = tidy(strconv.FormatInt(whole, 10), fraction)
	return n, true
}

func startsWith(tokens []text.Token, words ...string) bool {
	for i, word := range words {
		if i >= len(tokens) || tokens[i].Word != word {
			return false
		}
	}
	return true
}
