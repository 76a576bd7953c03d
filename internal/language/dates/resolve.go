package dates

import (
	"slices"
	"time"
)

// days returns the days that the moment names, before any time moves them.
func (m *moment) days(c setting) readings {
	if m.date == nil {
		return sure(c.today)
	}
	r := m.date.read(c)
	if u := m.date.stretch; u != 0 { // any of its days may be meant
		r.doubt = true
		return r.each(func(t time.Time) readings {
			if !c.Past && t.Equal(startOf(c.today, u, 0)) {
				return sure(c.today)
			}
			return sure(t)
		})
	}
	return r
}

// seconds returns the times that the moment names, counted from the start of its day.
func (m *moment) seconds(c setting) (seconds []int, doubt bool) {
	switch {
	case m.clock != nil:
		return m.clock.readings(m.part, c.Settings)
	case m.part != nil:
		return []int{m.part.usual * hourSeconds}, false
	case m.sameTime || m.date.counted:
		return []int{secondOfDay(c.now)}, false
	}
	return []int{0}, true
}

// dates agree with times: the date of "tonight at 1" is tomorrow's.
func (m *moment) dates(c setting) readings {
	seconds, _ := m.seconds(c)
	if m.date == nil || m.offset != nil || m.zone != nil && c.now.Location() != NoZone || seconds[0] >= daySeconds {
		return m.instants(c)
	}
	return m.days(c)
}

func (m *moment) times(c setting) readings {
	if m.offset != nil || m.zone != nil {
		return m.instants(c)
	}
	seconds, doubt := m.seconds(c)
	r := readings{doubt: doubt && (m.clock == nil || !m.clock.midnight)}
	if m.date != nil && m.clock != nil && m.clock.either && len(seconds) > 1 {
		if days := m.days(c); len(days.all) == 1 && days.all[0].Equal(c.today) {
			return m.instants(c) // the half of today that is left decides
		}
	}
	for _, s := range seconds {
		r.all = append(r.all, c.today.Add(time.Duration(s)*time.Second))
	}
	return r
}

func (m *moment) instants(c setting) readings {
	if m.lender != nil {
		alone, joined := *m, *m
		alone.lender, joined.lender, joined.date = nil, nil, m.lender.date
		if m.part == nil && m.lender.clock == nil {
			joined.part = m.lender.part
		}
		r, other := joined.instants(c), alone.instants(c)
		if len(r.all) == 0 || len(other.all) == 0 {
			return r
		}
		return readings{append(r.all, other.all...), r.doubt || !r.all[0].Equal(other.all[0])}
	}
	r := sure(c.now) // not by the clock, which may show this time twice
	if m.date != nil || !m.sameTime {
		r = m.onTheCalendar(c)
	}
	if o := m.offset; o != nil {
		return r.each(func(t time.Time) readings { return o.move(t, o.sign) })
	}
	return r
}

func (m *moment) onTheCalendar(c setting) readings {
	seconds, doubt := m.seconds(c)
	// The present minute counts as both past and future.
	suits := func(t time.Time) bool {
		if c.Past {
			return !t.After(c.now)
		}
		return t.After(c.now.Add(-time.Minute))
	}
	if m.date == nil {
		r := readings{doubt: doubt && (m.clock == nil || !m.clock.midnight)}
		for i, s := range seconds {
			// Another zone's day may be ahead of ours or behind it.
			days := []int{-2, -1, 0, 1, 2}
			if c.Past {
				slices.Reverse(days)
			}
			for _, n := range days {
				if found := m.at(c, c.today.AddDate(0, 0, n), s); slices.ContainsFunc(found.all, suits) {
					r.all, r.doubt = append(r.all, found.prefer(suits).all...), r.doubt || i == 0 && found.doubt
					break
				}
			}
		}
		return r
	}
	days := m.days(c)
	r := days.each(func(d time.Time) readings {
		r := readings{doubt: doubt}
		for i, s := range seconds {
			found := m.at(c, d, s)
			r.all, r.doubt = append(r.all, found.all...), r.doubt || i == 0 && found.doubt
		}
		if d.Equal(c.today) && m.clock != nil && m.clock.either {
			return r.prefer(suits)
		}
		return r
	})
	if m.tonight && seconds[0] > daySeconds {
		if sooner := m.at(c, c.today.AddDate(0, 0, -1), seconds[0]); sooner.all[0].After(c.now) {
			return readings{append(sooner.all, r.all...), true}
		}
	}
	if m.date.weekly && (m.clock != nil || m.part != nil) {
		return r.prefer(suits)
	}
	return r
}

// at places a time on a day, in now's zone.
func (m *moment) at(c setting, d time.Time, seconds int) readings {
	here := c.now.Location()
	if m.zone == nil || here == NoZone {
		r := onTheClock(d, seconds, here)
		r.doubt = r.doubt || m.zone != nil // there is nothing to convert it to
		return r
	}
	return m.zone.at(d, seconds).each(func(t time.Time) readings { return sure(t.In(here)) })
}
