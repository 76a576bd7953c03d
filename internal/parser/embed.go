package parser

import (
	"github.com/purport/purport/attention"
	"github.com/purport/purport/internal/tensorfile"
)

// Embed returns a file of another kind that holds the contents as a model file
// does, without the examples. The caller may add entries and tensors. A new
// version of the model file therefore needs a new version of that kind too.
func (c *Contents) Embed(kind string, version int) *tensorfile.File {
	f := c.file()
	f.Kind, f.Version = kind, version
	delete(f.Metadata, "examples")
	return f
}

// Embedded returns the contents of a file that Embed began.
func Embedded(f *tensorfile.File, mechanism attention.Mechanism) (*Contents, error) {
	return readContents(&tensorfile.File{Kind: fileKind, Version: fileVersion, Metadata: f.Metadata, Tensors: f.Tensors}, mechanism)
}
