// Package fetch downloads the public benchmarks from pinned addresses, checks
// them and converts them to the files that purport reads.
package fetch

import (
	"os"
	"path/filepath"
)

// DefaultDir returns the folder that holds a folder for each fetched data set:
// purport/data in the user's cache, or in the working directory without one.
func DefaultDir() string {
	cache, _ := os.UserCacheDir()
	return filepath.Join(cache, "purport", "data")
}
