package train

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/purport/purport/data"
	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/language/paraphrase"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/parser/account"
	"github.com/purport/purport/internal/parser/network"
	"github.com/purport/purport/internal/parser/reverse"
	"github.com/purport/purport/internal/training/augment"
	"github.com/purport/purport/internal/training/recipe"
)

// A corpus is a training set as ids, with the recipe for it and all of the model
// but its weights.
type corpus struct {
	recipe    recipe.Recipe
	contents  *parser.Contents
	given     []data.Example // as the pipeline has them trained on
	warnings  []string
	examples  []network.Example // the paraphrase pairs come last
	pairs     int
	augmenter *augment.Augmenter
}

func architecture(r recipe.Recipe) network.Architecture {
	return network.Architecture{
		Embedding: r.Embedding, Hidden: r.Hidden, Layers: r.Layers,
		Bidirectional: r.Bidirectional, Lexical: r.Lexical, Tree: r.Tree, Copy: r.Copy,
	}
}

// learnCorpus learns the pipeline and the vocabularies, and chooses the recipe.
func learnCorpus(ctx context.Context, examples []data.Example, o Options) (*corpus, error) {
	p, err := pipeline.Learn(examples, pipeline.Options{Lexicon: o.Lexicon, Stem: o.Stem, Unordered: o.Unordered, NoInducedNames: o.NoInducedNames, Tools: o.Tools})
	if err != nil {
		return nil, err
	}
	examples, warnings := p.Commands(withOffTopic(p, examples, o))
	if len(examples) == 0 {
		return nil, errors.New("there are no examples to train on; give the tools names or descriptions that have words")
	}
	instances, err := p.PrepareAll(examples)
	if err != nil {
		return nil, err
	}
	r, err := o.recipe(recipe.Data{
		Examples: len(examples), Copied: pointerShare(p, instances),
		Labels: p.Labels(), Laid: withinReach(p, instances), Pretrained: o.pretrained(),
		Calls: p.Tools != nil, OnlyDescribed: p.Tools != nil && len(p.Tools.Seen) == 0,
	})
	if err != nil {
		return nil, err
	}
	if r.Sort {
		sortForms(p, instances)
	}
	grammar, longest := grammarOf(instances), 0
	for _, instance := range instances {
		longest = max(longest, len(instance.Symbols))
	}
	codec := newCodec(p, instances, r, grammar)
	contents := &parser.Contents{
		Codec: codec, Architecture: architecture(r), Confidence: codec.LearnConfidence(instances),
		Decoding: parser.Decoding{Beam: r.Beam, MaxSteps: 2*longest + 10, Smoothing: r.Smoothing, Rerank: r.Rerank, Grammar: grammar},
	}
	// Reading a pretrained encoder leaves a core partly idle.
	statements := codec.Statements(instances)
	ledger := sync.OnceValue(func() *account.Ledger { return account.Learn(statements) })
	go ledger()
	contents.Architecture.Attention = o.Attention
	contents.Architecture.Words, contents.Architecture.Symbols = codec.Words.Len(), codec.Symbols.Len()
	if o.Device != "cuda" { // a card says itself when it is full
		if err := checkBatch(instances, r, codec.Symbols.Len()); err != nil {
			return nil, err
		}
	}
	if r.TuneEpochs > 0 { // these come before run.ready
		if _, err := contents.FileSize(); err != nil {
			return nil, fmt.Errorf("the model would not fit in a file: %w", err)
		}
	}
	if err := addRecall(ctx, contents, examples, instances, ledger, r, o); err != nil {
		return nil, err
	}
	contents.Ledger = ledger()
	c := &corpus{recipe: r, contents: contents, given: examples, warnings: append(p.Warnings(), warnings...)}
	if r.Members == 0 {
		return c, nil
	}
	if c.encode(instances); r.Rerank > 0 {
		contents.Reverse = reverse.Fit(c.examples[:len(instances)], codec.Symbols.Len())
	}
	return c, nil
}

// withOffTopic makes the off-topic sentences examples of no call, if forms are tool calls.
func withOffTopic(p *pipeline.Pipeline, examples []data.Example, o Options) []data.Example {
	examples = slices.Clip(examples)
	for i := 0; p.Tools != nil && i < len(o.OffTopic); i++ {
		examples = append(examples, data.Example{Sentence: o.OffTopic[i], Form: "[]"})
	}
	return examples
}

// resumedCorpus learns nothing: it reads the examples as a checkpoint's contents do.
func resumedCorpus(ctx context.Context, examples []data.Example, r recipe.Recipe, contents *parser.Contents, o Options) (*corpus, error) {
	examples, _ = contents.Pipeline.Commands(withOffTopic(contents.Pipeline, examples, o))
	instances, err := contents.Pipeline.PrepareAll(examples)
	if err != nil {
		return nil, err
	}
	if r.Sort {
		sortForms(contents.Pipeline, instances)
	}
	if contents.Pretrained != nil {
		err = describe(ctx, contents, instances, nil, false, o)
	}
	c := &corpus{recipe: r, contents: contents, given: examples}
	c.encode(instances)
	return c, err
}

// encode makes the networks' examples.
func (c *corpus) encode(instances []pipeline.Instance) {
	r, contents := c.recipe, c.contents
	for _, instance := range instances {
		c.examples = append(c.examples, contents.Encode(instance.Sentence).Example(instance.Symbols))
	}
	c.augmenter = augment.New(r.Augmentation, contents.Codec, instances, c.examples)
	for _, pair := range paraphrase.MinePairs(instances, contents.Pipeline, r.Pairs, r.Seed) {
		example := c.examples[pair[1]]
		example.Context, example.ContextVectors = c.examples[pair[0]].Words, c.examples[pair[0]].Vectors
		c.examples, c.pairs = append(c.examples, example), c.pairs+1
	}
}

// checkSize refuses a run whose checkpoint could not be saved.
func (c *corpus) checkSize() error {
	const bytesPerWeight = 4 * 4 // with two moments and the best epoch's copy
	if weights := c.recipe.Members * c.contents.Architecture.Parameters(); weights > tensorfile.MaxFileSize/bytesPerWeight {
		return fmt.Errorf("%d million parameters are more than a checkpoint can hold; lower --hidden, --layers or --members", weights/1e6)
	}
	return nil
}

// newCodec builds the vocabularies. With a pointer, a symbol that can always be
// copied is left to it, so that it learns to copy whatever stands in that place.
func newCodec(p *pipeline.Pipeline, instances []pipeline.Instance, r recipe.Recipe, g decoder.Grammar) *parser.Codec {
	codec := parser.Codec{Pipeline: p, Copy: r.Copy, Spelt: r.Spelt}
	if r.Copy {
		codec.Quoting = parser.QuotingHeads(p, instances)
	}
	if r.Renumber {
		codec.Series = parser.NewSeries(p, instances)
	}
	words, symbols := map[string]int{}, map[string]int{}
	for _, instance := range instances {
		renaming := codec.Series.Renaming(p, instance.Words)
		for _, word := range instance.Words {
			words[renaming.Apply(word)]++
		}
		for i, symbol := range instance.Symbols {
			if _, placeholder := p.IsPlaceholder(symbol); placeholder || g.KnownHeads && isHead(instance.Symbols, i) || !r.Copy || !slices.Contains(instance.Copies, symbol) {
				symbols[renaming.Apply(symbol)]++
			}
		}
	}
	codec.Words, codec.Symbols = vocab.Frequent(words, r.MinCount), vocab.Frequent(symbols, 1, "(", ")")
	return parser.NewCodec(codec)
}
