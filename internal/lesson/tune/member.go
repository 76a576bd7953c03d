package tune

import (
	"github.com/purport/purport/encoder"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/layout"
	"github.com/purport/purport/internal/engine/optimise"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/parser/network"
)

// A member trains one network of the ensemble.
type member struct {
	network.Architecture
	*graph.Frozen
	device    device.Device
	optimiser *optimise.Optimiser
	objective objective
	// shifted is the number of new words whose embeddings are trained.
	shifted int
}

// An objective is a loss, and points it at some of the items.
type objective interface {
	// stage prepares the batches, each a list of items by number.
	stage(batches [][]int)
	use(batch int)
}

// shift names what training adds to the new words' embeddings. It is a matrix of
// its own so that it can have a rate of its own.
const shift = "shift"

func (t *Tuner) addMember(i int) (err error) {
	m := &member{Architecture: t.start.Contents().Architecture, Frozen: t.start.Members()[i], device: t.start.Fork()}
	t.members = append(t.members, m)
	var trained tensorfile.Tensors
	for _, w := range m.Weights {
		if t.method.trains(w.Name) {
			trained = append(trained, w)
		}
	}
	if t.method.RowRate > 0 {
		m.shifted = len(t.state.Words)
	}
	if m.shifted > 0 {
		trained = append(trained, tensorfile.Tensor{Name: shift, Rows: m.shifted, Cols: m.Embedding, Data: make([]float32, m.shifted*m.Embedding)})
	}
	m.optimiser = optimise.New(m.device, optimise.Adam(1), trained, m.Source)
	m.optimiser.Seed = uint64(i)
	for _, w := range trained {
		m.optimiser.ScaleRate(w.Name, t.method.Rate)
	}
	if m.shifted > 0 {
		m.optimiser.ScaleRate(shift, t.method.RowRate)
	}
	if t.method.Matching {
		m.objective, err = newMatching(m, t.items, t.method.Aligned)
	} else {
		m.objective, err = newLikelihood(m, t.items, t.method.Dropout, t.start.Contents().Decoding.Smoothing)
	}
	return err
}

// encode is the encoder's forward pass in the optimiser's graph, with the shift.
func (m *member) encode(b *layout.Sentences, dropout float32) encoder.States {
	g, e := m.optimiser.Graph, m.Encoder()
	embedded := g.Embed(g.Weight(layout.WordTable, m.Words, m.Embedding), &b.Words, 0)
	if m.shifted > 0 {
		// A word's row of the selector picks its row of the shift, or none.
		selector, ones := g.Input(m.shifted), make([]float32, m.Words*m.shifted)
		for i := range m.shifted {
			ones[(m.Words-m.shifted+i)*m.shifted+i] = 1
		}
		selector.Upload(ones)
		embedded = g.Add(embedded, g.Linear(g.Gather(selector, &b.Words, 0), g.Weight(shift, m.shifted, m.Embedding), nil))
	}
	return e.Encode(g, e.Project(g, g.Dropout(embedded, dropout)), b, dropout)
}

// likelihood is the loss of training, with each pair as one more example.
type likelihood struct {
	items   []item
	batcher *network.Batcher
	staged  []network.Batch
	batch   network.Batch // the one that the graph reads
}

func newLikelihood(m *member, items []item, dropout, smoothing float32) (objective, error) {
	l := &likelihood{items: items, batcher: m.NewBatcher(m.device)}
	encoded := m.encode(&l.batch.Sentences, dropout)
	return l, m.optimiser.Compile(m.Decoder().Loss(m.optimiser.Graph, encoded, &l.batch.Forms, dropout, smoothing))
}

func (l *likelihood) stage(batches [][]int) {
	groups := make([][]network.Example, len(batches))
	for i, batch := range batches {
		for _, number := range batch {
			groups[i] = append(groups[i], l.items[number].Example)
		}
	}
	l.staged = l.batcher.Stage(groups...)
}

func (l *likelihood) use(batch int) { l.batch = l.staged[batch] }
