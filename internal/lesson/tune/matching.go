package tune

import (
	"slices"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/layout"
	"github.com/purport/purport/internal/lesson/induce"
	"github.com/purport/purport/internal/parser/network"
)

// matching is the paper's loss. With e the top states, C the context of every
// layer, and a bar for their values before the lesson:
//
//	training sentence q:  Σₜ ‖eₜ(q) − ēₜ(q)‖² + ‖C(q) − C̄(q)‖²
//	new p, known q:       Σₜ ‖eₜ(q) − ēₜ(q)‖² + ‖C(p) − C̄(q)‖²
//
// Aligned, a pair's first term is instead over p's top states, each against that of
// q which it corresponds to. The decoder never runs.
type matching struct {
	device device.Device
	lanes  [][]lane // of each item

	sentences layout.SentenceBuilder
	indices   graph.Indices
	staged    []matchingBatch
	batch     matchingBatch // the one that the graph reads
}

type matchingBatch struct {
	sentences layout.Sentences
	// The targets of the top layer's rows, and of each lower layer's.
	top, lower graph.Pairing
}

// A lane is a sentence to encode, and the rows of its targets. None is -1.
type lane struct {
	*network.Example
	states  []int32 // in the order of the encoder's positions
	context int32   // its last h; the last c is the next row
}

func newMatching(m *member, items []item, aligned bool) (objective, error) {
	x := &matching{device: m.device}
	sources := make([]*network.Example, len(items))
	contexts, next := 2*int32(len(items)), int32(0)
	for i, it := range items {
		if sources[i] = it.known; it.known == nil {
			sources[i] = &it.Example
		}
		own := lane{sources[i], make([]int32, len(sources[i].Words)+2), 2 * int32(i)}
		for position := range own.states {
			own.states[position], next = contexts+next, next+1
		}
		switch {
		case it.known == nil:
			x.lanes = append(x.lanes, []lane{own})
		case aligned:
			x.lanes = append(x.lanes, []lane{{&it.Example, align(it.Words, own), own.context}})
		default:
			x.lanes = append(x.lanes, []lane{{own.Example, own.states, -1}, {&it.Example, slices.Repeat([]int32{-1}, len(it.Words)+2), own.context}})
		}
	}
	g, states := m.optimiser.Graph, m.encode(&x.batch.sentences, 0)
	var losses []graph.Loss
	for layer, values := range m.targets(sources) {
		targets, pairing := g.Input(m.Hidden), &x.batch.lower
		if targets.Upload(values); layer == m.Layers-1 {
			pairing = &x.batch.top
		}
		losses = append(losses, g.SquaredError(states[layer], targets, pairing))
	}
	return x, m.optimiser.Compile(losses...)
}

// align returns the known side's targets for a new sentence's positions. Equal words
// correspond, and so do changed spans, from the end that is read last.
func align(words []int32, known lane) []int32 {
	states := slices.Repeat([]int32{-1}, len(words)+2)
	link := func(word, knownWord int) { states[len(words)-word] = known.states[len(known.Words)-knownWord] }
	i, j := -1, -1 // </s> is read after word 0, and <s> before the last
	for _, d := range induce.Differences(words, known.Words, func(a, b int32) bool { return a == b }) {
		for ; i < d.New.From+min(d.New.Len(), d.Known.Len()); i, j = i+1, j+1 {
			link(i, j)
		}
		i, j = d.New.To, d.Known.To
	}
	for ; i <= len(words); i, j = i+1, j+1 {
		link(i, j)
	}
	return states
}

// targets returns, for each layer, the sentences' contexts, which in the top layer
// their states follow.
func (m *member) targets(sentences []*network.Example) [][]float32 {
	var (
		batch        layout.Sentences
		builder      layout.SentenceBuilder
		indices      graph.Indices
		top, scratch []float32
	)
	g := graph.New(m.device, m.Source)
	defer g.Close()
	states, layers := m.Encode(g, &batch, 0), make([][]float32, m.Layers)
	for group := range slices.Chunk(sentences, 64) {
		for _, sentence := range group {
			builder.Add(sentence.Words, sentence.Vectors)
		}
		builder.Finish(&batch, &indices)
		indices.Stage(m.device)
		g.Forward()
		steps := int(batch.Place(0).Context) * m.Hidden
		for layer, values := range states {
			scratch = values.Download(scratch)
			layers[layer] = append(layers[layer], scratch[steps:]...)
		}
		top = append(top, scratch[:steps]...)
	}
	indices.Stage(m.device) // releases the lists
	layers[m.Layers-1] = append(layers[m.Layers-1], top...)
	return layers
}

func (x *matching) stage(batches [][]int) {
	x.staged = make([]matchingBatch, len(batches))
	var states, contexts []int32
	for i, batch := range batches {
		states, contexts = states[:0], contexts[:0]
		for _, number := range batch {
			for _, l := range x.lanes[number] {
				x.sentences.Add(l.Words, l.Vectors)
				if states = append(states, l.states...); l.context < 0 {
					contexts = append(contexts, -1, -1)
				} else {
					contexts = append(contexts, l.context, l.context+1)
				}
			}
		}
		b := &x.staged[i]
		b.top.Scale, b.lower.Scale = 1/float32(len(batch)), 1/float32(len(batch))
		x.sentences.Finish(&b.sentences, &x.indices)
		x.indices.Set(&b.top.Rows, slices.Concat(states, contexts))
		x.indices.Set(&b.lower.Rows, append(slices.Repeat([]int32{-1}, len(states)), contexts...))
	}
	x.indices.Stage(x.device)
}

func (x *matching) use(batch int) { x.batch = x.staged[batch] }
