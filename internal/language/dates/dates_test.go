package dates_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/language/text"
)

const wednesday = "2027-03-10T14:20:00"

func at(t testing.TB, stamp string) time.Time {
	t.Helper()
	now, err := dates.ParseNow(stamp)
	if err != nil {
		t.Fatal(err)
	}
	return now
}

// check reads lines of "phrase; phrase = value". Each phrase must be found whole. A
// value ends in ? if it is ambiguous.
func check(t *testing.T, kind dates.Kind, stamp string, s dates.Settings, table string) {
	t.Helper()
	now := at(t, stamp)
	for line := range strings.Lines(strings.TrimSpace(table)) {
		phrases, want, _ := strings.Cut(strings.TrimSpace(line), " = ")
		for phrase := range strings.SplitSeq(phrases, "; ") {
			tokens := text.Tokenize(phrase)
			found := dates.Find(phrase, tokens, kind)
			if len(found) != 1 || found[0].From != 0 || found[0].To != len(tokens) {
				t.Errorf("%q: found %q", phrase, describe(phrase, kind, now))
				continue
			}
			got := append(found[0].Resolve(now, s), "none")[0]
			if found[0].Ambiguous(now, s) {
				got += "?"
			}
			if got != want {
				t.Errorf("%q gave %s, want %s", phrase, got, want)
			}
		}
	}
}

// describe lists the words of each phrase and its value, with ~ before a weak one.
func describe(sentence string, kind dates.Kind, now time.Time) string {
	tokens := text.Tokenize(sentence)
	var all []string
	for _, p := range dates.Find(sentence, tokens, kind) {
		s := sentence[tokens[p.From].Start:tokens[p.To-1].End] + "=" + append(p.Resolve(now, dates.Settings{}), "none")[0]
		if p.Weak {
			s = "~" + s
		}
		all = append(all, s)
	}
	return strings.Join(all, "|")
}

func TestDates(t *testing.T) {
	check(t, dates.Date, wednesday, dates.Settings{}, `
		today; 2day; tonight; this evening; this Wednesday; the 10th; March 10; now = 2027-03-10
		tomorrow; tmrw; tomorow; Thursday; thurs; this Thursday; the next day; in a day = 2027-03-11
		day after tomorrow; the day after tomorrow; Friday; this coming Friday; Fri. the 12th; Friday, March 12 = 2027-03-12
		yesterday; last night; a day ago; this past Tuesday = 2027-03-09
		the day before yesterday; 2 days ago; two days before today; Monday this week = 2027-03-08
		Wednesday = 2027-03-10?
		next Friday = 2027-03-19?
		last Monday = 2027-03-01?
		this Monday; next week = 2027-03-15?
		last Friday; Friday last week; Friday of last week = 2027-03-05
		next Tuesday; Tuesday next week; next week Tuesday; next week on Tuesday; in 4 business days; March 16, Tuesday; this year on March 16; a week from yesterday = 2027-03-16
		two weeks from Monday; a fortnight from Monday; Monday in three weeks; in three weeks on Monday; in 2 weeks from Monday; Easter Monday = 2027-03-29
		a week on Friday; Friday week; Friday after next; the third Friday of March = 2027-03-19
		the 3rd; 3rd; the third; April 3; 3 Apr; apr/3; the 3rd of April; April the third; 3rd of next month = 2027-04-03
		14th of this month; the fourteenth; the 14th day of March; 14/3; 3/14; 14.3.27; the 14th of the month = 2027-03-14
		2019-01-04; 2019/1/4; 2019.01.04; 20190104; 04th jan 2019; Jan. 4, 2019; 4-Jan-19; Jan 4 '19; 4jan2019 = 2019-01-04
		January fourth twenty nineteen; fourth of January two thousand and nineteen; 2019 Jan 4; Jan 4,2019 = 2019-01-04
		3/4 = 2028-03-04?
		3/4/2027; 3-4-27; 3.4.2027; 3 4 2027 = 2027-03-04?
		Feb 29; February twenty-ninth next year; the last day of February = 2028-02-29
		February 30; 2027-02-29; 31/4; the 31st of next month = none
		Friday the 13th; Friday 13 = 2027-08-13?
		Monday, March 12, 2027 = 2027-03-12?
		Christmas; xmas day; next Christmas; December 25th = 2027-12-25
		New Year's Eve; new years eve; the end of the year; new year's eve 2027 = 2027-12-31
		the Friday before Christmas; Christmas Eve = 2027-12-24
		Easter; the last Sunday of this month = 2027-03-28
		Thanksgiving; the fourth Thursday in November = 2027-11-25
		the first Monday of March = 2028-03-06
		the end of the month; the 31st; in 3 weeks; in three weeks' time = 2027-03-31
		may; May 2027 = 2027-05-01?
		this weekend = 2027-03-13?`)
	check(t, dates.Date, "2027-01-31T09:00:00", dates.Settings{}, `
		in a month = 2027-02-28
		the 30th = 2027-03-30`)
}

func TestTimes(t *testing.T) {
	check(t, dates.Time, wednesday, dates.Settings{}, `
		6:30 pm; 6.30pm; 630 p.m.; 6 30 pm; 18:30; 1830; evening 6:30; six thirty pm; 6:30p; eighteen thirty = 18:30:00
		half past six in the evening; 6:30 at night; 18:30 hrs = 18:30:00
		half past six; half six; 6:30; 6.30; six-thirty = 18:30:00?
		645 am; quarter to 7 in the morning; a quarter to seven am; 06:45; 0645 hours; 15 minutes to 7 am = 06:45:00
		7; 7 o'clock; seven oclock; 7ish = 07:00:00?
		noon; midday; 12 pm; 12 noon; lunchtime; 12 in the afternoon = 12:00:00
		midnight; 12 am; 12 at night; 24:00 = 00:00:00
		quarter to 1 pm; quarter to one in the afternoon = 12:45:00
		quarter to 12 pm; quarter to noon = 11:45:00
		ten to six; 10 minutes to 6 = 17:50:00?
		five oh five pm; five o five p. m.; 5 past 5 pm = 17:05:00
		2 at night; 2 in the morning = 02:00:00
		oh eight hundred; 8 am-ish = 08:00:00
		end of day; EOD = 23:59:59?
		10:30:15 pm = 22:30:15
		morning; in the morning = 09:00:00
		in an hour and a half; 90 minutes from now = 15:50:00
		5pm EST = 17:00:00?`)
}

func TestDateTimes(t *testing.T) {
	check(t, dates.DateTime, wednesday, dates.Settings{}, `
		next Friday at 5 = 2027-03-19T17:00:00?
		tomorrow evening; tomorrow at 6pm; 6 pm tomorrow; 6 tomorrow evening; tomorrow evening at six = 2027-03-11T18:00:00
		2027-03-11T18:00; 2027-03-11 18:00:00; Thursday, March 11 at 6 in the evening; 6pm on the 11th; tmrw @6pm = 2027-03-11T18:00:00
		the evening of the 11th; tomorrow after 6pm = 2027-03-11T18:00:00
		tonight; 9 tonight; tonight at nine; 9pm; today at 21:00 = 2027-03-10T21:00:00
		tonight at 1; 1am; 1 am tonight = 2027-03-11T01:00:00
		midnight; midnight tonight = 2027-03-11T00:00:00
		Friday at midnight = 2027-03-13T00:00:00?
		today at 8 = 2027-03-10T20:00:00?
		Wednesday at 9am = 2027-03-17T09:00:00?
		tomorrow = 2027-03-11T00:00:00?
		in 3 days; this time on Saturday; Saturday at the same time; in 72 hours = 2027-03-13T14:20:00
		in 3 days at noon = 2027-03-13T12:00:00
		2 hours before noon tomorrow = 2027-03-11T10:00:00
		half an hour ago = 2027-03-10T13:50:00
		April 2nd 11 = 2027-04-02T11:00:00?
		now; right now = 2027-03-10T14:20:00`)
	check(t, dates.DateTime, "2027-03-10T00:30:00", dates.Settings{}, `
		tonight at 2 = 2027-03-10T02:00:00?
		tonight at 11 = 2027-03-10T23:00:00`)
}

func TestDurations(t *testing.T) {
	check(t, dates.Duration, wednesday, dates.Settings{}, `
		an hour and a half; hour and a half; 90 minutes; 1.5 hours; 1h30; 1h30m; 1 hr, 30 mins; one and a half hours; 1 1/2 hours = PT1H30M
		an hour and thirty minutes; one hour thirty; 1 and a half hours; 90-minute = PT1H30M
		half an hour; a half hour; half-hour; 1/2 hour; .5 hours = PT30M
		three quarters of an hour = PT45M
		thirty seconds; 30s; half a minute = PT30S
		2 days; two nights; a couple of days = P2D
		a fortnight; 2 wks = P14D
		a day and a half = P1DT12H
		24 hours = PT24H
		all day = P1D
		an hour and 5 seconds = PT1H0M5S
		a year and a half = P1Y6M
		a few minutes = PT3M?
		0 minutes = PT0S`)
}

func TestSettings(t *testing.T) {
	check(t, dates.Date, wednesday, dates.Settings{DayFirst: true}, `
		3/4; 3.4.2027 = 2027-04-03?
		3/14; 2027-03-14 = 2027-03-14`)
	check(t, dates.Date, wednesday, dates.Settings{Past: true}, `
		Friday; the 5th; March 5 = 2027-03-05
		Christmas = 2026-12-25
		tomorrow = 2027-03-11`)
	check(t, dates.DateTime, wednesday, dates.Settings{Past: true}, `5pm = 2027-03-09T17:00:00`)
	check(t, dates.Time, wednesday, dates.Settings{EarliestHour: 9}, `7 = 19:00:00?`)
	check(t, dates.Time, wednesday, dates.Settings{EarliestHour: 24}, `3 = 03:00:00?`)
}

func TestZonesAndTheChangeOfTheClocks(t *testing.T) {
	check(t, dates.DateTime, "2027-03-13T12:00:00[America/New_York]", dates.Settings{}, `
		in 24 hours = 2027-03-14T13:00:00-04:00
		tomorrow at the same time; in a day = 2027-03-14T12:00:00-04:00
		tomorrow at 2:30 am = 2027-03-14T03:30:00-04:00?
		6pm UTC; 10am PST; 10 am Pacific time; 8pm UTC+2; 2027-03-13T19:00:00+01:00; 2027-03-13T18:00:00Z = 2027-03-13T13:00:00-05:00
		2027-03-13T10:00:00-08:00; 7pm Paris time; 1pm GMT-5 = 2027-03-13T13:00:00-05:00
		July 1 at 5pm ET; July 1 at 5pm EDT = 2027-07-01T17:00:00-04:00
		July 1 at 5pm EST = 2027-07-01T18:00:00-04:00?`)
	check(t, dates.DateTime, "2027-11-07T01:30:00-05:00[America/New_York]", dates.Settings{}, `
		now = 2027-11-07T01:30:00-05:00
		an hour ago = 2027-11-07T01:30:00-04:00
		1:45 am = 2027-11-07T01:45:00-05:00?`)
	if got := describe("Friday at 11pm PST", dates.Date, at(t, wednesday+"+01:00")); got != "Friday=2027-03-13" {
		t.Error("the date is not that of the converted time:", got)
	}
}

func TestOtherReadings(t *testing.T) {
	for _, c := range []struct {
		kind              dates.Kind
		now, phrase, want string
	}{
		{dates.Date, wednesday, "3/4/2027", "2027-03-04 2027-04-03"},
		{dates.Date, wednesday, "May 2", "2027-05-02 2026-05-02"},
		{dates.Date, wednesday, "next Friday", "2027-03-19 2027-03-12"},
		{dates.Time, wednesday, "at 7", "07:00:00 19:00:00"},
		{dates.DateTime, "2027-10-30T12:00:00[Europe/Paris]", "tomorrow 2:30 am", "2027-10-31T02:30:00+02:00 2027-10-31T02:30:00+01:00"},
	} {
		got := dates.Find(c.phrase, text.Tokenize(c.phrase), c.kind)[0].Resolve(at(t, c.now), dates.Settings{})
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%q gave %v", c.phrase, got)
		}
	}
}

func TestPhrasesInSentences(t *testing.T) {
	for _, c := range []struct {
		kind           dates.Kind
		sentence, want string
	}{
		{dates.Date, "book it for next Friday at 5", "next Friday=2027-03-19"},
		{dates.Time, "book it for next Friday at 5", "5=17:00:00"},
		{dates.Time, "on March 3 for 7", "~7=07:00:00"},
		{dates.Time, "tonight at 8", "8=20:00:00"},
		{dates.Time, "every Monday at 7am", "7am=07:00:00"},
		{dates.Time, "from 8 to 10 pm", "8=20:00:00|10 pm=22:00:00"},
		{dates.Time, "from 10 to 2 pm", "10=10:00:00|2 pm=14:00:00"},
		{dates.Date, "from the 12th to the 15th of May", "the 12th=2027-05-12|the 15th of May=2027-05-15"},
		{dates.Date, "Monday to Friday", "Monday=2027-03-15|Friday=2027-03-12"},
		{dates.Date, "may I have the 5th floor", "~may=2027-05-01|~the 5th=2027-04-05"},
		{dates.Date, "for 3 days from Monday", "Monday=2027-03-15"},
		{dates.Date, "tomorrow's weather", "tomorrow's=2027-03-11"},
		{dates.Date, "at 5 March 12th", "March 12th=2027-03-12"},
		{dates.DateTime, "a table for 2 tomorrow at 7pm", "~2=2027-03-10T14:00:00|tomorrow at 7pm=2027-03-11T19:00:00"},
		{dates.DateTime, "Friday with Sam at 6pm", "~Friday=2027-03-12T00:00:00|6pm=2027-03-12T18:00:00"},
		{dates.Date, "I sat down on Sun", "~sat=2027-03-13|Sun=2027-03-14"},
		{dates.Date, "a week today", "a week today=2027-03-17"},
		{dates.Time, "at 19h", "19h=19:00:00"},
		{dates.DateTime, "an alarm for 7 tomorrow morning", "7 tomorrow morning=2027-03-11T07:00:00"},
		{dates.DateTime, "Come tomorrow. 5 pm is late", "~tomorrow=2027-03-11T00:00:00|5 pm=2027-03-11T17:00:00"},
		{dates.Duration, "wake me in 20 minutes", "20 minutes=PT20M"},
		{dates.Duration, "at 5 for 2 hours", "2 hours=PT2H"},
	} {
		if got := describe(c.sentence, c.kind, at(t, "2027-03-10T13:00:00")); got != c.want {
			t.Errorf("%q gave %q, want %q", c.sentence, got, c.want)
		}
	}
}

func TestNothingComesFromAPartOfAPhrase(t *testing.T) {
	for kind, phrases := range map[dates.Kind]string{
		dates.Date: "every Friday; every other Monday; the 3rd of Ramadan; March 45; the 32nd of March; 13/13/2027; " +
			"some days before Christmas; the Friday before Passover; the second week of May; March 3 20277; " +
			"two or three days ago; 1/2/3/4; the second Tuesday; the week after Easter; Friday March 45; in a week since the move; v1.2.2027; 2 Fridays from now",
		dates.Time:     "25:00; 13 am; 5:75 pm; 5-6pm; 5 75; 20 minutes; $5; 5%; 5pm Nairobi time; some minutes past 5; March 3",
		dates.DateTime: "tomorrow at 25:00; every day at 5pm; 5pm on weekdays; every Monday at 9am; some hours before noon",
		dates.Duration: "2-3 hours; two or three days; ten minutes past six; an hour or two; twice a day; 5; the 3rd day of May",
	} {
		for phrase := range strings.SplitSeq(phrases, "; ") {
			if got := describe(phrase, kind, at(t, wednesday)); got != "" {
				t.Errorf("%q gave %s", phrase, got)
			}
		}
	}
}

func TestSeconds(t *testing.T) {
	for duration, want := range map[string]float64{
		"PT1H30M": 5400, "P2D": 172800, "P1W": 604800, "P1M": 2592000, "P1YT0,5S": 31536000.5, "PT0S": 0,
		"": -1, "P": -1, "PT": -1, "P1DT": -1, "P1H": -1, "PT1M1H": -1, "P-1D": -1, "P" + strings.Repeat("9", 400) + "D": -1,
	} {
		if got, ok := dates.Seconds(duration); ok != (want >= 0) || ok && got != want {
			t.Errorf("%.20q gave %v, %v", duration, got, ok)
		}
	}
}

func TestNow(t *testing.T) {
	for stamp, want := range map[string]string{
		wednesday: wednesday, "2027-03-10 14:20:00z": wednesday + "Z", wednesday + "+05:30": wednesday + "+05:30",
		wednesday + "[Europe/Paris]":  wednesday + "+01:00[Europe/Paris]",
		wednesday + "Z[Europe/Paris]": "2027-03-10T15:20:00+01:00[Europe/Paris]",
	} {
		if got := dates.FormatNow(at(t, stamp)); got != want || dates.FormatNow(at(t, got)) != want {
			t.Errorf("%q gave %q", stamp, got)
		}
	}
	for _, stamp := range []string{"", "tomorrow", "2027-02-30T00:00:00", wednesday + "[Mars/Olympus]"} {
		if _, err := dates.ParseNow(stamp); err == nil {
			t.Errorf("%q was accepted", stamp)
		}
	}
}
