package parser

import (
	"github.com/purport/purport/attention"
	"github.com/purport/purport/internal/files/tensorfile"
)

// Embed returns a file of another kind that holds the contents as a model file
// does, without the examples. The caller may add entries and tensors. Its
// version is the model file's, so a change to either kind raises both.
func (c *Contents) Embed(kind string) *tensorfile.File {
	f := c.file()
	f.Kind = kind
	delete(f.Metadata, "examples")
	return f
}

// Embedded returns the contents of a file that Embed began.
func Embedded(f *tensorfile.File, mechanism attention.Mechanism) (*Contents, error) {
	c, err := readContents(f, mechanism)
	if c != nil {
		c.hash = "" // the file's is not the model's
	}
	return c, err
}
