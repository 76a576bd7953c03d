package finetune

import (
	"context"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/induce"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/tune"
)

// Auto is the default method. It changes no weight, but learns to reword the user's
// sentences, so a sentence that holds nothing taught parses exactly as before.
const Auto = "auto"

// Methods lists the ways to teach. All but the first train weights, and are there
// to compare with: see Ray, Shen and Jin, "Fast Domain Adaptation of Semantic
// Parsers via Paraphrase Attention".
func Methods() []string { return []string{Auto} }

// A method learns from a class's pairs, and records the result in the class.
type method interface {
	learn(context.Context, *class) error
}

func methodNamed(string) method { return rewording{} }

// A class is one lesson under way.
type class struct {
	student induce.Student
	entry   entry
	pairs   []induce.Pair
	tuned   tune.State
}

func (c *class) run(ctx context.Context) error {
	given := c.entry.Pairs
	c.entry.Pairs = make([]data.Pair, len(given))
	for i, source := range given {
		if err := ctx.Err(); err != nil {
			return err
		}
		// What is stored as JSON must read back the same.
		source.New, source.Known = strings.ToValidUTF8(source.New, "\uFFFD"), strings.ToValidUTF8(source.Known, "\uFFFD")
		pair, err := c.student.Understand(source)
		if err != nil {
			return err
		}
		c.entry.Pairs[i] = data.Pair{New: source.New, Known: source.Known}
		c.pairs, c.entry.Forms = append(c.pairs, pair), append(c.entry.Forms, pair.Form)
	}
	return methodNamed(c.entry.Method).learn(ctx, c)
}

// rewording is the method Auto.
type rewording struct{}

func (rewording) learn(ctx context.Context, c *class) (err error) {
	c.entry.Rules, c.entry.Learned, err = c.student.Learn(ctx, c.pairs)
	return err
}

func vectorsOfNewWords(base *parser.Parser, pairs []data.Pair, vectors *data.Vectors) map[string][]float32 {
	kept := map[string][]float32{}
	for _, pair := range pairs {
		for _, word := range tune.NewWords(base.Contents(), pair.New) {
			if vector, ok := vectors.Lookup(word); ok {
				kept[word] = vector
			}
		}
	}
	return kept
}
