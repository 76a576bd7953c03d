package finetune

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/parser/confidence"
)

// kept is how one example, or pair, is held.
type kept struct {
	// Remembered lets it speak for sentences like it, and Literal has its form as text.
	Remembered bool `json:"remembered,omitempty"`
	Literal    bool `json:"literal,omitempty"`
	// Vector is its sentence's, where that is all which the memory needs.
	Vector []byte `json:"vector,omitempty"`
	// Case is how the model did on an observed example, which calibrates it.
	Case *confidence.RecallCase `json:"case,omitempty"`
	// Now is when a pair was understood, if forms may have dates.
	Now string `json:"now,omitempty"`
}

// keepPairs makes examples of the pairs that no rule carries over, where sentences can be
// compared by more than a network's own words.
func (e *entry) keepPairs(c *parser.Contents, alone []int) {
	if dated := c.Pipeline.Tools != nil || c.Pipeline.Dated != nil; dated || alone != nil && (c.Memory != nil || c.Pretrained != nil) {
		e.Kept = make([]kept, len(e.Pairs))
		for i := range e.Kept {
			if e.Kept[i].Remembered = slices.Contains(alone, i); dated {
				e.Kept[i].Now = dates.FormatNow(calls.Now(nil))
			}
		}
	}
}

// A memo has what the lessons' examples make of their model, once that is known.
type memo struct {
	mutex     sync.Mutex
	done      bool
	amendment *parser.Amendment
	wordings  map[string]bool // of all that they teach
}

// view returns the parser as the lessons have taught it. The caller closes it.
func (l *Lessons) view(ctx context.Context, base *parser.Parser) (*parser.Parser, error) {
	a, err := l.amendment(ctx, base, nil)
	if err != nil {
		return nil, err
	}
	return l.viewWith(base, a)
}

func (l *Lessons) viewWith(base *parser.Parser, a *parser.Amendment) (*parser.Parser, error) {
	view, err := l.tuned.View(base, l.rewriter(base))
	if err != nil || a == nil {
		return view, err
	}
	return view.Amended(a)
}

// amendment returns nil for lessons that have only rules and weights. If previous is set, l is
// those with one lesson more, which nobody else has yet, and which gets its vectors.
func (l *Lessons) amendment(ctx context.Context, base *parser.Parser, previous *Lessons) (*parser.Amendment, error) {
	if !slices.ContainsFunc(l.entries, func(e entry) bool { return e.Kept != nil }) {
		return nil, nil
	}
	l.memo.mutex.Lock()
	defer l.memo.mutex.Unlock()
	if l.memo.done {
		return l.memo.amendment, nil
	}
	var start *parser.Amendment
	entries, wordings := l.entries, map[string]bool{}
	if earlier := l.extends(base, previous); earlier != nil {
		start, entries, wordings = earlier.amendment, entries[len(entries)-1:], maps.Clone(earlier.wordings)
	}
	a, keepVectors, err := l.amend(ctx, base, start, entries, wordings)
	if err != nil {
		return nil, err
	} else if previous != nil {
		keepVectors(l.entries[len(l.entries)-1].ID)
	}
	l.memo.done, l.memo.amendment, l.memo.wordings = true, a, wordings
	return a, nil
}

// amend adds some of the entries to an amendment. The function that it returns gives one of them its vectors.
func (l *Lessons) amend(ctx context.Context, base *parser.Parser, start *parser.Amendment, entries []entry, wordings map[string]bool) (*parser.Amendment, func(id int), error) {
	view, err := base.Amended(start)
	if err != nil {
		return nil, nil, err
	}
	taught, owners, err := l.taught(base, entries, wordings)
	if err != nil {
		return nil, nil, err
	}
	var tools []data.Tool
	if box := view.Contents().Pipeline.Tools; box != nil {
		tools = slices.DeleteFunc(toolsOf(entries, true), box.Has)
	}
	a, err := view.Amend(ctx, tools, taught)
	return a, func(id int) {
		for i, t := range taught {
			if k := owners[i]; t.Lesson == id && k != nil && len(t.Vector) > 0 {
				k.Vector = slices.Clone(tensorfile.Unsigned(t.Vector))
			}
		}
	}, err
}

// extends returns the memo of the previous lessons if the newest only adds to that: it has no
// rules, changes no tool, and teaches no sentence anew.
func (l *Lessons) extends(base *parser.Parser, previous *Lessons) *memo {
	if previous == nil || previous.memo == nil {
		return nil
	}
	previous.memo.mutex.Lock()
	defer previous.memo.mutex.Unlock()
	e := &l.entries[len(l.entries)-1]
	if !previous.memo.done || e.Examples == nil || slices.ContainsFunc(e.Examples, func(x Example) bool { return previous.memo.wordings[base.Wording(x.Sentence)] }) {
		return nil
	}
	view, err := base.Amended(previous.memo.amendment)
	if err != nil || slices.ContainsFunc(slices.Concat(e.Tools, e.Inferred), func(t data.Tool) bool {
		box := view.Contents().Pipeline.Tools
		return box != nil && box.Tool(t.Name) != nil && !box.Has(t)
	}) {
		return nil
	}
	return previous.memo
}

// taught returns some entries' examples, oldest first, and how each is kept. Of those with one
// wording, only the newest counts. It adds their wordings.
func (l *Lessons) taught(base *parser.Parser, entries []entry, wordings map[string]bool) (all []parser.Taught, owners []*kept, err error) {
	book := l.rewriter(base).book
	for _, e := range slices.Backward(entries) {
		lexicons, err := e.lexicons()
		if err != nil {
			return nil, nil, err
		}
		for i, side := range slices.Backward(e.sides()) {
			wording := base.Wording(side.New)
			answers := e.Examples != nil && e.Examples[i].Pending != nil
			if e.Problem != "" || e.Method != Auto || wordings[wording] && !answers {
				continue
			}
			wordings[wording] = wordings[wording] || !answers
			k := new(kept)
			if e.Kept != nil {
				k = &e.Kept[i]
			}
			t := parser.Taught{Lesson: e.ID, Names: lexicons, Remembered: k.Remembered, Vector: tensorfile.Signed(k.Vector)}
			if e.Examples != nil {
				t.Example, t.Literal, t.Worded, t.Case = e.Examples[i].given(), k.Literal, k.Remembered || !k.Literal, k.Case
				all, owners = append(all, t), append(owners, k)
				continue
			}
			// A pair's sentence is left to its rules, and what they make of it is held to its form.
			t.Example, t.Released = Example{Sentence: side.New, Form: e.Forms[i], Now: k.Now}.given(), !e.OnlyThis
			known := parser.Taught{Example: t.Example, Lesson: e.ID, Names: lexicons, Worded: k.Now != "", Literal: k.Now == ""}
			if known.Sentence, _, err = book.Rewrite(side.New, lexicons); err == nil && !wordings[base.Wording(known.Sentence)] {
				all, owners = append(all, known), append(owners, nil)
			}
			all, owners = append(all, t), append(owners, k)
		}
	}
	slices.Reverse(all)
	slices.Reverse(owners)
	return all, owners, nil
}
