package dates

import (
	"slices"
	"strconv"
	"strings"
)

// Fields are a date as far as it was stated; the others are 0.
type Fields struct{ Year, Month, Day int }

// written is a date that is given by its fields.
type written struct {
	Fields
	years     *int // from now, in "March 3rd next year"
	swappable bool // Month and Day are 3/4
	weak      bool
	trailed   bool // by a number that may be its year or its hour: "January 1st 12"
}

func (w written) date() date {
	return date{written: &w, weak: w.weak, read: w.read}
}

func (w written) read(c setting) readings {
	if !w.swappable {
		r := w.readAs(c, w.Month, w.Day)
		r.doubt = w.trailed
		return r
	}
	first, other := w.readAs(c, w.Month, w.Day), w.readAs(c, w.Day, w.Month)
	if c.DayFirst {
		first, other = other, first
	}
	return readings{slices.Concat(first.all[:1], other.all, first.all[1:]), true}
}

func (w written) readAs(c setting, m, d int) readings {
	y := c.today.Year()
	switch {
	case w.Year != 0:
		return existing(w.Year, m, d)
	case w.years != nil:
		return existing(y+*w.years, m, d)
	case m == 0:
		return c.around(func(n int) readings { return existing(y, int(c.today.Month())+n, d) })
	}
	return c.around(func(n int) readings { return existing(y+n, m, d) })
}

func (p *parser) written() (date, bool) {
	w, ok := longest(p, p.named, p.numeric, p.dayAlone)
	d := w.date()
	if ok && (w.Month != 0 || p.numeral(p.at-1) && w.Day > 5) { // "March 16, Tuesday"
		if weekday, ok := longest(p, p.weekdayAfterDate); ok {
			return d.on(weekday), true
		}
	}
	return d, ok
}

func (p *parser) weekdayAfterDate() (int, bool) {
	p.take(",")
	weekday, ok := p.pick(weekdayNames)
	return weekday, ok && !p.is(p.at, monthNames+" the of") && !p.isNumber(p.at)
}

// named reads a date with the name of its month, in any order.
func (p *parser) named() (written, bool) {
	return longest(p, p.monthFirst, p.dayFirst, func() (written, bool) {
		var year written
		if p.is(p.at, ", of in / -") {
			return year, false
		}
		if p.yearOf(&year); year == (written{}) {
			return year, false
		}
		p.take(", / -")
		p.take("on")
		w, ok := longest(p, p.monthFirst, p.dayFirst)
		ok = ok && w.Year == 0 && w.years == nil
		w.Year, w.years = year.Year, year.years
		return w, ok
	})
}

func (p *parser) monthFirst() (w written, ok bool) {
	m, ok := p.pick(monthNames)
	if !ok {
		return w, false
	}
	p.take("/ -")
	p.take("the")
	d, ordinal, ok := p.whole(1, 31)
	if !ok || !ordinal && p.measured() {
		return w, false
	}
	w.Month, w.Day = m+1, d
	p.yearOf(&w)
	return w, true
}

func (p *parser) dayFirst() (w written, ok bool) {
	p.take("the")
	if w.Day, _, ok = p.whole(1, 31); !ok {
		return w, false
	}
	_ = p.take("day", "of") || p.take("of / -")
	m, ok := p.pick(monthNames)
	if !ok {
		return w, false
	}
	w.Month = m + 1
	p.yearOf(&w)
	// In "for 2 March 5th" the month belongs to what follows.
	_, n, isNumber := p.numberAt(p.at, len(p.words))
	return w, !isNumber || !n.Ordinal
}

// dayAlone reads "the 3rd", which might as well be a rank unless its neighbours tell.
func (p *parser) dayAlone() (w written, ok bool) {
	cued := p.is(p.at-1, "on by until from since before after")
	article := p.take("the")
	inDigits := p.numeral(p.at)
	d, ordinal, ok := p.whole(1, 31)
	free := p.closes(p.at) || p.is(p.at, "at in for from with "+rangeWords)
	certain := cued && (inDigits || free) || article && inDigits && free
	w.Day, w.weak = d, !ordinal || !certain
	return w, ok && (ordinal || article && inDigits && free)
}

// numeric reads 2019-03-04, 3/4/19, 4.3.2019, 3/4 and 20190304.
func (p *parser) numeric() (w written, ok bool) {
	fields, mark := p.numericFields()
	var n [3]int
	for i, field := range fields {
		if len(field) > 4 || len(field) == 3 || digitsAt(field, 0) != len(field) {
			return w, false
		}
		n[i], _ = strconv.Atoi(field) // it has only digits
	}
	switch {
	case len(fields) < 2 || len(fields[1]) > 2:
		return w, false
	case len(fields[0]) == 4:
		w.Fields = Fields{n[0], n[1], n[2]}
		ok = w.Year >= 1000
	case len(fields) == 3:
		w.Fields, w.swappable = Fields{n[2], n[0], n[1]}, true
		if len(fields[2]) == 2 {
			w.Year = inCentury(n[2])
		}
		ok = len(fields[2]) > 1 && w.Year >= 1000
	default:
		w.Fields, w.swappable, w.weak = Fields{0, n[0], n[1]}, true, mark != "/"
		ok = !p.measured()
		p.yearOf(&w)
	}
	if w.Month > 12 {
		w.Month, w.Day, w.swappable = w.Day, w.Month, false
	}
	w.swappable = w.swappable && w.Day <= 12 && w.Day != w.Month
	return w, ok && w.Month >= 1 && w.Month <= 12 && w.Day >= 1 && w.Day <= 31
}

// numericFields moves over up to three numbers with the same mark between them.
func (p *parser) numericFields() (fields []string, mark string) {
	if !p.numeral(p.at) {
		return nil, ""
	}
	word := p.word(p.at)
	p.at++
	switch mark = p.word(p.at); {
	case len(word) == 8 && in(word[:2], "19 20"):
		return []string{word[:4], word[4:6], word[6:]}, ""
	case strings.Count(word, ".") == 1:
		return strings.Split(word, "."), "."
	case p.numeral(p.at) && p.numeral(p.at+1) && (len(word) == 4 || len(p.word(p.at+1)) == 4):
		p.at += 2
		return []string{word, mark, p.word(p.at - 1)}, " "
	}
	fields = []string{word}
	for len(fields) < 3 && p.is(p.at, mark) && p.numeral(p.at+1) && (in(mark, `/ \ _`) || in(mark, "- .") && (p.glued(p.at) || len(fields) == 2 || p.is(p.at+2, mark))) {
		fields = append(fields, p.word(p.at+1))
		p.at += 2
	}
	return fields, mark
}

// inCentury puts a year of two digits between 1950 and 2049.
func inCentury(y int) int { return 1950 + (y+50)%100 }

// yearOf reads the year that may follow a date.
func (p *parser) yearOf(w *written) {
	start := p.at
	p.take(",")
	p.take("of in / -")
	if y, ok := longest(p, p.fullYear, p.shortYear); ok && !p.measured() {
		w.Year = y
	} else if n, ok := longest(p, p.relation); ok && p.take("year") {
		w.years = &n
	} else {
		p.at = start
		w.trailed = w.Month != 0 && len(p.word(start)) == 2 && p.numeral(start) && p.closes(start+1)
	}
}

// fullYear reads 2019, "two thousand nineteen" and "twenty nineteen".
func (p *parser) fullYear() (int, bool) {
	start := p.at
	if y, ordinal, ok := p.whole(1000, 2999); ok {
		// After a date, 1730 is rather a time.
		return y, !ordinal && (y >= 1900 && y < 2100 || y%100 >= 60 || p.is(start-1, ", / of in"))
	}
	century, ok := p.pick("nineteen twenty")
	if !ok || p.numeral(p.at) {
		return 0, false
	}
	low := 10
	if p.take("oh") {
		low = 1
	}
	y, ordinal, ok := p.whole(low, 99)
	return 1900 + 100*century + y, ok && !ordinal
}

// shortYear reads the 19 of 3-Jan-19 and '19, and a last number that can be no hour.
func (p *parser) shortYear() (int, bool) {
	i := p.at
	y, ok := p.digits(2, 2)
	return inCentury(y), ok && (p.glued(i) && !p.is(i-1, "-") || p.pieces[i].elided || y > 12 && p.closes(p.at) && !p.is(i-1, "-"))
}
