package dates

import (
	"strings"
	"time"
)

// holidays that differ between countries are on their days in the United States.
var holidays = []struct {
	name string // without "day"
	// needsDay marks a name that means something else by itself.
	needsDay bool
	in       func(year int) time.Time
}{
	{"new year", false, fixed(1, 1)},
	{"valentine", false, fixed(2, 14)},
	{"valentines", false, fixed(2, 14)},
	{"st patrick", true, fixed(3, 17)},
	{"st patricks", true, fixed(3, 17)},
	{"april fools", false, fixed(4, 1)},
	{"april fool", false, fixed(4, 1)},
	{"earth", true, fixed(4, 22)},
	{"may", true, fixed(5, 1)},
	{"cinco de mayo", false, fixed(5, 5)},
	{"juneteenth", false, fixed(6, 19)},
	{"canada", true, fixed(7, 1)},
	{"independence", true, fixed(7, 4)},
	{"bastille", true, fixed(7, 14)},
	{"halloween", false, fixed(10, 31)},
	{"all saints", true, fixed(11, 1)},
	{"veterans", true, fixed(11, 11)},
	{"christmas", false, fixed(12, 25)},
	{"boxing", true, fixed(12, 26)},
	{"good friday", false, fromEaster(-2)},
	{"easter", false, fromEaster(0)},
	{"easter sunday", false, fromEaster(0)},
	{"easter monday", false, fromEaster(1)},
	{"mother", true, firstFrom(time.Sunday, 5, 8)},
	{"mothers", true, firstFrom(time.Sunday, 5, 8)},
	{"memorial", true, firstFrom(time.Monday, 5, 25)},
	{"father", true, firstFrom(time.Sunday, 6, 15)},
	{"fathers", true, firstFrom(time.Sunday, 6, 15)},
	{"labor", true, firstFrom(time.Monday, 9, 1)},
	{"thanksgiving", false, firstFrom(time.Thursday, 11, 22)},
	{"black friday", false, firstFrom(time.Friday, 11, 23)},
	{"cyber monday", false, firstFrom(time.Monday, 11, 26)},
}

func fixed(m, d int) func(int) time.Time {
	return func(y int) time.Time { return dayOf(y, m, d) }
}

func firstFrom(weekday time.Weekday, m, d int) func(int) time.Time {
	return func(y int) time.Time { return onOrAfter(dayOf(y, m, d), (int(weekday)+6)%7) }
}

// fromEaster counts from Western Easter, by the anonymous Gregorian algorithm.
func fromEaster(days int) func(int) time.Time {
	return func(y int) time.Time {
		golden, century := y%19, y/100
		moon := (19*golden + century - century/4 - (century-(century+8)/25+1)/3 + 15) % 30
		sunday := (32 + 2*(century%4) + 2*(y%100/4) - moon - y%4) % 7
		return dayOf(y, 3, 22+moon+sunday-7*((golden+11*moon+22*sunday)/451)+days)
	}
}

// holiday reads "Christmas", "next New Year's Eve" and "Easter 2027".
func (p *parser) holiday() (date, bool) {
	n, related := longest(p, p.relation)
	var find func(int) time.Time
	start, end := p.at, p.at
	for _, h := range holidays {
		if p.at = start; !strings.HasPrefix(h.name, p.word(start)) || !p.take(strings.Fields(h.name)...) {
			continue
		}
		if (p.take("day") || !h.needsDay) && p.at > end {
			find, end = h.in, p.at
		}
	}
	if p.at = end; find == nil {
		return date{}, false
	}
	eve := 0
	if p.take("eve") {
		eve = -1
	}
	var w written
	p.yearOf(&w)
	in := func(y int) readings {
		t := find(y).AddDate(0, 0, eve)
		if t.Year() < y { // New Year's Eve ends the year that it is named for
			t = t.AddDate(1, 0, 0)
		}
		return sure(t)
	}
	return date{read: func(c setting) readings {
		switch {
		case w.Year != 0:
			return in(w.Year)
		case w.years != nil:
			return in(c.today.Year() + *w.years)
		case related:
			c.today, c.Past = c.today.AddDate(0, 0, n), n < 0
		}
		return c.around(func(n int) readings { return in(c.today.Year() + n) })
	}}, true
}
