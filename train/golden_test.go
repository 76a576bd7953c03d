package train

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/internal/tensorfile"
	"github.com/purport/purport/internal/testkit"
)

func TestGoldenCheckpointResumes(t *testing.T) {
	examples, err := data.ParseExamples("sample", strings.NewReader(sample.Train), data.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	examples = examples[:20]
	o := Options{Hidden: 8, Epochs: 400, Members: 1, Precision: "f32", Threads: 1}
	const stoppedAfter = 395
	golden := testkit.Golden(t, "v1.checkpoint", func(path string) error {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		o := o
		o.Checkpoint, o.Progress = path, func(p Progress) {
			if p.Epoch == stoppedAfter {
				stop()
			}
		}
		if _, _, err := Train(ctx, examples, o); !errors.Is(err, context.Canceled) {
			return err
		}
		return nil
	})
	content, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	var losses []float64
	o.Checkpoint, o.Resume = testkit.File(t, "checkpoint", string(content)), true
	o.Progress = func(p Progress) { losses = append(losses, p.Loss) }
	mustTrain(t, examples, o)
	var untrained float64
	mustTrain(t, examples, Options{Hidden: 8, Epochs: 1, Members: 1, Threads: 1, Progress: func(p Progress) { untrained = p.Loss }})
	if len(losses) != o.Epochs-stoppedAfter || losses[0] > 0.7*untrained {
		t.Errorf("resumed with the losses %v, against %v untrained", losses, untrained)
	}

	newer := &tensorfile.File{Kind: checkpointKind, Version: checkpointVersion + 1}
	if err := tensorfile.Save(o.Checkpoint, newer); err != nil {
		t.Fatal(err)
	}
	if _, _, err := Train(t.Context(), examples, o); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer checkpoint: got error %v", err)
	}
}
