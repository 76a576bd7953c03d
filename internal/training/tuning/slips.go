package tuning

import (
	"math/rand/v2"
	"unicode"
)

// mistyped returns an example with a slip in a share of its words: a letter replaced, or two
// swapped. Every word keeps its bytes, and only the letters a to z are touched.
func mistyped(e Example, share float64, random *rand.Rand) Example {
	text := []byte(e.Text)
	plain := func(at int) bool { return text[at] <= unicode.MaxASCII && unicode.IsLetter(rune(text[at])) }
	for _, span := range e.Spans {
		if span.End-span.Start < 2 || random.Float64() >= share {
			continue
		}
		switch at := span.Start + 1 + random.IntN(span.End-span.Start-1); {
		case !plain(at) || !plain(at-1):
		case random.IntN(2) == 0:
			text[at-1], text[at] = text[at], text[at-1]
		default:
			text[at] = byte('a' + random.IntN(26))
		}
	}
	e.Text = string(text)
	return e
}
