package speed

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/internal/engine/device/open"
)

// races holds the peer's full run and our quickest recipe to the same accuracy.
// The recipes were fixed on ATIS's development file and by cross-validation
// inside GEO's training file.
var races = []struct {
	workload
	peerEpochs   int
	peerAccuracy float64 // of its full run
	recipe       string
}{
	{workloads[0], 90, 0.847, "--epochs 20"},
	{workloads[1], 80, 0.855, "--hidden 128 --epochs 30"},
}

const raceSeeds = 3

// toAccuracy times whole commands on two cores: recipe and engine together.
func (s *session) toAccuracy(ctx context.Context) error {
	for _, race := range races {
		if !s.has(race.set) {
			continue
		}
		s.Log("whole command: %s", race.set)
		peerSeconds, source := s.peerFullRun(ctx, race.workload, race.peerEpochs)
		var accuracies []float64
		for seed := 1; seed <= raceSeeds; seed++ {
			args := []any{"train", s.file(race.set, "train"), "-o", s.ourModel(), "--threads", 2, "--seed", seed}
			for flag := range strings.FieldsSeq(race.recipe) {
				args = append(args, flag)
			}
			trained := s.run(ctx, s.Program, args...)
			scored := s.run(ctx, s.Program, "eval", s.file(race.set, "test"), "-m", s.ourModel(), "--threads", 2, "--json")
			accuracies = append(accuracies, scored.Accuracy)
			s.report.add("Whole command, recipe and engine together", race.set, "s", trained.Seconds+scored.Seconds, peerSeconds)
		}
		s.report.Notes = append(s.report.Notes, fmt.Sprintf(
			"Whole command, %s: `train %s` and `eval` score %s%% over %d seeds, against the %.1f%% of the peer's full run. %s",
			race.set, race.recipe, stats.Summarize(accuracies).Percent(), raceSeeds, 100*race.peerAccuracy, source))
	}
	return s.err
}

// peerFullRun returns the peer's time on its faster number of threads, and a
// sentence that says how it was found.
func (s *session) peerFullRun(ctx context.Context, w workload, epochs int) (float64, string) {
	if s.Python == "" {
		return 0, ""
	}
	best, bestThreads := s.trainPeer(ctx, w, "f32", 1), 1
	if two := s.trainPeer(ctx, w, "f32", 2); two.SecondsPerEpoch < best.SecondsPerEpoch {
		best, bestThreads = two, 2
	}
	seconds := best.Seconds + float64(epochs-w.epochs)*best.SecondsPerEpoch
	if seconds > 60 && !s.Full {
		return seconds, fmt.Sprintf("The peer's time is extrapolated from %d of its %d epochs.", w.epochs, epochs)
	}
	w.epochs = epochs
	full := s.trainPeer(ctx, w, "f32", bestThreads)
	return full.Seconds, fmt.Sprintf("In this run the peer scored %.1f%%.", 100*full.PeerAccuracy)
}

// scale trains on ten copies of ATIS.
func (s *session) scale(ctx context.Context) error {
	w := workloads[1]
	if !s.has(w.set) {
		return nil
	}
	s.Log("ten times the examples: %s", w.set)
	content, err := os.ReadFile(s.file(w.set, "train"))
	if err != nil {
		return err
	}
	large := filepath.Join(s.scratch, "large.tsv")
	if err := os.WriteFile(large, bytes.Repeat(content, 10), 0o600); err != nil {
		return err
	}
	precision := string(open.Fastest("cpu"))
	once, tenTimes := s.trainOurs(ctx, w, s.file(w.set, "train"), precision, 2), s.trainOurs(ctx, w, large, precision, 2)
	s.report.Notes = append(s.report.Notes, fmt.Sprintf(
		"With ten times the examples (%.1f MiB more text), an epoch of %s takes %.1f times as long, and peak memory goes from %.0f to %.0f MiB.",
		9*float64(len(content))/(1<<20), w, tenTimes.SecondsPerEpoch/once.SecondsPerEpoch, once.Mebibytes, tenTimes.Mebibytes))
	return s.err
}
