package dates

// The grammar reads as far as it can. These checks look at what it left on either
// side, since a value from a part of a phrase is worse than none.

const (
	// links tie a date to a neighbour that changes its meaning.
	links = "of before after following preceding"
	// calendarWords are such neighbours.
	calendarWords = "day week weekend weekday weekdays fortnight month year decade quarter eve " + weekdayNames
	recurringDays = "weekdays weekends mondays tuesdays wednesdays thursdays fridays saturdays sundays"
)

// understood reports whether nothing beside a moment changes its value of a kind.
func (p *parser) understood(m *moment, kind Kind) bool {
	if m.offset != nil || m.sameTime && m.date == nil {
		return p.standsAlone(m.whole) && !p.is(m.whole.to, "ago") && !p.isRangeOfAmounts(m.whole)
	}
	dateOK := m.date == nil || p.wholeDate(m)
	timeOK := m.clock == nil || p.wholeClock(m)
	before, after := m.whole.from-1, m.whole.to
	switch kind {
	case Date:
		return dateOK
	case Time:
		return timeOK
	}
	// A time or a day that could not be read: "tomorrow at 25:00", "every day at 5".
	if p.is(after, "at") && p.isNumber(after+1) && m.clock == nil || p.numeral(after) && m.clock == nil && len(p.word(after)) > 3 {
		return false
	}
	if p.is(before, "at") {
		before--
	}
	if p.is(after, "on") {
		after++
	}
	repeats := "every each daily everyday " + recurringDays
	if m.date == nil && (p.is(before, repeats) || p.is(before-1, "every each") || p.is(after, repeats) || p.is(before, calendarWords) && p.is(before-1, "next last that other")) {
		return false
	}
	return dateOK && timeOK
}

// standsAlone reports whether no word of the calendar is linked to a span from before.
func (p *parser) standsAlone(s span) bool {
	i := s.from - 1
	if p.is(i, "the") {
		i--
	}
	switch {
	case p.is(i, "every each next last"), p.is(i, "other") && p.is(i-1, "every"):
		return false
	case p.is(i, "from"): // but "3 days from Monday" that was not read whole is a stay
		return !p.is(i-1, unitNames+" "+recurringDays) || p.is(i-1, unitNames) && (p.isNumber(i-2) || p.is(i-2, "a an"))
	case p.is(i, "of") && p.is(i-1, "day") && p.is(i-2, "the"): // "the day of March 3rd"
		return true
	}
	return !p.is(i, links) || !p.is(i-1, calendarWords+" hour minute end middle")
}

func (p *parser) wholeDate(m *moment) bool {
	s, d := m.dateSpan, m.date
	if !p.standsAlone(s) || p.is(s.to, "ago") || d.counted && p.isRangeOfAmounts(s) || p.hasMark(s) && s == m.whole {
		return false
	}
	next := s.to + 1
	if p.is(next, "the") {
		next++
	}
	switch {
	case d.stretch != 0: // "March 45", "the 32nd of March"
		return !p.isNumber(s.from-1) && !p.is(s.from-1, "of") && (!p.isNumber(s.to) || m.clock != nil)
	case d.written != nil && d.written.Month == 0:
		return !p.is(s.to, "of "+calendarWords+" "+monthNames) && !p.isNumber(s.from-1) || s.to < m.whole.to
	case d.written != nil && s.to == m.whole.to && digitsAt(p.word(s.to), 0) > 2: // a slip in the year
		return false
	case p.is(s.from, weekdayNames) && (p.is(s.from-1, "first second third fourth fifth") || p.is(s.from-1, "the") && p.is(s.to, links)):
		return false
	case p.is(s.to-1, weekdayNames) && p.is(s.to, monthNames) && p.isNumber(s.to+1) && s.to == m.whole.to:
		return false
	}
	return !p.is(s.to, links) || !p.is(next, "next last "+calendarWords+" "+monthNames)
}

func (p *parser) wholeClock(m *moment) bool {
	s := m.clockSpan
	outside := func(i int) bool { return i < m.whole.from || i >= m.whole.to }
	switch {
	case p.is(s.from-1, "past $ # half quarter"), p.is(s.from-1, "to") && p.is(s.from-2, "quarter minute"),
		p.is(s.from-1, "before after") && p.is(s.from-2, "minute hour"):
		return false
	case m.zone == nil && p.is(m.whole.to+1, "time") && !p.is(m.whole.to, "local my our the this that next last any some every each in on what . ,"):
		return false // in a zone that is not known
	case outside(s.from-1) && p.isNumber(s.from-1) && (m.clock.bare || !p.numeral(s.from)):
		return false
	case !m.clock.bare:
		return true
	}
	return !outside(s.to) || !p.isNumber(s.to) && !p.is(s.to, "am pm "+monthNames) && !p.hasMark(s)
}

// hasMark reports whether a span is one number of several, as in "1 / 2 / 3 / 4".
func (p *parser) hasMark(s span) bool {
	return p.is(s.from-1, "/ :") && p.numeral(s.from) || p.is(s.to, "/ :") && p.numeral(s.to+1)
}

// isRangeOfAmounts recognises "two or three days" at the start of a span.
func (p *parser) isRangeOfAmounts(s span) bool {
	return p.isNumber(s.from) && p.is(s.from-1, "to or - /") && p.isNumber(s.from-2)
}

func (p *parser) wholeDuration(s span) bool {
	return !p.isRangeOfAmounts(s) && !p.is(s.from-1, "- minus point") && !p.is(s.from-2, "third thirds") &&
		(!p.is(s.to, "or") || !p.is(s.to+1, "two 2")) && (!p.is(s.from, "a an") || !p.is(s.from-1, "times twice once"))
}
