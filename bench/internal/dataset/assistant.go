package dataset

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// A Set is one whose models an experiment keeps, to parse with them in its own process.
type Set struct {
	Name string
	Files
	// Dev is the development file, and Tools that of the tools, if there are any.
	Dev, Tools string
}

// Assistants returns the sets of few examples.
func Assistants() []Set {
	of := func(name, train, extension string) Set {
		file := func(base string) string { return "assistant/" + name + "/" + base + extension }
		return Set{Name: name, Files: Files{Train: File{Path: file(train)}, Test: File{Path: file("test")}}, Dev: file("dev")}
	}
	sgd, curekart := of("sgd", "train-20", ".jsonl"), of("curekart", "train", ".tsv")
	sgd.Tools, curekart.Dev = "assistant/sgd/tools.json", ""
	return []Set{
		of("clinc150", "train-10", ".tsv"), of("banking77", "train-10", ".tsv"), curekart, of("snips", "train-70", ".jsonl"), sgd,
		of("topv2-weather", "train-25", ".tsv"), of("topv2-reminder", "train-25", ".tsv"),
	}
}

// Options returns those that train on one thread, with the set's names and tools.
func (s Set) Options(dir string, split Split, encoder string, seed int) (o train.Options, err error) {
	o = train.Options{Encoder: encoder, Seed: uint64(seed), Lexicon: split.Names, Threads: 1}
	if s.Tools != "" {
		o.Tools, err = data.ReadTools(filepath.Join(dir, s.Tools))
	}
	return o, err
}

// Trained returns a model of some examples, which it keeps in a folder for later runs.
func Trained(ctx context.Context, out, name string, examples []data.Example, o train.Options) (*model.Model, error) {
	digest := sha256.Sum256([]byte(parser.EncodeExamples(examples)))
	path := filepath.Join(out, "models", fmt.Sprintf("%s-%s-%d-%x.safetensors", name, o.Encoder, o.Seed, digest[:4]))
	m, err := model.Load(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return m, err
	}
	if m, _, err = train.Train(ctx, examples, o); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	return m, m.Save(path)
}

// AtMost returns so many of some examples, evenly spread, or all for 0.
func AtMost(examples []data.Example, most int) []data.Example {
	if most == 0 || len(examples) <= most {
		return examples
	}
	some := make([]data.Example, most)
	for i := range some {
		some[i] = examples[i*len(examples)/most]
	}
	return some
}
