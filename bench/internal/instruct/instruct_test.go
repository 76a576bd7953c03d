package instruct

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/apps"
	"github.com/purport/purport/internal/floating/learn"
)

// toy is a problem that is solved if feature 0 has the sign that it wants.
type toy struct{ wantsPositive bool }

func (p *toy) Search(w *learn.Weights, use func(learn.Ranking)) {
	use(learn.Ranking{
		Candidates: []learn.Candidate{{Score: w.Score(learn.Features{0}), Correct: p.wantsPositive}, {Correct: !p.wantsPositive}},
		Features:   func(factors []float64, add func(learn.Features, float64)) { add(learn.Features{0}, factors[0]) },
	})
}

// toyCorpus has a large application, number 2, that may contradict the others.
func toyCorpus(agrees bool) corpus {
	c := corpus{byApp: make([][]learn.Problem, 7)}
	for app := range c.byApp {
		c.byApp[app] = []learn.Problem{&toy{true}}
	}
	c.byApp[2] = slices.Repeat([]learn.Problem{&toy{agrees}}, 50)
	return c
}

func TestATargetPlaysNoPartInItsSettingsOrWeights(t *testing.T) {
	const target = 2
	for _, family := range families(false) {
		agreeing, _ := tune(t.Context(), toyCorpus(true), family)
		contradicting, _ := tune(t.Context(), toyCorpus(false), family)
		for i, trial := range agreeing {
			other := contradicting[i]
			if trial.ByTarget[target] != other.ByTarget[target] || slices.Equal(trial.ByTarget, other.ByTarget) {
				t.Errorf("%+v: %v and %v", trial.Config, trial.ByTarget, other.ByTarget)
			}
			problems := 0
			for _, step := range trial.Config.steps(toyCorpus(true), target) {
				problems += len(step.Problems)
			}
			if problems != 6 {
				t.Errorf("%+v trains on %d problems", trial.Config, problems)
			}
		}
	}
}

func TestTheFullGridIsThePapers(t *testing.T) {
	counts := map[string]int{}
	for _, family := range families(true) {
		trials, _ := tune(t.Context(), toyCorpus(true), family)
		counts[family.trainer()] += len(trials)
	}
	if counts["AdaGrad"] != 12 || counts["GMDP"] != 144 {
		t.Error(counts)
	}
}

// tinyData gives each application one example. Only that of "container" has
// anything to act on.
func tinyData(t *testing.T) string {
	dir := t.TempDir()
	for _, app := range apps.All() {
		empty := map[string]any{}
		for name := range app.Root {
			empty[name] = nil
		}
		state, _ := json.Marshal(map[string]any{"root": empty})
		initial := string(state)
		if app.Name == "container" {
			initial = `{"root": {"containers": [{"ref": "a"}]},
				"entities": [{"id": "a", "type": "ShippingContainer", "props": {"length": null, "contentState": null}}]}`
			state = []byte(`{"root": {"containers": []}}`)
		}
		line := fmt.Sprintf(`{"id": "train-1", "instruction": "remove it", "initial": %s, "desired": %s}`, initial, state)
		if err := os.CopyFS(filepath.Join(dir, app.Name), fstest.MapFS{"train.jsonl": {Data: []byte(line)}, "test.jsonl": {Data: []byte(line)}}); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestShardsAreResumedAndReported(t *testing.T) {
	tuned := 0
	options := Options{Data: tinyData(t), Sweep: sweep.Options{Dir: t.TempDir(), Shard: sweep.Shard{K: 1, N: 2}, Progress: func(key string, _, _ int) {
		tuned += strings.Count(key, " tune ")
	}}}
	if report, err := Run(t.Context(), options); err != nil || report != nil || tuned != 6 {
		t.Fatal(report, err, tuned)
	}
	options.Sweep.Shard = sweep.Shard{}
	report, err := Run(t.Context(), options)
	if err != nil || tuned != 12 || len(report.Rows) != 16 {
		t.Fatal(report, err, tuned)
	}
	for _, row := range report.Rows {
		if row.Accuracy[0] != 0 || math.Abs(row.Oracle-1.0/7) > 1e-9 {
			t.Errorf("%+v", row)
		}
	}
	if text := report.String(); !strings.Contains(text, "| In-domain AdaGrad-FA") {
		t.Errorf("%s", text)
	}
}

func TestInventedInstructionsStayRightAndHarmless(t *testing.T) {
	rows, err := actOnInvented(t.Context(), []reader{{}})
	if err != nil {
		t.Fatal(err)
	}
	if development := rows[0]; development.Right < 0.9 || development.Wrong > 0.005 {
		t.Errorf("%+v", development)
	}
}

func TestBareDescriptionsAreScoredByTheirCalls(t *testing.T) {
	app, _ := apps.Named("lighting")
	state, _ := apps.Sample(app)
	desired, _ := app.Methods[1].Call(state, state.Root.List("rooms")[:1])
	var examples []floating.Example
	for _, instruction := range []string{"turn off the kitchen", "turn off the bedroom", "turn off the kitchen quietly"} {
		examples = append(examples, floating.Example{App: app, Instruction: instruction, Initial: state, Desired: desired})
	}
	score, err := evaluateDescribed(t.Context(), floating.Default(), examples)
	if want := (floating.Score{Examples: 3, Correct: 2, Answered: 2, AnsweredCorrectly: 1}); err != nil || score != want {
		t.Errorf("%+v, %v", score, err)
	}
}
