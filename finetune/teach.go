package finetune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/induce"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/rewrite"
	"github.com/purport/purport/model"
)

// MaxPairs is the most pairs in one lesson.
const MaxPairs = 100

// Options says how to teach. The zero value is the method Auto.
type Options struct {
	// Method is one of Methods.
	Method string
	// Vectors gives new words their first embeddings, in the methods that train.
	Vectors *data.Vectors
}

// Check reports a method that does not exist.
func (o Options) Check() error {
	if o.Method != "" && !slices.Contains(Methods(), o.Method) {
		return fmt.Errorf("there is no method %q; use one of %s", o.Method, strings.Join(Methods(), ", "))
	}
	return nil
}

// Prepare does now what the first lesson for a model would otherwise have to: it
// indexes the training sentences, once for all users.
func Prepare(m *model.Model) error {
	_, err := induce.CorpusOf(baseOf(m))
	return err
}

// Teach returns l with one more lesson, made of all the pairs, and that lesson.
//
// It refuses, with an error that wraps ErrRefused, a known sentence with words of
// no training sentence or earlier lesson, and a new sentence with nothing in the
// place of a name that the meaning needs.
func Teach(ctx context.Context, m *model.Model, l *Lessons, pairs []data.Pair, o Options) (*Lessons, Lesson, error) {
	l, base := l.orEmpty(), baseOf(m)
	if err := l.check(base); err != nil {
		return nil, Lesson{}, err
	}
	if err := o.Check(); err != nil {
		return nil, Lesson{}, refusal(err.Error())
	}
	if len(pairs) == 0 || len(pairs) > MaxPairs {
		return nil, Lesson{}, refusal(fmt.Sprintf("a lesson has from 1 to %d pairs, not %d", MaxPairs, len(pairs)))
	}
	e := entry{Lesson: Lesson{ID: l.lastID + 1, Pairs: pairs, Method: cmp.Or(o.Method, Auto)}}
	if e.Method != Auto && o.Vectors != nil {
		e.Vectors = vectorsOfNewWords(base, pairs, o.Vectors)
	}
	next, err := l.teach(ctx, base, e)
	if err != nil {
		return nil, Lesson{}, err
	}
	return next, next.entries[len(next.entries)-1].lesson(), nil
}

// A refusal is ErrRefused with a message of its own.
type refusal string

func (r refusal) Error() string { return string(r) }
func (refusal) Unwrap() error   { return ErrRefused }

// teach completes an entry that has its id, pairs, method and vectors.
func (l *Lessons) teach(ctx context.Context, base *parser.Parser, e entry) (*Lessons, error) {
	corpus, err := induce.CorpusOf(base)
	if err != nil {
		return nil, err
	}
	book := l.book(base)
	view, err := l.tuned.View(base, book)
	if err != nil {
		return nil, err
	}
	defer view.Close()
	c := &class{student: induce.Student{Parser: view, Book: book, Corpus: corpus, Heard: l.heard(book)}, entry: e, earlier: l.entries, tuned: l.tuned}
	err = c.run(ctx)
	if r := new(induce.Refusal); errors.As(err, &r) {
		return nil, parser.Locate(data.Example{File: r.Pair.File, Line: r.Pair.Line}, refusal(r.Reason))
	} else if err != nil {
		return nil, err
	}
	return l.with(base, c.entry, c.tuned), nil
}

// heard returns a test for the words of the lessons' new sides.
func (l *Lessons) heard(book *rewrite.Book) func(key string) bool {
	return func(key string) bool {
		for _, e := range l.entries {
			for _, pair := range e.Pairs {
				s, _ := rewrite.Read(book.Pipeline, pair.New) // one that is too long has no words
				if e.Problem == "" && slices.ContainsFunc(s.Units, func(u rewrite.Unit) bool { return u.Key == key }) {
					return true
				}
			}
		}
		return false
	}
}
