package speed

import (
	"context"
	"path/filepath"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/bench/program"
	"github.com/purport/purport/internal/device/open"
	"github.com/purport/purport/internal/stats"
	"github.com/purport/purport/model"
)

// The measures of the part "epochs".
const (
	oneThread     = "Epoch, float32, one thread each"
	twoThreads    = "Epoch, our fastest precision, two threads each"
	againstBF16   = "The same, against the peer in bf16"
	greedyParse   = "One greedy parse, median"
	firstAnswer   = "Process start to first answer"
	trainedMemory = "Peak memory in training"
)

func (s *session) epochs(ctx context.Context) error {
	for round := range s.Rounds {
		for _, w := range workloads {
			if !s.has(w.set) {
				continue
			}
			s.Log("round %d of %d: %s", round+1, s.Rounds, w)
			if err := s.round(ctx, w); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *session) round(ctx context.Context, w workload) error {
	// Once one run has failed, the others are skipped.
	var failed error
	ours := func(precision string, threads int) (o program.Outcome) {
		if failed == nil {
			o, failed = s.trainOurs(ctx, w, s.file(w.set, "train"), precision, threads)
		}
		return o
	}
	peer := func(precision string, threads int) (o program.Outcome) {
		if failed == nil {
			o, failed = s.trainPeer(ctx, w, precision, threads)
		}
		return o
	}
	peak := corePeak()
	ourOne, peerOne := ours("f32", 1), peer("f32", 1)
	peerTwo, ourTwo, peerNarrow := peer("f32", 2), ours(string(open.Fastest("cpu")), 2), peer("bf16", 2)
	if failed != nil {
		return failed
	}
	s.report.add(oneThread, w, "s", ourOne.SecondsPerEpoch, peerOne.SecondsPerEpoch)
	s.report.add(twoThreads, w, "s", ourTwo.SecondsPerEpoch, peerTwo.SecondsPerEpoch)
	s.report.add(againstBF16, w, "s", ourTwo.SecondsPerEpoch, peerNarrow.SecondsPerEpoch)
	s.report.add(trainedMemory, w, "MiB", ourTwo.Mebibytes, peerTwo.Mebibytes)
	if operations, err := epochOperations(w, s.file(w.set, "train")); err == nil && peak > 0 {
		s.report.addShare("Epoch "+w.String()+", f32", operations/ourOne.SecondsPerEpoch, peak)
	}
	return s.answers(ctx, w, min(peerOne.ParseMillis, peerTwo.ParseMillis))
}

// answers times the models that the round has just trained.
func (s *session) answers(ctx context.Context, w workload, peerMillis float64) error {
	examples, err := data.ReadExamples(s.file(w.set, "test"), data.ReadOptions{})
	if err != nil {
		return err
	}
	m, err := model.Load(s.ourModel())
	if err != nil {
		return err
	}
	defer m.Close()
	var millis []float64
	for _, e := range examples {
		began := time.Now()
		if _, err := m.Parse(e.Sentence); err != nil {
			return err
		}
		millis = append(millis, 1000*time.Since(began).Seconds())
	}
	s.report.add(greedyParse, w, "ms", stats.Median(millis), peerMillis)

	sentence := examples[len(examples)/2].Sentence
	var peer program.Outcome
	if s.Python != "" {
		if peer, err = program.Run(ctx, s.Python, filepath.Join(s.scratch, "torch_answer.py"), s.peerModel(), sentence); err != nil {
			return err
		}
	}
	ours, err := program.Run(ctx, s.Program, "parse", "-m", s.ourModel(), "--", sentence)
	s.report.add(firstAnswer, w, "ms", 1000*ours.Seconds, 1000*peer.Seconds)
	return err
}
