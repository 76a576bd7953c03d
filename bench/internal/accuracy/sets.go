package accuracy

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/data"
)

var sets = []string{"geo", "atis", "jobs"}

type dataSet struct {
	train, dev, test []data.Example
	digest           string
}

// readSet returns nil for a set that is absent.
func readSet(dir, name string) (_ *dataSet, err error) {
	s := new(dataSet)
	var paths []string
	for i, part := range []*[]data.Example{&s.train, &s.test, &s.dev} {
		path := filepath.Join(dir, name, [...]string{"train", "test", "dev"}[i]+".tsv")
		if *part, err = data.ReadExamples(path, data.ReadOptions{}); errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	if s.test == nil {
		return nil, nil
	}
	s.digest, err = sweep.Digest(paths...)
	return s, err
}

type split struct{ train, dev, test []data.Example }

// fold holds out part number (from 1) of the shuffled examples. The files are
// sorted by length, hence the shuffle.
func fold(examples []data.Example, number, folds int) split {
	examples = slices.Clone(examples)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	from, to := (number-1)*len(examples)/folds, number*len(examples)/folds
	return split{train: slices.Concat(examples[:from], examples[to:]), test: examples[from:to]}
}

type vectorFile struct {
	digest string
	read   func() (*data.Vectors, error)
}

// findVectors returns nil if there are none. The benchmarks come stemmed, so a
// stock file's words are stemmed to match.
func findVectors(o Options) (*vectorFile, error) {
	path, options := o.Vectors, data.VectorOptions{Stem: "english"}
	if path == "" {
		path, options = filepath.Join(o.Data, "vectors", "glove-100d-stems.txt.gz"), data.VectorOptions{}
		if _, err := os.Stat(path); err != nil {
			o.Log("skipping the preset best, which needs word vectors; name a GloVe file with --vectors")
			return nil, nil
		}
	}
	digest, err := sweep.Digest(path)
	return &vectorFile{digest, sync.OnceValues(func() (*data.Vectors, error) { return data.ReadVectors(path, options) })}, err
}
