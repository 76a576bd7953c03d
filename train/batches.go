package train

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/parser/network"
	"github.com/purport/purport/internal/training/recipe"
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

// maxStepBytes limits what the networks hold together for their batches.
const maxStepBytes = 4 << 30

// checkBatch refuses a batch size at which the longest examples would need more.
func checkBatch(instances []pipeline.Instance, r recipe.Recipe, symbols int) error {
	const floatBytes = 4
	// These are measured: a token's states and gradients, and a step's logits.
	tokenFloats, sizes := r.Hidden*(5+11*r.Layers), make([]int64, len(instances))
	for i, in := range instances {
		sizes[i] = floatBytes * int64(r.Members) * int64((len(in.Words)+len(in.Symbols)+2)*tokenFloats+2*len(in.Symbols)*symbols)
	}
	slices.Sort(sizes)
	slices.Reverse(sizes)
	var total int64
	for fit, size := range sizes[:min(r.Batch, len(sizes))] {
		if total += size; total > maxStepBytes {
			return fmt.Errorf("a batch of %d needs more than the limit of %d GiB, which holds %d of the longest examples; lower --batch, --hidden, --layers or --members",
				r.Batch, maxStepBytes>>30, fit)
		}
	}
	return nil
}
