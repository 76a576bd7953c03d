package assistant

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/purport/purport/bench/internal/dataset"
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/testkit"
)

func TestEveryRowIsPlanned(t *testing.T) {
	o := Options{Data: filepath.Dir(testkit.Path(t, "assistant")), Seeds: 2, Presets: []string{"default"}, Python: "python"}
	for dev, sizes := range map[bool]map[string][2]int{
		false: {"assistant banking77 svm seed 1": {770, 3080}, "assistant curekart minilm default seed 2": {600, 452}, "assistant funql-en multilingual default seed 1": {600, 280},
			"assistant snips minilm default seed 1": {490, 700}, "assistant sgd-described minilm default seed 1": {0, 1175}},
		true: {"assistant clinc150-whole lstm default seed 1": {15000, 3000}, "assistant curekart logistic seed 2": {480, 120}, "assistant atis-raw lstm default seed 1": {4434, 491}},
	} {
		o.Dev = dev
		got := map[string][2]int{}
		for _, r := range allRows() {
			trials, err := o.plan(r)
			if err != nil {
				t.Fatal(err)
			}
			for _, trial := range trials {
				got[trial.key()] = [2]int{len(trial.splits[0].Training), len(trial.splits[len(r.languages)].Testing)}
			}
		}
		for key, want := range sizes {
			if got[key] != want {
				t.Errorf("%s has %v examples, want %v", key, got[key], want)
			}
		}
		for _, key := range []string{"assistant banking77 svm seed 2", "assistant geo-raw svm seed 1", "assistant geo-raw multilingual default seed 1"} {
			if _, planned := got[key]; planned {
				t.Errorf("%s is planned", key)
			}
		}
	}
}

func TestSettingsHoldTheRecipeAndThePeersScript(t *testing.T) {
	settings := func(s system, script string) string {
		split := dataset.Split{Training: []data.Example{{Sentence: "hi", Form: "greet"}}}
		got, err := trial{system: s, splits: []dataset.Split{split}}.settings(Options{peer: fstest.MapFS{peerScript: {Data: []byte(script)}}})
		if err != nil {
			t.Fatal(err)
		}
		encoded, _ := json.Marshal(got)
		return string(encoded)
	}
	if own := settings(system{"lstm", "best"}, "a"); !strings.Contains(own, `"members":8`) || own != settings(system{"lstm", "best"}, "b") {
		t.Errorf("our own settings are %s", own)
	}
	if settings(system{name: "svm"}, "a") == settings(system{name: "svm"}, "b") {
		t.Error("a peer's result outlives its script")
	}
}

func TestReportHasALineForEachLanguage(t *testing.T) {
	rows := allRows()
	lstm, funql := system{"lstm", "default"}, rows[slices.IndexFunc(rows, func(r row) bool { return r.languages != nil })]
	r := newReport([]trial{{row: funql, system: lstm}, {row: funql, system: lstm}, {row: rows[0], system: system{name: "svm"}}}, []outcome{
		{Scores: []score{{0.7, new(0.1), new(0.9)}, {Accuracy: 0.3}, {Accuracy: 0.1}}, Seconds: 2, ModelBytes: 1 << 20, Mebibytes: 50, Decoder: "seq"},
		{Scores: []score{{0.8, new(0.2), new(0.7)}, {Accuracy: 0.3}, {Accuracy: 0.1}}, Seconds: 4, ModelBytes: 1 << 20, Mebibytes: 60, Decoder: "seq"},
		{Scores: []score{{Accuracy: 0.5}}, Seconds: 1},
	}, false, nil)
	got := strings.Join(strings.Fields(r.String()), " ")
	for _, want := range []string{
		"| banking77 | 50.0 (1) | |", "| funql-en | | 75.0 ± 7.1 (2) |", "| funql-en on de | | 30.0 ± 0.0 (2) |", "| funql-en | lstm default | seq | 0.150 | 0.800 | 3.0 | 1.0 | 55 |",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, r)
		}
	}
}
