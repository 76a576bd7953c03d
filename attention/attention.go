// Package attention lets a decoder look at the top states of a sentence or, for
// paraphrase attention, at those of another sentence with the same meaning.
//
// It holds the published mechanism and the means to write another. A mechanism
// only describes its forward pass: it is then differentiated, trained, stored,
// searched with and taught on every device, with both decoders.
package attention

// A Mechanism says what the decoder takes from the encoder at each step.
type Mechanism interface {
	// Name identifies the mechanism in a model file, which only opens with a
	// mechanism of the same name.
	Name() string
	// Attend returns what the next symbol is predicted from. Decoded has a row for
	// each step, as the result must; encoded has a row for each word. It is called
	// while a graph is built, not for each batch, and must call Ops.Attend.
	Attend(ops Ops, decoded, encoded Matrix) Matrix
}

// Dot is the attention of Dong and Lapata (2016), and the default. With d the
// decoder's top state and e the encoder's:
//
//	a = softmax over k of (eₖ · d)
//	r = Σₖ aₖ eₖ
//	u = tanh(A [r ; d] + b)
type Dot struct{}

// Name implements Mechanism.
func (Dot) Name() string { return "dot" }

// Attend implements Mechanism.
func (Dot) Attend(ops Ops, decoded, encoded Matrix) Matrix {
	return ops.TanhLinear("", ops.Attend(decoded, encoded), decoded.Width())
}
