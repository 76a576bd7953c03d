package english

import (
	"slices"
	"strings"
	"testing"
)

func TestTokensAndLemmas(t *testing.T) {
	for text, want := range map[string]string{
		"Un-mute Amy’s muted groups.":        "un-mute amy 's mute group",
		"Remove 9,11 and 83,006 at 15:00":    "remove 9 , 11 and 83,006 at 15:00",
		"don't move task2.pdf to -5 or 2-3":  "don't move task2 . pdf to -5 or 2 - 3",
		"shopping, loaded boxes, activities": "shop , load box , activity",
		"deleting\u200b created  things":     "delete create thing",
	} {
		var lemmas []string
		for _, token := range Tokenize(text) {
			lemmas = append(lemmas, token.Lemma)
		}
		if got := strings.Join(lemmas, " "); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
	if got := Join(Identifier("sizeInBytes_ofPDFFile")); got != "size In Bytes of PDF File" {
		t.Error(got)
	}
	if Normal(Tokenize("Un-mute")) != Normal(Tokenize("unmute")) {
		t.Error("punctuation counts in the normal form")
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]float64{
		"83,006": 83006, "three": 3, "third": 3, "3rd": 3, "twenty-first": 21, "ninety": 90, "2.5": 2.5, "80k": 80000, "two hundred": 200, "-4": -4,
		"two hundred and five": 205, "one hundred twenty-one": 121, "2.5 million": 2.5e6, "a thousand": 1000,
		"2 hundred thousand": 2e5, "two thousand million": 2e9, "5k thousand": 5e6, "one and a half million": 1.5e6, "two hundred thousand and six": 200006,
	} {
		tokens := Tokenize(text)
		if got, _, length := Number(tokens, 0); got != want || length != len(tokens) {
			t.Errorf("%q gave %v from %d tokens", text, got, length)
		}
	}
	for text, want := range map[string]int{"one hundred and two hundred": 2, "a thousand and two thousand": 2, "two hundred thousand and three hundred thousand": 3, "first hundred": 1} {
		tokens := Tokenize(text)
		alone, _, _ := Number(tokens[:want], 0)
		if got, _, length := Number(tokens, 0); got != alone || length != want {
			t.Errorf("%q gave %v from %d tokens", text, got, length)
		}
	}
	for _, text := range []string{"inf", "nan", "1e9", "0x10", "car8810", "3d", "1.2.3"} {
		if got, _, length := Number(Tokenize(text), 0); length > 0 {
			t.Errorf("%q gave %v", text, got)
		}
	}
}

func TestTimes(t *testing.T) {
	for text, want := range map[string]int{
		"15:00": 900, "3pm": 900, "3:30 p.m.": 930, "12 am": 0, "noon": 720, "9 o clock": 540, "half past six": 390,
		"fifteen o'clock": 900, "twenty-one o'clock": 1260, "zero o'clock": 0, "twenty past five": 320,
		"twenty-one": -1, "25:00": -1, "9": -1, "team": -1, "two hundred pm": -1,
	} {
		if got, length := Clock(Tokenize(text), 0); (length == 0) != (want < 0) || length > 0 && (got != want || length != len(Tokenize(text))) {
			t.Errorf("%q gave %d from %d tokens", text, got, length)
		}
	}
	for text, want := range map[string]Date{
		"2016-11-09": {2016, 11, 9}, "November 9th, 2016": {2016, 11, 9}, "9th of Nov": {0, 11, 9}, "may I": {}, "June 40": {},
	} {
		if got, _ := ReadDate(Tokenize(text), 0); got != want {
			t.Errorf("%q gave %v", text, got)
		}
	}
}

func TestDegreesAndTypos(t *testing.T) {
	for word, want := range map[string]Degree{"biggest": {Size, true}, "heavier": {Weight, true}, "latest": {Moment, true}, "fewest": {}} {
		if got, inflected := Degrees(word); !slices.Contains(got, want) || !inflected {
			t.Errorf("%q gave %v", word, got)
		}
	}
	for word, want := range map[string]bool{"kitchn": true, "kitchens": true, "kitchne": true, "mitchen": true, "kitchen": false, "kitten": false, "": false} {
		if OneTypoApart(word, "kitchen") != want {
			t.Errorf("%q is not %v", word, want)
		}
	}
}
