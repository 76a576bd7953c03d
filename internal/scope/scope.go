// Package scope is the part of a graph that an attention mechanism builds. It lets
// the decoder hand values to package attention without that package exporting the
// graph.
package scope

import (
	"github.com/purport/purport/internal/device"
	"github.com/purport/purport/internal/graph"
)

// A Scope is what attention.Ops is made of.
type Scope struct{ state *State }

// State is a scope's graph, and what the mechanism has done in it.
type State struct {
	Graph   *graph.Graph
	Spans   *device.Spans
	Weights *graph.Value // of its last attention
}

// New returns the scope of a state.
func New(state *State) Scope { return Scope{state} }

// State returns what New was given.
func (s Scope) State() *State { return s.state }

// A Matrix is what attention.Matrix is made of.
type Matrix struct{ value *graph.Value }

// Wrap returns the matrix of a value.
func Wrap(value *graph.Value) Matrix { return Matrix{value} }

// Value returns what Wrap was given.
func (m Matrix) Value() *graph.Value { return m.value }
