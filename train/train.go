// Package train makes a model from examples: it prepares the data, deals
// batches, runs the optimiser and keeps checkpoints.
package train

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/open"
	"github.com/purport/purport/internal/engine/optimise"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/threads"
	"github.com/purport/purport/model"
)

// A Report describes a finished run. It is what `purport train --json` ends with.
type Report struct {
	Examples int `json:"examples"`
	// Decoder is the one that was trained: "seq", "tree", "memory" or "both".
	Decoder string `json:"decoder"`
	// Remembered is the number of sentences and words in the memory.
	Remembered int     `json:"remembered,omitempty"`
	Pairs      int     `json:"pairs"`
	Epochs     int     `json:"epochs"`
	Parameters int     `json:"parameters"`
	Device     string  `json:"device"`
	Loss       float64 `json:"loss"` // of the last epoch, for an example
	// SecondsPerEpoch is the median, without the first epoch if there are others.
	SecondsPerEpoch float64 `json:"seconds_per_epoch"`
	Seconds         float64 `json:"seconds"`
	// With a development set: the epoch that was kept, and its accuracy with a
	// beam of one.
	BestEpoch   int      `json:"best_epoch,omitempty"`
	DevAccuracy *float64 `json:"dev_accuracy,omitempty"`
}

// Train returns a model of the examples. If the context ends first, it leaves a
// checkpoint where the options name one, and its error wraps the context's.
func Train(ctx context.Context, examples []data.Example, o Options) (*model.Model, Report, error) {
	began := time.Now()
	r := &run{options: o}
	defer r.close()
	err := r.start(ctx, examples)
	if err == nil {
		err = r.ready()
	}
	if err == nil {
		err = r.train(ctx)
	}
	if err != nil {
		return nil, Report{}, err
	}
	c, weights := r.corpus, r.best
	if weights == nil {
		if weights, err = r.weights(); err != nil {
			return nil, Report{}, err
		}
	}
	p, err := parser.New(c.contents.WithMembers(weights), o.Device)
	if err != nil {
		return nil, Report{}, err
	}
	if len(o.Dev) > 0 {
		if err := p.Calibrate(context.WithoutCancel(ctx), o.Dev, o.Threads); err != nil {
			p.Close()
			return nil, Report{}, err
		}
	}
	report := Report{
		Examples: len(examples), Decoder: decoderOf(c.recipe), Pairs: c.pairs, Epochs: r.Epoch,
		Device: p.DeviceName(), Loss: r.Loss, Seconds: time.Since(began).Seconds(),
		SecondsPerEpoch: median(r.seconds[min(1, max(0, len(r.seconds)-1)):]),
	}
	if len(weights) > 0 {
		report.Parameters, report.Device = len(weights)*weights[0].Count(), r.members[0].device.Name()
	}
	if m := c.contents.Memory; m != nil {
		report.Remembered = m.Size()
	}
	if r.best != nil {
		report.BestEpoch, report.DevAccuracy = r.BestEpoch, &r.BestAccuracy
	}
	return parser.Wrap[model.Model](p), report, nil
}

// A run trains an ensemble's members epoch by epoch, side by side.
type run struct {
	standing
	options  Options
	corpus   *corpus
	origin   origin
	members  []*member
	together int // how many members train at once
	best     []tensorfile.Tensors
	seconds  []float64
}

// standing is how far a run has come.
type standing struct {
	Epoch        int     `json:"epoch"` // finished ones
	Loss         float64 `json:"loss"`
	BestEpoch    int     `json:"best_epoch"`
	BestAccuracy float64 `json:"best_accuracy"`
}

// start prepares the data and the members, from a checkpoint if there is to be one.
func (r *run) start(ctx context.Context, examples []data.Example) (err error) {
	if err := r.options.Check(); err != nil {
		return err
	}
	if len(examples) == 0 && len(r.options.Tools) == 0 {
		return errors.New("there are no examples to train on")
	}
	if r.options.Resume {
		return r.resume(ctx, examples)
	}
	if r.corpus, err = learnCorpus(ctx, examples, r.options); err != nil {
		return err
	}
	r.origin = originOf(examples, r.options, r.corpus.contents.Words.Tokens())
	for _, warning := range r.corpus.warnings {
		r.warn(warning)
	}
	if r.options.Vectors != nil && r.origin["vectors"] == "" {
		r.warn("the vectors are not used: they have none of the examples' words")
	}
	return r.setUp()
}

func (r *run) warn(warning string) {
	if r.options.Warn != nil {
		r.options.Warn(warning)
	}
}

// setUp gives the corpus what may change when a run resumes, and adds the members.
func (r *run) setUp() (err error) {
	c := r.corpus
	if c.contents.Decoding.Precision = device.Int8; c.recipe.Precision == device.Float32 {
		c.contents.Decoding.Precision = device.Float32
	}
	if c.contents.Recipe, err = json.Marshal(c.recipe); err != nil {
		return err
	}
	if !r.options.OmitExamples {
		c.contents.Examples = parser.EncodeExamples(c.given)
	}
	if err := c.checkSize(); err != nil {
		return err
	}
	return r.addMembers()
}

// addMembers gives cores to members first, since whole networks need no
// coordination, and to threads within each after that.
func (r *run) addMembers() error {
	o, recipe := r.options, r.corpus.recipe
	usable := threads.Limit(o.Threads)
	r.together = min(usable, recipe.Members)
	if o.Device == "cuda" {
		r.together = recipe.Members
	}
	for i := range recipe.Members {
		d, err := open.Device(o.Device, open.Options{Threads: max(1, usable/r.together), Precision: recipe.Precision})
		if err != nil {
			return err
		}
		m, err := newMember(r.corpus, i, d, o.Vectors)
		if r.members = append(r.members, m); err != nil {
			return err
		}
	}
	return nil
}

// ready refuses a model that could not be saved, before the time is spent on it.
func (r *run) ready() error {
	weights, err := r.weights()
	if err != nil {
		return err
	}
	size, err := r.corpus.contents.WithMembers(weights).FileSize()
	if err != nil && r.options.OmitExamples {
		return fmt.Errorf("the model would not fit in a file: %w", err)
	} else if err != nil {
		return fmt.Errorf("the model would not fit in a file: %w, or add --omit-examples", err)
	}
	if r.options.Ready == nil {
		return nil
	}
	return r.options.Ready(size)
}

func (r *run) close() {
	for _, m := range r.members {
		m.device.Close()
	}
}

// checkpointEvery bounds the work that a crash can lose.
var checkpointEvery = 30 * time.Second

func (r *run) train(ctx context.Context) error {
	saved, failing := time.Now(), false
	for len(r.members) > 0 && r.Epoch < r.corpus.recipe.Epochs {
		began := time.Now()
		var group errgroup.Group
		group.SetLimit(r.together)
		for _, m := range r.members {
			group.Go(func() error { return m.runEpoch(ctx, r.Epoch) })
		}
		if err := group.Wait(); errors.Is(err, optimise.ErrDiverged) {
			return fmt.Errorf("%w in epoch %d, and nothing was saved; lower the learning rate (--rate, now %v)", err, r.Epoch+1, r.corpus.recipe.Rate)
		} else if err != nil {
			return fmt.Errorf("epoch %d: %w", r.Epoch+1, err)
		}
		if ctx.Err() != nil {
			return r.interrupt(ctx)
		}
		if err := r.endEpoch(context.WithoutCancel(ctx), time.Since(began)); err != nil {
			return err
		}
		if r.options.Checkpoint != "" && time.Since(saved) > checkpointEvery {
			err := r.save()
			if err != nil && !failing {
				r.warn("training goes on without a new checkpoint: " + err.Error())
			}
			saved, failing = time.Now(), err != nil
		}
	}
	return nil
}

func (r *run) interrupt(ctx context.Context) error {
	if r.options.Checkpoint != "" {
		if err := r.save(); err != nil {
			return err
		}
	}
	return fmt.Errorf("training stopped in epoch %d: %w", r.Epoch+1, ctx.Err())
}

func (r *run) endEpoch(ctx context.Context, took time.Duration) error {
	r.Epoch, r.Loss, r.seconds = r.Epoch+1, 0, append(r.seconds, took.Seconds())
	for _, m := range r.members {
		r.Loss += m.Loss / float64(m.Examples*len(r.members))
		m.position = position{Steps: m.Steps}
	}
	progress := Progress{Epoch: r.Epoch, Epochs: r.corpus.recipe.Epochs, Loss: r.Loss}
	if len(r.options.Dev) > 0 {
		accuracy, err := r.keepIfBest(ctx)
		if err != nil {
			return err
		}
		progress.DevAccuracy = &accuracy
	}
	if r.options.Progress != nil {
		r.options.Progress(progress)
	}
	return nil
}

// keepIfBest scores the weights on the development set. Of equals, the later wins.
func (r *run) keepIfBest(ctx context.Context) (float64, error) {
	weights, err := r.weights()
	if err != nil {
		return 0, err
	}
	p, err := parser.New(r.corpus.contents.WithMembers(weights), r.options.Device)
	if err != nil {
		return 0, err
	}
	defer p.Close()
	right, err := p.Judge(ctx, r.options.Dev, parser.Options{Beam: 1}, r.options.Threads)
	accuracy := parser.Share(right)
	if err == nil && accuracy >= r.BestAccuracy {
		r.best, r.BestEpoch, r.BestAccuracy = weights, r.Epoch, accuracy
	}
	return accuracy, err
}

func (r *run) weights() ([]tensorfile.Tensors, error) {
	all := make([]tensorfile.Tensors, len(r.members))
	for i, m := range r.members {
		var err error
		if all[i], err = m.optimiser.Weights(); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
