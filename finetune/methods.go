package finetune

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/lesson/induce"
	"github.com/purport/purport/internal/lesson/rewrite"
	"github.com/purport/purport/internal/lesson/tune"
	"github.com/purport/purport/internal/parser"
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

// train teaches an entry by one of the methods that change weights, and returns them.
func (l *Lessons) train(ctx context.Context, student *induce.Student, e *entry) (tune.State, error) {
	if err := student.CheckNames(); err != nil {
		return tune.State{}, err
	}
	pairs, forms, err := trainingPairs(student.Book, append(slices.Clip(l.entries), *e))
	if err != nil {
		return tune.State{}, err
	}
	method := tune.Named(e.Method)
	tuner, err := method.Start(student.Parser.Base(), l.tuned, pairs, forms, len(pairs)-len(e.Pairs), e.Vectors)
	if err != nil {
		return tune.State{}, err
	}
	defer tuner.Close()
	tuned, err := tuner.Finish(ctx)
	if err != nil {
		return tune.State{}, err
	}
	for _, word := range tuned.Words[len(l.tuned.Words):] {
		e.Learned = append(e.Learned, fmt.Sprintf("an embedding for %q", word))
	}
	if len(method.Trains) > 0 {
		e.Learned = append(e.Learned, fmt.Sprintf("new weights, in %d epochs of the method %s", method.Epochs, method.Name))
	}
	return tuned, nil
}

// trainingPairs returns the pairs of the lessons that train as the network will meet
// them: after the rules of all other lessons.
func trainingPairs(book *rewrite.Book, entries []entry) (pairs []data.Pair, forms []string, err error) {
	for _, e := range entries {
		if !e.trains() {
			continue
		}
		for _, pair := range e.Pairs {
			newSide, _, errNew := book.Rewrite(pair.New, nil)
			known, _, errKnown := book.Rewrite(pair.Known, nil)
			pairs, err = append(pairs, data.Pair{New: newSide, Known: known}), cmp.Or(err, errNew, errKnown)
		}
		forms = append(forms, e.Forms...)
	}
	return pairs, forms, err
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
