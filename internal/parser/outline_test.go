package parser

import (
	"strings"
	"testing"

	"github.com/purport/purport/internal/language/notation"
)

func TestANodeThatSaysOneThingTwiceIsFound(t *testing.T) {
	for form, want := range map[string]string{
		"( and ( on a ) ( on a ) )":           "and",
		"( if x ( or ( on a ) ( on a ) ) )":   "or",
		"( and ( on a ) ( on b ) )":           "",
		"( and ( on a ) ( on a ) ( off b ) )": "",
		"( add 2 2 )":                         "",
	} {
		if got := repeater(notation.Trees(strings.Fields(form))); got != want {
			t.Errorf("%s gives %q, want %q", form, got, want)
		}
	}
}
