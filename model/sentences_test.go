package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// trainHome trains on the embedded sample.
func trainHome(o train.Options) (*model.Model, error) {
	o.Lexicon, o.Threads = sample.Names(), 1
	m, _, err := train.Train(context.Background(), sample.TrainingSet(), o)
	return m, err
}

var homeOnce = sync.OnceValues(func() (*model.Model, error) {
	return trainHome(train.Options{Hidden: 64, Epochs: 12, Members: 1})
})

// parseHome parses with a small model of the sample.
func parseHome(t *testing.T, sentence string, o model.Options) model.Result {
	t.Helper()
	m, err := homeOnce()
	if err != nil {
		t.Fatal(err)
	}
	result, err := m.ParseWith(sentence, o)
	if err != nil {
		t.Fatalf("%q: %v", sentence, err)
	}
	if _, err := json.Marshal(result); err != nil || !(result.Confidence >= 0 && result.Confidence <= 1) {
		t.Fatalf("%q: confidence %v, and as JSON: %v", sentence, result.Confidence, err)
	}
	return result
}

func TestSentenceWithoutWordsHasNoForm(t *testing.T) {
	for _, sentence := range []string{"", " \t\u00a0", "?!", "\u200b"} {
		r := parseHome(t, sentence, model.Options{NBest: 3, Explain: true})
		if r.Form != "" || r.Confidence != 0 || r.UnknownWords == nil || r.Alternatives != nil || r.Explanation != nil {
			t.Errorf("%q: %+v", sentence, r)
		}
	}
}

func TestNonsenseIsDoubted(t *testing.T) {
	for _, sentence := range []string{
		"😀", "🔥🔥 👍🏽", "电灯", "how many rivers run through texas", strings.Repeat("lights ", 200),
		"one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen",
	} {
		if r := parseHome(t, sentence, model.Options{Explain: true}); r.Form == "" || r.Confidence > 0.2 {
			t.Errorf("%.40q: %q with confidence %v", sentence, r.Form, r.Confidence)
		}
		if r := parseHome(t, sentence, model.Options{MinConfidence: 0.5}); r.Form != "" {
			t.Errorf("%.40q was not rejected: %q", sentence, r.Form)
		}
	}
}

func TestTypingDoesNotChangeAParse(t *testing.T) {
	want := parseHome(t, "what's the temperature in the living room", model.Options{})
	if !strings.Contains(want.Form, "lounge:room") {
		t.Fatalf("the plain sentence gives %s", want.Form)
	}
	for _, sentence := range []string{
		"WHAT'S THE TEMPERATURE IN THE LIVING ROOM", "What’s the temperature in the “living room”?",
		"  what's  the\u00a0temperature,\tin the living-room ...", "ｗｈａｔ's the temperature in the living room!",
	} {
		if got := parseHome(t, sentence, model.Options{}); got.Form != want.Form || got.Confidence != want.Confidence {
			t.Errorf("%q: %s with confidence %v, want %s with %v", sentence, got.Form, got.Confidence, want.Form, want.Confidence)
		}
	}
}

func TestUnknownNameLowersConfidenceUntilItIsListed(t *testing.T) {
	names, err := data.NewLexicon(data.Name{Phrase: "snug", Constant: "snug:room", Type: "room"})
	if err != nil {
		t.Fatal(err)
	}
	for _, sentence := range []string{"turn off the lights in the Snug", "turn off the Snug lights"} {
		if r := parseHome(t, sentence, model.Options{}); r.Confidence > 0.3 || !slices.Equal(r.UnknownWords, []string{"Snug"}) {
			t.Errorf("with an unknown room: %+v", r)
		}
		r := parseHome(t, sentence, model.Options{Lexicon: names})
		if r.Form != "(turn_off (lights snug:room))" || r.Confidence < 0.8 || len(r.UnknownWords) > 0 {
			t.Errorf("with the room listed: %+v", r)
		}
	}
}

func TestAlternativesShareOneUnitOfConfidence(t *testing.T) {
	for _, sentence := range []string{"turn off the kitchen lights", "lights", "make it nice in here"} {
		r := parseHome(t, sentence, model.Options{NBest: 40})
		if len(r.Alternatives) < 2 || r.Alternatives[0] != (model.Alternative{Form: r.Form, Confidence: r.Confidence}) {
			t.Fatalf("%q: %+v", sentence, r)
		}
		sum, seen := 0.0, map[string]bool{}
		for i, a := range r.Alternatives {
			if seen[a.Form] || a.Confidence < 0 || i > 0 && a.Confidence > r.Alternatives[i-1].Confidence {
				t.Errorf("%q: alternative %d is repeated or out of order: %v", sentence, i, a)
			}
			sum, seen[a.Form] = sum+a.Confidence, true
		}
		if sum > 1+1e-9 {
			t.Errorf("%q: the confidences add up to %v", sentence, sum)
		}
	}
	plain, wide := parseHome(t, "turn off the kitchen lights", model.Options{}), parseHome(t, "turn off the kitchen lights", model.Options{NBest: 5})
	if gap := plain.Confidence - wide.Confidence; gap*gap > 1e-4 {
		t.Errorf("confidence %v became %v with alternatives", plain.Confidence, wide.Confidence)
	}
}

func TestExplanation(t *testing.T) {
	r := parseHome(t, "Turn off the Living Room lights, pronto", model.Options{Explain: true, MinConfidence: 1})
	e := r.Explanation
	if want := []model.Name{{Phrase: "Living Room", Type: "room", Constant: "lounge:room", Word: 3}}; r.Form != "" || !slices.Equal(e.Names, want) {
		t.Fatalf("form %q, names %v", r.Form, e.Names)
	}
	if got, want := fmt.Sprint(e.Words[3:]), "[{<room0> Living Room false} {lights lights false} {pronto pronto true}]"; got != want {
		t.Errorf("words %s, want %s", got, want)
	}
	if got, want := fmt.Sprint(e.Tree), "[{turn_off [{lights [{lounge:room []}]}]}]"; got != want {
		t.Errorf("tree %s, want %s", got, want)
	}
	for _, s := range e.Symbols {
		if len(s.Attention) != len(e.Words) || s.Symbol == "<room0>" && slices.Max(s.Attention) != s.Attention[3] {
			t.Errorf("%s attends to %v", s.Symbol, s.Attention)
		}
	}
	if len(e.Nearest) != 3 || !strings.HasPrefix(e.Nearest[0].Form, "(turn_off (lights") || e.Nearest[0].Similarity < e.Nearest[2].Similarity {
		t.Errorf("nearest: %v", e.Nearest)
	}

	bare, err := trainHome(train.Options{Hidden: 4, Epochs: 1, OmitExamples: true})
	if err != nil {
		t.Fatal(err)
	}
	if r, err := bare.ParseWith("lights off", model.Options{Explain: true}); err != nil || r.Explanation.Nearest != nil {
		t.Errorf("without examples: %+v, %v", r.Explanation, err)
	}
}

// BenchmarkMillionNames parses the same sentences with and without a million more
// names, in turns, and reports the ratio of the times.
func BenchmarkMillionNames(b *testing.B) {
	names := make([]data.Name, 1e6)
	firsts := []string{"the", "kitchen", "living", "north", "guest"} // most begin as the sentences' phrases do
	for i := range names {
		names[i] = data.Name{Phrase: fmt.Sprintf("%s room%d", firsts[i%len(firsts)], i), Constant: fmt.Sprintf("room%d:room", i)}
	}
	lexicon, errNames := data.NewLexicon(names...)
	m, errTraining := homeOnce() // a small network leaves the lexicon a larger share of the time
	examples := sample.TestSet()
	if err := errors.Join(errNames, errTraining); err != nil {
		b.Fatal(err)
	}
	var spent [2]time.Duration
	for b.Loop() {
		for i, o := range []model.Options{{}, {Lexicon: lexicon}} {
			began := time.Now()
			for _, e := range examples {
				if _, err := m.ParseWith(e.Sentence, o); err != nil {
					b.Fatal(err)
				}
			}
			spent[i] += time.Since(began)
		}
	}
	b.ReportMetric(float64(spent[0].Microseconds())/float64(b.N*len(examples)), "µs/parse")
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "ratio")
}
