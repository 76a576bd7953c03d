package dates

import (
	"slices"
	"time"
)

// date is a day, or a stretch of days that starts with each of its readings.
type date struct {
	read    func(setting) readings
	stretch unit     // week, month or year; 0 for a single day
	written *written // its fields, if it was given by them
	weak    bool
	weekly  bool // a weekday alone, which can move by a week to suit a time
	counted bool // "in 3 days", which keeps the time of day
}

// then makes a single day from each reading of d.
func (d date) then(f func(time.Time) readings) date {
	return date{read: func(c setting) readings { return d.read(c).each(f) }}
}

func daysFromToday(n int) date {
	return date{read: func(c setting) readings { return sure(c.today.AddDate(0, 0, n)) }}
}

func (p *parser) date() (date, bool) {
	return longest(p, p.written, p.nearDay, p.weekday, p.weekdayBeside, p.holiday, p.period, p.weekend, p.dayWithin, p.countedDay)
}

// nearDay reads "today", "tomorrow" and "the next day".
func (p *parser) nearDay() (date, bool) {
	if n, ok := p.pick("yesterday today tomorrow"); ok {
		if p.is(p.at, "week fortnight") && n > 0 { // "tomorrow week"
			weeks, _ := p.pick("week fortnight")
			n += 7 + 7*weeks
		}
		return daysFromToday(n - 1), true
	}
	if p.closes(p.at+3) && p.take("the", "day", "after before") {
		d := daysFromToday(direction(p.word(p.at - 1)))
		d.weak = true
		return d, true
	}
	n, ok := p.relation()
	d := daysFromToday(n)
	d.weak = true // it often counts from another day of the conversation
	return d, ok && p.take("day") && !p.pieces[p.at-1].plural && !p.is(p.at, "of")
}

// relation reads "this", "next" or "last" as 0, 1 or -1.
func (p *parser) relation() (int, bool) {
	switch {
	case p.take("this the", "next coming upcoming following"), p.take("next coming upcoming following"):
		return 1, true
	case p.take("this the", "last past previous"), p.take("last past previous"):
		return -1, true
	}
	return 0, p.take("the", "current same") || p.take("this current")
}

func direction(word string) int {
	if in(word, "before ago earlier back prior") {
		return -1
	}
	return 1
}

// weekday reads "next Friday", and one beside a week or a date: "Friday next week".
func (p *parser) weekday() (date, bool) {
	n, related := longest(p, p.relation)
	nearest := related && p.is(p.at-1, "coming upcoming past")
	w, ok := p.pick(weekdayNames)
	if !ok {
		return date{}, false
	}
	if d, ok := longest(p, func() (date, bool) { return p.afterWeekday(w) }); ok {
		return d, true
	}
	if !related && p.is(p.at, "next last") && p.closes(p.at+1) { // "Friday next"
		n, related = p.relation()
	}
	weak := !related && p.pieces[p.at-1].homonym && !p.is(p.at-2, "on by until") && !p.is(p.at, "at") && !p.numeral(p.at)
	return date{weekly: !related, weak: weak, read: func(c setting) readings {
		next, latest := onOrAfter(c.today.AddDate(0, 0, 1), w), onOrBefore(c.today.AddDate(0, 0, -1), w)
		byWeek := startOf(c.today, week, n).AddDate(0, 0, w)
		first, other := next, latest
		if n < 0 || n == 0 && c.Past {
			first, other = latest, next
		}
		switch {
		case nearest:
			return sure(first)
		case n == 0 && w == weekdayOf(c.today):
			return readings{[]time.Time{c.today, first, other}, !related}
		case !related:
			return sure(first, other)
		case n == 0:
			return readings{[]time.Time{first, byWeek}, !first.Equal(byWeek)}
		case byWeek.Equal(c.today.AddDate(0, 0, n)): // few call tomorrow "next Monday"
			return readings{[]time.Time{byWeek, byWeek.AddDate(0, 0, 7*n)}, true}
		}
		return readings{[]time.Time{byWeek, first}, !first.Equal(byWeek)}
	}}, true
}

// afterWeekday reads what says which such day is meant.
func (p *parser) afterWeekday(w int) (date, bool) {
	if p.take("week") || p.take("after", "next") {
		return date{read: func(c setting) readings { return sure(onOrAfter(c.today.AddDate(0, 0, 1), w).AddDate(0, 0, 7)) }}, true
	}
	p.take(", -")
	if !p.is(p.at, "in") || !p.isNumber(p.at+1) && !p.is(p.at+1, "a") {
		p.take("of in on")
	}
	start := p.at
	d, ok := nested(p, p.date)
	if !ok && p.is(start-1, weekdayNames) { // "Sunday 31", unless the number may be an hour
		n, isNumber := p.digits(1, 2)
		return written{Fields: Fields{Day: n}}.date().on(w), isNumber && n >= 1 && n <= 31 && (n > 12 && p.closes(p.at) || p.is(p.at, "at"))
	}
	switch {
	case !ok || d.weekly || d.stretch > week:
		return d, false
	case d.stretch == week || d.counted: // "Friday in two weeks"
		return d.inItsWeek(w), true
	}
	return d.on(w), d.written != nil || p.is(p.at-1, "today tomorrow yesterday")
}

func (p *parser) onWeekday() (int, bool) {
	p.take(",")
	p.take("on")
	return p.pick(weekdayNames)
}

func (d date) inItsWeek(weekday int) date {
	return d.then(func(t time.Time) readings { return sure(startOf(t, week, 0).AddDate(0, 0, weekday)) })
}

// on lets a weekday choose among the readings of a date, and doubts one that disagrees.
func (d date) on(weekday int) date {
	agrees := func(t time.Time) bool { return weekdayOf(t) == weekday }
	return date{read: func(c setting) readings {
		r := d.read(c)
		if len(r.all) == 0 || agrees(r.all[0]) {
			return r
		}
		if w := d.written; w != nil && w.Month == 0 && !slices.ContainsFunc(r.all, agrees) {
			matching := c.around(func(n int) readings {
				r := existing(c.today.Year(), int(c.today.Month())+n, w.Day)
				return sure(slices.DeleteFunc(r.all, func(t time.Time) bool { return !agrees(t) })...)
			})
			r.all = append(r.all, matching.all...)
		}
		r.doubt = true
		return r.prefer(agrees)
	}}
}

// weekdayBeside reads "the Friday before Christmas".
func (p *parser) weekdayBeside() (date, bool) {
	p.take("the")
	p.take("first")
	w, ok := p.pick(weekdayNames)
	if !ok || !p.take("before after following") {
		return date{}, false
	}
	sign := direction(p.word(p.at - 1))
	d, ok := nested(p, p.date)
	return d.then(func(t time.Time) readings {
		if sign < 0 {
			return sure(onOrBefore(t.AddDate(0, 0, -1), w))
		}
		return sure(onOrAfter(t.AddDate(0, 0, 1), w))
	}), ok && d.stretch == 0
}

// countedDay reads "in 3 days", "a week ago" and "two weeks from Monday".
func (p *parser) countedDay() (date, bool) {
	o, ok := p.offset()
	if !ok || o.seconds != 0 {
		return date{}, false
	}
	from := daysFromToday(0)
	if o.anchored {
		if from, ok = nested(p, p.date); !ok || from.stretch != 0 {
			return date{}, false
		}
	}
	d := from.then(func(t time.Time) readings { return readings{[]time.Time{o.shift(t, o.sign)}, o.vague} })
	if o.days > 0 && o.days%7 == 0 { // "in two weeks on Friday"
		if w, ok := longest(p, p.onWeekday); ok {
			return d.inItsWeek(w), true
		}
	}
	d.counted = !o.anchored
	return d, true
}

// offset is a distance from now or, if anchored, from what follows it.
type offset struct {
	length
	sign     int
	anchored bool
}

func (p *parser) offset() (o offset, ok bool) {
	start := p.at
	led := p.take("in within after")
	if led {
		p.take("about around exactly just")
	}
	if o.length, ok = longest(p, p.duration); !ok {
		p.take("the")
		if led || !p.take("day") || p.pieces[p.at-1].plural || !p.is(p.at, "after before") { // "the day after"
			return o, false
		}
		o.days = 1
	}
	o.sign = direction(p.word(p.at))
	switch {
	case p.take("from after before", "now"), p.take("ago later earlier hence back"):
	case p.is(start-1, "for") && p.is(p.at, "from since") && !p.is(p.at+1, "today"):
		return o, false // "for 3 days from Monday" is a stay
	case p.is(p.at, "since"), p.is(p.at, "from after before") && (!led || p.is(p.at+1, "today tomorrow "+weekdayNames+" "+monthNames)):
		p.at++
		o.anchored = true
	case p.take("prior", "to"):
		o.anchored = true
	case !led && p.is(p.at-1, "week fortnight") && !p.is(start-1, "for") && (p.is(p.at, "today tomorrow") || p.is(start, "a") && p.is(p.at+1, weekdayNames) && p.take("on")):
		o.anchored = true // "a week today", "a week on Friday"
	default:
		o.sign = 1
		p.take("time")
		return o, led
	}
	return o, true
}
