package dates

// moment is a day, a time and a part of the day in any order, or a distance from now.
type moment struct {
	date  *date
	clock *clock
	part  *part
	zone  *zone
	// offset moves all the rest, or now. It is only used with hours, minutes or seconds.
	offset   *offset
	sameTime bool    // "now", "this time tomorrow"
	tonight  bool    // which in the small hours may be the night that has begun
	lender   *moment // names a day elsewhere in the sentence, which may be this one's

	whole, dateSpan, clockSpan, partSpan span
	weak                                 bool // its time is
}

// joiners may stand between the members of a moment.
const joiners = "at on around about by for of the before after from , - t"

func (p *parser) moment() (moment, bool) {
	start := p.at
	m, ok := longest(p,
		func() (moment, bool) { return p.members(p.wantsTime) },
		func() (moment, bool) { return p.members(!p.wantsTime) },
		p.fromNow)
	m.whole = span{start, p.at}
	return m, ok
}

// fromNow reads "now", "in 20 minutes" and "an hour before noon".
func (p *parser) fromNow() (moment, bool) {
	if p.take("right just", "now") || p.take("right straight", "away") || p.take("asap immediately") {
		return moment{sameTime: true}, true
	}
	if p.take("now") || p.take("the", "moment") && p.is(p.at-3, "at") {
		return moment{sameTime: true, weak: true}, true
	}
	o, ok := p.offset()
	if !ok || o.seconds == 0 {
		return moment{}, false
	}
	m := moment{sameTime: true}
	if o.anchored {
		m, ok = nested(p, p.moment)
		ok = ok && m.offset == nil && (m.clock != nil || m.sameTime)
	}
	m.offset, m.weak = &o, false
	return m, ok
}

// members reads as many as follow each other, each sort once. A bare number can be an
// hour or a day, so the caller tries both clockFirst and not.
func (p *parser) members(clockFirst bool) (m moment, ok bool) {
	start, end := p.at, p.at
	for m.member(p, clockFirst, p.at > start) {
		end = p.at
		for n := 0; n < 3 && p.is(p.at, joiners); n++ {
			if p.is(p.at, "the") && !p.startsTime(p.at+1) {
				break // it belongs to a date
			}
			if p.is(p.at, "before after from") && (m.date == nil || m.clock != nil) {
				break // only as in "tomorrow after 5pm"
			}
			p.at++
		}
	}
	p.at = end
	if m.clock != nil && m.clock.bare {
		if !m.settleBare(p, start) { // it stands alone
			p.at = m.clockSpan.to
			m = moment{clock: m.clock, clockSpan: m.clockSpan, weak: true}
		}
		return m, true
	}
	m.weak = m.clock == nil && m.date == nil
	return m, m.date != nil || m.clock != nil || m.part != nil
}

// startsTime reports whether piece i is a part of the day, or starts "same time".
func (p *parser) startsTime(i int) bool {
	_, isPart := parts[p.word(i)]
	return isPart || p.is(i, "same")
}

func (m *moment) member(p *parser, clockFirst, later bool) bool {
	start := p.at
	if m.clock == nil && !m.sameTime && (p.take("this same", "time") || p.take("the", "same", "time")) {
		m.sameTime = true
		return true
	}
	if m.part == nil && m.dayWithPart(p) {
		return true
	}
	readClock := func() bool {
		c, ok := longest(p, p.clock)
		// A bare number after a day is an hour only if something says so.
		if ok && c.bare && later && !p.is(start-1, clockCues+" before after from t") {
			afterPart := m.part != nil && m.partSpan.to == start
			zoned := p.is(p.at, "utc gmt")
			_, beforePart := parts[p.word(p.at+2)]
			ok = !p.is(start-1, "for of on the") && (afterPart || zoned || beforePart || p.closes(p.at) && !p.is(start-1, ", -"))
		}
		if !ok || c.bare && p.is(p.at, "% / nights "+unitNames) || c.bare && p.is(start-1, "in") {
			p.at = start
			return false
		}
		if p.is(start-1, "t") {
			c.either, c.bare = false, false
		}
		m.clock = &c
		m.readZone(p)
		p.take("sharp")
		m.clockSpan = span{start, p.at}
		return true
	}
	mayClock := m.clock == nil && !m.sameTime
	if mayClock && clockFirst && readClock() {
		return true
	}
	if m.date == nil {
		// A weak date, such as "may" or 10.30, joins nothing that came before it.
		if d, ok := longest(p, p.date); ok && (!d.weak || !later || d.stretch == 0 && p.is(start-1, "on of") || p.is(start, "the this next")) {
			m.date, m.dateSpan = &d, span{start, p.at}
			return true
		}
		p.at = start
	}
	if m.part == nil {
		if found, ok := longest(p, p.part); ok {
			m.part, m.partSpan = &found, span{start, p.at}
			if m.clock != nil && m.zone == nil && m.readZone(p) {
				m.partSpan.to = p.at
			}
			return true
		}
	}
	return mayClock && !clockFirst && readClock()
}

func (m *moment) readZone(p *parser) bool {
	z, ok := longest(p, p.zone)
	if ok {
		m.zone, m.clock.bare = &z, false
	}
	return ok
}

// dayWithPart reads "tonight", "this morning" and "last night".
func (m *moment) dayWithPart(p *parser) bool {
	start, days := p.at, 0
	found := parts["night"]
	switch {
	case p.take("tonight"):
	case p.take("last", "night evening"):
		found, days = parts[p.word(p.at-1)], -1
	case p.take("this", "morning afternoon evening night lunchtime"):
		found = parts[p.word(p.at-1)]
	default:
		return false
	}
	if m.date != nil {
		p.at = start
		return false
	}
	d := daysFromToday(days)
	m.date, m.dateSpan, m.part = &d, span{start, p.at}, &found
	m.tonight = days == 0 && found == parts["night"]
	return true
}

// settleBare decides whether a bare number is the hour of what follows it, and how surely.
func (m *moment) settleBare(p *parser, start int) bool {
	s := m.clockSpan
	cued := p.is(s.from-1, clockCues)
	switch {
	case s.from > start:
		return true
	case m.date == nil && m.part == nil:
		m.weak = !p.is(s.from-1, "at")
		return true
	case m.date == nil || cued || m.clock.seconds%hourSeconds != 0:
		return true
	case p.is(start-1, "for of"): // "a table for 2 tonight", but "an alarm for 7 tomorrow morning"
		return m.part != nil && m.part.earliest == 0
	}
	return m.part != nil || start == 0 || p.is(start-1, "from "+rangeWords)
}
