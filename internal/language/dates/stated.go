package dates

import (
	"time"

	"github.com/purport/purport/internal/language/text"
)

// These read what is stated outright, for a parser that has no now and matches it
// against the dates that it knows. Words may include commas. A length of 0 says that
// they start with nothing of the sort.

// opening cuts up the first words, unless no phrase starts with the very first.
func opening(words []text.Token) (*parser, bool) {
	const reach = 12 // more than any of these cover
	if first := lex("", words[:min(len(words), 1)]); !first.seek() || first.at > 0 {
		return nil, false
	}
	return lex("", words[:min(len(words), reach)]), true
}

// covered returns how many words lie before the cursor, or 0 if it is inside one.
func (p *parser) covered() int {
	if p.at == 0 || !p.pieces[p.at-1].last {
		return 0
	}
	return p.pieces[p.at-1].token + 1
}

// FieldsAt reads the date that words start with, if it has a month and a day in an order
// that is certain: "2016-11-09", "November 9th, 2016" or "9 Nov".
func FieldsAt(words []text.Token) (fields Fields, length int) {
	p, ok := opening(words)
	if !ok || !p.isNumber(0) && !p.is(0, monthNames) {
		return Fields{}, 0
	}
	w, _ := longest(p, p.monthFirst, p.dayFirst, func() (written, bool) {
		w, ok := p.numeric()
		return w, ok && len(p.word(0)) == 4 && p.glued(1)
	})
	if length = p.covered(); length == 0 || w.years != nil {
		return Fields{}, 0
	}
	return w.Fields, length
}

// ClockAt reads the time that words start with, if it can be nothing else, as minutes
// after midnight: "15:00", "3 pm", "noon". A following "in the evening" settles the half
// of the day, but is not covered; without one, 3:00 is as it stands.
func ClockAt(words []text.Token) (minutes, length int) {
	p, ok := opening(words)
	if !ok {
		return 0, 0
	}
	c, ok := p.clock()
	if length = p.covered(); !ok || c.bare || c.loose || c.vague || length == 0 {
		return 0, 0
	}
	seconds := c.seconds + c.lead
	for end := p.at + 3; p.at < end && !p.is(p.at, rangeWords); p.at++ {
		if word := p.word(p.at); c.either && in(word, "morning afternoon evening night tonight") {
			within, named := parts[word]
			if !named {
				within = parts["night"]
			}
			all, _ := c.readings(&within, Settings{})
			seconds = all[0]
			break
		}
	}
	return (seconds + daySeconds) % daySeconds / 60, length
}

// WeekdayNamed reads the name of a day of the week, or its abbreviation.
func WeekdayNamed(word string) (time.Weekday, bool) {
	if full, ok := spellings[word]; ok {
		word = full
	}
	i := position(word, weekdayNames)
	return time.Weekday((i + 1) % 7), i >= 0
}
