package speed

import (
	"context"
	"time"

	"github.com/purport/purport/bench/internal/program"
	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/open"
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
	file, peak := s.file(w.set, "train"), corePeak()
	ourOne, peerOne := s.trainOurs(ctx, w, file, "f32", 1), s.trainPeer(ctx, w, "f32", 1)
	peerTwo, ourTwo := s.trainPeer(ctx, w, "f32", 2), s.trainOurs(ctx, w, file, string(open.Fastest("cpu")), 2)
	if rounded := s.trainOurs(ctx, w, file, "int8", 2); rounded.SecondsPerEpoch < ourTwo.SecondsPerEpoch {
		ourTwo = rounded
	}
	var peerNarrow program.Outcome
	if open.Fastest("cpu") == device.BFloat16 { // elsewhere PyTorch imitates it, far more slowly
		peerNarrow = s.trainPeer(ctx, w, "bf16", 2)
	}
	if s.err != nil {
		return s.err
	}
	s.report.add(oneThread, w.String(), "s", ourOne.SecondsPerEpoch, peerOne.SecondsPerEpoch)
	s.report.add(twoThreads, w.String(), "s", ourTwo.SecondsPerEpoch, peerTwo.SecondsPerEpoch)
	if peerNarrow.SecondsPerEpoch > 0 {
		s.report.add(againstBF16, w.String(), "s", ourTwo.SecondsPerEpoch, peerNarrow.SecondsPerEpoch)
	}
	s.report.add(trainedMemory, w.String(), "MiB", ourTwo.Mebibytes, peerTwo.Mebibytes)
	if operations, err := epochOperations(w, file); err == nil && peak > 0 {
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
	s.report.add(greedyParse, w.String(), "ms", stats.Median(millis), peerMillis)

	sentence := examples[len(examples)/2].Sentence
	peer := s.runPeer(ctx, "torch_answer.py", s.peerModel(), sentence)
	ours := s.run(ctx, s.Program, "parse", "-m", s.ourModel(), "--", sentence)
	s.report.add(firstAnswer, w.String(), "ms", 1000*ours.Seconds, 1000*peer.Seconds)
	return s.err
}
