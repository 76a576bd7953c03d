//go:build gpu

// These tests hold training and parsing on the card to the same on the CPU.
package cuda_test

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/open"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// tolerance bounds relative differences after twenty steps of rounding apart.
const tolerance = 1e-4

func near(a, b float64) bool { return math.Abs(a-b) <= tolerance*math.Abs(b) }

func examples() (all []data.Example) {
	for line := range strings.Lines(sample.Train) {
		sentence, form, _ := strings.Cut(strings.TrimSpace(line), "\t")
		all = append(all, data.Example{Sentence: sentence, Form: form})
	}
	// The last two mean the same, so that there is a pair to mine.
	return append(all[:14], data.Example{Sentence: "unlock the door", Form: "(unlock door)"},
		data.Example{Sentence: "open the door", Form: "(unlock door)"})
}

// tiny completes options for twenty steps, or a few more with augmentation. The
// state is wide enough for teams of two blocks.
func tiny(o train.Options, on string) train.Options {
	o.Device, o.Precision, o.Seed = on, "f32", 1
	o.Hidden, o.Batch, o.Epochs, o.Rate = 12, 5, 5, 0.02
	return o
}

// trained returns a model and the loss of each epoch.
func trained(t *testing.T, o train.Options) (m *model.Model, losses []float64) {
	t.Helper()
	o.Progress = func(p train.Progress) { losses = append(losses, p.Loss) }
	m, report, err := train.Train(t.Context(), examples(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	if strings.HasPrefix(report.Device, "cuda") != (o.Device == "cuda") {
		t.Fatalf("asked for %s and trained on %s", o.Device, report.Device)
	}
	return m, losses
}

// moved returns the model after a journey through a file to a device.
func moved(t *testing.T, m *model.Model, to string) *model.Model {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.safetensors")
	if err := m.Save(path); err != nil {
		t.Fatal(err)
	}
	m, err := model.LoadWith(path, model.LoadOptions{Device: to})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

// wantSameParses parses on two goroutines, and so on two streams.
func wantSameParses(t *testing.T, m, other *model.Model, o model.Options, on []data.Example) {
	t.Helper()
	o.Threads = 2
	got, err := m.Evaluate(t.Context(), on, o)
	want, otherErr := other.Evaluate(t.Context(), on, o)
	if err := errors.Join(err, otherErr); err != nil {
		t.Fatal(err)
	}
	for i, w := range want.Outcomes {
		if g := got.Outcomes[i]; g.Form != w.Form || math.Abs(g.Confidence-w.Confidence) > 100*tolerance*w.Confidence {
			t.Errorf("%q: got %s at %g, want %s at %g", w.Sentence, g.Form, g.Confidence, w.Form, w.Confidence)
		}
	}
}

func TestTrainingMatchesTheCPU(t *testing.T) {
	for name, o := range map[string]train.Options{
		"sequence with paraphrases": {Preset: "paper", Pairs: new(2)},
		"tree with paraphrases":     {Preset: "paper", Pairs: new(2), Decoder: "tree"},
		"default ensemble":          {Members: 2},
		"deep tree with a pointer":  {Decoder: "tree", Layers: 2, Members: 1, Recipe: map[string]any{"copy": true, "recombine": 0, "concatenate": 0, "drop_rare": 0}},
	} {
		t.Run(name, func(t *testing.T) {
			onCard, got := trained(t, tiny(o, "cuda"))
			onCPU, want := trained(t, tiny(o, "cpu"))
			t.Logf("losses %v on the card, %v on the CPU", got, want)
			if !slices.EqualFunc(got, want, near) || want[len(want)-1] > 0.9*want[0] {
				t.Error("the losses must match, and fall")
			}
			wantSameParses(t, onCard, moved(t, onCard, "cpu"), model.Options{Beam: 1}, examples()[:2])
			wantSameParses(t, moved(t, onCPU, "cuda"), onCPU, model.Options{Beam: 3}, examples()[:2])
		})
	}
}

func TestTrainingInBFloat16FollowsFloat32(t *testing.T) {
	if open.Fastest("cuda") != device.BFloat16 {
		t.Skip("this card has no bf16")
	}
	o := tiny(train.Options{Preset: "paper", Decoder: "tree"}, "cuda")
	o.Precision = "bf16"
	_, got := trained(t, o)
	_, want := trained(t, tiny(o, "cpu"))
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.01*b }) {
		t.Errorf("the losses are %v, want nearly %v", got, want)
	}
}

func TestCheckpointsMoveBetweenDevices(t *testing.T) {
	base := train.Options{Members: 1}
	unbroken, want := trained(t, tiny(base, "cuda"))
	for _, route := range [][2]string{{"cuda", "cuda"}, {"cuda", "cpu"}, {"cpu", "cuda"}} {
		base.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
		ctx, interrupt := context.WithCancel(t.Context())
		first, second := tiny(base, route[0]), tiny(base, route[1])
		first.Progress, second.Resume = func(train.Progress) { interrupt() }, true
		if _, _, err := train.Train(ctx, examples(), first); !errors.Is(err, context.Canceled) {
			t.Fatalf("%v: got %v, want an interruption", route, err)
		}
		resumed, got := trained(t, second)
		if !slices.EqualFunc(got, want[1:], near) {
			t.Errorf("%v: losses %v, want %v", route, got, want[1:])
		}
		if route[0] == route[1] && resumed.Hash() != unbroken.Hash() {
			t.Error("on one card, a resumed run must end at the same weights")
		}
	}
}
