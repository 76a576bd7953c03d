package adapt

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
)

func TestSubstituteReplacesWholeWords(t *testing.T) {
	if got := substitute("state state estate of state", "state", "feder state"); got != "feder state feder state estate of feder state" {
		t.Errorf("got %q", got)
	}
}

func TestTheTwoHalvesShareNoSynonym(t *testing.T) {
	for set, want := range map[string]int{"geo": 102, "atis": 129} {
		tuning, errTuning := kinds()[0].changes(set, true)
		report, errReport := kinds()[0].changes(set, false)
		names := map[string]bool{}
		for _, c := range slices.Concat(tuning, report) {
			names[c.name] = true
		}
		if errTuning != nil || errReport != nil || len(names) != want || len(tuning)+len(report) != want {
			t.Errorf("%s: %d and %d changes, %d different, want %d", set, len(tuning), len(report), len(names), want)
		}
	}
}

const tinyGeo = "what river is in s0\t( river s0 )\nname a river of s0\t( river s0 )\nwhat citi is in s0\t( city s0 )\nname a citi of s0\t( city s0 )\n"

func TestKindsOfPairs(t *testing.T) {
	examples, _ := data.ParseExamples("geo", strings.NewReader(tinyGeo), data.ReadOptions{})
	p, err := pipeline.Learn(examples, pipeline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c := newCorpus("geo", examples, []data.Example{examples[0], examples[2], {Sentence: "list river in s0", Form: "( river s0 )"}}, p)
	stream := change{apply: func(s string) string { return substitute(s, "river", "stream") }}
	works := func(sentence, _ string) bool { return sentence != "name a river of s0" }
	for _, want := range []struct {
		kind   kind
		pair   data.Pair
		scored int
	}{
		{kind{Pairs: 5}, data.Pair{New: "what stream is in s0", Known: "what river is in s0"}, 2},
		{kind{Pairs: 5, Loose: true}, data.Pair{New: "name a stream of s0", Known: "what river is in s0"}, 2},
		{kind{Pairs: 5, Loose: true, Unseen: true}, data.Pair{New: "list stream in s0", Known: "what river is in s0"}, 1},
	} {
		got := c.trial(want.kind, stream, seeded(1), works)
		if !slices.Equal(got.pairs, []data.Pair{want.pair}) || len(got.reworded) != want.scored || got.reworded[0].Sentence != "what stream is in s0" {
			t.Errorf("%+v: got %+v", want.kind, got)
		}
	}
}

func TestSpeedupIsTheTimeToTheBaselinesBest(t *testing.T) {
	baseline := []Point{{1, 0.5}, {2, 0.8}, {3, 0.8}, {4, 0.7}}
	for want, curve := range map[string][]Point{"4.0": {{0.25, 0.7}, {0.5, 0.8}, {0.75, 0.9}}, "never": {{0.1, 0.79}}} {
		if got := speedupOver(baseline, curve); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRunDrawsItsPlotsAndResumes(t *testing.T) {
	o := Options{Data: t.TempDir(), Quick: true, Only: "paper seq exact", Lessons: 1, Seed: 1, Sweep: sweep.Options{Dir: t.TempDir(), Workers: 1}}
	if _, err := Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), "data fetch geo") {
		t.Errorf("without data: %v", err)
	}
	if err := os.Mkdir(filepath.Join(o.Data, "geo"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"train.tsv", "test.tsv"} {
		if err := os.WriteFile(filepath.Join(o.Data, "geo", name), []byte(tinyGeo), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	runs := 0
	o.Sweep.Progress = func(string, int, int) { runs++ }
	for _, o.Sweep.Shard = range []sweep.Shard{{K: 1, N: 2}, {}} {
		report, err := Run(t.Context(), o)
		if err != nil || (report == nil) == o.Sweep.Shard.Whole() {
			t.Fatalf("shard %q: %v, %v", o.Sweep.Shard, report, err)
		}
		if report != nil {
			if text := report.String(); !strings.Contains(text, "### All methods") || strings.Contains(text, "by people") {
				t.Errorf("the report has other tables than its runs fill:\n%s", text)
			}
			if first := report.find(Base{Set: "geo", Preset: "paper", Decoder: "seq"}, exactFive, auto)[0]; first.Reference != 1 || first.last().Accuracy != 1 || first.Broken != 0 {
				t.Errorf("auto: %+v", first)
			}
		}
	}
	if runs != 6 {
		t.Errorf("%d runs were done, want one for each of 6 methods", runs)
	}
	for _, name := range []string{"adapt-accuracy.png", "adapt-epochs.png"} {
		if info, err := os.Stat(filepath.Join(o.Sweep.Dir, name)); err != nil || info.Size() == 0 {
			t.Errorf("%s: %v", name, err)
		}
	}
}
