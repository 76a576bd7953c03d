package finetune

import (
	"context"
	"errors"
	"fmt"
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
func Methods() []string {
	names := []string{Auto}
	for _, m := range tune.Methods() {
		names = append(names, m.Name)
	}
	return names
}

// A method learns from a class's pairs, and records the result in the class.
type method interface {
	learn(context.Context, *class) error
}

func methodNamed(name string) method {
	if name == Auto {
		return rewording{}
	}
	return training{tune.Named(name)}
}

// A class is one lesson under way.
type class struct {
	student induce.Student
	entry   entry
	pairs   []induce.Pair
	earlier []entry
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

// training is any of the other methods.
type training struct{ tune.Method }

func (t training) learn(ctx context.Context, c *class) (err error) {
	for i := range c.pairs {
		if err := c.pairs[i].CheckNames(); err != nil {
			return err
		}
	}
	lesson := tune.Lesson{Vectors: c.entry.Vectors}
	if lesson.Pairs, err = c.trainingPairs(&c.entry); err != nil {
		return err
	}
	for i := range c.earlier {
		if e := &c.earlier[i]; e.trains() {
			pairs, err := c.trainingPairs(e)
			if err != nil {
				return err
			}
			lesson.Earlier = append(lesson.Earlier, pairs...)
		}
	}
	known := len(c.tuned.Words)
	c.tuned, err = t.Train(ctx, c.student.Parser.Base(), c.tuned, lesson)
	if errors.Is(err, tune.ErrNoNewWord) || errors.Is(err, parser.ErrNoExamples) {
		return refusal(err.Error())
	} else if err != nil {
		return err
	}
	for _, word := range c.tuned.Words[known:] {
		c.entry.Learned = append(c.entry.Learned, fmt.Sprintf("an embedding for %q", word))
	}
	if len(t.Trains) > 0 {
		c.entry.Learned = append(c.entry.Learned, fmt.Sprintf("new weights, in %d epochs of the method %s", t.Epochs, t.Name))
	}
	return nil
}

// trainingPairs returns a lesson's pairs as the network will meet them: after the
// rules of all other lessons.
func (c *class) trainingPairs(e *entry) ([]tune.Pair, error) {
	pairs := make([]tune.Pair, len(e.Pairs))
	for i, pair := range e.Pairs {
		newSide, _, errNew := c.student.Book.Rewrite(pair.New, nil)
		known, _, errKnown := c.student.Book.Rewrite(pair.Known, nil)
		if err := errors.Join(errNew, errKnown); err != nil {
			return nil, err
		}
		pairs[i] = tune.Pair{New: newSide, Known: known, Form: e.Forms[i]}
	}
	return pairs, nil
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
