// Package transfer measures the default preset on data as its authors published
// it: other notations and languages, real names, and no preparation. It also
// measures how well the confidence is calibrated there.
package transfer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/parser/confidence"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// Options says what to run.
type Options struct {
	// Data is the folder of the data sets. Those that it lacks are left out.
	Data string
	// Only, if set, keeps the runs whose key it matches.
	Only  *regexp.Regexp
	Seeds int
	// HeldOut scores a fifth of each training file instead of the test file, and
	// leaves out the peer. It is for choosing settings.
	HeldOut bool
	// Train is how to train. Its seed, lexicon and threads are ignored.
	Train train.Options
	// Python is an interpreter that has PyTorch. Without it the peer is left out.
	Python    string
	PeerSeeds int
	// PeerEpochs, if set, shortens the peer's runs on the largest sets.
	PeerEpochs int
	Sweep      sweep.Options

	peer fs.FS // its Python files
}

// An outcome is the result of one run. The peer's has only an accuracy.
type outcome struct {
	Accuracy         float64 `json:"accuracy"`
	CalibrationError float64 `json:"calibration_error,omitempty"`
	// Noise is the calibration error that chance alone would give as many answers.
	Noise float64 `json:"noise,omitempty"`
	// OffTopic is the AUROC of confidence, or nil if there is no other topic.
	OffTopic *float64 `json:"off_topic,omitempty"`
	// Cases are kept only of held-out runs.
	Cases []confidence.Case `json:"cases,omitempty"`
}

// Run completes the experiment. A shard of it has no report.
func Run(ctx context.Context, o Options, peer fs.FS) (*Report, error) {
	o.peer = peer
	all, missing, err := loadSets(o.Data)
	if err != nil {
		return nil, err
	}
	var runs []sweep.Run[outcome]
	var owners []owner
	add := func(run sweep.Run[outcome], whose owner) {
		if o.Only == nil || o.Only.MatchString(run.Key) {
			runs, owners = append(runs, run), append(owners, whose)
		}
	}
	// Seed by seed, so that a sweep that is cut short has covered every set.
	for seed := 1; seed <= max(o.Seeds, o.PeerSeeds); seed++ {
		sets := slices.Clone(all)
		for i := 0; o.HeldOut && i < len(sets); i++ {
			sets[i] = &loaded{sets[i].set, sets[i].HeldOut(seed)}
		}
		for _, s := range sets {
			if seed <= o.Seeds {
				add(ownRun(s, sets, seed, o), owner{s.set, false})
			}
			if seed <= o.PeerSeeds && o.Python != "" && s.hasPeer() && !o.HeldOut {
				add(peerRun(s, seed, o), owner{s.set, true})
			}
		}
	}
	if len(runs) == 0 {
		return nil, errors.New("no run is chosen; widen --only or raise --seeds")
	}
	outcomes, err := sweep.Complete(ctx, o.Sweep, runs)
	if err != nil || !o.Sweep.Shard.Whole() {
		return nil, err
	}
	return newReport(owners, outcomes, missing), nil
}

// An owner says whose a run is.
type owner struct {
	set
	peer bool
}

// loadSets reads every set that is there, since any may lend off-topic sentences.
func loadSets(dir string) (all []*loaded, missing []string, err error) {
	for _, s := range allSets() {
		switch split, err := s.files.Load(dir); {
		case err == nil:
			all = append(all, &loaded{s, split})
		case errors.Is(err, fs.ErrNotExist):
			missing = append(missing, s.name)
		default:
			return nil, nil, err
		}
	}
	if len(all) == 0 {
		return nil, nil, fmt.Errorf("%s has none of the data sets; name their folder in --data", dir)
	}
	return all, missing, nil
}

func ownRun(s *loaded, all []*loaded, seed int, o Options) sweep.Run[outcome] {
	offTopic, digests := s.offTopic(all)
	t := o.Train
	t.Seed, t.Lexicon, t.Threads = uint64(seed), s.Names, 1
	settings := []any{s.Digest, digests, o.HeldOut, t.Preset, t.Decoder, t.Precision, t.Epochs}
	if t.Device == "cuda" {
		settings = append(settings, t.Device) // it rounds differently
	}
	return sweep.Run[outcome]{
		Key:      fmt.Sprintf("transfer %s seed %d", s.name, seed),
		Settings: settings,
		Do: func(ctx context.Context) (outcome, error) {
			m, _, err := train.Train(ctx, s.Training, t)
			if err != nil {
				return outcome{}, err
			}
			defer m.Close()
			return measure(ctx, m, s, offTopic, o.HeldOut)
		},
	}
}

func measure(ctx context.Context, m *model.Model, s *loaded, offTopic []string, keepCases bool) (outcome, error) {
	score, err := m.Evaluate(ctx, s.Testing, model.Options{Threads: 1})
	if err != nil {
		return outcome{}, err
	}
	o := outcome{Accuracy: score.Accuracy, CalibrationError: score.CalibrationError}
	var onTopic, other []float64
	for _, result := range score.Outcomes {
		onTopic = append(onTopic, result.Confidence)
	}
	o.Noise = calibrationNoise(onTopic)
	for _, sentence := range offTopic {
		result, err := m.Parse(sentence)
		if err != nil {
			return outcome{}, err
		}
		other = append(other, result.Confidence)
	}
	if len(other) > 0 {
		o.OffTopic = new(stats.AUROC(onTopic, other))
	}
	if keepCases {
		o.Cases, err = parser.Of(m).Cases(ctx, s.Testing, 1)
	}
	return o, err
}
