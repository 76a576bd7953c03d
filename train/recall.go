package train

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/engine/device/open"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/parser/account"
	"github.com/purport/purport/internal/parser/memory"
	"github.com/purport/purport/internal/parser/pretrained"
	"github.com/purport/purport/internal/training/recipe"
	"github.com/purport/purport/internal/training/tuning"
	"github.com/purport/purport/internal/transformer"
	"github.com/purport/purport/internal/transformer/hub"
)

// mostWords is how many a memory holds by default.
const mostWords = 30_000

// withinReach reports whether a memory could write nearly all forms like these, and
// would be quick: its parse takes longer with every word that it holds.
func withinReach(p *pipeline.Pipeline, instances []pipeline.Instance) bool {
	const leastReach = 0.85
	words := 0
	for _, instance := range instances {
		words += len(instance.Words)
	}
	if p.Labels() || p.Tools != nil || words > mostWords {
		return false
	}
	codec := newCodec(p, instances, recipe.Recipe{Copy: true, Renumber: true}, decoder.Grammar{KnownHeads: true})
	return memory.Lay(memorable(codec, instances), codec.Symbols.Len()).Reach >= leastReach
}

func memorable(codec *parser.Codec, instances []pipeline.Instance) []memory.Example {
	examples := make([]memory.Example, len(instances))
	for i, instance := range instances {
		in := codec.Encode(instance.Sentence)
		examples[i] = memory.Example{Sentence: in.Sentence, Symbols: in.Example(instance.Symbols).Symbols}
	}
	return examples
}

// addRecall gives new contents the pretrained encoder and the memory that are asked
// for, and the instances their vectors.
func addRecall(ctx context.Context, c *parser.Contents, given []data.Example, instances []pipeline.Instance, ledger func() *account.Ledger, r recipe.Recipe, o Options) error {
	others, err := offTopicReadings(c.Pipeline, o.OffTopic)
	if err != nil || !r.Memory && !o.pretrained() && others == nil {
		return err
	}
	layout := memory.Lay(memorable(c.Codec, instances), c.Symbols.Len())
	if c.Pipeline.Tools != nil {
		layout.Thin(mostWords / 2)
	}
	if err := layout.Check(); err != nil && r.Memory {
		return err
	}
	all := slices.Clone(instances)
	if r.Memory && c.Pipeline.Labels() {
		all = append(all, labelNames(c.Pipeline, instances)...)
	}
	// Examples that the encoder is tuned on cannot show how sure to be of others.
	var tunedOn, unseen []int
	for i := range all {
		if i < len(given) && (r.TuneEpochs == 0 || i%heldOutOneIn == heldOutOneIn-1) {
			unseen = append(unseen, i)
		} else {
			tunedOn = append(tunedOn, i)
		}
	}
	if o.pretrained() {
		m, err := readEncoder(ctx, o)
		if err == nil && r.TuneEpochs > 0 {
			m, err = tune(ctx, m, c.Codec, all, tunedOn, r, o)
		}
		if err != nil {
			return err
		}
		c.Pretrained = &pretrained.Encoder{Model: m.Rounded()}
		if err := describe(ctx, c, all, others, r.Members > 0 || layout.Words > 0 || c.Pipeline.Tools != nil, o); err != nil {
			return err
		}
		if copy(instances, all); r.Members > 0 {
			c.Architecture.Pretrained, c.Architecture.Projection = c.Pretrained.WordWidth(), r.Projection
		}
	}
	// Lessons meet the training sentences in a memory, which without an encoder is quickly made.
	if others != nil || !r.Memory {
		c.Wordings = c.RememberWordings(instances, others)
	}
	if !r.Memory {
		return nil
	}
	examples := memorable(c.Codec, all)
	if c.Memory = layout.Remember(examples[:len(given)], examples[len(given):]).Ready(); r.Members > 0 {
		c.Decoding.Recall = r.Recall
	}
	if err := c.Memory.SolveWhole(ctx, c.Pipeline.Tools != nil, o.Threads); err != nil {
		return err
	}
	c.Ledger = ledger()
	alone, err := parser.New(c, o.Device)
	if err != nil {
		return err
	}
	defer alone.Close()
	return alone.CalibrateAlone(ctx, given, instances, unseen, o.Threads)
}

// offTopicReadings returns none for tool calls, where such sentences are examples.
func offTopicReadings(p *pipeline.Pipeline, sentences []string) (readings []pipeline.Sentence, err error) {
	for i := 0; p.Tools == nil && i < len(sentences); i++ {
		all, err := p.Read(sentences[i])
		if err != nil {
			return nil, fmt.Errorf("off-topic sentence %d: %w", i+1, err)
		}
		if len(all[0].Words) > 0 {
			readings = append(readings, all[0])
		}
	}
	return readings, nil
}

const heldOutOneIn = 11

func readEncoder(ctx context.Context, o Options) (*transformer.Model, error) {
	dir, err := hub.Resolve(ctx, o.Encoder, hub.Options{Progress: o.Downloading, Check: transformer.Check})
	if err != nil {
		return nil, err
	}
	return transformer.Read(dir)
}

// tune trains the encoder on the memory's decisions for some of the instances.
func tune(ctx context.Context, m *transformer.Model, codec *parser.Codec, all []pipeline.Instance, chosen []int, r recipe.Recipe, o Options) (*transformer.Model, error) {
	d, err := open.Device(o.Device, open.Options{Threads: o.Threads, Precision: cmp.Or(r.TunePrecision, r.Precision)})
	if err != nil {
		return nil, err
	}
	defer d.Close()
	layout := memory.Lay(memorable(codec, all), codec.Symbols.Len())
	examples := make([]tuning.Example, len(chosen))
	for i, number := range chosen {
		examples[i] = tuning.Example{Sentence: all[number].Sentence, Root: layout.Roots[number]}
		if layout.WordTags != nil {
			examples[i].Tags = layout.WordTags[number]
		}
	}
	return tuning.Tune(ctx, d, m, examples, r.Tuning, r.Seed, o.Threads, func(epoch int, loss float64) {
		if o.Progress != nil {
			o.Progress(Progress{Epoch: epoch, Epochs: r.TuneEpochs, Loss: loss, Tuning: true})
		}
	})
}

// describe gives instances and tools their vectors. With learnWords, the encoder is new and is to
// give words vectors too.
func describe(ctx context.Context, c *parser.Contents, instances []pipeline.Instance, others []pipeline.Sentence, learnWords bool, o Options) error {
	d, err := open.Device(o.Device, open.Options{Threads: 1})
	if err != nil {
		return err
	}
	reader, err := c.Pretrained.On(d)
	if err != nil {
		return err
	}
	defer reader.Close()
	texts, readings := make([]string, len(instances)), make([]*pipeline.Sentence, len(instances))
	for i := range instances {
		texts[i], readings[i] = instances[i].Text, &instances[i].Sentence
	}
	if learnWords {
		if err := reader.LearnWords(texts); err != nil {
			return err
		}
	}
	if tools := c.Pipeline.Tools; tools != nil {
		if c.Glossary, err = c.Glossary.For(tools, reader.Embed); err != nil {
			return err
		}
	}
	for i := range others {
		readings = append(readings, &others[i])
	}
	return reader.DescribeAll(ctx, readings, o.Threads)
}

// labelNames returns an instance for each label whose name has letters, with that name
// in words as its sentence.
func labelNames(p *pipeline.Pipeline, instances []pipeline.Instance) (names []pipeline.Instance) {
	seen := map[string]bool{}
	for _, instance := range instances {
		if label := instance.Symbols[0]; !seen[label] {
			seen[label] = true
			if name, ok := p.NameOf(instance); ok {
				names = append(names, name)
			}
		}
	}
	return names
}
