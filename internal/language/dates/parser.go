package dates

import (
	"strconv"
	"strings"

	"github.com/purport/purport/internal/language/number"
	"github.com/purport/purport/internal/language/text"
)

// parser is a cursor over pieces. A rule is a method that returns a value and whether
// it matched. One that fails may leave the cursor anywhere; longest puts it back.
type parser struct {
	words     []text.Token // one for each piece, as package number takes them
	pieces    []piece
	at        int
	depth     int
	wantsTime bool // 7.30 is then a time rather than July 30th
}

// These bound the work at each position, which keeps Find linear.
const (
	maxDepth       = 3 // "the day after the first Monday of next month"
	maxNumberWords = 8
)

// span is pieces[from:to].
type span struct{ from, to int }

func (s span) empty() bool { return s.from == s.to }

// longest applies the rule that reads furthest, or the first of several such.
func longest[T any](p *parser, rules ...func() (T, bool)) (best T, found bool) {
	start, end := p.at, p.at
	for _, rule := range rules {
		p.at = start
		if value, ok := rule(); ok && p.at > end {
			best, found, end = value, true, p.at
		}
	}
	p.at = end
	return best, found
}

// nested applies a rule that may lead back to its caller.
func nested[T any](p *parser, rule func() (T, bool)) (value T, ok bool) {
	if p.depth < maxDepth {
		p.depth++
		value, ok = longest(p, rule)
		p.depth--
	}
	return value, ok
}

func (p *parser) word(i int) string {
	if i < 0 || i >= len(p.words) {
		return ""
	}
	return p.words[i].Word
}

func (p *parser) is(i int, list string) bool { return in(p.word(i), list) }

func (p *parser) numeral(i int) bool { return digitsAt(p.word(i), 0) > 0 }

// glued reports whether piece i goes on with the token of the piece before it.
func (p *parser) glued(i int) bool {
	return i > 0 && i < len(p.pieces) && !p.pieces[i].first && p.pieces[i].token == p.pieces[i-1].token
}

// closes reports whether a clause ends before piece i.
func (p *parser) closes(i int) bool { return i >= len(p.words) || p.is(i, ". , please") }

// take moves over one word from each list in turn, or else over none.
func (p *parser) take(lists ...string) bool {
	for i, list := range lists {
		if !p.is(p.at+i, list) {
			return false
		}
	}
	p.at += len(lists)
	return true
}

// pick moves over a word of a list, and returns its position there.
func (p *parser) pick(list string) (int, bool) {
	i := position(p.word(p.at), list)
	if i >= 0 {
		p.at++
	}
	return i, i >= 0
}

// digits moves over a whole number that is written with so many digits.
func (p *parser) digits(fewest, most int) (int, bool) {
	word := p.word(p.at)
	if len(word) < fewest || len(word) > most || digitsAt(word, 0) != len(word) {
		return 0, false
	}
	n, err := strconv.Atoi(word)
	p.at++
	return n, err == nil
}

// numberAt reads the number, without a sign, that pieces i to end start with.
func (p *parser) numberAt(i, end int) (value float64, n number.Number, ok bool) {
	if end = min(end, len(p.words), i+maxNumberWords); i < 0 || i >= end {
		return 0, n, false
	}
	n, ok = number.At(p.words[i:end])
	if !ok || n.Unit != "" || strings.HasPrefix(n.Value, "-") {
		return 0, n, false
	}
	value, err := strconv.ParseFloat(n.Value, 64)
	return value, n, err == nil && value < 1e7
}

func (p *parser) isNumber(i int) bool {
	_, _, ok := p.numberAt(i, i+1)
	return ok || p.numeral(i)
}

// seek moves on to where a phrase may start, and reports whether there is such a place.
func (p *parser) seek() bool {
	for p.at < len(p.words) && !openers()[p.word(p.at)] && !p.isNumber(p.at) {
		p.at++
	}
	return p.at < len(p.words)
}

// whole moves over a whole number from low to high, in digits or words.
func (p *parser) whole(low, high int) (value int, ordinal, ok bool) {
	v, n, ok := p.numberAt(p.at, len(p.words))
	if !ok || strings.ContainsAny(p.word(p.at), ".,") || v != float64(int(v)) || int(v) < low || int(v) > high {
		return 0, false, false
	}
	p.at += n.Tokens
	return int(v), n.Ordinal || !n.Spelt && p.take("st nd rd th"), true
}

// measured reports whether the number before the cursor is an hour or an amount of
// time, and so no day or year.
func (p *parser) measured() bool {
	return p.is(p.at, "am pm % minute hour day week month year nights") || p.is(p.at, "o") && p.is(p.at+1, "clock")
}
