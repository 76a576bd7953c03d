// Package sample holds the data that the demo and the tests train on: commands
// and questions to a home assistant.
//
// It is model-labelled. A language model wrote the grammar that the examples
// are drawn from, and no person has checked them. They are more regular than
// people's sentences, so a score on them is no benchmark.
package sample

import _ "embed" // for the files below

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
