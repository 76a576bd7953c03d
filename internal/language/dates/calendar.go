package dates

import (
	"slices"
	"time"
)

// setting is all that a phrase is resolved against.
type setting struct {
	Settings
	now   time.Time
	today time.Time
}

// readings are what a phrase may mean, the chosen one first. Days are midnights in UTC,
// where arithmetic meets no change of the clocks.
type readings struct {
	all   []time.Time
	doubt bool // one of the others is about as likely, or the first is a guess
}

func sure(all ...time.Time) readings { return readings{all: all} }

// each replaces every reading by those that f makes of it.
func (r readings) each(f func(time.Time) readings) readings {
	out := readings{doubt: r.doubt}
	for _, t := range r.all {
		next := f(t)
		out.doubt = out.doubt || len(out.all) == 0 && next.doubt
		out.all = append(out.all, next.all...)
	}
	return out
}

// prefer moves to the front the readings that pass a test.
func (r readings) prefer(test func(time.Time) bool) readings {
	passed := slices.DeleteFunc(slices.Clone(r.all), func(t time.Time) bool { return !test(t) })
	return readings{append(passed, slices.DeleteFunc(slices.Clone(r.all), test)...), r.doubt}
}

func civil(t time.Time) time.Time { return dayOf(t.Year(), int(t.Month()), t.Day()) }

func dayOf(y, m, d int) time.Time { return time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC) }

// existing has no reading for February 30th.
func existing(y, m, d int) readings {
	if t := dayOf(y, m, d); t.Day() == d {
		return sure(t)
	}
	return readings{}
}

// weekdayOf counts from Monday, with which a week starts.
func weekdayOf(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }

// onOrAfter and onOrBefore find the nearest such day of the week.
func onOrAfter(t time.Time, weekday int) time.Time {
	return t.AddDate(0, 0, (weekday-weekdayOf(t)+7)%7)
}

func onOrBefore(t time.Time, weekday int) time.Time { return onOrAfter(t.AddDate(0, 0, -6), weekday) }

// startOf returns the first day of the week, month or year that lies n after t's.
func startOf(t time.Time, u unit, n int) time.Time {
	switch u {
	case week:
		return onOrBefore(t, 0).AddDate(0, 0, 7*n)
	case month:
		return dayOf(t.Year(), int(t.Month())+n, 1)
	}
	return dayOf(t.Year()+n, 1, 1)
}

// around returns the next and the latest of something that recurs, in the order that
// the settings ask for. Today counts as either. nth gives its day, if it has one, n
// months or years from the present.
func (c setting) around(nth func(n int) readings) readings {
	const reach = 14 // months between Fridays the 13th; February 29th needs 8 years
	find := func(step int, fits func(time.Time) bool) []time.Time {
		for n := 0; n*step <= reach; n += step {
			if r := nth(n); len(r.all) > 0 && fits(r.all[0]) {
				return r.all[:1:1]
			}
		}
		return nil
	}
	step := 1
	if c.Past {
		step = -1
	}
	wanted := func(t time.Time) bool { return t.Compare(c.today) != -step }
	return readings{all: append(find(step, wanted), find(-step, func(t time.Time) bool { return !wanted(t) })...)}
}

// shift moves a day by the calendar's part of a length. A month after January 31st is
// the last of February.
func (l length) shift(t time.Time, sign int) time.Time {
	first := startOf(t, month, sign*(12*l.years+l.months))
	t = first.AddDate(0, 0, min(t.Day(), first.AddDate(0, 1, -1).Day())-1)
	if !l.working || l.days == 0 {
		return t.AddDate(0, 0, sign*l.days)
	}
	weeks := (l.days - 1) / 5
	for left := l.days - 5*weeks; left > 0; {
		if t = t.AddDate(0, 0, sign); weekdayOf(t) < 5 {
			left--
		}
	}
	return t.AddDate(0, 0, sign*7*weeks)
}

// move shifts an instant. Days keep the time on the clock, and hours are those that pass.
func (l length) move(t time.Time, sign int) readings {
	r := sure(t)
	if d := l.shift(civil(t), sign); !d.Equal(civil(t)) {
		r = onTheClock(d, secondOfDay(t), t.Location())
	}
	r.doubt = r.doubt || l.vague
	return r.each(func(t time.Time) readings {
		return sure(time.Unix(t.Unix()+int64(sign)*int64(l.seconds), 0).In(t.Location()))
	})
}

func secondOfDay(t time.Time) int { return t.Hour()*hourSeconds + t.Minute()*60 + t.Second() }

// onTheClock returns the instants at which a zone's clocks show a time on a day. One
// that occurs twice gives both, in order. One that is skipped moves on by the gap.
func onTheClock(d time.Time, seconds int, zone *time.Location) readings {
	wall := d.Unix() + int64(seconds)
	var guesses, valid []time.Time
	for _, side := range [...]int64{-daySeconds, daySeconds} {
		_, offset := time.Unix(wall+side, 0).In(zone).Zone()
		t := time.Unix(wall-int64(offset), 0).In(zone)
		guesses = append(guesses, t)
		if _, actual := t.Zone(); actual == offset && !slices.ContainsFunc(valid, t.Equal) {
			valid = append(valid, t)
		}
	}
	if len(valid) == 0 {
		return readings{guesses[:1], true}
	}
	return readings{valid, len(valid) > 1}
}
