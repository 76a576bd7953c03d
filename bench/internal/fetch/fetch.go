// Package fetch downloads the public benchmarks from pinned addresses, checks
// them and converts them to the files that purport reads.
package fetch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/purport/purport/internal/files/atomicfile"
)

// Names lists the data sets that can be fetched.
func Names() []string {
	var names []string
	for _, set := range dataSets() {
		names = append(names, set.name)
	}
	return names
}

// Options say where data comes from and goes to.
type Options struct {
	Dir    string // gets a folder named after the data set
	Mirror string // if set, an address that replaces the pinned ones: Mirror/geo/train.txt
}

// Result describes a fetched data set.
type Result struct {
	Name   string   `json:"name"`
	Dir    string   `json:"dir"`
	Files  []string `json:"files"` // inside Dir
	Credit string   `json:"credit"`
}

// Fetch downloads the named data set. It writes nothing until every download
// has been checked, and never replaces a file that has other content.
func Fetch(ctx context.Context, name string, options Options) (Result, error) {
	for _, set := range dataSets() {
		if set.name == name {
			return set.fetch(ctx, options)
		}
	}
	return Result{}, fmt.Errorf("there is no data set %q; choose from %s", name, strings.Join(Names(), ", "))
}

func (set dataSet) fetch(ctx context.Context, options Options) (Result, error) {
	files := map[string][]byte{}
	for _, s := range set.sources {
		address := s.address
		if options.Mirror != "" {
			address = strings.TrimSuffix(options.Mirror, "/") + "/" + s.path
		}
		content, err := download(ctx, address, s.sha256)
		if err != nil {
			return Result{}, err
		}
		converted, err := s.convert(content)
		if err != nil {
			return Result{}, fmt.Errorf("cannot convert %s: %w", s.path, err)
		}
		for name, content := range converted {
			files[name] = addColumn(files[name], content)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(set.sums)) {
		if sum := fmt.Sprintf("%x", sha256.Sum256(files[name])); sum != set.sums[name] {
			return Result{}, fmt.Errorf("the downloads for %s of %s are not the published ones (SHA-256 %.12s, not %.12s); try again, or name a mirror",
				name, set.name, sum, set.sums[name])
		}
	}
	result := Result{set.name, filepath.Join(options.Dir, set.parent, set.name), slices.Sorted(maps.Keys(files)), set.credit}
	return result, store(result.Dir, result.Files, files)
}

// addColumn puts each line of column after that of table, which may be nil, and a TAB.
func addColumn(table, column []byte) (joined []byte) {
	if table == nil {
		return column
	}
	for cell := range bytes.Lines(column) {
		var row []byte
		row, table, _ = bytes.Cut(table, []byte("\n"))
		joined = fmt.Appendf(joined, "%s\t%s", row, cell)
	}
	return append(joined, table...)
}

// store writes those of the named files that dir lacks.
func store(dir string, names []string, files map[string][]byte) error {
	var missing []string
	for _, name := range names {
		path := filepath.Join(dir, name)
		if old, err := os.ReadFile(path); err != nil {
			missing = append(missing, name)
		} else if !bytes.Equal(old, files[name]) {
			return fmt.Errorf("%s differs from the published file; move it away and fetch again", path)
		}
	}
	for _, name := range missing {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return fmt.Errorf("cannot store the data: %w; name a writable folder", err)
		}
		if err := atomicfile.WriteFile(path, files[name]); err != nil {
			return err
		}
	}
	return nil
}
