// Package network joins encoder, attention and decoder: the architecture and its
// weights, batches and their loss for training, and one sentence's states for parsing.
// It works on ids and knows nothing of text.
package network

import (
	"fmt"

	"github.com/purport/purport/attention"
	"github.com/purport/purport/decoder"
	"github.com/purport/purport/encoder"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/layout"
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
	// Pretrained is the width of a pretrained encoder's word vectors, or 0, and
	// Projection that to which they are narrowed.
	Pretrained int `json:"pretrained,omitempty"`
	Projection int `json:"projection,omitempty"`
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
	case a.Pretrained > 0 && (a.Projection < 1 || a.Projection > MaxHidden):
		return fmt.Errorf("the projection's size must be between 1 and %d, not %d", MaxHidden, a.Projection)
	case a.Layers < 1 || a.Layers > MaxLayers:
		return fmt.Errorf("the number of layers must be between 1 and %d, not %d", MaxLayers, a.Layers)
	}
	return nil
}

// Encoder returns the encoder's part of the architecture.
func (a Architecture) Encoder() encoder.Encoder {
	lstm := encoder.LSTM{Hidden: a.Hidden, Layers: a.Layers, Bidirectional: a.Bidirectional, Lexical: a.Lexical}
	if a.Pretrained > 0 {
		return encoder.Pretrained{LSTM: lstm, Width: a.Pretrained, Projection: a.Projection}
	}
	return lstm
}

// Decoder returns the decoder's part of the architecture.
func (a Architecture) Decoder() decoder.LSTM {
	return decoder.LSTM{Symbols: a.Symbols, Embedding: a.Embedding, Hidden: a.Hidden, Layers: a.Layers, Tree: a.Tree, Copy: a.Copy, Attention: a.Attention}
}

// Encode embeds a batch's words and returns the encoder's states.
func (a Architecture) Encode(g *graph.Graph, b *layout.Sentences, dropout float32) encoder.States {
	embedded := g.Embed(g.Weight(layout.WordTable, a.Words, a.Embedding), &b.Words, dropout)
	return a.Encoder().Encode(g, a.Encoder().Project(g, embedded), b, dropout)
}

// Loss is the whole forward pass: the cross entropy of each step of b's forms.
func (a Architecture) Loss(g *graph.Graph, b *Batch, dropout, smoothing float32) graph.Loss {
	return a.Decoder().Loss(g, a.Encode(g, &b.Sentences, dropout), &b.Forms, dropout, smoothing)
}
