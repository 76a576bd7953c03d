//go:build gpu

package cuda_test

import (
	"path/filepath"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// houseModel returns a model that has mastered a few commands.
func houseModel(t *testing.T) *model.Model {
	var commands []data.Example
	for _, verb := range []string{"light", "heat"} {
		for _, room := range []string{"hall", "den", "attic"} {
			commands = append(commands, data.Example{Sentence: verb + " the " + room, Form: "(" + verb + "_on " + room + "_room)"})
		}
	}
	m, _, err := train.Train(t.Context(), commands, train.Options{
		Preset: "paper", Precision: "f32", Hidden: 12, Batch: 3, Epochs: 150, Rate: 0.02, Seed: 1, Recipe: map[string]any{"dropout": 0.1},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

// teach returns the path of a lessons file in which "warm" means "heat".
func teach(t *testing.T, m *model.Model, method string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "lessons")
	pairs := []data.Pair{{New: "warm the hall", Known: "heat the hall"}}
	lessons, _, err := finetune.Teach(t.Context(), m, nil, pairs, finetune.Options{Method: method})
	if err == nil {
		err = lessons.Save(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func withLessons(t *testing.T, m *model.Model, path string) *model.Model {
	t.Helper()
	lessons, err := finetune.Load(path)
	if err == nil {
		m, err = lessons.Apply(m)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

// Each device's lessons are tried on the other.
func TestTeachingMatchesTheCPU(t *testing.T) {
	onCPU := houseModel(t)
	onCard := moved(t, onCPU, "cuda")
	tests := []data.Example{
		{Sentence: "warm the hall", Form: "(heat_on hall_room)"}, {Sentence: "warm the den", Form: "(heat_on den_room)"},
	}
	for _, method := range finetune.Methods() {
		t.Run(method, func(t *testing.T) {
			taughtOnCard := withLessons(t, onCPU, teach(t, onCard, method))
			taughtOnCPU := withLessons(t, onCard, teach(t, onCPU, method))
			wantSameParses(t, taughtOnCard, taughtOnCPU, model.Options{}, tests)
			got, err := taughtOnCard.Parse(tests[0].Sentence)
			if err != nil || got.Form != tests[0].Form || len(got.UnknownWords) > 0 {
				t.Errorf("after the lesson, got %+v, %v", got, err)
			}
		})
	}
}
