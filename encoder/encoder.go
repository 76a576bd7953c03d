// Package encoder turns a sentence into states: one for each word, and a context
// for the whole. One set of weights reads a sentence and its paraphrase, as two
// lanes of the same batch.
//
// An Encoder describes its part of a network's graph, which package train and
// package model build and run.
package encoder

import (
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/layout"
)

// An Encoder reads the words of a batch of sentences. Its weights are the graph's,
// under names that start with "encoder.".
type Encoder interface {
	// Project returns all that depends on a word's embedding alone. Parsing computes
	// that once for each word of the vocabulary.
	Project(g *graph.Graph, embedded *graph.Value) []*graph.Value
	// Encode returns the states, given Project's result for the batch's distinct words.
	Encode(g *graph.Graph, projected []*graph.Value, b *layout.Sentences, dropout float32) States
}

// States holds each layer's result, from the bottom up: the h at every position,
// and then each sentence's last h and c, its context.
type States []*graph.Value

// Top returns the last layer's.
func (s States) Top() *graph.Value { return s[len(s)-1] }
