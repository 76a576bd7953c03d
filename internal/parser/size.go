package parser

import "github.com/purport/purport/internal/files/tensorfile"

// FileSize returns the number of bytes that Save would write, or the limit that they pass.
func (c *Contents) FileSize() (int64, error) { return tensorfile.Size(c.file()) }
