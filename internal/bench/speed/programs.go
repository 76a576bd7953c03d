package speed

import (
	"context"
	"path/filepath"

	"github.com/purport/purport/internal/bench/program"
)

func (s *session) ourModel() string  { return filepath.Join(s.scratch, "model.safetensors") }
func (s *session) peerModel() string { return filepath.Join(s.scratch, "model.pt") }

// trainOurs does the same work as trainPeer: every example, in batches of 20.
func (s *session) trainOurs(ctx context.Context, w workload, file, precision string, threads int) (program.Outcome, error) {
	return program.Run(ctx, s.Program, "train", file, "-o", s.ourModel(), "--json", "--preset", "paper", "--pairs", 0,
		"--hidden", w.hidden, "--layers", w.layers, "--epochs", w.epochs, "--precision", precision, "--threads", threads)
}

func (s *session) trainPeer(ctx context.Context, w workload, precision string, threads int) (program.Outcome, error) {
	if s.Python == "" {
		return program.Outcome{}, nil
	}
	return program.Run(ctx, s.Python, filepath.Join(s.scratch, "torch_peer.py"), "--save", s.peerModel(),
		"--train", s.file(w.set, "train"), "--test", s.file(w.set, "test"), "--dropout", w.dropout,
		"--hidden", w.hidden, "--layers", w.layers, "--epochs", w.epochs, "--precision", precision, "--threads", threads)
}
