package parser

import (
	"sync"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/parser/pretrained"
)

// A Rewriter is one user's lessons. It is safe for concurrent use.
type Rewriter interface {
	// Rewrite returns a sentence in the words that the network knows, and the ids
	// of the lessons that bear on it.
	Rewrite(sentence string, lexicons []*data.Lexicon) (reworded string, lessons []int, err error)
	// Quotes reports whether any of some lessons was taught to change text that a form copies.
	Quotes(lessons []int) bool
}

// View returns a parser that rewords each sentence first. It costs a few words of
// memory, since it shares the weights and sessions of its base.
func (p *Parser) View(r Rewriter) *Parser {
	return &Parser{contents: p.contents, engine: p.engine, base: p.Base(), rewriter: r}
}

// ViewWith is View with other contents, which take memory until it is closed.
func (p *Parser) ViewWith(contents *Contents, r Rewriter) (*Parser, error) {
	view, err := p.With(contents)
	if err == nil {
		view.base, view.rewriter = p.Base(), r
	}
	return view, err
}

// Pausing returns a view that pauses before its pretrained encoder, so that the parses which
// wait for its thread can share one pass.
func (p *Parser) Pausing(pause pretrained.Pause) *Parser {
	view := *p
	view.base, view.pause = p.Base(), pause
	return &view
}

// LessonBytes estimates the memory that a view's examples take.
func (p *Parser) LessonBytes() int { return p.amended.bytes() }

// Base returns the parser that a view was made from, and any other parser itself.
func (p *Parser) Base() *Parser {
	if p.base != nil {
		return p.base
	}
	return p
}

// Reword returns what a view makes of a sentence, as Rewriter does.
func (p *Parser) Reword(sentence string, lexicons []*data.Lexicon) (string, []int, error) {
	if p.rewriter == nil {
		return sentence, nil, nil
	}
	return p.rewriter.Rewrite(sentence, lexicons)
}

// Shared returns the one value of type T that a parser and its views have. The
// first call builds it, from the base.
func Shared[T any](p *Parser, build func(base *Parser) (T, error)) (T, error) {
	base := p.Base()
	once, _ := base.engine.shared.LoadOrStore((*T)(nil), sync.OnceValues(func() (T, error) { return build(base) }))
	return once.(func() (T, error))()
}

// Lend returns a parser with the lessons of a borrower, and the contents and sessions of
// p, which must have come from the borrower's contents. It must not be closed.
func (p *Parser) Lend(borrower *Parser) *Parser {
	view := *borrower
	view.contents, view.engine = p.contents, p.engine
	return &view
}
