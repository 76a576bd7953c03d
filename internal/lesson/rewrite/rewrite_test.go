package rewrite

import (
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
)

func bookOf(t *testing.T, rules ...Rule) *Book {
	t.Helper()
	names, _ := data.NewLexicon(data.Name{Phrase: "new york", Constant: "nyc:city"}, data.Name{Phrase: "leeds", Constant: "leeds:city"}, data.Name{Phrase: "monday", Constant: "mon:day"})
	p, err := pipeline.Learn([]data.Example{{Sentence: "fly to leeds on monday", Form: "(fly leeds:city mon:day)"}}, pipeline.Options{Lexicon: names, Stem: "english"})
	if err != nil {
		t.Fatal(err)
	}
	book := &Book{Pipeline: p}
	for _, rule := range rules {
		if err := rule.Check(); err != nil {
			t.Fatal(err)
		}
		book = book.With(rule)
	}
	return book
}

func TestRewrite(t *testing.T) {
	gotham := Phrase("gotham", "new york")
	gotham.Name = &Name{"city", "nyc:city"}
	bound := Rule{Whole: true, From: []Part{{Slot: 1, Kind: "city"}, {Text: "bound"}, {Slot: 2}}, To: []Part{{Slot: 2}, {Text: " to "}, {Slot: 1}}}
	twice := Rule{Whole: true, From: []Part{{Slot: 1, Kind: AnyName}, {Slot: 1, Kind: AnyName}}, To: []Part{{Slot: 1}}}
	book := bookOf(t, Phrase("hop", "fly"), Phrase("york", "leeds"), gotham, bound, twice, Phrase("jump", "hop"))
	for _, c := range []struct {
		sentence, want string
		used           []int
	}{
		{"Hopping, or \"hops\"?", "fly, or \"fly\"?", []int{0}},
		{"shop  in New York", "shop  in New York", nil},
		{"Gotham’s airport", "new york’s airport", []int{2}},
		{"gotham bound, jump on Monday!", "fly on Monday to new york", []int{0, 2, 3, 5}},
		{"monday bound fly", "monday bound fly", nil},
		{"leeds bound", "leeds bound", nil},
		{"leeds Leeds", "leeds", []int{4}},
		{"leeds monday", "leeds monday", nil},
		{"", "", nil},
	} {
		if got, used, err := book.Rewrite(c.sentence, nil); err != nil || got != c.want || !slices.Equal(used, c.used) {
			t.Errorf("%q: got %q by %v, %v; want %q by %v", c.sentence, got, used, err, c.want, c.used)
		}
	}
}

func TestRulesThatMultiplyWordsEndAtTheLimit(t *testing.T) {
	book := bookOf(t, slices.Repeat([]Rule{Phrase("ha", "ha ha")}, 100)...)
	if _, _, err := book.Rewrite("ha", nil); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func TestTheLimitSaysWhetherLessonsLengthenedTheSentence(t *testing.T) {
	book := bookOf(t, Phrase("hop", "fly to"))
	for words, want := range map[int]string{200: "once lessons have reworded it, the sentence has 400 words", 300: "the sentence has 300 words"} {
		if _, _, err := book.Rewrite(strings.Repeat("hop ", words), nil); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%d words: got %v", words, err)
		}
	}
}
