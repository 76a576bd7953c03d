package pipeline_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/testkit"
)

const labelExamples = `where is my parcel|order status
order status please|order status
kindly cancel my order|cancel order
i no longer want it|cancel order
hey there|what's up?
yo|what's up?
give me 50 percent back|Refund (partial)
some of my money back|Refund (partial)
all of my money back|Refund (full)
i hate this|sad :(
the screen is small|5" screen
my invoice|1) billing…
blah|[none]
`

func TestLabelsAreOneSymbolAndComeBackAsTyped(t *testing.T) {
	p := learn(t, labelExamples, "", pipeline.Options{})
	if !p.Labels() || p.Lexicon() != nil {
		t.Fatalf("the notation is %s, with names %v", p.Notation.Kind, p.Lexicon().Names())
	}
	for line := range strings.Lines(labelExamples) {
		e := examplesOf(t, line)[0] // each can be read alone
		in := must(p.Prepare(e))(t)
		if form := p.Write(in.Symbols, nil, in.Sentence); form != e.Form || len(in.Symbols) != 1 || len(in.Arguments) > 0 {
			t.Errorf("%q became %q with %v, and then %q", e.Form, in.Symbols, in.Arguments, form)
		}
	}
	if !p.Same(`never "seen (`, ` never  "seen (`) || p.Same("order status", "status order") || p.Same("", "") {
		t.Error("labels must be equal just when their words are")
	}
	if readings := must(p.Read("fly to york", lexiconOf(t, homeNames)))(t); len(readings[0].Arguments) > 0 {
		t.Errorf("read the names %v", readings[0].Arguments)
	}
}

func TestFormsWithPartsAreNotLabels(t *testing.T) {
	for name, c := range map[string]struct{ examples, names string }{
		"actions":      {examples: strings.Repeat("walk|I_WALK\njump|I_JUMP\nwalk and jump|I_WALK I_JUMP\njump twice|I_JUMP I_JUMP\nwalk twice|I_WALK I_WALK\n", 3)},
		"SQL":          {examples: strings.Repeat("who|SELECT name FROM users\nhow dear|SELECT price FROM goods\nwhere|SELECT city FROM shops\n", 3)},
		"a grid":       {examples: strings.Repeat("a|on hall\nb|on den\nc|off hall\nd|off den\n", 3)},
		"arguments":    {examples: strings.Repeat("ring Bob|call bob\nring ann|call ann\nget me cy|call cy\nhush|stop\nhi|greet\nbye|leave\nta|thank\n", 3)},
		"numbers":      {examples: strings.Repeat("up at 7 pm|alarm 19:00\nup at 6|alarm 06:00\nup at 5|alarm 05:00\nhush|stop\n", 3)},
		"no repeats":   {examples: "a|get x\nb|get y\nc|put z\nd|put w\n"},
		"extracts":     {examples: "ring bob|bob\nget me ann|ann\nis cy in|cy\n"},
		"placeholders": {examples: "light r0|on r0\nhush|stop\n"},
		"a lexicon":    {"light the galley|turn_on kitchen\nhush|stop\n", "galley|kitchen|room\n"},
		"calls":        {examples: "a|stop\nb|pause\nc|next\nd|back\ne|play(jazz)\nf|volume(up)\n"},
		"one tree":     {examples: "a|stop\nb|(go home)\n"},
	} {
		if learn(t, c.examples, c.names, pipeline.Options{}).Labels() {
			t.Errorf("%s: taken for labels", name)
		}
	}
}

func TestPublicIntentsAreLabelsHoweverSpelt(t *testing.T) {
	for _, file := range []string{"banking77/train-10", "banking77/train", "clinc150/train-10", "clinc150/train", "curekart/train"} {
		examples := dataSet{}.read(t, "assistant/"+file+".tsv")
		for _, gap := range []string{"_", " "} {
			for i := range examples {
				examples[i].Form = strings.ReplaceAll(examples[i].Form, "_", gap)
			}
			if !must(pipeline.Learn(examples, pipeline.Options{}))(t).Labels() {
				t.Errorf("%s with %q between words is not taken for labels", file, gap)
			}
		}
	}
}

func TestLabelsWarnOfAnUnknownHeaderAndAnIdleLexicon(t *testing.T) {
	examples := examplesOf(t, "said|meant\nhi|greet\nyo|greet\nciao|leave\nbye|leave\n")
	warnings := fmt.Sprint(must(pipeline.Learn(examples, pipeline.Options{Lexicon: lexiconOf(t, homeNames)}))(t).Warnings())
	if !strings.Contains(warnings, "x:1 is read as an example") || !strings.Contains(warnings, "lexicon is not used") {
		t.Error(warnings)
	}
	if warnings := must(pipeline.Learn(examples[1:], pipeline.Options{}))(t).Warnings(); warnings != nil {
		t.Error(warnings)
	}
}

func TestLabelsInTheFirstColumnDrawAWarning(t *testing.T) {
	p := must(pipeline.Learn(examplesOf(t, "greet|hi you\ngreet|yo\nleave|ciao\nleave|bye now\n"), pipeline.Options{}))(t)
	if !strings.Contains(fmt.Sprint(p.Warnings()), "if the labels come first") {
		t.Error(p.Warnings())
	}
}

func TestVersion2StillLoads(t *testing.T) {
	load := func(name, examples, names string) *pipeline.Pipeline {
		learned := must(json.Marshal(learn(t, examples, names, pipeline.Options{})))(t)
		if !strings.HasPrefix(string(learned), `{"version":2,`) {
			t.Errorf("%s is stored as %.20s", name, learned)
		}
		path := testkit.Golden(t, name, func(path string) error { return os.WriteFile(path, learned, 0o600) })
		p := new(pipeline.Pipeline)
		if err := json.Unmarshal(must(os.ReadFile(path))(t), p); err != nil {
			t.Fatal(err)
		}
		return p
	}
	if p := load("version2-labels.json", labelExamples, ""); !p.Labels() {
		t.Error("the labels are lost")
	}
	p := load("version2-sorted.json", roomPairs("(both %s %s)", true), roomNames())
	in := must(p.Prepare(data.Example{Sentence: "light study and hall", Form: "(both study hall)"}))(t)
	if form := p.Write(in.Symbols, nil, in.Sentence); form != "(both hall study)" {
		t.Error(form)
	}
	if plain := must(json.Marshal(learn(t, homeExamples, homeNames, pipeline.Options{})))(t); !strings.HasPrefix(string(plain), `{"version":1,`) {
		t.Errorf("a pipeline with nothing new is stored as %.20s", plain)
	}
}

func TestInducedNamesCanBeSwitchedOff(t *testing.T) {
	examples := dataSet{}.read(t, "geo/raw/train.tsv")
	for _, off := range []bool{false, true} {
		p := must(pipeline.Learn(examples, pipeline.Options{NoInducedNames: off}))(t)
		if found := slices.ContainsFunc(p.Lexicon().Names(), func(n data.Name) bool { return n.Phrase == "texas" }); found == off {
			t.Errorf("switched off: %v; texas found: %v", off, found)
		}
	}
}
