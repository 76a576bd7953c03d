// Package pretrained gives readings their vectors: a frozen transformer's for the
// sentence, and for each word one made of the pieces that overlap it.
package pretrained

import (
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/transformer"
	"github.com/purport/purport/internal/transformer/tokenizer"
)

// An Encoder never changes.
type Encoder struct {
	Model *transformer.Model
	// layers has those that make up each half of a word's vector, and centres the mean
	// of each layer over the training words. Without them, words get no vectors.
	layers  [][]int
	centres []float32
}

// WordWidth returns the width of a word's vector, or zero.
func (e *Encoder) WordWidth() int { return len(e.layers) * e.Model.Config.Hidden }

// usualLayers returns one low layer, which says which word it is, and some from the
// middle up, which say what it does. The last serves the sentence's vector more than a word's.
func usualLayers(depth int) [][]int {
	sixths := func(all ...int) (layers []int) {
		for _, n := range all {
			layers = append(layers, (n*depth+3)/6)
		}
		return slices.Compact(layers)
	}
	return [][]int{sixths(1), sixths(3, 4, 5)}
}

// Pieces returns those of an encoded text that overlap some of its bytes.
func Pieces(tokens []tokenizer.Token, span reading.Span) (pieces []int) {
	for i, t := range tokens {
		if t.Start < span.End && span.Start < t.End && t.Start < t.End {
			pieces = append(pieces, i)
		}
	}
	return pieces
}

var kernels = kernel.Usual()

// The lengths of the two halves. A network learns best from vectors about as large as
// its own embeddings.
var lengths = [2]float32{2.4, 3.2}

func (e *Encoder) describe(s *reading.Sentence, text transformer.Encoded) {
	if s.Vector = slices.Clone(text.Vector); e.layers == nil {
		return
	}
	hidden := e.Model.Config.Hidden
	state, all := make([]float32, hidden), make([]float32, len(s.Spans)*e.WordWidth())
	s.Vectors = slices.Collect(slices.Chunk(all, e.WordWidth()))
	for word, span := range s.Spans {
		pieces := Pieces(text.Tokens, span)
		for half := 0; pieces != nil && half < len(e.layers); half++ { // beyond the encoder's length there are none
			sum := s.Vectors[word][half*hidden:][:hidden]
			for _, layer := range e.layers[half] {
				kernels.Affine(state, e.centres[layer*hidden:], -1, 0)
				for _, piece := range pieces {
					kernels.AddScaled(state, text.State(layer, piece), 1/float32(len(pieces)))
				}
				kernels.AddScaled(sum, state, inverseLength(state))
			}
			kernels.Affine(sum, sum, lengths[half]*inverseLength(sum), 0)
		}
	}
}

func inverseLength(vector []float32) float32 {
	return 1 / float32(math.Sqrt(1e-12+float64(kernels.Dot(vector, vector))))
}

const (
	layersKey   = "word_layers"
	centresName = "encoder.centres"
)

// Store adds the encoder to a file.
func (e *Encoder) Store(f *tensorfile.File) error {
	layers, err := json.Marshal(e.layers)
	if c := e.Model.Config; e.layers != nil {
		f.Metadata[layersKey] = string(layers)
		f.Tensors = append(f.Tensors, tensorfile.Tensor{Name: centresName, Rows: c.Depth + 1, Cols: c.Hidden, Data: e.centres})
	}
	return errors.Join(err, e.Model.Store(f))
}

// Stored returns the encoder that Store added to a file, or nil if it has none.
func Stored(f *tensorfile.File) (*Encoder, error) {
	m, err := transformer.Stored(f)
	if m == nil {
		return nil, err
	}
	e, c := &Encoder{Model: m}, m.Config
	layers, found := f.Metadata[layersKey]
	if !found {
		return e, nil
	}
	centres := f.Tensors.Find(centresName)
	if json.Unmarshal([]byte(layers), &e.layers) != nil || len(e.layers) != len(lengths) ||
		slices.ContainsFunc(slices.Concat(e.layers...), func(layer int) bool { return layer < 0 || layer > c.Depth }) ||
		centres == nil || centres.Rows != c.Depth+1 || centres.Cols != c.Hidden {
		return nil, errors.New("its encoder's word vectors are damaged")
	}
	e.centres = centres.Data
	return e, nil
}
