package finetune

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/lesson"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
)

// MaxExamples is the most examples in one lesson. A later release may raise it.
const MaxExamples = 1000

// An Example is a sentence that was taught with its form. Its other fields are data.Turn's,
// with the time as in RFC 3339 and its zone optional.
type Example struct {
	Sentence string      `json:"sentence"`
	Form     string      `json:"form"`
	Now      string      `json:"now,omitempty"`
	Pending  []data.Call `json:"pending,omitempty"`
	Asked    []string    `json:"asked,omitempty"`

	file string // and line, until it has been accepted
	line int
}

func (x Example) given() data.Example {
	e := data.Example{Sentence: x.Sentence, Form: x.Form, File: x.file, Line: x.line}
	if x.Now != "" || x.Pending != nil {
		e.Turn = &data.Turn{Pending: x.Pending, Asked: x.Asked}
		e.Turn.Now, _ = dates.ParseNow(x.Now) // none means the clock
	}
	return e
}

func (x Example) refuse(err error) error {
	return lesson.Refusef("%v", pipeline.Locate(x.given(), err))
}

// TeachExamples returns l with one more lesson, made of all the examples, and that lesson. A form
// may have labels, operators, tools and arguments that the model never saw. Each sentence then
// has its form, and sentences like it lean towards that, while no training sentence and no other
// lesson's changes.
//
// The tools are those that the forms call, beyond the model's. The lesson keeps those that it
// uses. One that is neither given nor known is inferred.
//
// It refuses, with an error that wraps ErrRefused, a form that is not in the model's notation or
// that breaks its tool's schema.
func TeachExamples(ctx context.Context, m *model.Model, l *Lessons, examples []data.Example, o Options, tools ...data.Tool) (*Lessons, Lesson, error) {
	base := baseOf(m)
	forms := base.Contents().Pipeline
	switch {
	case len(examples) == 0 || len(examples) > MaxExamples:
		return nil, Lesson{}, lesson.Refusef("a lesson has from 1 to %d examples, not %d", MaxExamples, len(examples))
	case cmp.Or(o.Method, Auto) != Auto:
		return nil, Lesson{}, lesson.Refusef("only the method auto teaches by form; give the others pairs")
	}
	var e entry
	called := map[string]bool{}
	for _, given := range examples {
		// What is stored as JSON must read back the same.
		x := Example{Sentence: strings.ToValidUTF8(given.Sentence, "\uFFFD"), Form: strings.ToValidUTF8(strings.TrimSpace(given.Form), "\uFFFD"), file: given.File, line: given.Line}
		if forms.Tools != nil || forms.Dated != nil {
			x.Now = dates.FormatNow(calls.Now(given.Turn))
		}
		if given.Turn != nil && len(given.Turn.Pending) > 0 {
			x.Pending, x.Asked = slices.Clone(given.Turn.Pending), slices.Clone(given.Turn.Asked)
		}
		parsed, _ := calls.Parse(x.Form)
		for _, c := range parsed {
			called[c.Name] = true
		}
		e.Examples = append(e.Examples, x)
	}
	e.Tools = slices.Clone(slices.DeleteFunc(slices.Clone(tools), func(t data.Tool) bool { return !called[t.Name] }))
	return l.orEmpty().add(ctx, base, e, o)
}

func (l *Lessons) teachExamples(ctx context.Context, base *parser.Parser, e entry) (*Lessons, error) {
	before, err := l.view(ctx, base)
	if err != nil {
		return nil, err
	}
	defer before.Close()
	forms := before.Contents().Pipeline
	for _, x := range e.Examples {
		if err := checkExample(forms, x); err != nil {
			return nil, x.refuse(err)
		}
	}
	var box *calls.Box
	if forms.Tools != nil {
		if box, e.Inferred, err = l.inferTools(before, &e); err != nil {
			return nil, err
		}
	}
	e.Examples, e.Kept = slices.Clone(e.Examples), make([]kept, len(e.Examples))
	for i := range e.Examples {
		e.Examples[i].file, e.Examples[i].line = "", 0
		e.Kept[i] = kept{Remembered: !e.OnlyThis, Literal: e.OnlyThis && forms.Tools == nil}
		// Like sentences would lack a value that this one only implies.
		if x := e.Examples[i]; box != nil && x.Pending == nil && !box.Explains(x.given(), forms.Lexicon(), false) {
			e.Kept[i] = kept{Literal: true}
		}
		if e.Observed && (forms.Tools == nil || e.misfits(forms.Tools) == nil) {
			e.Kept[i].Case = before.CaseOf(e.Examples[i].given())
		}
	}
	e.Learned = e.describe(before, box)
	next := l.with(base, e, l.tuned)
	if _, err := next.amendment(ctx, base, l); err != nil {
		return nil, err
	}
	return next.holdingAll(ctx, base, l)
}

func checkExample(forms *pipeline.Pipeline, x Example) error {
	tokens, err := forms.Tokenize(x.Sentence)
	switch {
	case err != nil:
		return err
	case len(tokens) == 0:
		return errors.New("the sentence has no words")
	case x.Form == "":
		return errors.New("the form is empty; write what the sentence means")
	}
	symbols, err := forms.Tokens(x.Form)
	if err == nil && forms.Tools == nil && !slices.ContainsFunc(symbols, func(s string) bool { return notation.Nesting(s) == 0 }) {
		return errors.New("the form has only brackets; write what the sentence means")
	}
	return err
}

// holdingAll has the newest lesson keep as it is each example that does not give its own form:
// one with a value that its sentence lacks, or that corrects a training sentence.
func (l *Lessons) holdingAll(ctx context.Context, base *parser.Parser, previous *Lessons) (*Lessons, error) {
	view, err := l.view(ctx, base)
	if err != nil {
		return nil, err
	}
	defer view.Close()
	e, changed := l.entries[len(l.entries)-1], false
	lexicons, err := e.lexicons()
	e.Kept = slices.Clone(e.Kept)
	for i := 0; i < len(e.Examples) && err == nil; i++ {
		x := e.Examples[i]
		var found []parser.Hypothesis
		found, err = view.Parse(x.Sentence, parser.Options{Lexicons: lexicons, Turn: x.given().Turn})
		if err = cmp.Or(ctx.Err(), err); x.Pending == nil && (len(found) == 0 || !view.Contents().Pipeline.Same(found[0].Form, x.Form)) {
			e.Kept[i].Literal, changed = true, true
		}
	}
	if err != nil || !changed {
		return l, err
	}
	next := previous.with(base, e, l.tuned)
	_, err = next.amendment(ctx, base, previous)
	return next, err
}
