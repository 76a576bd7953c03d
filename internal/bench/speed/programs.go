package speed

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// An outcome is what one run of either program measured.
type outcome struct {
	SecondsPerEpoch float64 `json:"seconds_per_epoch"`
	ParseMillis     float64 `json:"parse_ms_median"` // the peer's
	PeerAccuracy    float64 `json:"test_accuracy"`
	Accuracy        float64 `json:"accuracy"`

	seconds, mebibytes float64
}

// execute runs a program. If it prints JSON, the last line fills the outcome.
func execute(ctx context.Context, program string, args ...any) (o outcome, err error) {
	command := exec.CommandContext(ctx, program)
	for _, arg := range args {
		command.Args = append(command.Args, fmt.Sprint(arg))
	}
	// Left to itself, OpenBLAS picks its fastest kernels.
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	began := time.Now()
	if err := command.Run(); err != nil {
		return o, fmt.Errorf("%s failed: %w\n%s", command, err, bytes.TrimSpace(stderr.Bytes()))
	}
	o.seconds, o.mebibytes = time.Since(began).Seconds(), peakMemory(command.ProcessState)
	output := bytes.TrimSpace(stdout.Bytes())
	if last := output[bytes.LastIndexByte(output, '\n')+1:]; bytes.HasPrefix(last, []byte("{")) {
		err = json.Unmarshal(last, &o)
	}
	return o, err
}

func (s *session) ourModel() string  { return filepath.Join(s.scratch, "model.safetensors") }
func (s *session) peerModel() string { return filepath.Join(s.scratch, "model.pt") }

// trainOurs does the same work as trainPeer: every example, in batches of 20.
func (s *session) trainOurs(ctx context.Context, w workload, file, precision string, threads int) (outcome, error) {
	return execute(ctx, s.Program, "train", file, "-o", s.ourModel(), "--json", "--preset", "paper", "--pairs", 0,
		"--hidden", w.hidden, "--layers", w.layers, "--epochs", w.epochs, "--precision", precision, "--threads", threads)
}

func (s *session) trainPeer(ctx context.Context, w workload, precision string, threads int) (outcome, error) {
	if s.Python == "" {
		return outcome{}, nil
	}
	return execute(ctx, s.Python, filepath.Join(s.scratch, "torch_peer.py"), "--save", s.peerModel(),
		"--train", s.file(w.set, "train"), "--test", s.file(w.set, "test"), "--dropout", w.dropout,
		"--hidden", w.hidden, "--layers", w.layers, "--epochs", w.epochs, "--precision", precision, "--threads", threads)
}
