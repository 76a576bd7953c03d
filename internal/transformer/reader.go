package transformer

import (
	"errors"
	"runtime"
	"slices"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/transformer/tokenizer"
)

// Encoded is what a model makes of one text. All of it is valid until the Reader's next Read.
type Encoded struct {
	Tokens []tokenizer.Token
	Vector []float32 // pooled, as sentence-transformers gives it

	states [][]float32 // of all the texts
	first  int         // this one's first row there
}

// States returns every piece's state, one after another, for a layer from 0, the
// embeddings, to Config.Depth.
func (e Encoded) States(layer int) []float32 {
	from, to := e.first*len(e.Vector), (e.first+len(e.Tokens))*len(e.Vector)
	return e.states[layer][from:to:to]
}

// State returns one piece's part of States.
func (e Encoded) State(layer, piece int) []float32 {
	return slices.Clip(e.States(layer)[piece*len(e.Vector):][:len(e.Vector)])
}

// A Reader encodes texts, for one goroutine at a time.
//
// It has the graph of one layer, and runs that with each layer's weights in turn, so
// that what a pass writes stays in the cache.
type Reader struct {
	frozen *Frozen
	device device.Device

	embedding, layer        *graph.Graph
	pieces, positions       *graph.Value
	embedded, input, output *graph.Value
	weights                 []*graph.Value

	batch   Batch
	builder Builder
	indices graph.Indices

	encoded                          []Encoded
	tokens                           []tokenizer.Token
	states                           [][]float32
	vectors, pieceRows, positionRows []float32
}

// rowsPerPass is enough for reading the weights to cost little beside using them.
const rowsPerPass = 256

// NewReader returns a reader on a fork of d, the device that f is on. Close it before d.
func (f *Frozen) NewReader(d device.Device) *Reader { return f.NewReaderTo(d, f.Model.Config.Depth) }

// NewReaderTo returns one that stops after so many layers, and pools the last of those.
func (f *Frozen) NewReaderTo(d device.Device, depth int) *Reader {
	c := f.Model.Config
	r := &Reader{frozen: f, device: d.Fork(), states: make([][]float32, depth+1)}
	r.embedding, r.layer = graph.New(r.device, f.Source), graph.New(r.device, f.Source)
	r.pieces, r.positions = r.embedding.Input(c.Hidden), r.embedding.Input(c.Hidden)
	r.embedded = r.embedding.LayerNorm(normName, r.pieces, r.positions, c.Epsilon)
	r.input = r.layer.Input(c.Hidden)
	r.output = c.Layers(r.layer, r.input, &r.batch, 0, 1, 0)[0]
	for _, s := range c.layerShapes(0) {
		r.weights = append(r.weights, r.layer.Weight(s.name, s.rows, s.cols))
	}
	return r
}

// Close releases the reader's fork of the device.
func (r *Reader) Close() { r.device.Close() }

// Read encodes texts, each to the same bits as it would alone. It holds all their
// states at once, so give it dozens at a time and not thousands. Once its memory has
// grown, it allocates none, but to lower the texts of a model with LowerCase.
func (r *Reader) Read(texts []string) ([]Encoded, error) {
	m, c := r.frozen.Model, r.frozen.Model.Config
	r.encoded, r.tokens, r.vectors = r.encoded[:0], r.tokens[:0], resized(r.vectors, len(texts)*c.Hidden)
	for i, text := range texts {
		first := len(r.tokens)
		r.tokens = m.Tokens(r.tokens, text)
		r.encoded = append(r.encoded, Encoded{slices.Clip(r.tokens[first:]), slices.Clip(r.vectors[i*c.Hidden:][:c.Hidden]), r.states, first})
	}
	encoded, rows := r.encoded, len(r.tokens)
	for layer := range r.states {
		r.states[layer] = resized(r.states[layer], rows*c.Hidden)
	}
	// Passes of even size: a small last one would read the weights for little.
	share := rows / max(1, (rows+rowsPerPass-1)/rowsPerPass)
	for rest := encoded; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].first-rest[0].first < share {
			n++
		}
		r.pass(rest[:n])
		rest = rest[n:]
	}
	if err := r.device.Sync(); err != nil {
		return nil, err
	}
	for _, e := range encoded {
		if c.Pool(e.Vector, e.States(len(r.states)-1)); !tensorfile.Finite(e.Vector) {
			return nil, errors.New("the encoder's weights are so large that its result is not a number; use another encoder")
		}
	}
	return encoded, nil
}

// pass fills the states of some adjacent texts.
func (r *Reader) pass(texts []Encoded) {
	last, width := texts[len(texts)-1], r.input.Width()
	from, to := texts[0].first*width, (last.first+len(last.Tokens))*width
	if from == to {
		return
	}
	r.pieceRows, r.positionRows = resized(r.pieceRows, to-from), resized(r.positionRows, to-from)
	for _, e := range texts {
		if len(e.Tokens) > 0 {
			start := r.builder.Add(len(e.Tokens)) * width
			r.frozen.Model.lookUp(r.pieceRows[start:], r.positionRows[start:], e.Tokens)
		}
	}
	r.builder.Finish(&r.batch, &r.indices)
	r.indices.Stage(r.device)
	r.pieces.Upload(r.pieceRows)
	r.positions.Upload(r.positionRows)
	r.embedding.Forward()
	r.embedded.DownloadLater(r.states[0][from:to])

	r.input.Set(r.embedded.Matrix())
	for layer, matrices := range r.frozen.layers[:len(r.states)-1] {
		for i, w := range r.weights {
			w.Set(matrices[i])
		}
		r.layer.Forward()
		r.output.DownloadLater(r.states[layer+1][from:to])
		// A layer has done with its input before its last Op writes the output.
		r.input.Set(r.output.Matrix())
	}
}

// lookUp writes the embeddings of a text's pieces, and those of their positions.
func (m *Model) lookUp(pieces, positions []float32, tokens []tokenizer.Token) {
	c, pieceTable, positionTable := m.Config, m.tables[piecesName], m.tables[positionsName]
	next := c.firstPosition()
	for i, t := range tokens {
		pieceTable.row(pieces[i*c.Hidden:], int(t.ID))
		if c.Architecture == MPNet && t.ID == mpnetPadding {
			positionTable.row(positions[i*c.Hidden:], mpnetPadding)
			continue
		}
		positionTable.row(positions[i*c.Hidden:], next)
		next++
	}
	runtime.KeepAlive(m)
}

func resized(values []float32, n int) []float32 { return slices.Grow(values[:0], n)[:n] }
