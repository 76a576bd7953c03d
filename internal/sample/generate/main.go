// Generate draws the sample's train.tsv and test.tsv from grammar.txt and
// writes them to the working directory.
package main

import (
	_ "embed"
	"errors"
	"log"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/purport/purport/internal/sample"
)

const trainSize, testSize = 1000, 200

//go:embed grammar.txt
var grammarText string

func main() {
	train, test := generate()
	if err := errors.Join(os.WriteFile("train.tsv", []byte(train), 0o666), os.WriteFile("test.tsv", []byte(test), 0o666)); err != nil {
		log.Fatal(err)
	}
}

// generate returns the two files. No training sentence repeats, and a test
// sentence differs from every other in more than its names and numbers.
func generate() (train, test string) {
	g := readGrammar(grammarText, sample.Lexicon)
	cards := &dealer{rand.New(rand.NewPCG(1, 1)), map[string][]int{}}
	seen := map[string]bool{}
	file := func(size int, heldOut bool) string {
		var lines []string
		for len(lines) < size {
			p := drawer{g, cards, heldOut, map[string]bool{}}.draw("sentence")
			if heldOut && seen[p.outline] || seen[p.words] {
				continue
			}
			seen[p.words], seen[p.outline] = true, true
			lines = append(lines, p.words+"\t"+p.form+"\n")
		}
		return strings.Join(lines, "")
	}
	return file(trainSize, false), file(testSize, true)
}
