package train

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/purport/purport/internal/parser/network"
)

// A planner deals an epoch's batches, reusing its memory from epoch to epoch.
type planner struct {
	examples []network.Example
	batches  [][]network.Example
}

// plan returns the batches in random order.
func (p *planner) plan(c *corpus, random *rand.Rand) [][]network.Example {
	p.examples = c.augmenter.Apply(append(p.examples[:0], c.examples...), random)
	shuffle(random, p.examples)
	if c.recipe.Bucket {
		slices.SortStableFunc(p.examples, func(a, b network.Example) int {
			return cmp.Compare(len(a.Words)+len(a.Symbols), len(b.Words)+len(b.Symbols))
		})
	}
	p.batches = slices.AppendSeq(p.batches[:0], slices.Chunk(p.examples, c.recipe.Batch))
	shuffle(random, p.batches)
	return p.batches
}

func shuffle[T any](random *rand.Rand, items []T) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}
