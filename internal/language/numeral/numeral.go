// Package numeral learns how forms write the numbers and times of their sentences.
package numeral

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/number"
	"github.com/purport/purport/internal/language/text"
)

// Numeral is one way in which forms write a number or a time of the sentence.
type Numeral struct {
	writing
	Type string `json:"type"`
	// Ordinals says that "third" is written so too.
	Ordinals bool `json:"ordinals,omitempty"`
	// Slots lists where it may stand, sorted. A typed numeral may stand anywhere.
	Slots []string `json:"slots,omitempty"`
}

// writing is a format between a prefix and a suffix, as in 1730:time.
type writing struct {
	Format string `json:"format"`
	Prefix string `json:"prefix,omitempty"`
	Suffix string `json:"suffix,omitempty"`
}

// The formats, each named by how it writes 3 or five past nine in the morning.
// Those that end in a bar use a twelve-hour clock, and leave "am" and "pm" to the
// model, as (pm 9 5) needs. Of formats that fit equally well, the first is taken.
var (
	numberFormats = [...]string{"3", "3.0"}
	clockFormats  = [...]string{"9 5", "09:05", "9:05", "09:05:00", "905", "0905", "09_05", "9:05am", "9", "9 5|", "9:05|"}
)

// IsClock reports whether it writes times.
func (w writing) IsClock() bool { return slices.Contains(clockFormats[:], w.Format) }

func (w writing) isTyped() bool { return strings.ContainsFunc(w.Prefix+w.Suffix, unicode.IsLetter) }

// Validate checks a numeral that was read from a file.
func (n *Numeral) Validate() error {
	if !n.IsClock() && !slices.Contains(numberFormats[:], n.Format) {
		return fmt.Errorf("unknown format of numbers %q", n.Format)
	}
	return nil
}

// Allows reports whether a constant may stand in a slot. Without a numeral it
// is a name, which may stand anywhere.
func (n *Numeral) Allows(at notation.Slot) bool {
	return n == nil || len(n.Slots) == 0 || slices.Contains(n.Slots, at.Name())
}

// FormatNumber writes plain decimal digits in a format.
func FormatNumber(format, value string) string {
	if format == "3.0" && !strings.Contains(value, ".") {
		return value + ".0"
	}
	return value
}

// Write returns the body of a number's constant. A code keeps its first zeros: it is in
// quotes, or else too long for an hour or a day, in a notation that allows them.
func (n *Numeral) Write(value number.Number, kind notation.Kind) string {
	const shortestCode = 4
	quoted := n.Prefix == n.Suffix && n.Prefix != ""
	if value.Padded != "" && n.Format == "3" && (quoted || len(value.Padded) >= shortestCode && kind != notation.JSON) {
		return value.Padded
	}
	return FormatNumber(n.Format, value.Value)
}

// FormatClock returns "" for a time that the format cannot write.
func FormatClock(format string, hour, minute int) string {
	format, twelveHours := strings.CutSuffix(format, "|")
	if twelveHours {
		hour = (hour+11)%12 + 1
	}
	switch format {
	case "9 5":
		return fmt.Sprintf("%d %d", hour, minute)
	case "09:05":
		return fmt.Sprintf("%02d:%02d", hour, minute)
	case "9:05":
		return fmt.Sprintf("%d:%02d", hour, minute)
	case "09:05:00":
		return fmt.Sprintf("%02d:%02d:00", hour, minute)
	case "905":
		return strconv.Itoa(100*hour + minute)
	case "0905":
		return fmt.Sprintf("%02d%02d", hour, minute)
	case "09_05":
		return fmt.Sprintf("%02d_%02d", hour, minute)
	case "9:05am":
		written := fmt.Sprintf("%d:%02d%s", (hour+11)%12+1, minute, [2]string{"am", "pm"}[hour/12])
		return strings.Replace(written, ":00", "", 1)
	}
	if minute != 0 {
		return ""
	}
	return strconv.Itoa(hour)
}

// Writes reports whether a constant looks like a number written in this way.
func (w writing) Writes(constant string) bool {
	body, hasPrefix := strings.CutPrefix(constant, w.Prefix)
	body, hasSuffix := strings.CutSuffix(body, w.Suffix)
	sameSort := w.isTyped() || w.IsClock() == strings.Contains(body, ":")
	return hasPrefix && hasSuffix && sameSort && body != "" && strings.Trim(body, text.Digits+".:") == ""
}

// defaultType serves unless a lexicon has a type for numbers written so.
func (w writing) defaultType() string {
	switch {
	case w.isTyped():
		return text.Fold(strings.Trim(w.Prefix+w.Suffix, "._:"))
	case w.IsClock():
		return "time"
	}
	return "number"
}
