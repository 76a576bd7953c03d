package dates

import "time"

// period reads a week, month or year: "next week", "the month after next", "May 2020".
func (p *parser) period() (date, bool) {
	n, related := longest(p, p.relation)
	if m, ok := p.pick(monthNames); ok {
		w := written{Fields: Fields{Month: m + 1, Day: 1}}
		if end := p.at; !p.closes(end+1) || len(p.word(end)) != 2 { // "March 45" is no year
			p.yearOf(&w)
		}
		return date{stretch: month, weak: true, read: func(c setting) readings {
			// The present month counts, although its first day has gone.
			c.today = startOf(c.today, month, n)
			c.Past = n < 0 || n == 0 && c.Past
			if related && n == 0 && w.Year == 0 {
				return existing(c.today.Year(), w.Month, 1)
			}
			return w.read(c)
		}}, true
	}
	if !related {
		if p.is(p.at-1, "of in") && p.numeral(p.at) {
			y, ok := p.fullYear()
			return date{stretch: year, weak: true, read: func(setting) readings { return existing(y, 1, 1) }}, ok && p.depth > 0
		}
		p.take("the")
	}
	u := unit(position(p.word(p.at), unitNames))
	if !p.take("week month year") || p.pieces[p.at-1].plural {
		return date{}, false
	}
	switch {
	case related:
	case p.take("after", "next"):
		n = 2
	case p.take("before", "last"):
		n = -2
	case u == week && p.take("of"):
		d, ok := nested(p, p.written)
		d = d.then(func(t time.Time) readings { return sure(startOf(t, week, 0)) })
		d.stretch, d.weak = week, true
		return d, ok
	case p.depth == 0 || !p.is(p.at-3, "of"): // only as in "the end of the month"
		return date{}, false
	}
	d := date{stretch: u, weak: true, read: func(c setting) readings { return sure(startOf(c.today, u, n)) }}
	if u == week { // "next week on Tuesday"
		if w, ok := longest(p, p.onWeekday); ok {
			return d.inItsWeek(w), true
		}
	}
	if u == month { // "next month on the 3rd"
		if w, ok := longest(p, func() (written, bool) { p.take(","); p.take("on"); return p.dayAlone() }); ok {
			return d.then(func(t time.Time) readings { return existing(t.Year(), int(t.Month()), w.Day) }), true
		}
	}
	return d, true
}

// weekend reads "this weekend" as its Saturday, or else its Sunday.
func (p *parser) weekend() (date, bool) {
	n, related := longest(p, p.relation)
	if !related {
		p.take("the")
	}
	return date{weak: true, read: func(c setting) readings {
		saturday := startOf(c.today, week, n).AddDate(0, 0, 5)
		r := readings{[]time.Time{saturday, saturday.AddDate(0, 0, 1)}, true}
		return r.prefer(func(t time.Time) bool { return !t.Before(c.today) })
	}}, p.take("weekend")
}

// dayWithin reads "the 14th of this month", "the last Friday in May" and "the end of
// the year".
func (p *parser) dayWithin() (date, bool) {
	p.take("the")
	nth, ok, loose := 1, true, false // the last is -1
	switch {
	case p.take("last end"):
		nth = -1
	case p.take("start beginning"):
	case p.take("middle mid"):
		nth, loose = 15, true
	default:
		var ordinal bool
		nth, ordinal, ok = p.whole(1, 31)
		ok = ok && (ordinal || p.is(p.at, "of"))
	}
	if !ok {
		return date{}, false
	}
	edge := p.is(p.at-1, "end start beginning middle mid")
	w, _ := p.pick(weekdayNames)
	if !p.take("day", "of in") && !p.take("of in") && (p.is(p.at-1, "last") || p.is(p.at, monthNames) && !loose) {
		return date{}, false // "last May"
	}
	within, ok := nested(p, p.period)
	if !ok || within.stretch == 0 || within.stretch != month && (loose || w < 0 && nth > 1) {
		return date{}, false
	}
	find := func(first time.Time) readings {
		r := nthDay(first, startOf(first, within.stretch, 1).AddDate(0, 0, -1), nth, w)
		r.doubt = loose || edge && within.stretch == week // a week may end on Friday
		return r
	}
	if m := monthNamed(p.word(p.at - 1)); m > 0 && p.is(p.at-2, "of in mid") {
		// The day, not its month, must be the next or the latest.
		return date{read: func(c setting) readings {
			r := c.around(func(n int) readings { return find(dayOf(c.today.Year()+n, m, 1)) })
			r.doubt = loose
			return r
		}}, true
	}
	return within.then(find), true
}

// nthDay counts days from first to last: all of them, or if weekday is not negative,
// only those.
func nthDay(first, last time.Time, nth, weekday int) readings {
	t := first.AddDate(0, 0, nth-1)
	switch {
	case weekday >= 0 && nth < 0:
		t = onOrBefore(last, weekday)
	case weekday >= 0:
		t = onOrAfter(first, weekday).AddDate(0, 0, 7*(nth-1))
	case nth < 0:
		t = last
	}
	if t.After(last) {
		return readings{}
	}
	return sure(t)
}
