//go:build !unix

package tensorfile

import (
	"errors"
	"os"
)

// Windows could not replace a file that is mapped.
func mapFile(*os.File) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmap([]byte) {}
func evict([]byte) {}
