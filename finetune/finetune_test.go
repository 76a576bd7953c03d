package finetune

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

var (
	rooms   = []string{"hall", "kitchen", "lounge", "dining room"}
	devices = []string{"lights", "fan", "heater"}
)

// homeExamples is a language small enough for a tiny model to get wholly right.
func homeExamples() (examples []data.Example) {
	wordings := map[string][]string{
		"off":   {"turn off the R D", "switch off the D in the R", "stop the R D"},
		"on":    {"turn on the R D", "switch on the D in the R", "start the R D"},
		"is_on": {"is the R D on", "check the D in the R"},
	}
	for _, action := range []string{"off", "on", "is_on"} {
		for _, wording := range wordings[action] {
			for _, device := range devices {
				for _, room := range rooms[:2] {
					examples = append(examples, data.Example{Sentence: strings.NewReplacer("R", room, "D", device).Replace(wording), Form: form(action, device, room)})
				}
			}
		}
	}
	return examples
}

func form(action, device, room string) string {
	return "(" + action + " (" + device + " " + strings.ReplaceAll(room, " ", "_") + ":room))"
}

func trainHome(examples []data.Example, o train.Options) *model.Model {
	var names []data.Name
	for _, room := range rooms {
		names = append(names, data.Name{Phrase: room, Constant: strings.ReplaceAll(room, " ", "_") + ":room"})
	}
	o.Lexicon, _ = data.NewLexicon(names...)
	o.Hidden, o.Epochs, o.Batch, o.Threads, o.Seed, o.Precision = 32, 40, 8, 1, o.Seed+1, "f32"
	o.Recipe = map[string]any{"members": max(1, o.Members), "adam": true, "rate": 0.02, "dropout": 0.1, "recombine": 0, "concatenate": 0, "drop_rare": 0}
	if o.Preset == "paper" && o.Pairs == nil {
		o.Pairs = new(20)
	}
	if o.Members > 1 { // an ensemble gets a pointer too
		o.Recipe["copy"] = true
	}
	m, _, err := train.Train(context.Background(), examples, o)
	if err != nil {
		panic(err)
	}
	return m
}

// home is the model that most tests share.
var home = sync.OnceValue(func() *model.Model { return trainHome(homeExamples(), train.Options{}) })

// pairsOf reads "new = known" lines.
func pairsOf(lines ...string) (pairs []data.Pair) {
	for _, line := range lines {
		newSide, known, _ := strings.Cut(line, " = ")
		pairs = append(pairs, data.Pair{New: newSide, Known: known})
	}
	return pairs
}

func mustTeach(t testing.TB, m *model.Model, l *Lessons, method string, lines ...string) *Lessons {
	t.Helper()
	l, _, err := Teach(t.Context(), m, l, pairsOf(lines...), Options{Method: method})
	if err != nil {
		t.Fatalf("%q: %v", lines, err)
	}
	return l
}

// teachEach teaches the shared model a lesson for each line.
func teachEach(t testing.TB, lines ...string) (l *Lessons) {
	t.Helper()
	for _, line := range lines {
		l = mustTeach(t, home(), l, Auto, line)
	}
	return l
}

func parse(t testing.TB, m *model.Model, l *Lessons, sentence string) model.Result {
	t.Helper()
	taught, err := l.Apply(m)
	if err != nil {
		t.Fatal(err)
	}
	defer taught.Close()
	result, err := taught.Parse(sentence)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantForm(t testing.TB, m *model.Model, l *Lessons, sentence, want string) {
	t.Helper()
	if got := parse(t, m, l, sentence).Form; got != want {
		t.Errorf("%q parses as %s, want %s; the last lesson: %+v", sentence, got, want, l.List()[max(0, len(l.List())-1):])
	}
}
