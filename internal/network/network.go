// Package network joins encoder, attention and decoder: the architecture and its
// weights, batches and their loss for training, and single steps for parsing.
// It works on ids and knows nothing of text.
package network

import (
	"fmt"

	"github.com/purport/purport/attention"
	"github.com/purport/purport/internal/decoder"
	"github.com/purport/purport/internal/encoder"
	"github.com/purport/purport/internal/graph"
)

// Architecture is all that decides the names and shapes of the weights.
type Architecture struct {
	Words         int  `json:"words"`
	Symbols       int  `json:"symbols"`
	Embedding     int  `json:"embedding"`
	Hidden        int  `json:"hidden"`
	Layers        int  `json:"layers"`
	Bidirectional bool `json:"bidirectional"`
	Lexical       bool `json:"lexical"`
	Tree          bool `json:"tree"`
	Copy          bool `json:"copy"`
	// Attention is nil for the default. A file holds only its name.
	Attention attention.Mechanism `json:"-"`
}

// AttentionName returns the name of the attention mechanism.
func AttentionName(m attention.Mechanism) string {
	if m == nil {
		m = attention.Dot{}
	}
	return m.Name()
}

// Limits on an architecture.
const (
	MaxHidden = 2048
	MaxLayers = 8
)

// Check reports sizes that are out of range.
func (a Architecture) Check() error {
	switch {
	case a.Hidden < 2 || a.Hidden > MaxHidden:
		return fmt.Errorf("the hidden size must be between 2 and %d, not %d", MaxHidden, a.Hidden)
	case a.Embedding < 1 || a.Embedding > MaxHidden:
		return fmt.Errorf("the embedding size must be between 1 and %d, not %d", MaxHidden, a.Embedding)
	case a.Layers < 1 || a.Layers > MaxLayers:
		return fmt.Errorf("the number of layers must be between 1 and %d, not %d", MaxLayers, a.Layers)
	}
	return nil
}

// Encoder returns the encoder's part of the architecture.
func (a Architecture) Encoder() encoder.Encoder {
	return encoder.Encoder{Words: a.Words, Embedding: a.Embedding, Hidden: a.Hidden, Layers: a.Layers, Bidirectional: a.Bidirectional, Lexical: a.Lexical}
}

// Decoder returns the decoder's part of the architecture.
func (a Architecture) Decoder() decoder.Decoder {
	return decoder.Decoder{Symbols: a.Symbols, Embedding: a.Embedding, Hidden: a.Hidden, Layers: a.Layers, Tree: a.Tree, Copy: a.Copy, Attention: a.Attention}
}

// Loss is the whole forward pass: the cross entropy of each step of b's forms.
func (a Architecture) Loss(g *graph.Graph, b *Batch, dropout, smoothing float32) graph.Loss {
	encoded := a.Encoder().Forward(g, &b.Sentences, dropout)
	return a.Decoder().Loss(g, encoded, &b.Forms, dropout, smoothing)
}
