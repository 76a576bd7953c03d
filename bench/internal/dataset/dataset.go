// Package dataset reads the public data sets for the experiments that take them as
// their authors published them.
package dataset

import (
	"math/rand/v2"
	"path/filepath"

	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/data"
)

// Files says where a set lies. Paths start at the data folder.
type Files struct {
	Train, Test File
	Lexicon     string
}

// A File holds examples.
type File struct {
	Path    string
	Options data.ReadOptions
}

// Folder is a set with the usual two files.
func Folder(dir string) Files {
	return Files{Train: File{Path: dir + "/train.tsv"}, Test: File{Path: dir + "/test.tsv"}}
}

// Raw is a benchmark with real words and constants, and its lexicon.
func Raw(topic string) Files {
	files := Folder(topic + "/raw")
	files.Lexicon = topic + "/raw/lexicon.tsv"
	return files
}

// Overnight is one of Overnight's domains.
func Overnight(topic string) Files { return Folder("extra/overnight-" + topic) }

// FunQL is GeoQuery in one language. All have their lines in the same order.
func FunQL(language string) Files { return Folder("extra/geoquery-funql-" + language) }

// A Split has been read from its files.
type Split struct {
	Training, Testing []data.Example
	Names             *data.Lexicon
	Digest            string
}

// Load returns an error that wraps fs.ErrNotExist if a file is missing.
func (f Files) Load(dir string) (s Split, err error) {
	var paths []string
	for _, path := range []string{f.Train.Path, f.Train.Options.FormsFile, f.Test.Path, f.Test.Options.FormsFile, f.Lexicon} {
		if path != "" {
			paths = append(paths, filepath.Join(dir, path))
		}
	}
	if s.Digest, err = sweep.Digest(paths...); err != nil {
		return s, err
	}
	if s.Training, err = f.Train.read(dir); err != nil {
		return s, err
	}
	if s.Testing, err = f.Test.read(dir); err != nil {
		return s, err
	}
	if f.Lexicon != "" {
		s.Names, err = data.ReadLexicon(filepath.Join(dir, f.Lexicon))
	}
	return s, err
}

func (f File) read(dir string) ([]data.Example, error) {
	if f.Path == "" {
		return nil, nil
	}
	if f.Options.FormsFile != "" {
		f.Options.FormsFile = filepath.Join(dir, f.Options.FormsFile)
	}
	return data.ReadExamples(filepath.Join(dir, f.Path), f.Options)
}

// HeldOut returns the split with a fifth of its training file in place of its test
// file. Five seeds in a row hold out different fifths.
func (s Split) HeldOut(seed int) Split {
	const folds = 5
	all := s.Training
	s.Training, s.Testing = nil, nil
	for place, i := range rand.New(rand.NewPCG(0, 0)).Perm(len(all)) {
		if place%folds == seed%folds {
			s.Testing = append(s.Testing, all[i])
		} else {
			s.Training = append(s.Training, all[i])
		}
	}
	return s
}
