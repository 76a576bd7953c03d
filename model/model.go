// Package model loads, saves and runs a trained parser. Package train makes one,
// and package finetune teaches it.
package model

import (
	"fmt"
	"io"
	"io/fs"

	"github.com/purport/purport/attention"
	"github.com/purport/purport/internal/parser"
)

// A Model parses sentences into logical forms. It never changes, and is safe for
// concurrent use.
type Model struct{ hidden } //nolint:unused // parser.Of reaches it by a promoted method

type hidden = parser.Handle //nolint:unused // as above

func (m *Model) parser() *parser.Parser { return parser.Of(m) }

// Load reads a model file, to parse on the CPU. It refuses a file that is cut
// short, altered, or of a newer version.
func Load(path string) (*Model, error) { return LoadWith(path, LoadOptions{}) }

// LoadOptions says how to run a model.
type LoadOptions struct {
	// Device is "cpu", the default, or "cuda".
	Device string
	// Attention is the mechanism that the model was trained with, if not the default.
	Attention attention.Mechanism
	// Map has LoadWith map a pretrained encoder's weights from the file, which saves memory. While
	// the model is in use the file may be replaced by renaming, as Save does, but writing into it
	// gives wrong parses or ends the program. On Windows it is read anyway.
	Map bool
}

// LoadWith is Load with options.
func LoadWith(path string, o LoadOptions) (*Model, error) {
	if o.Map {
		return o.start(parser.Map(path, o.Attention))
	}
	return o.start(parser.Load(path, o.Attention))
}

// LoadFS is LoadWith for a file of any file system, such as one that go:embed made.
func LoadFS(files fs.FS, name string, o LoadOptions) (*Model, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return o.start(parser.Read(name, file, o.Attention))
}

// Read is LoadWith for a model file's content.
func Read(r io.Reader, o LoadOptions) (*Model, error) {
	return o.start(parser.Read("the input", r, o.Attention))
}

func (o LoadOptions) start(contents *parser.Contents, err error) (*Model, error) {
	if err != nil {
		return nil, err
	}
	p, err := parser.New(contents, o.Device)
	return parser.Wrap[Model](p), err
}

// Save writes the model as one safetensors file, replacing any old one atomically.
// The file holds the training examples too, unless training left them out.
// It refuses a model that came from applying lessons, which the file cannot hold.
func (m *Model) Save(path string) error {
	p := m.parser()
	if p != p.Base() {
		return fmt.Errorf("cannot write %s: a model file holds no lessons; save the model that they were applied to, and the lessons with Lessons.Save", path)
	}
	return p.Contents().Save(path)
}

// Hash identifies the model: it is the checksum in its file.
func (m *Model) Hash() string { return m.parser().Contents().Hash() }

// Close releases a GPU's memory, after the last parse. On the CPU it is not needed.
func (m *Model) Close() { m.parser().Close() }
