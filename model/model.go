// Package model loads, saves and runs a trained parser. Package train makes one,
// and package finetune teaches it.
package model

import (
	"github.com/purport/purport/attention"
	"github.com/purport/purport/internal/parser"
)

// A Model parses sentences into logical forms. It never changes, and is safe for
// concurrent use.
type Model parser.Parser

func (m *Model) parser() *parser.Parser { return (*parser.Parser)(m) }

// Load reads a model file, to parse on the CPU. It refuses a file that is cut
// short, altered, or of a newer version.
func Load(path string) (*Model, error) { return LoadWith(path, LoadOptions{}) }

// LoadOptions says how to run a model.
type LoadOptions struct {
	// Device is "cpu", the default, or "cuda".
	Device string
	// Attention is the mechanism that the model was trained with, if not the default.
	Attention attention.Mechanism
}

// LoadWith is Load with options.
func LoadWith(path string, o LoadOptions) (*Model, error) {
	contents, err := parser.Load(path, o.Attention)
	if err != nil {
		return nil, err
	}
	p, err := parser.New(contents, o.Device)
	return (*Model)(p), err
}

// Save writes the model as one safetensors file, replacing any old one atomically.
// The file holds the training examples too, unless training left them out.
func (m *Model) Save(path string) error { return m.parser().Contents().Save(path) }

// Hash identifies the model: it is the checksum in its file.
func (m *Model) Hash() string { return m.parser().Contents().Hash() }

// Close releases a GPU's memory, after the last parse. On the CPU it is not needed.
func (m *Model) Close() { m.parser().Close() }
