package sample

import (
	"strings"

	"github.com/purport/purport/data"
)

// TrainingSet returns the examples of Train.
func TrainingSet() []data.Example {
	return must(data.ParseExamples("train.tsv", strings.NewReader(Train), data.ReadOptions{}))
}

// TestSet returns the examples of Test.
func TestSet() []data.Example {
	return must(data.ParseExamples("test.tsv", strings.NewReader(Test), data.ReadOptions{}))
}

// Names returns the names of Lexicon.
func Names() *data.Lexicon { return must(data.ParseLexicon("lexicon.tsv", strings.NewReader(Lexicon))) }

// must is for the embedded files, which only a broken build could fail to read.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
