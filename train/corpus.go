package train

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/augment"
	"github.com/purport/purport/internal/decoder"
	"github.com/purport/purport/internal/network"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/pipeline"
	"github.com/purport/purport/internal/recipe"
	"github.com/purport/purport/internal/reverse"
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

func newCorpus(examples []data.Example, o Options) (*corpus, error) {
	if len(examples) == 0 {
		return nil, errors.New("there are no examples to train on")
	}
	p, err := pipeline.Learn(examples, pipeline.Options{Lexicon: o.Lexicon, Stem: o.Stem, Unordered: o.Unordered})
	if err != nil {
		return nil, err
	}
	instances, err := p.PrepareAll(examples)
	if err != nil {
		return nil, err
	}
	c := &corpus{}
	if c.recipe, err = o.recipe(recipe.Data{Examples: len(examples), Copied: copiedShare(instances, false)}); err != nil {
		return nil, err
	}
	for i := 0; c.recipe.Sort && i < len(instances); i++ {
		instances[i].Symbols = p.Canonical(instances[i].Symbols)
	}
	grammar := grammarOf(instances)
	codec := newCodec(p, instances, c.recipe, grammar)
	longest := 0
	for _, instance := range instances {
		c.examples = append(c.examples, codec.Encode(instance.Sentence).Example(instance.Symbols))
		longest = max(longest, len(instance.Symbols))
	}
	c.augmenter = augment.New(c.recipe.Augmentation, codec, instances, c.examples)
	var reranker *reverse.Model
	if c.recipe.Rerank {
		reranker = reverse.Fit(c.examples, codec.Symbols.Len())
	}
	for _, pair := range pipeline.MinePairs(instances, p, c.recipe.Pairs, c.recipe.Seed) {
		example := c.examples[pair[1]]
		example.Context = c.examples[pair[0]].Words
		c.examples, c.pairs = append(c.examples, example), c.pairs+1
	}

	c.contents = &parser.Contents{
		Codec: codec, Architecture: architecture(c.recipe), Reverse: reranker, Confidence: codec.LearnConfidence(instances),
		Decoding: parser.Decoding{Precision: c.recipe.Precision, Beam: c.recipe.Beam, MaxSteps: 2*longest + 10, Smoothing: c.recipe.Smoothing, Grammar: grammar},
	}
	c.contents.Architecture.Attention = o.Attention
	c.contents.Architecture.Words, c.contents.Architecture.Symbols = codec.Words.Len(), codec.Symbols.Len()
	if !o.OmitExamples {
		c.contents.Examples = parser.EncodeExamples(examples)
	}
	c.contents.Recipe, err = json.Marshal(c.recipe)
	return c, err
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
