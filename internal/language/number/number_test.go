package number_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/purport/purport/internal/language/number"
	"github.com/purport/purport/internal/language/text"
)

func TestAt(t *testing.T) {
	for phrase, want := range map[string]string{ // value/tokens, and what else is set
		"30 percent": "30/1", "007": "7/1", "2.50": "2.5/1", ".5": "0.5/1", "2,5": "2.5/1", "-4": "-4/1",
		"50,000": "50000/1", "1,234,567.5": "1234567.5/1", "50k": "50000/1", "2.5 million": "2500000/2",
		"5km": "5/1 km", "30-minute": "30/1 minute", "3rd": "3/1 ordinal", "minus five": "-5/2", "#123": "123/1", "#": "", "#fff": "",
		"zero": "0/1", "twenty one": "21/2", "twenty-one": "21/1", "twenty first": "21/2 ordinal", "thirtieth": "30/1 ordinal",
		"a hundred": "100/2", "fifteen hundred": "1500/2", "two hundred and five": "205/4", "two hundred and then": "200/2",
		"one million two hundred thousand and one": "1200001/7", "two point five one": "2.51/4", "two and a half": "2.5/4",
		"one two three": "1/1", "five twenty": "5/1", "ten thousand million": "10000/2", "one point": "1/1",
		"a": "", "a cat": "", "a one": "", "minus": "", "1.2.3": "", "5:30": "", "b52": "", "1,2,3": "", "with": "",
	} {
		got := ""
		if n, ok := number.At(text.Tokenize(phrase)); ok {
			got = strings.TrimSpace(fmt.Sprintf("%s/%d %s", n.Value, n.Tokens, n.Unit))
			if n.Ordinal {
				got += " ordinal"
			}
		}
		if got != want {
			t.Errorf("At(%q) = %q, want %q", phrase, got, want)
		}
	}
}

func TestClockAt(t *testing.T) {
	for phrase, want := range map[string]string{ // time/tokens; ? for either half of the day
		"17:30": "17:30/1", "5:30": "5:30/1?", "05:30": "5:30/1", "5pm": "17:00/1", "5 P.M.": "17:00/2", "530p.m.": "17:30/1",
		"5.30 pm": "17:30/2", "12am": "0:00/1", "12:15 pm": "12:15/2", "noon": "12:00/1", "midnight": "0:00/1",
		"five o’clock": "5:00/2?", "five thirty five pm": "17:35/4", "seven oh five am": "7:05/4",
		"half past six": "6:30/3?", "quarter to 1 pm": "12:45/4", "ten past nine": "9:10/3?",
		"8 in the evening": "20:00/1 bare", "2 at night": "2:00/1 bare", "7": "7:00/1? bare", "1730": "17:30/1 bare",
		"25:00": "", "5:75": "", "5km": "", "12345": "", "thirteen": "", "first": "", "half past": "", "1:2:3": "",
	} {
		got := ""
		if c, ok := number.ClockAt(text.Tokenize(phrase)); ok {
			got = fmt.Sprintf("%d:%02d/%d", c.Hour, c.Minute, c.Tokens)
			if c.EitherHalf {
				got += "?"
			}
			if c.Bare {
				got += " bare"
			}
		}
		if got != want {
			t.Errorf("ClockAt(%q) = %q, want %q", phrase, got, want)
		}
	}
}

func FuzzNumbersStayInBounds(f *testing.F) {
	for _, seed := range []string{"minus a hundred and one point five", "quarter to 12:00am o'clock", "-.5k billion"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, phrase string) {
		tokens := text.Tokenize(phrase)
		if n, ok := number.At(tokens); ok && (n.Tokens < 1 || n.Tokens > len(tokens) || strings.Trim(n.Value, "-.0123456789") != "") {
			t.Errorf("At(%q) = %+v", phrase, n)
		}
		if c, ok := number.ClockAt(tokens); ok && (c.Tokens < 1 || c.Tokens > len(tokens) || c.Hour < 0 || c.Hour > 23 || c.Minute > 59) {
			t.Errorf("ClockAt(%q) = %+v", phrase, c)
		}
	})
}
