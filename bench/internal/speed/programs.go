package speed

import (
	"context"
	"path/filepath"

	"github.com/purport/purport/bench/internal/program"
)

func (s *session) ourModel() string  { return filepath.Join(s.scratch, "model.safetensors") }
func (s *session) peerModel() string { return filepath.Join(s.scratch, "model.pt") }

// run runs a program, unless one has failed: then all outcomes are void.
func (s *session) run(ctx context.Context, name string, args ...any) (o program.Outcome) {
	if s.err == nil {
		o, s.err = program.Run(ctx, name, args...)
	}
	return o
}

// runPeer runs one of the peer's scripts, if there is a Python.
func (s *session) runPeer(ctx context.Context, script string, args ...any) (o program.Outcome) {
	if s.Python == "" {
		return o
	}
	return s.run(ctx, s.Python, append([]any{filepath.Join(s.scratch, script)}, args...)...)
}

// trainOurs does the same work as trainPeer: every example, in batches of 20.
func (s *session) trainOurs(ctx context.Context, w workload, file, precision string, threads int) program.Outcome {
	return s.run(ctx, s.Program, "train", file, "-o", s.ourModel(), "--json", "--preset", "paper", "--pairs", 0,
		"--hidden", w.hidden, "--layers", w.layers, "--epochs", w.epochs, "--precision", precision, "--threads", threads)
}

func (s *session) trainPeer(ctx context.Context, w workload, precision string, threads int) program.Outcome {
	return s.runPeer(ctx, "torch_peer.py", "--save", s.peerModel(),
		"--train", s.file(w.set, "train"), "--test", s.file(w.set, "test"), "--dropout", w.dropout,
		"--hidden", w.hidden, "--layers", w.layers, "--epochs", w.epochs, "--precision", precision, "--threads", threads)
}
