package train

import (
	"context"
	"fmt"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/ablate"
	"github.com/purport/purport/internal/augment"
	"github.com/purport/purport/internal/decoder"
	"github.com/purport/purport/internal/network"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/pipeline"
	"github.com/purport/purport/internal/recipe"
	"github.com/purport/purport/internal/reverse"
	"github.com/purport/purport/internal/tensorfile"
	"github.com/purport/purport/internal/vocab"
)

// A corpus is a training set as ids, with the recipe for it and all of the model
// but its weights.
type corpus struct {
	recipe    recipe.Recipe
	contents  *parser.Contents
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
	p, err := pipeline.Learn(examples, pipeline.Options{Lexicon: o.Lexicon, Stem: o.Stem, Unordered: o.Unordered})
	if err != nil {
		return nil, err
	}
	instances, err := p.PrepareAll(examples)
	if err != nil {
		return nil, err
	}
	r, err := o.recipe(recipe.Data{Examples: len(examples), Copied: copiedShare(instances, false)})
	if err != nil {
		return nil, err
	}
	ablate.Apply(ctx, &r)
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
	contents.Architecture.Attention = o.Attention
	contents.Architecture.Words, contents.Architecture.Symbols = codec.Words.Len(), codec.Symbols.Len()
	c := newCorpus(instances, r, contents)
	if r.Rerank > 0 {
		contents.Reverse = reverse.Fit(c.examples[:len(instances)], codec.Symbols.Len())
	}
	return c, nil
}

// resumedCorpus learns nothing: it reads the examples as a checkpoint's contents do.
func resumedCorpus(examples []data.Example, r recipe.Recipe, contents *parser.Contents) (*corpus, error) {
	instances, err := contents.Pipeline.PrepareAll(examples)
	if err != nil {
		return nil, err
	}
	if r.Sort {
		sortForms(contents.Pipeline, instances)
	}
	return newCorpus(instances, r, contents), nil
}

func newCorpus(instances []pipeline.Instance, r recipe.Recipe, contents *parser.Contents) *corpus {
	c := &corpus{recipe: r, contents: contents}
	for _, instance := range instances {
		c.examples = append(c.examples, contents.Encode(instance.Sentence).Example(instance.Symbols))
	}
	c.augmenter = augment.New(r.Augmentation, contents.Codec, instances, c.examples)
	for _, pair := range pipeline.MinePairs(instances, contents.Pipeline, r.Pairs, r.Seed) {
		example := c.examples[pair[1]]
		example.Context = c.examples[pair[0]].Words
		c.examples, c.pairs = append(c.examples, example), c.pairs+1
	}
	return c
}

// checkSize refuses a run whose model or checkpoint could not be saved.
func (c *corpus) checkSize() error {
	const (
		bytesPerWeight = 4 * 4 // with two moments and the best epoch's copy
		// The examples are escaped once more in the header, and share it with the lexicon.
		mostExamples = tensorfile.MaxHeaderSize * 3 / 4
	)
	if weights := c.recipe.Members * c.contents.Architecture.Parameters(); weights > tensorfile.MaxFileSize/bytesPerWeight {
		return fmt.Errorf("%d million parameters are more than a checkpoint can hold; lower --hidden, --layers or --members", weights/1e6)
	}
	if len(c.contents.Examples) > mostExamples {
		return fmt.Errorf("a model can hold %d MB of examples, and these are %d MB; add --omit-examples", int(mostExamples/1e6), len(c.contents.Examples)/1e6)
	}
	return nil
}

// newCodec builds the vocabularies. With a pointer, a symbol that can always be
// copied is left to it, so that it learns to copy whatever stands in that place.
func newCodec(p *pipeline.Pipeline, instances []pipeline.Instance, r recipe.Recipe, g decoder.Grammar) *parser.Codec {
	codec := parser.Codec{Pipeline: p, Copy: r.Copy}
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
