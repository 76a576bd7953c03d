package assistant

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/purport/purport/bench/internal/dataset"
	"github.com/purport/purport/bench/internal/program"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/training/recipe"
)

const peerScript = "intent_peers.py"

// A trial is one run. It trains on the first split, and is scored on each.
type trial struct {
	row    row
	system system
	seed   int
	splits []dataset.Split
}

// An outcome is the result of a trial. What a peer does not have is zero.
type outcome struct {
	Scores     []score `json:"scores"`
	Seconds    float64 `json:"seconds"`
	ModelBytes int64   `json:"model_bytes"`
	Mebibytes  float64 `json:"peak_mebibytes"`
	Decoder    string  `json:"decoder"`
}

type score struct {
	Accuracy         float64  `json:"accuracy"`
	CalibrationError *float64 `json:"calibration_error"`
	ArgumentF1       *float64 `json:"argument_f1,omitempty"`
}

func (t trial) key() string {
	return fmt.Sprintf("assistant %s %s seed %d", t.row.name, t.system, t.seed)
}

// settings returns what the result depends on: the data and, for a peer, its script,
// or else the preset's recipe and the pipeline that this purport learns.
func (t trial) settings(o Options) ([]any, error) {
	settings := []any{o.Dev}
	for _, split := range t.splits {
		settings = append(settings, split.Digest)
	}
	digest := func(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
	if t.system.isPeer() {
		script, err := fs.ReadFile(o.peer, peerScript)
		return append(settings, digest(script)), err
	}
	own := t.splits[0]
	r, err := recipe.New(t.system.preset, recipe.Data{Examples: len(own.Training)}, false)
	if err != nil {
		return nil, err
	}
	if own.Training == nil {
		return append(settings, r), nil
	}
	p, err := pipeline.Learn(own.Training, pipeline.Options{Lexicon: own.Names})
	if err != nil {
		return nil, err
	}
	learned, err := json.Marshal(p)
	return append(settings, o.Epochs, r, digest(learned)), err
}

// do trains and scores in other processes. A child's peak memory counts its parent's,
// so this one must hold no model.
func (t trial) do(ctx context.Context, o Options) (outcome, error) {
	dir, err := os.MkdirTemp("", "purport-assistant")
	if err != nil {
		return outcome{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	training, tests := filepath.Join(dir, "train.jsonl"), make([]string, len(t.splits))
	if err := dataset.WriteLines(training, t.splits[0].Training); err != nil {
		return outcome{}, err
	}
	for i, split := range t.splits {
		tests[i] = filepath.Join(dir, fmt.Sprintf("test%d.jsonl", i))
		if err := dataset.WriteLines(tests[i], split.Testing); err != nil {
			return outcome{}, err
		}
	}
	if t.system.isPeer() {
		return t.doPeer(ctx, o, dir, training, tests[0])
	}
	return t.doOwn(ctx, o, filepath.Join(dir, "model.safetensors"), training, tests)
}

func (t trial) doOwn(ctx context.Context, o Options, model, training string, tests []string) (outcome, error) {
	arguments := []any{"train", "-o", model, "--preset", t.system.preset, "--seed", t.seed, "--threads", 1, "--json"}
	if t.splits[0].Training != nil {
		arguments = append(arguments, training)
	}
	if t.row.tools != "" {
		arguments = append(arguments, "--tools", filepath.Join(o.Data, t.row.tools))
	}
	if t.system.name != "lstm" {
		arguments = append(arguments, "--encoder", t.system.name)
	}
	if t.row.files.Lexicon != "" {
		arguments = append(arguments, "--lexicon", filepath.Join(o.Data, t.row.files.Lexicon))
	}
	if o.Epochs != 0 {
		arguments = append(arguments, "--epochs", o.Epochs)
	}
	trained, err := program.Run(ctx, o.Program, arguments...)
	if err != nil {
		return outcome{}, err
	}
	file, err := os.Stat(model)
	if err != nil {
		return outcome{}, err
	}
	result := outcome{Seconds: trained.TrainingSeconds, ModelBytes: file.Size(), Mebibytes: trained.Mebibytes, Decoder: trained.Decoder}
	for i, test := range tests {
		if t.row.variantAt(i).oneByOne {
			alone, err := scoreOneByOne(ctx, o.Program, model, t.splits[0].Testing, t.splits[i].Testing)
			if result.Scores = append(result.Scores, alone); err != nil {
				return outcome{}, err
			}
			continue
		}
		scored, err := program.Run(ctx, o.Program, "eval", test, "-m", model, "--threads", 1, "--json")
		if err != nil {
			return outcome{}, err
		}
		result.Scores = append(result.Scores, score{scored.Accuracy, scored.CalibrationError, scored.Calls.ArgumentF1})
	}
	return result, nil
}

func (t trial) doPeer(ctx context.Context, o Options, dir, training, test string) (outcome, error) {
	if err := os.CopyFS(dir, o.peer); err != nil {
		return outcome{}, err
	}
	ran, err := program.Run(ctx, o.Python, filepath.Join(dir, peerScript), t.system.name, training, test)
	if err != nil {
		return outcome{}, fmt.Errorf("the peers need a Python with scikit-learn and sentence-transformers, named in --python: %w", err)
	}
	if ran.TrainingSeconds == 0 {
		return outcome{}, fmt.Errorf("%s printed no report; name a Python in --python", o.Python)
	}
	return outcome{Scores: []score{{Accuracy: ran.Accuracy, CalibrationError: ran.CalibrationError}}, Seconds: ran.TrainingSeconds, Mebibytes: ran.Mebibytes}, nil
}
