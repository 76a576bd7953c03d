package transfer

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/purport/purport/bench/internal/program"
	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/text"
)

// longRun is the number of examples beyond which Options.PeerEpochs applies.
const longRun = 1000

// peerRun trains the PyTorch peer at the published settings for the set's size.
func peerRun(s *loaded, seed int, o Options) sweep.Run[outcome] {
	flags := []any{"--threads", "1", "--seed", strconv.Itoa(seed)}
	if len(s.Training) >= 2000 {
		flags = append(flags, "--hidden", "200", "--dropout", "0.4", "--epochs", "80")
	}
	if o.PeerEpochs > 0 && len(s.Training) > longRun {
		flags = append(flags, "--epochs", strconv.Itoa(o.PeerEpochs)) // the last one counts
	}
	return sweep.Run[outcome]{
		Key:      fmt.Sprintf("transfer %s peer seed %d", s.name, seed),
		Settings: []any{s.Digest, flags},
		Do:       func(ctx context.Context) (outcome, error) { return runPeer(ctx, s, o, flags) },
	}
}

func runPeer(ctx context.Context, s *loaded, o Options, flags []any) (outcome, error) {
	dir, err := os.MkdirTemp("", "purport-peer")
	if err != nil {
		return outcome{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	p, err := pipeline.Learn(s.Training, pipeline.Options{})
	if err != nil {
		return outcome{}, err
	}
	if err := os.CopyFS(dir, o.peer); err != nil {
		return outcome{}, err
	}
	arguments := append([]any{filepath.Join(dir, "torch_peer.py")}, flags...)
	for name, examples := range map[string][]data.Example{"train": s.Training, "test": s.Testing} {
		lines, err := tokenised(p, examples)
		if err != nil {
			return outcome{}, err
		}
		path := filepath.Join(dir, name+".tsv")
		if err := os.WriteFile(path, lines, 0o600); err != nil {
			return outcome{}, err
		}
		arguments = append(arguments, "--"+name, path)
	}
	ran, err := program.Run(ctx, o.Python, arguments...)
	if err != nil {
		return outcome{}, fmt.Errorf("the peer needs a Python with PyTorch, named in --python: %w", err)
	}
	if ran.SecondsPerEpoch == 0 {
		return outcome{}, fmt.Errorf("%s printed no report; name a Python with PyTorch in --python", o.Python)
	}
	return outcome{Accuracy: ran.PeerAccuracy}, nil
}

// tokenised gives the peer our own tokens: normalised words, and forms as we
// compare them, each quoted string one token. It replaces no name or number.
func tokenised(p *pipeline.Pipeline, examples []data.Example) ([]byte, error) {
	var lines bytes.Buffer
	for _, e := range examples {
		symbols, err := p.Tokens(e.Form)
		if err != nil {
			return nil, err
		}
		for i, symbol := range symbols {
			symbols[i] = strings.Join(strings.Fields(symbol), "\u2423")
		}
		lines.WriteString(strings.Join(text.Words(e.Sentence), " ") + "\t" + strings.Join(symbols, " ") + "\n")
	}
	return lines.Bytes(), nil
}
