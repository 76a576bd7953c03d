package lattice

import (
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/number"
	"github.com/purport/purport/internal/language/numeral"
	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/language/text"
)

// LearnNumerals finds how forms write numbers. Each way takes the type that the
// lexicon gives to numbers written so, if it has any.
func (f Finder) LearnNumerals(samples []corpus.Sample) []numeral.Numeral {
	numerals := numeral.Learn(samples)
	for i := range numerals {
		for _, name := range f.Names.Names() {
			if f.Wrappers[name.Type] != "" {
				name.Constant = f.Symbols(name.Type, name.Constant)[0]
			}
			if numerals[i].Writes(name.Constant) {
				numerals[i].Type = name.Type
				break
			}
		}
	}
	return numerals
}

// appendNumbers appends the numbers and times that begin at a token, once for
// each way of writing them.
func (f Finder) appendNumbers(mentions []Mention, tokens []text.Token, start int) []Mention {
	value, isNumber := number.At(tokens[start:])
	clock, isClock := number.ClockAt(tokens[start:])
	if !isNumber && !isClock {
		return mentions
	}
	if clock.Half != "" && clock.Minute != 0 && strings.Contains(value.Value, ".") {
		isNumber = false // 10.30 pm is not 10.3 of anything
	}
	for i := range f.Numerals {
		n := &f.Numerals[i]
		add := func(m Mention, length int, written string) {
			if m.Start, m.End, m.Kind, m.numeral = start, start+length, n.Type, n; written != "" {
				m.Constant = n.Prefix + written + n.Suffix
				mentions = append(mentions, m)
			}
		}
		switch {
		case !n.IsClock():
			if isNumber && (n.Ordinals || !value.Ordinal) {
				add(Mention{shape: shapeOf(value), Rest: value.Unit}, value.Tokens, n.Write(value, f.Notation.Kind))
			}
		case isClock:
			shape := "time"
			if clock.Bare {
				shape = "bare time " + shapeOf(value)
			}
			if strings.HasSuffix(n.Format, "|") {
				m, length := Mention{shape: shape}, clock.Tokens
				if clock.Attached {
					m.Rest = clock.Half
				} else if clock.Half != "" {
					length--
				}
				add(m, length, numeral.FormatClock(n.Format, clock.Hour, clock.Minute))
				continue
			}
			if !clock.EitherHalf {
				add(Mention{shape: shape}, clock.Tokens, numeral.FormatClock(n.Format, clock.Hour, clock.Minute))
				continue
			}
			// Until the data shows otherwise, people mean the waking hours.
			early := 0
			if clock.Hour < 7 {
				early = 1
			}
			add(Mention{shape: shape + " as said", rank: early}, clock.Tokens, numeral.FormatClock(n.Format, clock.Hour, clock.Minute))
			add(Mention{shape: shape + " later", rank: 1 - early}, clock.Tokens, numeral.FormatClock(n.Format, (clock.Hour+12)%24, clock.Minute))
		}
	}
	return mentions
}

// Placed returns an argument's constant as its slot has such written. Numbers that are
// quoted in one place and bare in another share their placeholders.
func (f Finder) Placed(a reading.Argument, at notation.Slot) string {
	fits := func(n numeral.Numeral) bool { return n.Type == a.Type && !n.IsClock() && n.Allows(at) }
	own := slices.IndexFunc(f.Numerals, func(n numeral.Numeral) bool { return n.Type == a.Type && n.Writes(a.Constant) })
	if due := slices.IndexFunc(f.Numerals, fits); own >= 0 && due >= 0 && !f.Numerals[own].IsClock() && !fits(f.Numerals[own]) {
		if value, ok := number.At(text.Tokenize(a.Phrase)); ok {
			n := &f.Numerals[due]
			return n.Prefix + n.Write(value, f.Notation.Kind) + n.Suffix
		}
	}
	return a.Constant
}

// shapeOf sorts numbers into the few kinds that the prior tells apart.
func shapeOf(n number.Number) string {
	switch {
	case n.Ordinal:
		return "ordinal"
	case n.Spelt:
		return "spelt"
	case n.Unit != "":
		return "with unit"
	case strings.Contains(n.Value, "."):
		return "decimal"
	}
	return "######"[:min(len(n.Value), 6)]
}
