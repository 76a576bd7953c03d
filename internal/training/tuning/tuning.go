// Package tuning trains a pretrained encoder on the decisions that a memory will make
// with it: each sentence's root, and each word's tag. The heads that predict them are
// thrown away.
package tuning

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/optimise"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/parser/pretrained"
	"github.com/purport/purport/internal/threads"
	"github.com/purport/purport/internal/training/recipe"
	"github.com/purport/purport/internal/transformer"
)

// An Example is a sentence and what is to be decided of it.
type Example struct {
	reading.Sentence
	Root int32
	Tags []int32 // of each word, or nil
}

// An item is an example as the frozen layers leave it.
type item struct {
	states [][]float32 // of each piece
	root   int32
	// Each word that has a piece is predicted from its first.
	pieces, tags []int32
	// top, if later layers ran too, has the mean of the last one's states, and then those pieces' states.
	top [][]float32
}

const (
	batchSize          = 16
	dropout, smoothing = 0.1, 0.1
	// The heads learn so much faster than the encoder.
	headRate = 10
	// tagWeight is that of a word's loss beside a sentence's.
	tagWeight = 0.5
)

// Tune returns the encoder with its top layers trained on d. It tells progress each
// epoch's number, from 1, and its loss for an example.
func Tune(ctx context.Context, d device.Device, m *transformer.Model, examples []Example, t recipe.Tuning, seed uint64, cores int, progress func(int, float64)) (*transformer.Model, error) {
	frozen, err := m.Respelling().Freeze(d, false)
	if err != nil {
		return nil, err
	}
	from := max(0, m.Config.Depth-t.TuneLayers)
	items, err := prepare(ctx, d, frozen, examples, from, m.Config.Depth, cores)
	if err != nil || len(items) == 0 {
		return m, err
	}
	heads := headsOf(items, m.Config.Hidden)
	o := optimise.New(d, optimise.Adam(t.TuneRate), append(m.Weights(from), heads...), frozen.Source)
	o.Seed = seed
	for _, head := range heads {
		o.ScaleRate(head.Name, headRate)
	}
	b := new(batch)
	if err := o.Compile(b.losses(o.Graph, m.Config, from, heads)...); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	schedule := recipe.Recipe{Adam: true, Rate: t.TuneRate, Epochs: t.TuneEpochs}
	for epoch := range t.TuneEpochs {
		if t.TuneSlips > 0 {
			varied := make([]Example, len(examples))
			for i, e := range examples {
				varied[i] = mistyped(e, t.TuneSlips, random)
			}
			if items, err = prepare(ctx, d, frozen, varied, from, from, cores); err != nil {
				return nil, err
			}
		}
		random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		batches := (len(items) + batchSize - 1) / batchSize
		for i := range batches {
			b.stage(d, items[i*batchSize:min(len(items), (i+1)*batchSize)])
			o.Rule.Rate = schedule.RateAt(epoch, i, batches)
			if err := errors.Join(ctx.Err(), o.Step()); err != nil {
				return nil, err
			}
		}
		loss, err := o.TakeLoss()
		if err != nil {
			return nil, fmt.Errorf("tuning the encoder: %w", err)
		}
		progress(epoch+1, loss/float64(len(items)))
	}
	weights, err := o.Weights()
	if err != nil {
		return nil, err
	}
	return m.WithWeights(weights), nil
}

// prepare runs the encoder up to the layer top, and keeps the input of the first that is tuned.
func prepare(ctx context.Context, d device.Device, frozen *transformer.Frozen, examples []Example, from, top, cores int) ([]item, error) {
	readers := make(chan *transformer.Reader, threads.Limit(cores))
	for range cap(readers) {
		reader := frozen.NewReaderTo(d, top)
		defer reader.Close()
		readers <- reader
	}
	groups := slices.Collect(slices.Chunk(examples, pretrained.BatchSize))
	items := make([][]item, len(groups))
	err := threads.Each(ctx, len(groups), cores, func(g int) error {
		reader, texts := <-readers, make([]string, len(groups[g]))
		defer func() { readers <- reader }()
		for i, e := range groups[g] {
			texts[i] = e.Text
		}
		encoded, err := reader.Read(texts)
		for i, text := range encoded {
			if len(text.Tokens) > 0 {
				items[g] = append(items[g], itemOf(groups[g][i], text, from, top))
			}
		}
		return err
	})
	return slices.Concat(items...), err
}

func itemOf(e Example, text transformer.Encoded, from, top int) item {
	width := len(text.Vector)
	it := item{states: slices.Collect(slices.Chunk(slices.Clone(text.States(from)), width)), root: e.Root}
	for word, tag := range e.Tags {
		if pieces := pretrained.Pieces(text.Tokens, e.Spans[word]); pieces != nil {
			it.pieces, it.tags = append(it.pieces, int32(pieces[0])), append(it.tags, tag)
		}
	}
	if top > from {
		it.top = [][]float32{make([]float32, width)}
		transformer.Config{Hidden: width, Pooling: transformer.Mean}.Pool(it.top[0], text.States(top))
		for _, piece := range it.pieces {
			it.top = append(it.top, slices.Clone(text.State(top, int(piece))))
		}
	}
	return it
}

// A batch is what the graph reads.
type batch struct {
	states, queries [][]float32
	lanes           transformer.Batch
	sentences       device.Spans
	words           device.Ints
	roots, tags     graph.Gold

	builder transformer.Builder
	indices graph.Indices
}

func (b *batch) losses(g *graph.Graph, c transformer.Config, from int, heads tensorfile.Tensors) []graph.Loss {
	layers := c.Layers(g, g.Rows(c.Hidden, &b.states), &b.lanes, from, c.Depth, dropout)
	predict := func(head string, x *graph.Value, gold *graph.Gold) graph.Loss {
		return g.CrossEntropy(g.Project(head, g.Dropout(x, dropout), heads.Find(head+".bias").Cols), nil, nil, gold, smoothing)
	}
	last := layers[len(layers)-1]
	means, _ := g.Attend(g.Rows(c.Hidden, &b.queries), last, &b.sentences) // a query of zeros weighs all pieces alike
	losses := []graph.Loss{predict(rootHead, means, &b.roots)}
	if heads.Find(tagHead+".bias") != nil {
		losses = append(losses, predict(tagHead, g.Gather(last, &b.words, 0), &b.tags))
	}
	return losses
}

func (b *batch) stage(d device.Device, items []item) {
	var ranges, words, roots, tags []int32
	queries := []int32{0}
	b.states, b.queries, b.sentences.Width = b.states[:0], make([][]float32, len(items)), 0
	for i, it := range items {
		first := int32(b.builder.Add(len(it.states)))
		b.states, b.sentences.Width = append(b.states, it.states...), max(b.sentences.Width, len(it.states))
		queries, ranges = append(queries, int32(i+1)), append(ranges, first, int32(len(b.states)))
		roots, tags = append(roots, it.root), append(tags, it.tags...)
		for _, piece := range it.pieces {
			words = append(words, first+piece)
		}
	}
	b.roots.Scale, b.tags.Scale = 1/float32(len(items)), tagWeight/float32(len(items))
	b.builder.Finish(&b.lanes, &b.indices)
	b.indices.Set(&b.sentences.Lanes, queries)
	b.indices.Set(&b.sentences.Ranges, ranges)
	b.indices.Set(&b.words, words)
	b.indices.Set(&b.roots.Symbols, roots)
	b.indices.Set(&b.tags.Symbols, tags)
	b.indices.Stage(d)
}
