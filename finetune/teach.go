package finetune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/lesson"
	"github.com/purport/purport/internal/lesson/induce"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
)

// MaxPairs is the most pairs in one lesson. A later release may raise it.
const MaxPairs = 100

// Options says how to teach. The zero value is the method Auto.
type Options struct {
	// Method is one of Methods, or empty for Auto.
	Method string
	// Lexicon adds names to the model's, as it does for a parse. Only the method Auto
	// can use them. The lesson keeps those that it mentions, for Forget and Replay.
	Lexicon *data.Lexicon
	// Vectors gives new words their first embeddings, in the methods that train.
	Vectors *data.Vectors
	// OnlyThis learns the sentences alone, so that no other changes.
	OnlyThis bool
	// Observed says that the examples are another system's answers, and were not chosen for
	// being wrong. How the model did on them then calibrates its confidence.
	Observed bool
	// Key, if set, names this act of teaching. While its lesson is there, teaching the same with
	// the same key returns that lesson and adds none.
	Key string
}

// Check reports a method that does not exist, or cannot do what is asked.
func (o Options) Check() error {
	if o.Method != "" && !slices.Contains(Methods(), o.Method) {
		return fmt.Errorf("there is no method %q; use one of %s", o.Method, strings.Join(Methods(), ", "))
	}
	if o.OnlyThis && cmp.Or(o.Method, Auto) != Auto {
		return errors.New("a method that trains weights cannot keep to one sentence; use the method auto")
	}
	return nil
}

// Prepare does now what the first lesson for a model would otherwise have to: it
// indexes the training sentences, once for all users.
func Prepare(m *model.Model) error {
	baseOf(m).PrepareLessons()
	_, err := induce.CorpusOf(baseOf(m))
	return err
}

// Teach returns l with one more lesson, made of all the pairs, and that lesson.
//
// It refuses, with an error that wraps ErrRefused, a known sentence with words of
// no training sentence or earlier lesson, and a new sentence with nothing in the
// place of a name that the meaning needs.
func Teach(ctx context.Context, m *model.Model, l *Lessons, pairs []data.Pair, o Options) (*Lessons, Lesson, error) {
	if len(pairs) == 0 || len(pairs) > MaxPairs {
		return nil, Lesson{}, lesson.Refusef("a lesson has from 1 to %d pairs, not %d", MaxPairs, len(pairs))
	}
	return l.orEmpty().add(ctx, baseOf(m), entry{Lesson: Lesson{Pairs: pairs}}, o)
}

// add takes an entry that has only its pairs, or its examples and tools.
func (l *Lessons) add(ctx context.Context, base *parser.Parser, e entry, o Options) (*Lessons, Lesson, error) {
	if err := l.check(base); err != nil {
		return nil, Lesson{}, err
	}
	if err := o.Check(); err != nil {
		return nil, Lesson{}, lesson.Refusef("%v", err)
	}
	e.ID, e.Method, e.OnlyThis, e.Observed, e.Key = l.lastID+1, cmp.Or(o.Method, Auto), o.OnlyThis, o.Observed, o.Key
	if at := slices.IndexFunc(l.entries, func(old entry) bool { return e.Key != "" && old.Key == e.Key }); at >= 0 {
		if old := &l.entries[at]; old.OnlyThis == e.OnlyThis && slices.Equal(old.sides(), e.sides()) {
			return l, old.clone(), nil
		}
		return nil, Lesson{}, lesson.Refusef("the key belongs to lesson %d, which is another; use a new key for each lesson", l.entries[at].ID)
	}
	if o.Lexicon != nil {
		e.Names = namesUsed(l.rewriter(base).book, e.sides(), o.Lexicon)
	}
	if e.Method != Auto && len(e.Names) > 0 {
		return nil, Lesson{}, lesson.Refusef("only the method auto takes a name such as %q from a lexicon; use the model's own names", e.Names[0].Phrase)
	}
	if e.Method != Auto && o.Vectors != nil {
		e.Vectors = vectorsOfNewWords(base, e.Pairs, o.Vectors)
	}
	next, err := l.teach(ctx, base, e)
	if err != nil {
		return nil, Lesson{}, err
	}
	return next, next.entries[len(next.entries)-1].clone(), nil
}

// Unsure returns the model's parses of those known sides of a lesson that it has so
// little confidence in that the lesson may well be wrong.
func Unsure(m *model.Model, l Lesson, o Options) (parses []model.Result) {
	const doubtful = 0.3
	for _, pair := range l.Pairs {
		known, err := m.ParseWith(pair.Known, model.Options{Lexicon: o.Lexicon})
		if err == nil && known.Confidence < doubtful && len(known.UnknownWords) == 0 && slices.Contains(l.Forms, known.Form) {
			parses = append(parses, known)
		}
	}
	return parses
}

// sides returns the pairs, or each example's sentence and form, without their places.
func (e *entry) sides() (sides []data.Pair) {
	for _, p := range e.Pairs {
		sides = append(sides, data.Pair{New: p.New, Known: p.Known})
	}
	for _, x := range e.Examples {
		sides = append(sides, data.Pair{New: x.Sentence, Known: x.Form})
	}
	return sides
}

// teach completes an entry that has only what was taught.
func (l *Lessons) teach(ctx context.Context, base *parser.Parser, e entry) (*Lessons, error) {
	if e.Examples != nil {
		return l.teachExamples(ctx, base, e)
	}
	corpus, err := induce.CorpusOf(base)
	if err != nil {
		return nil, err
	}
	lexicons, err := e.lexicons()
	if err != nil {
		return nil, err
	}
	earlier := l.rewriter(base)
	view, err := l.view(ctx, base)
	if err != nil {
		return nil, err
	}
	defer view.Close()
	words := sync.OnceValue(func() map[string]bool { return l.heard(earlier.book) })
	heard := func(key string) bool { return words()[key] }
	student := &induce.Student{Parser: view, Book: earlier.book, Corpus: corpus, Lexicons: lexicons, Heard: heard, OnlyThis: e.OnlyThis}
	e.Pairs = slices.Clone(e.Pairs)
	for i, p := range e.Pairs { // what is stored as JSON must read back the same
		e.Pairs[i].New, e.Pairs[i].Known = strings.ToValidUTF8(p.New, "\uFFFD"), strings.ToValidUTF8(p.Known, "\uFFFD")
	}
	if e.Forms, err = student.Understand(ctx, e.Pairs); err != nil {
		return nil, err
	}
	for i := range e.Pairs { // only the student's refusals need them
		e.Pairs[i].File, e.Pairs[i].Line = "", 0
	}
	tuned := l.tuned
	if e.Method == Auto {
		var learned induce.Learned
		learned, err = student.Learn(ctx)
		e.Rules, e.Learned, e.Quotes = learned.Rules, learned.Lines, student.Quotes()
		e.keepPairs(base.Contents(), learned.Alone)
	} else {
		tuned, err = l.train(ctx, student, &e)
	}
	if err != nil {
		return nil, err
	}
	next := l.with(base, e, tuned)
	if e.Kept != nil {
		_, err = next.amendment(ctx, base, l) // which gives it its vectors
	}
	return next, err
}
