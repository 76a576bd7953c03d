// Package trust measures when an assistant would act: on traps and everyday wordings for the
// embedded sample, and on real people's sentences within and beyond a model's scope.
package trust

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/purport/purport/bench/internal/dataset"
	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/doubt"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/model"
)

// The lists are model-labelled. No form of the sample fits a trap.
//
//go:embed lists
var lists embed.FS

// Options says what to run.
type Options struct {
	// Data is the folder of the data sets. Those that it lacks are left out.
	Data  string
	Only  *regexp.Regexp
	Seeds int
	// Dev scores development files, or fifths of the training file, instead of test files.
	Dev bool
	// Most limits the sentences that are scored, unless it is 0.
	Most  int
	Sweep sweep.Options
}

// An Outcome is one model's. Its shares are from 0 to 1.
type Outcome struct {
	Set     string `json:"set"`
	Encoder string `json:"encoder"`
	// These are shares of the sentences that have a form.
	Right            float64 `json:"right"`
	ActedRightly     float64 `json:"acted_rightly"`
	ActedWrongly     float64 `json:"acted_wrongly"`
	CalibrationError float64 `json:"calibration_error"`
	// Unaudited is ActedRightly for a network's confidence alone.
	Unaudited *float64 `json:"unaudited,omitempty"`
	// These are for the sentences that have none, if the set has such.
	AUROC       *float64 `json:"auroc,omitempty"`
	ActedAstray float64  `json:"acted_astray"`
}

const home = "home"

// Run completes the experiment. A shard of it has no report.
func Run(ctx context.Context, o Options) (*Report, error) {
	sets := slices.Concat([]dataset.Set{{Name: home}}, dataset.Assistants(), []dataset.Set{
		{Name: "geo-raw", Files: dataset.Raw("geo")}, {Name: "atis-raw", Files: dataset.Raw("atis"), Dev: "atis/raw/dev.tsv"},
	})
	var runs []sweep.Run[Outcome]
	for seed := 1; seed <= o.Seeds; seed++ {
		for _, set := range sets {
			for _, encoder := range []string{"lstm", "minilm"} {
				key := fmt.Sprintf("confidence %s %s seed %d", set.Name, encoder, seed)
				if o.Only != nil && !o.Only.MatchString(key) {
					continue
				}
				split, astray, err := o.load(set, seed)
				if errors.Is(err, fs.ErrNotExist) {
					continue
				} else if err != nil {
					return nil, err
				}
				runs = append(runs, sweep.Run[Outcome]{Key: key, Settings: []any{o.Dev, o.Most, split.Digest}, Do: func(ctx context.Context) (Outcome, error) {
					return o.measure(ctx, set, split, astray, encoder, seed)
				}})
			}
		}
	}
	if len(runs) == 0 {
		return nil, errors.New("no run is chosen; widen --only, raise --seeds, or name the data sets' folder in --data")
	}
	outcomes, err := sweep.Complete(ctx, o.Sweep, runs)
	if err != nil || !o.Sweep.Shard.Whole() {
		return nil, err
	}
	return &Report{outcomes}, nil
}

// load returns a set's sentences that have a form, and those that have none.
func (o Options) load(set dataset.Set, seed int) (split dataset.Split, astray []data.Example, err error) {
	edition := map[bool]string{true: "dev", false: "test"}[o.Dev]
	if set.Name == home {
		traps, _ := lists.ReadFile("lists/traps-" + edition + ".txt") // both are embedded
		everyday, _ := lists.ReadFile("lists/everyday-" + edition + ".tsv")
		split = dataset.Split{Training: sample.TrainingSet(), Names: sample.Names()}
		split.Testing, err = data.ParseExamples("everyday.tsv", strings.NewReader(string(everyday)), data.ReadOptions{})
		return split, formless(strings.Split(strings.TrimSpace(string(traps)), "\n")), err
	}
	if o.Dev && set.Dev != "" {
		set.Test.Path = set.Dev
	}
	if split, err = set.Load(o.Data); err != nil {
		return split, nil, err
	} else if o.Dev && set.Dev == "" {
		split = split.HeldOut(seed)
	}
	split.Testing = slices.DeleteFunc(split.Testing, func(e data.Example) bool {
		if e.Form == "NO_NODES_DETECTED" {
			astray = append(astray, e)
		}
		return e.Form == "NO_NODES_DETECTED"
	})
	if split.Testing = dataset.AtMost(split.Testing, o.Most); set.Name == "clinc150" {
		sentences, err := data.ReadSentences(filepath.Join(o.Data, "assistant", set.Name, "off-topic-"+edition+".txt"))
		return split, formless(sentences), err
	}
	return split, astray, nil
}

func formless(sentences []string) (examples []data.Example) {
	for _, sentence := range sentences {
		examples = append(examples, data.Example{Sentence: sentence})
	}
	return examples
}

func (o Options) measure(ctx context.Context, set dataset.Set, split dataset.Split, astray []data.Example, encoder string, seed int) (Outcome, error) {
	outcome := Outcome{Set: set.Name, Encoder: encoder}
	options, err := set.Options(o.Data, split, encoder, seed)
	if err != nil {
		return outcome, err
	}
	m, err := dataset.Trained(ctx, o.Sweep.Dir, set.Name, split.Training, options)
	if err != nil {
		return outcome, err
	}
	defer m.Close()
	within, errWithin := m.Evaluate(ctx, split.Testing, model.Options{Threads: 1})
	beyond, errBeyond := m.Evaluate(ctx, astray, model.Options{Threads: 1})
	if err := errors.Join(errWithin, errBeyond); err != nil {
		return outcome, err
	}
	outcome.Right, outcome.CalibrationError = within.Accuracy, within.CalibrationError
	if outcome.ActedRightly, outcome.ActedWrongly = acted(within); astray != nil {
		_, outcome.ActedAstray = acted(beyond)
		outcome.AUROC = new(stats.AUROC(confidences(within), confidences(beyond)))
	}
	if c := parser.Of(m).Contents(); c.Memory == nil && encoder == "lstm" {
		plain := c.WithMembers(c.Members)
		plain.Ledger = nil
		p, err := parser.Of(m).With(plain)
		if err != nil {
			return outcome, err
		}
		defer p.Close()
		score, err := parser.Wrap[model.Model](p).Evaluate(ctx, split.Testing, model.Options{Threads: 1})
		rightly, _ := acted(score)
		outcome.Unaudited = &rightly
		return outcome, err
	}
	return outcome, nil
}

func acted(s model.Score) (rightly, wrongly float64) {
	for _, o := range s.Outcomes {
		if o.Confidence >= doubt.ActsAt && o.Correct {
			rightly += 1 / float64(s.Examples)
		} else if o.Confidence >= doubt.ActsAt {
			wrongly += 1 / float64(s.Examples)
		}
	}
	return rightly, wrongly
}

func confidences(s model.Score) (all []float64) {
	for _, o := range s.Outcomes {
		all = append(all, o.Confidence)
	}
	return all
}
