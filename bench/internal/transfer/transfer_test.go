package transfer

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/purport/purport/bench/internal/dataset"
	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/testkit"
	"github.com/purport/purport/train"
)

func TestRunOnTwoToySets(t *testing.T) {
	dir := t.TempDir()
	for name, lines := range map[string]string{"geo": "big rivers\t(rivers big)\nall states\t(states all)\n", "jobs": "java work\t(job java)\nany pay\t(pay any)\n"} {
		if err := os.Mkdir(filepath.Join(dir, name), 0o700); err != nil {
			t.Fatal(err)
		}
		for _, split := range []string{"train.tsv", "test.tsv"} {
			if err := os.WriteFile(filepath.Join(dir, name, split), []byte(strings.Repeat(lines, 20)), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, heldOut := range []bool{false, true} {
		r, err := Run(t.Context(), Options{
			Data: dir, Only: regexp.MustCompile("geo"), Seeds: 2, HeldOut: heldOut,
			Train: train.Options{Hidden: 16, Epochs: 150}, Sweep: sweep.Options{Dir: dir, Workers: 1},
		}, os.DirFS("../.."))
		if err != nil {
			t.Fatal(err)
		}
		if row := r.Sets[0]; len(r.Sets) != 1 || row.Accuracy.N != 2 || row.Accuracy.Mean != 1 || row.OffTopic.Mean != 1 || (r.Weights != nil) != heldOut {
			t.Errorf("held out %v:\n%s", heldOut, r)
		}
		if !strings.Contains(r.String(), "Not in the data folder: geo-raw, jobs-raw, atis,") {
			t.Errorf("the missing sets are not named:\n%s", r)
		}
	}
}

func TestReportComparesEachSetWithItsBaseline(t *testing.T) {
	of := func(name string, peer bool) owner { return owner{set{name: name}, peer} }
	r := newReport(
		[]owner{of("geo", false), of("geo-raw", false), of("funql-de", false), of("funql-de", false), of("funql-de", true), of("funql-zh", false), of("funql-zh", true), of("top", false)},
		[]outcome{{Accuracy: 0.9}, {Accuracy: 0.88}, {Accuracy: 0.7}, {Accuracy: 0.8}, {Accuracy: 0.6}, {Accuracy: 0.5}, {Accuracy: 0.55}, {Accuracy: 0.4}}, nil)
	got := strings.Join(strings.Fields(r.String()), " ")
	for _, want := range []string{
		"| geo-raw | 1 | 88.0 | replaced | 90.0 | -2.0 |", "| funql-de | 2 | 75.0 ± 7.1 | peer | 60.0 | +15.0 |", "| top | 1 | 40.0 | | - | |", "| FunQL | 2 | +5.0 | -5.0 |",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, r)
		}
	}
}

func TestPeerGetsWholeStringsAndNoPlaceholders(t *testing.T) {
	examples := []data.Example{{Sentence: "Where is New York?", Form: "loc(city('new york', 5))"}}
	p, err := pipeline.Learn(examples, pipeline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := tokenised(p, examples); err != nil || string(got) != "where is new york\t( loc ( city 'new␣york' 5 ) )\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEverySetLoadsAsPublished(t *testing.T) {
	all, missing, err := loadSets(filepath.Dir(testkit.Path(t, "extra")))
	if err != nil || missing != nil {
		t.Fatal(missing, err)
	}
	for _, s := range all {
		split, lines := s.HeldOut(1), map[string]bool{}
		for _, e := range append(split.Training, split.Testing...) {
			lines[fmt.Sprint(e.File, e.Line)] = true
		}
		offTopic, _ := s.offTopic(all)
		if len(lines) != len(s.Training) || len(split.Testing) != (len(s.Training)+3)/5 || len(offTopic) < 80 {
			t.Errorf("%s: %d and %d of %d examples, %d off-topic sentences", s.name, len(split.Training), len(split.Testing), len(s.Training), len(offTopic))
		}
	}
}

func TestAPeerThatReportsNothingIsAnError(t *testing.T) {
	silent, err := exec.LookPath("true")
	if err != nil {
		t.Skip("needs the program true")
	}
	examples := []data.Example{{Sentence: "go", Form: "(go)"}}
	_, err = runPeer(t.Context(), &loaded{Split: dataset.Split{Training: examples, Testing: examples}}, Options{peer: fstest.MapFS{}, Python: silent}, nil)
	if err == nil || !strings.Contains(err.Error(), "no report") {
		t.Errorf("got error %v", err)
	}
}
