// Package decoder turns an encoded sentence into logical forms: it holds the
// sequence and tree decoders, their beam search, and the constraints on it. The
// memory is one more Decoder.
//
// A form is a list of symbols, by number, with balanced brackets. Package model
// builds and runs the decoders, and turns symbols into text.
package decoder

import "github.com/purport/purport/encoder"

// A Decoder finds the likeliest forms of one sentence at a time.
type Decoder interface {
	// Decode returns up to Beam forms, likeliest first, and none only if the
	// constraints permit none.
	Decode(in *Input, o Options) []Form
}

// A Sentence is what decoders know of one, apart from a network's states.
type Sentence struct {
	// Words are normalised, with placeholders for names and numbers.
	Words []string
	// Copies has the symbol that pointing at each word yields, or -1. It is empty
	// if there is no pointer.
	Copies []int32
	// Vector and Vectors are a pretrained encoder's, for the whole and for each word.
	Vector  []float32
	Vectors [][]float32
}

// An Input is an encoded sentence, and what its forms must satisfy.
type Input struct {
	Sentence
	// States has those of each network of an ensemble.
	States []encoder.States
	// Symbols is the number of symbols, with those that only the pointer yields.
	Symbols     int
	Constraints []Constraint
}

// Options says how hard to search.
type Options struct {
	// Beam is the most hypotheses to keep, and Wanted the number of forms that must
	// be the best that it finds.
	Beam, Wanted int
	// Margin keeps the search going for forms within that many nats of the best.
	Margin float64
	// Explain asks for Form.Attention and Form.Examples.
	Explain bool
}

// A Form is one result of decoding.
type Form struct {
	Symbols []int32
	// For each symbol: the word that it repeats, or -1; its probability; and a
	// weight for each word.
	Sources        []int
	Probabilities  []float32
	Attention      [][]float32
	LogProbability float64

	// Recall is a memory's alone.
	Recall

	states []int32 // the one that predicted each symbol
}

// Recall is what a memory makes of a form.
type Recall struct {
	// Familiarity is the sentence's, from about 0 to 1, and Nearest its cosine with the nearest example.
	Familiarity, Nearest float64
	// Recalled is the memory's own log probability, before any network has a say.
	Recalled float64
	// Examples spoke for the form, the weightiest first.
	Examples []Evidence
}

// Evidence is a training example's part in a decision.
type Evidence struct {
	Example            int // its place in the training set
	Weight, Similarity float32
}
