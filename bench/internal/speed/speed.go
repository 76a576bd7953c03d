// Package speed times purport beside its peers. They run
// in alternating rounds, so that a machine's drift falls on both alike.
package speed

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Options says what to measure.
type Options struct {
	Data    string // the folder of the data sets
	Program string // the purport binary
	Python  string // an interpreter that has PyTorch; without one, only our side runs
	Rounds  int
	// Full runs the peer's whole training on ATIS, which takes minutes. Otherwise
	// its time is that of its epochs in this run, times their number.
	Full bool
	// Parts limits the run to some of Parts.
	Parts []string
	Log   func(format string, args ...any)
}

// Parts lists the parts of the benchmark.
var Parts = []string{"kernels", "epochs", "accuracy", "scale", "pretrained", "embedding", "rounding"}

// A workload is a data set and a size of the paper's model.
type workload struct {
	set            string
	hidden, layers int
	dropout        float64
	epochs         int // in a round; the first does not count
}

func (w workload) String() string { return fmt.Sprintf("%s %d×%d", w.set, w.hidden, w.layers) }

var workloads = []workload{
	{set: "geo", hidden: 150, layers: 1, dropout: 0.5, epochs: 8},
	{set: "atis", hidden: 200, layers: 1, dropout: 0.4, epochs: 2},
	{set: "atis", hidden: 200, layers: 2, dropout: 0.4, epochs: 2},
}

// A session is one run of the benchmark.
type session struct {
	Options
	scratch string
	report  Report
	err     error // of the first program that failed
}

func (s *session) file(set, name string) string { return filepath.Join(s.Data, set, name+".tsv") }

func (s *session) has(set string) bool {
	_, err := os.Stat(s.file(set, "train"))
	return err == nil
}

// Run measures, and returns the report.
func Run(ctx context.Context, o Options, peer fs.FS) (*Report, error) {
	scratch, err := os.MkdirTemp("", "purport-speed-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := os.CopyFS(scratch, peer); err != nil {
		return nil, err
	}
	s := &session{Options: o, scratch: scratch}
	for _, set := range []string{"geo", "atis"} {
		if !s.has(set) {
			s.Log("skipping %s, which is not in %s; `purport data fetch %s` gets it", set, o.Data, set)
		}
	}
	if o.Python == "" {
		s.Log("no --python, so the peer is left out; `make bench` installs and runs it")
	}
	for i, part := range []func(context.Context) error{s.kernels, s.epochs, s.toAccuracy, s.scale, s.pretrained, s.embedding, s.rounding} {
		if len(o.Parts) == 0 || slices.Contains(o.Parts, Parts[i]) {
			if err := errors.Join(part(ctx), ctx.Err()); err != nil {
				return nil, err
			}
		}
	}
	return &s.report, nil
}
