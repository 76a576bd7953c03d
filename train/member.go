package train

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/layout"
	"github.com/purport/purport/internal/engine/optimise"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/parser/network"
)

// A member trains one network of the ensemble, on a device of its own.
type member struct {
	position
	corpus    *corpus
	seed      uint64
	device    device.Device
	optimiser *optimise.Optimiser
	planner   planner
	batcher   *network.Batcher
	batch     network.Batch // the one that the graph reads
}

// position is how far a member has come in the current epoch. All that is random
// follows from the seed and the position, so a checkpoint needs no generator's state.
type position struct {
	Batch    int     `json:"batch"`
	Steps    int     `json:"steps"` // since training began
	Loss     float64 `json:"loss"`
	Examples int     `json:"examples"`
}

// initialBound is that of the first weights, as published.
const initialBound = 0.08

// blendShare of each of two unrelated vectors keeps their size.
const blendShare = 0.7

// batchesAhead is how many batches reach the device in one copy.
const batchesAhead = 256

func newMember(c *corpus, index int, d device.Device, vectors *data.Vectors) (*member, error) {
	a, r := c.contents.Architecture, &c.recipe
	m := &member{corpus: c, seed: r.Seed*parser.MaxMembers + uint64(index), device: d, batcher: a.NewBatcher(d)}
	weights := a.Random(m.random(-1), initialBound)
	for _, table := range [][]float32{weights.Find(layout.WordTable).Data, weights.Find(layout.SymbolTable).Data} {
		for i := range table {
			table[i] *= r.EmbeddingBound / initialBound
		}
	}
	table := weights.Find(layout.WordTable)
	for i, word := range c.contents.Words.Tokens() {
		if vector, ok := vectors.Lookup(word); ok {
			embedding := table.Data[(vocab.Reserved+i)*table.Cols:][:table.Cols]
			random := slices.Clone(embedding)
			parser.StartFromVector(embedding, vector)
			for k := 0; r.Blend && k < min(len(vector), len(embedding)); k++ {
				embedding[k] = blendShare*embedding[k] + blendShare*random[k]
			}
		}
	}
	rule := optimise.RMSProp(r.Rate)
	if r.Adam {
		rule = optimise.Adam(r.Rate)
	}
	m.optimiser = optimise.New(d, rule, weights, nil)
	m.optimiser.Seed = m.seed
	// Adam moves every weight about as far, so a product of wide, dense vectors would
	// saturate at the rate that suits an embedding.
	for _, w := range weights {
		if w.Name == layout.Pretrained+".weight" {
			m.optimiser.ScaleRate(w.Name, 0.03)
		} else if strings.HasPrefix(w.Name, layout.Pretrained) {
			m.optimiser.ScaleRate(w.Name, 0.3)
		}
	}
	return m, m.optimiser.Compile(a.Loss(m.optimiser.Graph, &m.batch, r.Dropout, r.Smoothing))
}

func (m *member) random(epoch int) *rand.Rand { return rand.New(rand.NewPCG(m.seed, uint64(epoch))) }

// runEpoch trains to the end of an epoch, or until the context ends. Only then
// does it wait for the device.
func (m *member) runEpoch(ctx context.Context, epoch int) error {
	plan := m.planner.plan(m.corpus, m.random(epoch))
	var staged []network.Batch
	for ; m.Batch < len(plan) && ctx.Err() == nil; m.Batch++ {
		if len(staged) == 0 {
			staged = m.batcher.Stage(plan[m.Batch:min(m.Batch+batchesAhead, len(plan))]...)
		}
		m.batch, staged = staged[0], staged[1:]
		m.optimiser.Rule.Rate = m.corpus.recipe.RateAt(epoch, m.Batch, len(plan))
		if err := m.optimiser.Step(); err != nil {
			return err
		}
		m.Examples += len(plan[m.Batch])
	}
	loss, err := m.optimiser.TakeLoss()
	m.Loss, m.Steps = m.Loss+loss, m.optimiser.Steps
	return err
}
