// Package attention lets a decoder look at the top states of a sentence, or, for
// paraphrase attention, at those of another sentence with the same meaning.
// Which it is depends only on the rows that a lane's span covers.
package attention

import (
	"github.com/purport/purport/internal/device"
	"github.com/purport/purport/internal/graph"
)

// Dot is the attention of Dong and Lapata (2016), with d the decoder's top
// state and e the encoder's:
//
//	a = softmax over k of (eₖ · d)
//	r = Σₖ aₖ eₖ
//	u = tanh(A [r ; d] + b)
//
// It returns u and a.
func Dot(g *graph.Graph, decoded, encoded *graph.Value, spans *device.Spans) (attended, weights *graph.Value) {
	joined, weights := g.Attend(decoded, encoded, spans)
	width := decoded.Width()
	return g.TanhLinear(joined, g.Weight("attention.weight", 2*width, width), g.Weight("attention.bias", 1, width)), weights
}

// Pointer scores each word of the sentence as the one to copy next: eₖ · (P u + b).
func Pointer(g *graph.Graph, attended, encoded *graph.Value, spans *device.Spans) *graph.Value {
	return g.Match(g.Project("pointer", attended, encoded.Width()), encoded, spans)
}
