package number

import (
	"strconv"
	"strings"

	"github.com/purport/purport/internal/language/text"
)

// Clock is a time of day that starts at the first of some tokens.
type Clock struct {
	Hour, Minute int // Hour is 0 to 23
	// Tokens is how many tokens it covers.
	Tokens int
	// Half is the "am" or "pm" among them. It ends the last token if Attached is
	// set, and else is the last token.
	Half     string
	Attached bool
	// Bare says that only its neighbours make it a time: "at 5", "by 1730".
	Bare bool
	// EitherHalf says that it could also be twelve hours later.
	EitherHalf bool
}

// ClockAt returns the longest time that tokens start with: 17:30, 5pm, 530 p.m.,
// five thirty, 5 o'clock, quarter to six, noon. A following "in the evening"
// settles the half of the day, but is not covered.
func ClockAt(tokens []text.Token) (Clock, bool) {
	if len(tokens) == 0 {
		return Clock{}, false
	}
	switch tokens[0].Word {
	case "noon", "midday":
		return Clock{Hour: 12, Tokens: 1}, true
	case "midnight":
		return Clock{Tokens: 1}, true
	}
	offset, skipped := minutesBeforeHour(tokens)
	c, half, ok := face(tokens[skipped:], skipped == 0)
	if !ok {
		return Clock{}, false
	}
	c.Tokens += skipped
	if rest := tokens[c.Tokens:]; half == "" && (text.StartsWith(rest, "o'clock") || text.StartsWith(rest, "oclock")) {
		c.Tokens, c.Bare = c.Tokens+1, false
	}
	if half == "" && c.Tokens < len(tokens) {
		if half = halfOf(tokens[c.Tokens].Word); half != "" {
			c.Half, c.Tokens = tokens[c.Tokens].Word, c.Tokens+1
		}
	}
	if half != "" && c.Hour > 12 {
		half = "pm"
	}
	c.Bare = c.Bare && half == "" && skipped == 0
	if half == "" && c.EitherHalf {
		half = partOfDay(tokens[c.Tokens:], c.Hour)
	}
	if half != "" {
		if c.Hour, c.EitherHalf = c.Hour%12, false; half == "pm" {
			c.Hour += 12
		}
	}
	minutes := (c.Hour*60 + c.Minute + offset + 24*60) % (24 * 60)
	c.Hour, c.Minute = minutes/60, minutes%60
	return c, true
}

// minutesBeforeHour reads "half past", "quarter to" and "ten past". "Ten to" is
// more often a range.
func minutesBeforeHour(tokens []text.Token) (minutes, skipped int) {
	switch {
	case len(tokens) < 3:
	case text.StartsWith(tokens, "half", "past"):
		return 30, 2
	case text.StartsWith(tokens, "quarter", "past"):
		return 15, 2
	case text.StartsWith(tokens, "quarter", "to"):
		return -15, 2
	case tokens[1].Word == "past":
		if n, ok := unsigned(tokens[:1]); ok && !n.Ordinal {
			if minutes, err := strconv.Atoi(n.Value); err == nil && minutes > 0 && minutes < 30 {
				return minutes, 2
			}
		}
	}
	return 0, 0
}

// face reads the hour and minutes, and an "am" or "pm" attached to them.
func face(tokens []text.Token, withMinutes bool) (c Clock, half string, ok bool) {
	word := tokens[0].Word
	if !isDigit(word[0]) {
		c, ok = faceInWords(tokens, withMinutes)
		return c, "", ok
	}
	attached := strings.TrimLeft(word, "0123456789:.")
	if half = halfOf(attached); attached != "" && half == "" {
		return Clock{}, "", false
	}
	hour, minute := word[:len(word)-len(attached)], "00"
	c.Bare, c.Half, c.Attached = !strings.Contains(hour, ":"), attached, attached != ""
	if mark := strings.IndexAny(hour, ":."); mark >= 0 {
		hour, minute = hour[:mark], hour[mark+1:]
	} else if len(hour) > 2 {
		hour, minute = hour[:len(hour)-2], hour[len(hour)-2:]
	}
	if len(hour) > 2 || len(minute) != 2 || !isDigit(minute[0]) || !isDigit(minute[1]) {
		return Clock{}, "", false
	}
	c.Hour, _ = strconv.Atoi(hour) // both are digits
	c.Minute, _ = strconv.Atoi(minute)
	c.Tokens, c.EitherHalf = 1, hour[0] != '0' && c.Hour <= 12
	return c, half, c.Hour < 24 && c.Minute < 60
}

func faceInWords(tokens []text.Token, withMinutes bool) (c Clock, ok bool) {
	hour := wordAt(tokens, 0)
	if hour.ordinal || hour.value < 1 || hour.value > 12 {
		return Clock{}, false
	}
	c = Clock{Hour: int(hour.value), Tokens: 1, Bare: true, EitherHalf: true}
	second, third := wordAt(tokens, 1), wordAt(tokens, 2)
	unitFollows := third.magnitude == unit && !third.ordinal
	switch {
	case !withMinutes || second.ordinal:
	case unitFollows && (tokens[1].Word == "oh" || second.magnitude == tens && second.value < 60):
		c.Minute, c.Tokens = int(second.value+third.value), 3
	case second.value >= 10 && second.value < 60:
		c.Minute, c.Tokens = int(second.value), 2
	}
	return c, true
}

func halfOf(word string) string {
	switch word {
	case "am", "a.m", "a.m.":
		return "am"
	case "pm", "p.m", "p.m.":
		return "pm"
	}
	return ""
}

// partOfDay looks just after a time for a word that tells its half of the day.
func partOfDay(tokens []text.Token, hour int) string {
	for _, token := range tokens[:min(len(tokens), 3)] {
		switch token.Word {
		case "morning":
			return "am"
		case "afternoon", "evening":
			return "pm"
		case "night", "tonight":
			if hour%12 < 5 {
				return "am"
			}
			return "pm"
		case "and", "or", "to":
			return ""
		}
	}
	return ""
}
