package rewrite

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestIndexHasEveryRuleThatMatchesInOrder(t *testing.T) {
	random, words := rand.New(rand.NewPCG(1, 2)), []string{"hop", "jump", "to", "new york", "york", "monday"}
	some := func(most int) string {
		text := make([]string, 1+random.IntN(most))
		for i := range text {
			text[i] = words[random.IntN(len(words))]
		}
		return strings.Join(text, " ")
	}
	book := bookOf(t, Rule{Whole: true, From: []Part{{Slot: 1, Kind: AnyName}}})
	for range 20 {
		book = book.With(Phrase(some(3), "fly"), Rule{Whole: true, From: []Part{{Text: some(2)}, {Slot: 1}, {Text: some(1)}}})
	}
	for range 300 {
		s, _ := book.Read(some(6))
		var want []position
		for lesson, rules := range slices.Backward(book.Lessons) {
			for i, rule := range rules {
				if rule.Find(s) != nil {
					want = append(want, position{lesson, i})
				}
			}
		}
		got := slices.DeleteFunc(book.candidates(s), func(at position) bool { return book.Lessons[at.lesson][at.rule].Find(s) == nil })
		if !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", s.Text, got, want)
		}
	}
}

func TestOtherLessonsCostASentenceNothing(t *testing.T) {
	book := bookOf(t)
	for i := range 100 {
		word := fmt.Sprint("word", i)
		book = book.With(Phrase(word, "fly"), Rule{Whole: true, From: []Part{{Text: "to"}, {Slot: 1}, {Text: word}}})
	}
	s, _ := book.Read("to leeds word7")
	if got, want := book.candidates(s), []position{{7, 0}, {7, 1}}; !slices.Equal(got, want) {
		t.Errorf("it is tried on the rules %v, want %v", got, want)
	}
}
