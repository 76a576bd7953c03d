package tuning

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/purport/purport/internal/language/text"
)

func TestSlipsKeepEveryWordInItsPlace(t *testing.T) {
	var e Example
	e.Text = "book a café table for 12 in Zürich, 東京 or Ely"
	for _, token := range text.Tokenize(e.Text) {
		e.Add(token.Word, token.Word, token.Start, token.End)
	}
	random, changed := rand.New(rand.NewPCG(1, 2)), 0
	for range 200 {
		typed := mistyped(e, 0.15, random).Text
		if len(typed) != len(e.Text) || !utf8.ValidString(typed) || !strings.Contains(typed, " 12 ") || len(text.Tokenize(typed)) != len(e.Spans) {
			t.Fatalf("got %q", typed)
		} else if typed != e.Text {
			changed++
		}
	}
	if changed < 80 || changed > 160 {
		t.Errorf("%d of 200 have a slip", changed)
	}
}
