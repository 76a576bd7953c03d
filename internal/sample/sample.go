// Package sample holds the data that the demo and the tests train on: commands
// and questions to a home assistant.
//
// It is model-labelled. A language model wrote the grammar that the examples
// are drawn from, and no person has checked them. They are more regular than
// people's sentences, so a score on them is no benchmark.
package sample

import (
	_ "embed" // for the files below
	"strings"

	"github.com/purport/purport/data"
)

//go:generate go run ./generate

// Train has 1,000 lines of sentence TAB logical form. The words "kill" and
// "snug" are in none of the sample's files, so that they can be taught.
//
//go:embed train.tsv
var Train string

// Test has 200 such lines. Each wording differs from all of Train's in more
// than its names and numbers.
//
//go:embed test.tsv
var Test string

// Lexicon has lines of phrase TAB constant TAB type, for rooms, colors, genres
// and days. Numbers stand for themselves and are not listed.
//
//go:embed lexicon.tsv
var Lexicon string

var (
	//go:embed tools.json
	tools string
	//go:embed calls.jsonl
	calls string
)

// Tools returns four tools.
func Tools() []data.Tool { return must(data.ParseTools("tools.json", strings.NewReader(tools))) }

// Calls returns a few examples of each of them.
func Calls() []data.Example {
	return must(data.ParseExamples("calls.jsonl", strings.NewReader(calls), data.ReadOptions{}))
}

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
