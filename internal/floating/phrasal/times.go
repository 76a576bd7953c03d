package phrasal

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/language/text"
)

// moment is a time as far as it was stated, on the wall clock.
type moment struct {
	day      time.Time // its midnight in UTC, or zero
	clock    time.Duration
	hasClock bool
}

func midnight(at time.Time) time.Time {
	return time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, time.UTC)
}

func dateNode(at time.Time) kb.Node { return kb.DateNode(at.Year(), int(at.Month()), at.Day()) }

func (s *sentence) hasTimes() bool {
	return s.takes(world.Time) || s.findRelation(func(r *kb.Relation) bool { return r.Facet != "" }) != nil
}

// found is a phrase of package dates, by the tokens of this package.
type found struct {
	start, end int
	value      string
}

// find returns the phrases of a kind in tokens[start:end], with their first readings.
func (s *sentence) find(kind dates.Kind, start, end int, weak bool) (all []found) {
	said := english.Join(s.tokens[start:end])
	tokens := text.Tokenize(said)
	place := func(offset int) int { // of the first token that ends after a byte
		i := start
		for i < end && len(english.Join(s.tokens[start:i+1])) <= offset {
			i++
		}
		return i
	}
	for _, phrase := range dates.Find(said, tokens, kind) {
		if readings := phrase.Resolve(s.Now, dates.Settings{}); len(readings) > 0 && (weak || !phrase.Weak) {
			all = append(all, found{place(tokens[phrase.From].Start), place(tokens[phrase.To-1].End-1) + 1, readings[0]})
		}
	}
	return all
}

// findTimes returns the mentions that only package dates can read: "tomorrow",
// "next Friday", "half past six", "in two hours", "an hour and a half".
func (s *sentence) findTimes() (all []*mention) {
	add := func(f found, sn sense) {
		isKnown := func(read func(int) (int, []sense)) bool { length, _ := read(f.start); return length >= f.end-f.start }
		if !isKnown(s.readTime) && !isKnown(s.readPeriod) {
			all = append(all, &mention{start: f.start, end: f.end, senses: []sense{sn}})
		}
	}
	if anyWithin(0, len(s.tokens), func(i int) bool {
		return english.UnitOf(s.tokens[i].Lemma).Scale == english.Duration && s.is(i-1, "a an half")
	}) {
		for _, f := range s.find(dates.Duration, 0, len(s.tokens), false) {
			if seconds, ok := dates.Seconds(f.value); ok && s.hasWithin(f.start, f.end, "half an") && (s.is(f.start, "half") || s.at(f.start-1).Part != english.Cardinal && english.UnitOf(s.at(f.start-1).Lemma).Scale == "") && !s.is(f.start-1, "in") || ok && s.is(f.start, "a") && s.hasWithin(f.start-2, f.start, "by for back") {
				sn := s.constant(numeralSense, kb.NumberNode(seconds/60))
				sn.unit = english.UnitOf("minute")
				add(f, sn)
			}
		}
	}
	if !s.hasTimes() {
		return all
	}
	for _, f := range s.find(dates.DateTime, 0, len(s.tokens), false) {
		at, err := time.Parse("2006-01-02T15:04:05", f.value[:min(len(f.value), 19)])
		if err == nil && (s.is(f.start, "in") || s.is(f.start-1, "in")) && english.UnitOf(s.at(f.end-1).Lemma).Size <= 3600 && s.isFree(f.end-1) {
			add(f, sense{kind: timeSense, moment: moment{midnight(at), at.Sub(midnight(at)), true}})
		}
	}
	for _, f := range s.find(dates.Date, 0, len(s.tokens), false) {
		if day, err := time.Parse(time.DateOnly, f.value); err == nil && !s.isBareDay(f) {
			sn := s.constant(timeSense, dateNode(day))
			sn.day = day
			add(f, sn)
		}
	}
	for _, f := range s.find(dates.Time, 0, len(s.tokens), false) {
		if at, err := time.Parse(time.TimeOnly, f.value); err == nil && f.end-f.start > 1 && s.is(f.start, "half quarter") {
			add(f, s.clockSenses(at.Hour()*60+at.Minute(), false)[0])
		}
	}
	return all
}

// isBareDay reports whether a phrase has an ordinal or a weekday and nothing
// that ties it to now. The state then says which day is meant.
func (s *sentence) isBareDay(f found) bool {
	return !anyWithin(f.start, f.end, func(i int) bool {
		_, isWeekday := english.Weekday(s.tokens[i])
		_, length := english.ReadDate(s.tokens, i)
		isTied := s.tokens[i].Part == english.Content || s.is(i, "this /") || s.tokens[i].Part == english.Cardinal
		return isTied && !isWeekday && length == 0 && monthNamed(s.tokens[i]) == 0
	})
}

// nextDay returns the day that tokens[start:end] mean as an argument, or zero.
func (s *sentence) nextDay(start, end int) (day time.Time) {
	for _, f := range s.find(dates.Date, start, end, true) {
		day, _ = time.Parse(time.DateOnly, f.value)
	}
	return day
}

// readTime reads a clock time, a weekday or a date.
func (s *sentence) readTime(i int) (int, []sense) {
	if date, length := english.ReadDate(s.tokens, i); length > 0 {
		return length, s.dateSenses(date, i, i+length)
	}
	if minutes, length := english.Clock(s.tokens, i); length > 0 {
		return length, s.clockSenses(minutes, !strings.HasSuffix(spelling(s.tokens[i:i+length]), "m") && s.tokens[i].Text[0] != '0')
	}
	if weekday, isDay := english.Weekday(s.tokens[i]); isDay && s.hasTimes() {
		sn := s.constant(timeSense, kb.WeekdayNode(weekday))
		sn.day = s.nextDay(i, i+1)
		// Where the state has the coming Friday, "Friday" is that one and not every one.
		coming := s.Constant(dateNode(sn.day))
		if s.Intersect(coming, s.All(kb.Date)) != kb.Empty && !isPlural(s.tokens[i]) && !s.is(i-1, "every") {
			sn.values = coming
		}
		sn.bounds = [2]kb.Set{coming, coming}
		return 1, []sense{sn}
	}
	return 0, nil
}

// clockSenses takes "3:00" for 15:00 if it may be, and only that is in the state.
func (s *sentence) clockSenses(minutes int, mayBeAfternoon bool) []sense {
	clocks := s.All(kb.Clock)
	stated, later := s.constant(timeSense, kb.ClockNode(minutes)), s.constant(timeSense, kb.ClockNode(minutes+12*60))
	isEarly := mayBeAfternoon && minutes < dates.DefaultEarliestHour*60
	if mayBeAfternoon && s.Intersect(clocks, stated.values) == kb.Empty && (isEarly || s.Intersect(clocks, later.values) != kb.Empty) {
		stated = later
	}
	if stated.clock, stated.hasClock = time.Duration(minutes)*time.Minute, true; isEarly {
		stated.clock += 12 * time.Hour
	}
	return []sense{stated}
}

// dateSenses stands for the dates of the state that agree with the fields stated
// in tokens[start:end].
func (s *sentence) dateSenses(date english.Date, start, end int) []sense {
	sn := sense{kind: timeSense}
	if s.takes(world.Time) {
		sn.day = s.nextDay(start, end)
	}
	if date.Year != 0 {
		sn.values = s.Constant(kb.DateNode(date.Year, date.Month, date.Day))
		return []sense{sn}
	}
	sn.values = s.Where(func(n kb.Node) bool {
		return n.Sort == kb.Date && int(n.Number)%100 == date.Day && (date.Month == 0 || int(n.Number)/100%100 == date.Month)
	})
	if s.Size(sn.values) != 1 {
		nearest := s.Constant(dateNode(s.nearestDay(time.Month(date.Month), date.Day)))
		sn.bounds = [2]kb.Set{nearest, nearest}
	}
	return []sense{sn}
}

// nearestDay supplies the year, and a month of 0, that bring a day nearest to
// now, or to the state's dates if now is beyond them.
func (s *sentence) nearestDay(month time.Month, day int) time.Time {
	anchor := midnight(s.Now)
	var days []time.Time
	for member := range s.Members(s.All(kb.Date)) {
		at, _ := time.Parse(time.DateOnly, s.Node(member).Text)
		days = append(days, at)
	}
	if slices.SortFunc(days, time.Time.Compare); len(days) > 0 && (anchor.Before(days[0]) || anchor.After(days[len(days)-1])) {
		anchor = days[len(days)/2]
	}
	if month == 0 {
		return anchor.AddDate(0, 0, day-anchor.Day())
	}
	inYear := time.Date(anchor.Year(), month, day, 0, 0, 0, 0, time.UTC)
	return slices.MinFunc([]time.Time{inYear, inYear.AddDate(-1, 0, 0), inYear.AddDate(1, 0, 0)}, func(a, b time.Time) int {
		return int(a.Sub(anchor).Abs().Hours() - b.Sub(anchor).Abs().Hours())
	})
}

func monthNamed(token english.Token) time.Month {
	at, err := time.Parse("January", token.Text)
	if err != nil {
		return 0
	}
	return at.Month()
}

// span stands for the nodes from one to another.
func (s *sentence) span(kind string, low, high kb.Node) sense {
	values := s.Where(func(n kb.Node) bool { return n.Sort == low.Sort && n.Number >= low.Number && n.Number <= high.Number })
	return sense{kind: kind, values: values, bounds: [2]kb.Set{s.Constant(low), s.Constant(high)}, isRange: true}
}

func (s *sentence) days(first time.Time, years, months, days int) []sense {
	return []sense{s.span(timeSense, dateNode(first), dateNode(first.AddDate(years, months, days-1)))}
}

var partsOfDay = map[string][2]int{"morning": {0, 12}, "afternoon": {12, 17}, "evening": {17, 24}}

// readPeriod reads a stretch of time: "next week", "in March", "2020", "morning", "overdue".
func (s *sentence) readPeriod(i int) (int, []sense) {
	if !s.hasTimes() {
		return 0, nil
	}
	today, word := midnight(s.Now), s.tokens[i].Text
	monday := today.AddDate(0, 0, -(int(today.Weekday())+6)%7)
	if ahead, isRelative := map[string]int{"last": -1, "this": 0, "next": 1}[word]; isRelative {
		switch s.at(i + 1).Text {
		case "week":
			return 2, s.days(monday.AddDate(0, 0, 7*ahead), 0, 0, 7)
		case "weekend":
			return 2, s.days(monday.AddDate(0, 0, 7*ahead+5), 0, 0, 2)
		case "month":
			return 2, s.days(today.AddDate(0, 0, 1-today.Day()).AddDate(0, ahead, 0), 0, 1, 0)
		case "year":
			return 2, s.days(time.Date(today.Year()+ahead, 1, 1, 0, 0, 0, 0, time.UTC), 1, 0, 0)
		}
	}
	if hours, isPart := partsOfDay[word]; isPart {
		return 1, []sense{s.span(timeSense, kb.ClockNode(hours[0]*60), kb.ClockNode(hours[1]*60-1))}
	}
	if s.is(i, "overdue past upcoming future") && s.at(i+1).Part != english.Cardinal {
		now, ever := kb.Node{Sort: kb.Instant, Number: float64(s.Now.Unix())}, kb.Node{Sort: kb.Instant, Number: 1e12}
		if s.is(i, "overdue past") {
			now, ever = kb.Node{Sort: kb.Instant, Number: -1e12}, now
		}
		return 1, []sense{s.span(timeSense, now, ever)}
	}
	if month := monthNamed(s.tokens[i]); month != 0 && (s.is(i-1, english.Prepositions+" the all since until 's my") && !s.is(i+1, "'s")) {
		if year := yearNamed(s.at(i + 1)); year > 0 {
			return 2, s.days(time.Date(year, month, 1, 0, 0, 0, 0, time.UTC), 0, 1, 0)
		}
		return 1, s.days(s.nearestDay(month, 15).AddDate(0, 0, -14), 0, 1, 0)
	}
	if year := yearNamed(s.tokens[i]); year > 0 && s.is(i-1, "in from since before after during until") {
		return 1, s.days(time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC), 1, 0, 0)
	}
	return 0, nil
}

func yearNamed(token english.Token) int {
	if year, _ := strconv.Atoi(token.Text); year >= 1900 && year <= 2100 {
		return year
	}
	return 0
}

// joinMoments makes one mention of "Friday at 3pm", if a method takes a time.
func (s *sentence) joinMoments() {
	for i := 1; i < len(s.mentions) && s.takes(world.Time); i++ {
		a, b := s.mentions[i-1], s.mentions[i]
		day, clock := a.senses[0], b.senses[0]
		if day.hasClock {
			day, clock = clock, day
		}
		if day.day.IsZero() || day.hasClock || !clock.hasClock || s.skip(s.skip(a.end, "at on , 's"), "the") != b.start {
			continue
		}
		joined := sense{kind: timeSense, moment: moment{day.day, clock.clock, true}}
		for _, r := range s.Relations {
			if r.Facet == kb.Instant {
				matching := s.Intersect(s.Join(s.facet(r, s.Sort(day.values)), day.values), s.Join(s.facet(r, kb.Clock), clock.values))
				joined.values = s.Union(joined.values, s.Project(r, matching))
			}
		}
		s.release(a.start, b.end)
		s.claim(&mention{start: a.start, end: b.end, senses: []sense{joined}})
	}
}

// facet returns another view of a relation's times, or the relation if there is none.
func (s *sentence) facet(r *kb.Relation, facet world.Type) *kb.Relation {
	if view := s.findRelation(func(v *kb.Relation) bool { return v.Owner == r.Owner && v.Property == r.Property && v.Facet == facet }); view != nil {
		return view
	}
	return r
}

// completeMoment takes what a moment leaves unsaid from the time that it replaces, or else from now.
func (s *sentence) completeMoment(m moment, old any) time.Time {
	before, hasOld := old.(time.Time)
	if !hasOld {
		before = time.Date(s.Now.Year(), s.Now.Month(), s.Now.Day(), 0, 0, 0, 0, s.Now.Location())
	}
	day, hour, minute := m.day, before.Hour(), before.Minute()
	if day.IsZero() {
		day = before
	}
	if m.hasClock {
		hour, minute = 0, int(m.clock.Minutes())
	}
	at := time.Date(day.Year(), day.Month(), day.Day(), hour, minute, 0, 0, before.Location())
	if !hasOld && m.day.IsZero() && at.Before(s.Now) {
		return at.AddDate(0, 0, 1)
	}
	return at
}
