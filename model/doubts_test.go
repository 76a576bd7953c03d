package model_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/language/doubt"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/internal/testkit"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

func wantDoubt(t *testing.T, r model.Result, kind string, words ...string) {
	t.Helper()
	if r.Confidence >= doubt.ActsAt || !slices.ContainsFunc(r.Doubts, func(d model.Doubt) bool {
		return d.Kind == kind && d.Message != "" && d.Words != nil && (words == nil || slices.Equal(d.Words, words))
	}) {
		t.Errorf("%q is %s at %.2f with %+v; want a doubt %s of %q", r.Sentence, r.Form, r.Confidence, r.Doubts, kind, words)
	}
}

func wantSure(t *testing.T, r model.Result, form string) {
	t.Helper()
	if r.Form != form || r.Confidence < doubt.ActsAt || len(r.Doubts) > 0 {
		t.Errorf("%q is %s at %.2f with %+v; want %s", r.Sentence, r.Form, r.Confidence, r.Doubts, form)
	}
}

func mustParse(t *testing.T, m *model.Model, sentence string) model.Result {
	t.Helper()
	r, err := m.Parse(sentence)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func examplesOf(lines ...string) (examples []data.Example) {
	for _, line := range lines {
		sentence, form, _ := strings.Cut(line, " = ")
		examples = append(examples, data.Example{Sentence: sentence, Form: form})
	}
	return examples
}

func TestAFormMustAccountForItsSentence(t *testing.T) {
	for sentence, want := range map[string][]string{
		"Don't turn off the kitchen lights":               {doubt.Negation, "Don't"},
		"switch off all the lamps except in the bedroom":  {doubt.Negation, "except"},
		"why did you turn off the kitchen lights":         {doubt.Question, "why"},
		"open the bedroom blinds unless it rains":         {doubt.Condition, "unless"},
		"until the hall is occupied turn on the hall fan": {doubt.Condition, "until"},
		"turn on the cellar lights":                       {doubt.UnknownName, "cellar"},
		"turn off the kitchen lights tomorrow":            {doubt.UnusedWords, "tomorrow"},
		"dim the kitchen lights by 30 percent":            {doubt.UnusedWords, "by 30"},
		"who painted the mona lisa":                       {doubt.OffTopic},
	} {
		wantDoubt(t, parseHome(t, sentence, model.Options{}), want[0], slices.Clip(append([]string(nil), want[1:]...))...)
	}
}

func TestSlipsAndCourtesiesCostNothing(t *testing.T) {
	for sentence, want := range map[string][]model.Correction{
		"turn of the Kitchn lights":                                {{Typed: "of", Read: "off"}, {Typed: "Kitchn", Read: "kitchen"}},
		"turnoff the kitchen lihgts":                               {{Typed: "turnoff", Read: "turn off"}, {Typed: "lihgts", Read: "lights"}},
		"so, erm, turn off the kitchen lights for me, thanks":      {},
		"oh and turn off the kitchen lights":                       {},
		"do me a favour and turn off the kitchen lights":           {},
		"would you be so kind as to switch the kitchen lights off": {},
	} {
		r := parseHome(t, sentence, model.Options{})
		if wantSure(t, r, "(turn_off (lights kitchen:room))"); !slices.Equal(r.Corrections, want) || len(r.UnknownWords) > 0 {
			t.Errorf("%q has the corrections %v and the unknown words %q", sentence, r.Corrections, r.UnknownWords)
		}
	}
}

func TestCopiedTextIsNotMended(t *testing.T) {
	m := trained(t, sample.Calls(), train.Options{Tools: sample.Tools(), Decoder: "memory"})
	r := mustParse(t, m, "paly some Kitchn")
	if !strings.Contains(r.Form, `"Kitchn"`) || !slices.Equal(r.Corrections, []model.Correction{{Typed: "paly", Read: "play"}}) {
		t.Errorf("got %s with %v", r.Form, r.Corrections)
	}
	if r = mustParse(t, m, "dim the kitchn"); !strings.Contains(r.Form, `"kitchen"`) || len(r.Corrections) != 1 {
		t.Errorf("got %s with %v", r.Form, r.Corrections)
	}
	wantDoubt(t, mustParse(t, m, "don't dim the kitchen"), doubt.Negation, "don't")
	wantDoubt(t, mustParse(t, m, "dim the study for 20 minutes"), doubt.UnusedWords)
	wantDoubt(t, mustParse(t, m, "cancel my alarm for 7 am"), doubt.Negation, "cancel")
	wantDoubt(t, mustParse(t, m, "undim the hall"), doubt.UnusedWords, "undim")
	wantDoubt(t, mustParse(t, m, "unbook a table for two"), doubt.Negation, "unbook")
	wantDoubt(t, mustParse(t, m, "dim the hall by 20 percent"), doubt.UnusedWords, "by 20")
	wantSure(t, mustParse(t, m, "dim the hall and dim the kitchen"), `[{"name":"dim","arguments":{"room":"hall"}},{"name":"dim","arguments":{"room":"kitchen"}}]`)
}

func TestExamplesThatHaveNegationsUseThem(t *testing.T) {
	var examples []data.Example
	for _, thing := range strings.Fields("offers news bills reminders alerts surveys") {
		for _, wording := range []string{"send me X", "please email X", "i want X", "keep sending X"} {
			examples = append(examples, examplesOf(strings.ReplaceAll(wording, "X", thing)+" = subscribe")...)
		}
		for _, wording := range []string{"don't send me X", "please do not email X", "i don't want X", "never send X"} {
			examples = append(examples, examplesOf(strings.ReplaceAll(wording, "X", thing)+" = unsubscribe")...)
		}
		examples = append(examples, examplesOf("did you send "+thing+" = history", "did you email "+thing+" = history", "have you sent "+thing+" = history")...)
	}
	m := trained(t, examples, train.Options{Decoder: "memory"})
	wantSure(t, mustParse(t, m, "never send me offers"), "unsubscribe")
	wantSure(t, mustParse(t, m, "please do not send me news"), "unsubscribe")
	wantSure(t, mustParse(t, m, "did you send me bills"), "history")
	wantSure(t, mustParse(t, m, "please send me alerts"), "subscribe")
}

func TestAToolWithoutArgumentsTakesTheNumbersThatItsExamplesHave(t *testing.T) {
	const roll, flip = `{"name":"roll","arguments":{}}`, `{"name":"flip","arguments":{}}`
	var tools []data.Tool
	for _, name := range []string{"roll", "flip"} {
		tools = append(tools, data.Tool{Name: name, Description: name + " it"})
	}
	m, _, err := train.Train(t.Context(), examplesOf("roll the dice = "+roll, "roll a dice = "+roll, "flip the coin = "+flip, "flip a coin = "+flip),
		train.Options{Tools: tools, Decoder: "memory"})
	if err != nil {
		t.Fatal(err)
	}
	lessons, _, err := finetune.TeachExamples(t.Context(), m, nil, examplesOf("roll the 6 sided dice = "+roll), finetune.Options{})
	if err == nil {
		m, err = lessons.Apply(m)
	}
	if err != nil {
		t.Fatal(err)
	}
	wantDoubt(t, mustParse(t, m, "flip the coin 20"), doubt.UnusedWords, "20")
	if r := mustParse(t, m, "roll a 20 sided dice"); slices.ContainsFunc(r.Doubts, func(d model.Doubt) bool { return slices.Contains(d.Words, "20") }) {
		t.Errorf("got %+v", r)
	}
}

func TestOffTopicExamples(t *testing.T) {
	others := []string{"how are you", "are you there", "is it you", "what is it", "how is it"}
	for name, o := range map[string]train.Options{"a network": {Hidden: 24, Epochs: 15, Members: 1}, "a memory": {Decoder: "memory"}} {
		o.Lexicon, o.OffTopic = sample.Names(), others
		m := trained(t, goldenExamples(), o)
		wantDoubt(t, mustParse(t, m, "how is it"), doubt.OffTopic)
		if r := mustParse(t, m, goldenExamples()[0].Sentence); slices.ContainsFunc(r.Doubts, func(d model.Doubt) bool { return d.Kind == doubt.OffTopic }) {
			t.Errorf("%s: %q is off topic", name, r.Sentence)
		}
	}
	m := trained(t, sample.Calls(), train.Options{Tools: sample.Tools(), Decoder: "memory", OffTopic: others})
	if r := mustParse(t, m, "how are you today"); r.Form != "[]" || len(r.Doubts) == 0 || r.Doubts[0].Kind != doubt.OffTopic {
		t.Errorf("got %+v", r)
	}
}

func TestAModelOfOneExampleIsSureOfNoOther(t *testing.T) {
	m := trained(t, examplesOf("turn on the lights = (on lights)"), train.Options{Hidden: 16, Members: 1})
	for _, sentence := range []string{"what is the time", "turn off the lights", "lights please and a taxi"} {
		if r := mustParse(t, m, sentence); r.Confidence >= doubt.ActsAt || len(r.Doubts) == 0 {
			t.Errorf("got %+v", r)
		}
	}
}

func TestAnAddedNameHidesNothing(t *testing.T) {
	added, _ := data.NewLexicon(data.Name{Phrase: "garage", Constant: "garage:genre"}, data.Name{Phrase: "house", Constant: "house:genre"},
		data.Name{Phrase: "lights", Constant: "lights:genre"})
	for sentence, want := range map[string]string{
		"turn on the light in the garage":   "(turn_on (lights garage:room))",
		"turn off every light in the house": "(turn_off (lights everywhere))",
		"turn on the hall lights":           "(turn_on (lights hall:room))",
		"play some house in the garage":     "(play house:genre (speaker garage:room))",
		"play some garage in the hall":      "(play garage:genre (speaker hall:room))",
	} {
		if r := parseHome(t, sentence, model.Options{Lexicon: added}); r.Form != want {
			t.Errorf("%q is %s, want %s", sentence, r.Form, want)
		}
	}
}

func TestNumbersAsPeopleTypeThem(t *testing.T) {
	for sentence, want := range map[string]string{
		"set the garage to –3 degrees":           "(set_temperature garage:room -3)",
		"set the garage to - 3 degrees":          "(set_temperature garage:room -3)",
		"set the garage to 19½ degrees":          "(set_temperature garage:room 19.5)",
		"close the hall blinds in 2 1/2 minutes": "(schedule (minutes 2.5) (close (blinds hall:room)))",
		"dim the hall lights to 30%":             "(set_brightness (lights hall:room) 30)",
	} {
		if r := parseHome(t, sentence, model.Options{}); r.Form != want {
			t.Errorf("%q is %s, want %s", sentence, r.Form, want)
		}
	}
}

func TestNoTrapIsActedOn(t *testing.T) {
	traps, err := data.ReadSentences(testkit.Path(t, "assistant/home/traps.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, sentence := range traps {
		if r := parseHome(t, sentence, model.Options{}); r.Confidence >= doubt.ActsAt || len(r.Doubts) == 0 {
			t.Errorf("%q is %s at %.2f", sentence, r.Form, r.Confidence)
		}
	}
}

func TestEachKindOfFault(t *testing.T) {
	content, err := os.ReadFile(testkit.Path(t, "assistant/home/faults.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		var fault struct {
			Kind, Sentence string
			Right          []string
			DoubtOK        bool        `json:"doubt_ok"`
			OnlyTrain      [][2]string `json:"only_train"`
			Lexicon, Added [][3]string
		}
		if err := json.Unmarshal([]byte(line), &fault); err != nil {
			t.Fatal(err)
		}
		var names []data.Name
		for _, row := range slices.Concat(fault.Lexicon, fault.Added) {
			names = append(names, data.Name{Phrase: row[0], Constant: row[1], Type: row[2]})
		}
		added, _ := data.NewLexicon(names...)
		r := parseHome(t, fault.Sentence, model.Options{Lexicon: added})
		if fault.OnlyTrain != nil {
			var examples []data.Example
			for _, row := range fault.OnlyTrain {
				examples = append(examples, data.Example{Sentence: row[0], Form: row[1]})
			}
			r = mustParse(t, trained(t, examples, train.Options{Hidden: 24, Members: 1, Epochs: 150}), fault.Sentence)
		}
		if !slices.Contains(fault.Right, r.Form) && (!fault.DoubtOK || r.Confidence >= doubt.ActsAt) {
			t.Errorf("%s: %q is %s at %.2f", fault.Kind, fault.Sentence, r.Form, r.Confidence)
		}
	}
}
