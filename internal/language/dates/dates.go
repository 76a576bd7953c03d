// Package dates finds English dates, times and durations in a sentence, and resolves
// them against the moment at which it was said.
//
// Finding needs no clock, so one Phrase can be resolved at any moment and under any
// Settings. docs/dates.md gives the rule for each ambiguity.
package dates

import (
	"fmt"
	"slices"
	"time"
)

// Kind is the type of value that is wanted.
type Kind int

// The kinds are JSON Schema's formats date, time, date-time and duration.
const (
	Date Kind = iota
	Time
	DateTime
	Duration
)

// Settings choose among the readings of a phrase. The zero value is the default rule.
type Settings struct {
	// DayFirst makes 3/4 the 3rd of April rather than March 4th.
	DayFirst bool `json:"day_first,omitempty"`
	// Past makes "Friday", "the 3rd" and "March 2" the latest such day, not the next.
	Past bool `json:"past,omitempty"`
	// EarliestHour starts the twelve hours in which a bare "at 7" falls. 0 stands for
	// DefaultEarliestHour, and 24 for midnight.
	EarliestHour int `json:"earliest_hour,omitempty"`
}

// Check reports settings that are out of range.
func (s Settings) Check() error {
	if s.EarliestHour < 0 || s.EarliestHour > 24 {
		return fmt.Errorf("the earliest hour must be between 1 and 24, not %d", s.EarliestHour)
	}
	return nil
}

// DefaultEarliestHour puts "at 7" in the morning and "at 6" in the evening.
const DefaultEarliestHour = 7

// Phrase is a date, time or duration in tokens[From:To].
type Phrase struct {
	From, To int
	// Weak says that it is only a date or time if one is expected there: a bare "7",
	// "may", "5th", "now" or "morning".
	Weak bool

	kind   Kind
	moment *moment // the whole of "next Friday at 5", even if only a part is covered
	length length
}

// Resolve returns the readings: first the one that the settings choose, then the other
// plausible ones. A date that does not exist has none.
//
// A Date is written as 2006-01-02, a Time as 15:04:05 and a Duration as PT1H30M. A
// DateTime is 2006-01-02T15:04:05, followed by its offset unless now is in NoZone.
func (p Phrase) Resolve(now time.Time, s Settings) []string {
	values, _ := p.read(now, s)
	return values
}

// Ambiguous reports whether a person might well have meant another reading, as with
// 3/4 or a bare "at 7", rather than merely the same day of another year.
func (p Phrase) Ambiguous(now time.Time, s Settings) bool {
	values, doubt := p.read(now, s)
	return doubt && len(values) > 0
}

func (p Phrase) read(now time.Time, s Settings) (values []string, doubt bool) {
	if p.kind == Duration {
		return []string{p.length.String()}, p.length.vague
	}
	if p.moment == nil {
		return nil, false
	}
	c := setting{s, now, civil(now)}
	var r readings
	layout := layoutOf(now)
	switch p.kind {
	case Date:
		r, layout = p.moment.dates(c), time.DateOnly
	case Time:
		r, layout = p.moment.times(c), time.TimeOnly
	default:
		r = p.moment.instants(c)
	}
	for _, t := range r.all {
		if value := t.Format(layout); t.Year() >= 1 && t.Year() <= 9999 && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values, r.doubt
}

// Format writes a moment as Resolve writes a DateTime.
func Format(at time.Time) string { return at.Format(layoutOf(at)) }

func layoutOf(at time.Time) string {
	if at.Location() == NoZone {
		return zoneless
	}
	return time.RFC3339
}
