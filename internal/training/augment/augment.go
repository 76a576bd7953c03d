// Package augment varies a training set from epoch to epoch. All that it does is
// induced from the examples; it knows no notation and no language.
package augment

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/parser/network"
	"github.com/purport/purport/internal/training/recipe"
)

// An Augmenter never changes, and is safe for concurrent use.
type Augmenter struct {
	recipe.Augmentation
	codec      *parser.Codec
	instances  []pipeline.Instance
	recombined []network.Example
	dropRate   []float64  // for each word
	series     [][]holder // the kinds that have several placeholders
}

// A holder is a placeholder's ids as a word and as a symbol.
type holder struct{ word, symbol int32 }

// New returns the augmenter of a training set, given as instances and as ids.
func New(settings recipe.Augmentation, codec *parser.Codec, instances []pipeline.Instance, examples []network.Example) *Augmenter {
	a := &Augmenter{Augmentation: settings, codec: codec, dropRate: make([]float64, codec.Words.Len())}
	if a.Concatenate > 0 {
		a.instances = instances
	}
	if a.Recombine > 0 {
		for _, instance := range recombine(codec.Pipeline, instances) {
			a.recombined = append(a.recombined, codec.Encode(instance.Sentence).Example(instance.Symbols))
		}
	}
	counts := make([]float64, codec.Words.Len())
	for _, e := range examples {
		for _, word := range e.Words {
			counts[word]++
		}
	}
	for i, word := range codec.Words.Tokens() {
		if _, placeholder := codec.Pipeline.IsPlaceholder(word); !placeholder {
			a.dropRate[vocab.Reserved+i] = a.DropAny + (1-a.DropAny)*a.DropRare/(a.DropRare+counts[vocab.Reserved+i])
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(codec.Series)) {
		var holders []holder
		for _, name := range codec.Series[kind] {
			if h := (holder{codec.Words.ID(name), codec.Symbols.ID(name)}); h.word != vocab.Unknown && h.symbol != vocab.Unknown {
				holders = append(holders, h)
			}
		}
		if len(holders) > 1 {
			a.series = append(a.series, holders)
		}
	}
	return a
}

// Apply returns one epoch's examples: the given ones, some altered, and new ones
// appended. It alters the list but not the ids that its examples point to.
func (a *Augmenter) Apply(examples []network.Example, random *rand.Rand) []network.Example {
	n := float64(len(examples))
	for range min(len(a.recombined), int(a.Recombine*n)) {
		examples = append(examples, a.recombined[random.IntN(len(a.recombined))])
	}
	for range int(a.Concatenate * n) {
		examples = append(examples, a.concatenate(a.instances[random.IntN(len(a.instances))], a.instances[random.IntN(len(a.instances))]))
	}
	for i := range examples {
		e := &examples[i]
		if a.Shuffle > 0 && random.Float64() < a.Shuffle {
			a.shuffle(e, random)
		}
		for k := 0; a.DropRare+a.DropAny > 0 && k < len(e.Words); k++ {
			if random.Float64() < a.dropRate[e.Words[k]] {
				e.Words = slices.Clone(e.Words)
				e.Words[k] = vocab.Unknown
			}
		}
	}
	return examples
}

// concatenate joins two examples (Jia and Liang 2016). The result is no sentence
// that a user would say, but it cannot be parsed without attention. A reserved
// word between the halves tells it from a real one.
func (a *Augmenter) concatenate(first, second pipeline.Instance) network.Example {
	e := a.codec.Encode(pipeline.Sentence{
		Words:   slices.Concat(first.Words, []string{""}, second.Words),
		Copies:  slices.Concat(first.Copies, []string{""}, second.Copies),
		Vectors: joinedVectors(first.Vectors, [][]float32{nil}, second.Vectors),
	}).Example(slices.Concat(first.Symbols, second.Symbols))
	e.Words[len(first.Words)] = vocab.Nonterminal
	return e
}

// joinedVectors is slices.Concat, but nil where the first sentence has no vectors. A
// word keeps the vector that it had in its own sentence.
func joinedVectors(first [][]float32, rest ...[][]float32) [][]float32 {
	if first == nil {
		return nil
	}
	return slices.Concat(first, slices.Concat(rest...))
}

// shuffle exchanges two placeholders of each kind throughout an example, so that a
// role is learned from the words round a name and not from its number.
func (a *Augmenter) shuffle(e *network.Example, random *rand.Rand) {
	for _, holders := range a.series {
		x, y := holders[random.IntN(len(holders))], holders[random.IntN(len(holders))]
		e.Words, e.Context = exchanged(e.Words, x.word, y.word), exchanged(e.Context, x.word, y.word)
		e.Symbols, e.Copies = exchanged(e.Symbols, x.symbol, y.symbol), exchanged(e.Copies, x.symbol, y.symbol)
	}
}

func exchanged(ids []int32, x, y int32) []int32 {
	if x == y || !slices.Contains(ids, x) && !slices.Contains(ids, y) {
		return ids
	}
	ids = slices.Clone(ids)
	for i, id := range ids {
		switch id {
		case x:
			ids[i] = y
		case y:
			ids[i] = x
		}
	}
	return ids
}
