package speed

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/purport/purport/bench/internal/dataset"
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/open"
	"github.com/purport/purport/internal/transformer"
	"github.com/purport/purport/internal/transformer/hub"
	"github.com/purport/purport/train"
)

const banking = "banking77/train-10.tsv"

func miniLMFolder(ctx context.Context) (string, error) {
	return hub.Resolve(ctx, "minilm", hub.Options{Check: transformer.Check})
}

// pretrained times whole programs that train on MiniLM and answer with it.
func (s *session) pretrained(ctx context.Context) error {
	sentences := s.sentences(banking)
	if sentences == nil {
		return nil
	}
	examples, err := data.ReadExamples(s.assistantFile(banking), data.ReadOptions{})
	if err != nil {
		return err
	}
	all, one := filepath.Join(s.scratch, "all.jsonl"), filepath.Join(s.scratch, "one.jsonl")
	folder, err := miniLMFolder(ctx)
	if err := errors.Join(err, dataset.WriteLines(all, examples), dataset.WriteLines(one, examples[:1])); err != nil {
		return err
	}
	for round := 0; round < s.Rounds && s.err == nil; round++ {
		s.Log("round %d of %d: BANKING77", round+1, s.Rounds)
		ours := s.run(ctx, s.Program, "train", s.assistantFile(banking), "--encoder", "minilm", "-o", s.ourModel(), "--threads", 2)
		peer := s.runPeer(ctx, "intent_peers.py", "logistic", all, one, "--threads", 2)
		s.report.add("From the command to a model, two threads each", "sentence-transformers, logistic regression", "s", ours.Seconds, peer.Seconds)

		ours, peer = s.run(ctx, s.Program, "parse", "-m", s.ourModel(), "--", sentences[0]), s.runPeer(ctx, "encoder_peer.py", "sentence-transformers", sentences[0])
		s.report.add(firstAnswer, "sentence-transformers", "ms", 1000*ours.Seconds, 1000*peer.Seconds)
		s.report.add("Peak memory of that", "sentence-transformers", "MiB", ours.Mebibytes, peer.Mebibytes)
	}
	// These come last, since a program's peak memory is at least that of the process which starts it.
	for round := 0; round < s.Rounds && s.err == nil; round++ {
		s.Log("round %d of %d: tuning", round+1, s.Rounds)
		var peer []float64
		for _, precision := range slices.Compact([]device.Precision{device.Float32, open.Fastest("cpu")}) {
			peer = append(peer, s.runPeer(ctx, "tuning_peer.py", folder, s.assistantFile(banking), "--threads", 2, "--precision", precision).SecondsPerEpoch)
		}
		seconds, err := secondTuningEpoch(ctx, examples)
		s.err = errors.Join(s.err, err)
		s.report.add("An epoch that tunes the whole encoder, two threads each", "PyTorch", "s", seconds, slices.Min(peer))
	}
	return s.err
}

// secondTuningEpoch returns its seconds, as the peer does.
func secondTuningEpoch(ctx context.Context, examples []data.Example) (float64, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var ends []time.Time
	_, _, err := train.Train(ctx, examples, train.Options{Encoder: "minilm", Preset: "best", Threads: 2, Progress: func(train.Progress) {
		if ends = append(ends, time.Now()); len(ends) == 2 {
			stop()
		}
	}})
	if len(ends) < 2 {
		return 0, err
	}
	return ends[1].Sub(ends[0]).Seconds(), nil
}
