package speed

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/purport/purport/internal/bench/program"
	"github.com/purport/purport/internal/device/open"
	"github.com/purport/purport/internal/stats"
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
		peerSeconds, source, err := s.peerFullRun(ctx, race.workload, race.peerEpochs)
		if err != nil {
			return err
		}
		var accuracies []float64
		for seed := 1; seed <= raceSeeds; seed++ {
			args := []any{"train", s.file(race.set, "train"), "-o", s.ourModel(), "--threads", 2, "--seed", seed}
			for flag := range strings.FieldsSeq(race.recipe) {
				args = append(args, flag)
			}
			trained, err := program.Run(ctx, s.Program, args...)
			if err != nil {
				return err
			}
			scored, err := program.Run(ctx, s.Program, "eval", s.file(race.set, "test"), "-m", s.ourModel(), "--threads", 2, "--json")
			if err != nil {
				return err
			}
			accuracies = append(accuracies, scored.Accuracy)
			s.report.add("Whole command, recipe and engine together", name(race.set), "s", trained.Seconds+scored.Seconds, peerSeconds)
		}
		s.report.Notes = append(s.report.Notes, fmt.Sprintf(
			"Whole command, %s: `train %s` and `eval` score %s%% over %d seeds, against the %.1f%% of the peer's full run. %s",
			race.set, race.recipe, stats.Summarize(accuracies).Percent(), raceSeeds, 100*race.peerAccuracy, source))
	}
	return nil
}

type name string

func (n name) String() string { return string(n) }

// peerFullRun returns the peer's time on its faster number of threads, and a
// sentence that says how it was found.
func (s *session) peerFullRun(ctx context.Context, w workload, epochs int) (float64, string, error) {
	if s.Python == "" {
		return 0, "", nil
	}
	var best program.Outcome
	bestThreads := 0
	for threads := 1; threads <= 2; threads++ {
		o, err := s.trainPeer(ctx, w, "f32", threads)
		if err != nil {
			return 0, "", err
		}
		if threads == 1 || o.SecondsPerEpoch < best.SecondsPerEpoch {
			best, bestThreads = o, threads
		}
	}
	seconds := best.Seconds + float64(epochs-w.epochs)*best.SecondsPerEpoch
	if seconds > 60 && !s.Full {
		return seconds, fmt.Sprintf("The peer's time is extrapolated from %d of its %d epochs.", w.epochs, epochs), nil
	}
	w.epochs = epochs
	full, err := s.trainPeer(ctx, w, "f32", bestThreads)
	return full.Seconds, fmt.Sprintf("In this run the peer scored %.1f%%.", 100*full.PeerAccuracy), err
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
	var runs []program.Outcome
	for _, file := range []string{s.file(w.set, "train"), large} {
		o, err := s.trainOurs(ctx, w, file, string(open.Fastest("cpu")), 2)
		if err != nil {
			return err
		}
		runs = append(runs, o)
	}
	s.report.Notes = append(s.report.Notes, fmt.Sprintf(
		"With ten times the examples (%.1f MiB more text), an epoch of %s takes %.1f times as long, and peak memory goes from %.0f to %.0f MiB.",
		9*float64(len(content))/(1<<20), w, runs[1].SecondsPerEpoch/runs[0].SecondsPerEpoch, runs[0].Mebibytes, runs[1].Mebibytes))
	return nil
}
