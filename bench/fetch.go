package bench

import (
	"context"
	"os"
	"path/filepath"

	"github.com/purport/purport/bench/internal/fetch"
)

// FetchOptions says where data comes from and goes to.
type FetchOptions = fetch.Options

// Fetched says what arrived.
type Fetched = fetch.Result

// DataSets lists the public data sets that can be fetched.
func DataSets() []string { return fetch.Names() }

// DataDir returns the usual folder of the data sets: purport/data in the user's cache,
// or in the working directory without one.
func DataDir() string {
	cache, _ := os.UserCacheDir()
	return filepath.Join(cache, "purport", "data")
}

// Fetch downloads a data set from pinned addresses, checks it and converts it.
func Fetch(ctx context.Context, name string, o FetchOptions) (Fetched, error) {
	return fetch.Fetch(ctx, name, o)
}
