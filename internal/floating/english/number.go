package english

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/language/number"
	"github.com/purport/purport/internal/language/text"
)

const scales = "hundred thousand million billion"

// asWords returns the tokens from i on as package number reads them, and how many
// tokens each run of words from the start covers. Tokenize cuts "twenty-one" and
// "o clock" finer than that package's own tokeniser does.
func asWords(tokens []Token, i int) (words []text.Token, covered []int) {
	covered = []int{0}
	for at := i; at < len(tokens); at++ {
		word := tokens[at].Text
		switch {
		case word == "-" && strings.HasSuffix(At(tokens, at-1).Text, "ty") && at > i:
			continue
		case word == "o" && At(tokens, at+1).Text == "clock":
			word, at = "oclock", at+1
		}
		words, covered = append(words, text.Token{Word: word}), append(covered, at+1-i)
	}
	return words, covered
}

// Number reads the number that starts at token i, such as "twenty-first" or
// "2 thousand". Its length in tokens is 0 if there is none.
func Number(tokens []Token, i int) (value float64, part PartOfSpeech, length int) {
	words, covered := asWords(tokens, i)
	isScale := func(word text.Token) bool { return In(word.Word, scales) }
	n, ok := number.At(words)
	if n.Tokens < len(words) && isScale(words[n.Tokens]) {
		// A scale is left over in "2 hundred thousand" and "one hundred and two
		// hundred". Then the number ends with its first run of scales.
		n, ok = number.At(words[:slices.IndexFunc(words, isScale)+1])
	}
	value, err := strconv.ParseFloat(n.Value, 64)
	for ; ok && !n.Ordinal && n.Tokens < len(words) && isScale(words[n.Tokens]); n.Tokens++ {
		value *= [...]float64{1e2, 1e3, 1e6, 1e9}[position(words[n.Tokens].Word, scales)]
	}
	switch {
	case !ok || n.Unit != "" || err != nil:
		return 0, 0, 0
	case n.Ordinal:
		return value, Ordinal, covered[n.Tokens]
	}
	return value, Cardinal, covered[n.Tokens]
}

// IsNumeral reports whether a token has a digit.
func IsNumeral(token Token) bool { return strings.ContainsAny(token.Text, text.Digits) }

// Clock reads the time of day that starts at token i, such as "15:00", "3 pm"
// or "noon", as minutes after midnight. Its length is 0 if there is none.
func Clock(tokens []Token, i int) (minutes, length int) {
	words, covered := asWords(tokens, i)
	minutes, n := dates.ClockAt(words)
	return minutes, covered[n]
}

// Date is a date as far as it was stated; other fields are 0.
type Date dates.Fields

// ReadDate reads the date that starts at token i: "2016-11-09", "November
// 9th, 2016" or "9 Nov". Its length is 0 if there is none.
func ReadDate(tokens []Token, i int) (date Date, length int) {
	words, covered := asWords(tokens, i)
	fields, n := dates.FieldsAt(words)
	return Date(fields), covered[n]
}

// Weekday reads the name of a day of the week.
func Weekday(token Token) (time.Weekday, bool) {
	if day, ok := dates.WeekdayNamed(token.Text); ok {
		return day, true
	}
	return dates.WeekdayNamed(token.Lemma)
}
