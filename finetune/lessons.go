// Package finetune teaches a trained model a user's own wordings and meanings, from
// examples, or from pairs of a new sentence and a known one that means the same. The model
// never changes: what was learned is kept in that user's Lessons, and applied to a view of it.
//
// [Teach] and [TeachExamples] add a lesson, [Lessons.Apply] gives the model to parse with, and [Update]
// and [Load] keep lessons in a file.
package finetune

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/lesson"
	"github.com/purport/purport/internal/lesson/rewrite"
	"github.com/purport/purport/internal/lesson/tune"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
)

// Errors that callers can test for with errors.Is.
var (
	// ErrRefused reports a lesson that cannot be taught as it stands.
	ErrRefused = lesson.ErrRefused
	// ErrOtherModel reports lessons that need Replay before they fit a model.
	ErrOtherModel = errors.New("the lessons were made for another model")
	// ErrNoLesson reports an id that no lesson has.
	ErrNoLesson = errors.New("there is no such lesson")
)

// Lessons is all that one user has taught one model. It never changes, and is safe
// for concurrent use. Nil and the zero value are empty, and fit every model.
type Lessons struct {
	model   string
	lastID  int
	entries []entry
	tuned   tune.State // what the lessons that train have made of the weights
	memo    *memo
}

// A Lesson is one act of teaching.
type Lesson struct {
	// ID counts from 1, and is never used again.
	ID     int         `json:"id"`
	Pairs  []data.Pair `json:"pairs"`
	Method string      `json:"method"`
	// Examples is set instead of Pairs for a lesson that was taught by form.
	Examples []Example `json:"examples,omitempty"`
	// OnlyThis says that it holds for its own sentences alone.
	OnlyThis bool `json:"only_this,omitempty"`
	// Observed says that it is what another system answered, and that nobody chose to teach it.
	Observed bool `json:"observed,omitempty"`
	// Forms has what each known side was understood to mean.
	Forms []string `json:"forms"`
	// Learned has a line for each thing learned, such as "kill" ≈ "turn off".
	Learned []string `json:"learned"`
	// Problem says why the lesson does not apply to the model, after Replay or Forget.
	Problem string `json:"problem,omitempty"`
}

// An entry is a lesson with what was derived from it.
type entry struct {
	Lesson
	Rules []rewrite.Rule `json:"rules,omitempty"`
	// Names and Vectors have what it used of the options, so that it can be taught
	// again without their files.
	Names   []data.Name          `json:"names,omitempty"`
	Vectors map[string][]float32 `json:"vectors,omitempty"`
	Tools   []data.Tool          `json:"tools,omitempty"`
	Key     string               `json:"key,omitempty"`

	// Quotes says that its rules are meant for text that forms copy.
	Quotes bool `json:"quotes,omitempty"`
	// Inferred has the tools that its examples call, where no others would do.
	Inferred []data.Tool `json:"inferred,omitempty"`
	// Kept says how each example or pair is held. A lesson of pairs may have none.
	Kept []kept `json:"kept,omitempty"`
}

// asTaught returns the entry without what was derived.
func (e *entry) asTaught() entry {
	return entry{
		Lesson: Lesson{ID: e.ID, Pairs: e.Pairs, Method: e.Method, Examples: e.Examples, OnlyThis: e.OnlyThis, Observed: e.Observed},
		Names:  e.Names, Vectors: e.Vectors, Tools: e.Tools, Key: e.Key,
	}
}

func (e *entry) trains() bool { return e.Method != Auto && e.Problem == "" }

// clone returns a lesson that the caller may change.
func (e *entry) clone() Lesson {
	l := e.Lesson
	l.Examples = slices.Clone(l.Examples)
	l.Pairs, l.Forms, l.Learned = append([]data.Pair{}, l.Pairs...), append([]string{}, l.Forms...), append([]string{}, l.Learned...)
	return l
}

func (l *Lessons) orEmpty() *Lessons {
	if l == nil {
		return new(Lessons)
	}
	return l
}

// Model returns the hash of the model that the lessons were made for, or "".
func (l *Lessons) Model() string { return l.orEmpty().model }

// List returns the lessons, oldest first.
func (l *Lessons) List() []Lesson {
	list := []Lesson{}
	for _, e := range l.orEmpty().entries {
		list = append(list, e.clone())
	}
	return list
}

// baseOf returns the parser of a model, without any lessons applied to it.
func baseOf(m *model.Model) *parser.Parser { return parser.Of(m).Base() }

func (l *Lessons) check(base *parser.Parser) error {
	if hash := base.Contents().Hash(); len(l.entries) > 0 && l.model != hash {
		return fmt.Errorf("%w (%.12s, not %.12s); `purport lessons replay` moves them to this one", ErrOtherModel, l.model, hash)
	}
	return nil
}

// A rewriter is the lessons as a parser consults them.
type rewriter struct {
	book    *rewrite.Book
	entries []*entry // those of pairs
}

func (l *Lessons) rewriter(base *parser.Parser) rewriter {
	r := rewriter{book: &rewrite.Book{Pipeline: base.Contents().Pipeline}}
	for i := range l.entries {
		if e := &l.entries[i]; e.Examples == nil {
			r.book.Lessons, r.entries = append(r.book.Lessons, e.Rules), append(r.entries, e)
		}
	}
	return r
}

// Rewrite counts a lesson that changed weights as bearing on every sentence.
func (r rewriter) Rewrite(sentence string, lexicons []*data.Lexicon) (_ string, ids []int, err error) {
	sentence, used, err := r.book.Rewrite(sentence, lexicons)
	for i := range r.entries {
		if e := r.entries[i]; e.trains() || slices.Contains(used, i) {
			ids = append(ids, e.ID)
		}
	}
	return sentence, ids, err
}

func (r rewriter) Quotes(ids []int) bool {
	return slices.ContainsFunc(r.entries, func(e *entry) bool { return e.Quotes && slices.Contains(ids, e.ID) })
}

// Apply returns the model as these lessons have taught it. With lessons of the
// method auto alone, it shares all of m's memory. Rules take microseconds to apply, and an
// example at most what its parse does, the first time.
// Closing it leaves m open, and m must not be closed before it. It is for parsing:
// what is kept is m and the lessons, so its Save refuses.
func (l *Lessons) Apply(m *model.Model) (*model.Model, error) {
	l, base := l.orEmpty(), baseOf(m)
	if err := l.check(base); err != nil {
		return nil, err
	}
	view, err := l.view(context.Background(), base)
	return parser.Wrap[model.Model](view), err
}

// ApplyOver is Apply on top of the examples of some shared lessons. Where both have a sentence, l's counts.
func (l *Lessons) ApplyOver(m *model.Model, shared *Lessons) (*model.Model, error) {
	l, shared, base, ctx := l.orEmpty(), shared.orEmpty(), baseOf(m), context.Background()
	if err := errors.Join(l.check(base), shared.check(base)); err != nil {
		return nil, err
	}
	beneath, err := shared.amendment(ctx, base, nil)
	if err != nil {
		return nil, err
	} else if beneath == nil {
		return l.Apply(m)
	}
	a, _, err := l.amend(ctx, base, beneath.Beneath(), l.entries, map[string]bool{})
	if err != nil {
		return nil, err
	}
	view, err := l.viewWith(base, a)
	return parser.Wrap[model.Model](view), err
}

// Forget returns the lessons as they would be had that one never been taught.
func (l *Lessons) Forget(ctx context.Context, m *model.Model, id int) (*Lessons, error) {
	l = l.orEmpty()
	at := slices.IndexFunc(l.entries, func(e entry) bool { return e.ID == id })
	if at < 0 {
		return nil, fmt.Errorf("%w: %d; `purport lessons list` shows the ids", ErrNoLesson, id)
	}
	if err := l.check(baseOf(m)); err != nil {
		return nil, err
	}
	// An example owes nothing to other examples, but for a tool that they gave it.
	if !slices.ContainsFunc(l.entries[at:], func(e entry) bool { return e.Examples == nil || e.Inferred != nil }) && l.hasTools(at) {
		return &Lessons{model: l.model, lastID: l.lastID, entries: slices.Concat(l.entries[:at], l.entries[at+1:]), tuned: l.tuned, memo: new(memo)}, nil
	}
	// Only the latest weights are kept, so they can stay only if no later lesson trains.
	kept, tuned := at, l.tuned
	if trains := func(e entry) bool { return e.Method != Auto }; slices.ContainsFunc(l.entries[at:], trains) {
		kept, tuned = min(at, slices.IndexFunc(l.entries, trains)), tune.State{}
	}
	start := &Lessons{model: l.model, lastID: l.lastID, entries: l.entries[:kept:kept], tuned: tuned, memo: new(memo)}
	return start.teachAgain(ctx, baseOf(m), slices.Concat(l.entries[kept:at], l.entries[at+1:]))
}

// Replay teaches the same lessons to another model, such as a retrained one. A lesson
// that it refuses is kept, with its Problem set, and has no effect.
func (l *Lessons) Replay(ctx context.Context, m *model.Model) (*Lessons, error) {
	l, base := l.orEmpty(), baseOf(m)
	start := &Lessons{model: base.Contents().Hash(), lastID: l.lastID}
	return start.teachAgain(ctx, base, l.entries)
}

func (l *Lessons) teachAgain(ctx context.Context, base *parser.Parser, entries []entry) (*Lessons, error) {
	for _, old := range entries {
		e := old.asTaught()
		next, err := l.teach(ctx, base, e)
		if errors.Is(err, ErrRefused) {
			e.Problem = err.Error()
			next = l.with(base, e, l.tuned)
		} else if err != nil {
			return nil, fmt.Errorf("lesson %d: %w", e.ID, err)
		}
		l = next
	}
	return l, nil
}

func (l *Lessons) with(base *parser.Parser, e entry, tuned tune.State) *Lessons {
	return &Lessons{model: base.Contents().Hash(), lastID: max(l.lastID, e.ID), entries: append(slices.Clip(l.entries), e), tuned: tuned, memo: new(memo)}
}
