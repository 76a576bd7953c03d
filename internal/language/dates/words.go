package dates

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Lists of words are split by single spaces.
const (
	monthNames   = "january february march april may june july august september october november december"
	weekdayNames = "monday tuesday wednesday thursday friday saturday sunday"
	unitNames    = "second minute hour day week fortnight month year decade"
	// clockCues make a time of the bare number after them.
	clockCues = "at around about by until"
	// rangeWords stand between two dates or times, either of which may lean on the other.
	rangeWords = "to until through thru and or -"
)

// spellings maps abbreviations, plurals and common slips to the words of the grammar.
//
//nolint:misspell // the slips are meant
var spellings = map[string]string{
	"jan": "january", "feb": "february", "febuary": "february", "mar": "march", "apr": "april",
	"jun": "june", "jul": "july", "aug": "august", "sep": "september", "sept": "september",
	"oct": "october", "nov": "november", "dec": "december",
	"mon": "monday", "tue": "tuesday", "tues": "tuesday", "wed": "wednesday", "weds": "wednesday",
	"wensday": "wednesday", "wendsday": "wednesday", "thu": "thursday", "thur": "thursday",
	"thurs": "thursday", "fri": "friday", "sat": "saturday", "sun": "sunday",
	"2day": "today", "tday": "today", "tdy": "today", "tonite": "tonight", "2nite": "tonight",
	"2night": "tonight", "yday": "yesterday", "yesturday": "yesterday",
	"tmr": "tomorrow", "tmrw": "tomorrow", "tmw": "tomorrow", "tomoro": "tomorrow",
	"tomorow": "tomorrow", "tommorow": "tomorrow", "tommorrow": "tomorrow", "2moro": "tomorrow",
	"2morrow": "tomorrow",
	"morn":    "morning", "nite": "night", "midday": "noon", "noonish": "noon", "eod": "end of day", "oclock": "o clock", "xmas": "christmas",
	"nxt":     "next",
	"seconds": "second", "sec": "second", "secs": "second", "minutes": "minute", "min": "minute",
	"mins": "minute", "hours": "hour", "hr": "hour", "hrs": "hour", "days": "day", "weeks": "week",
	"wk": "week", "wks": "week",
	"fortnights": "fortnight", "months": "month", "mos": "month", "mth": "month", "mths": "month",
	"years": "year", "yr": "year", "yrs": "year", "decades": "decade", "quarters": "quarter",
	"till": "until", "til": "until", "approx": "about", "approximately": "about", "roughly": "about",
	"b4": "before", "fourty": "forty", "nineth": "ninth", "twelth": "twelfth",
}

// openers holds the words, other than numbers, with which a phrase can start. Most words
// of a sentence are none, and so cost one look-up instead of a run of the grammar.
var openers = sync.OnceValue(func() map[string]bool {
	words := strings.Fields(monthNames + " " + weekdayNames + " " + unitNames + ` yesterday today tomorrow tonight
		now right just straight asap immediately the this next last past previous coming upcoming following current same
		in within after during early late a an another all whole couple few several half quarter oh
		noon midnight mid middle start beginning end weekend breakfast lunch dinner`)
	words = slices.AppendSeq(words, maps.Keys(parts))
	for _, h := range holidays {
		words = append(words, strings.Fields(h.name)[0])
	}
	set := make(map[string]bool, len(words))
	for _, word := range words {
		set[word] = true
	}
	return set
})

func monthNamed(word string) int { return position(word, monthNames) + 1 }

func in(word, list string) bool { return position(word, list) >= 0 }

// position finds a word in a list, or gives -1.
func position(word, list string) int {
	if word == "" || !strings.Contains(list, word) {
		return -1
	}
	for i := 0; list != ""; i++ {
		var first string
		if first, list, _ = strings.Cut(list, " "); first == word {
			return i
		}
	}
	return -1
}
