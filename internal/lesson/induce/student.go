package induce

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/lesson"
	"github.com/purport/purport/internal/lesson/rewrite"
	"github.com/purport/purport/internal/parser"
)

// An analysis is what the parser makes of a pair.
type analysis struct {
	New, Known rewrite.Sentence
	Form       string
	// needed has the known side's names that the form uses.
	needed []rewrite.Unit
	parse  *parser.Hypothesis // of the known side
	source data.Pair
}

// A Student is a parser with what it has been taught so far, taking one more lesson.
type Student struct {
	Parser *parser.Parser // a view that applies the book
	Book   *rewrite.Book
	Corpus *Corpus
	// Lexicons add names to the parser's.
	Lexicons []*data.Lexicon
	// Heard reports whether a word's key occurs in an earlier lesson.
	Heard func(key string) bool

	// OnlyThis has it learn each sentence alone.
	OnlyThis bool

	pairs []analysis // those that it has understood
}

// Understand takes in the lesson's pairs, and returns the forms of their known sides.
// It refuses one that has words which the parser would have to guess round.
func (s *Student) Understand(ctx context.Context, pairs []data.Pair) (forms []string, err error) {
	for _, pair := range pairs {
		p, err := s.analyse(pair)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		s.pairs, forms = append(s.pairs, p), append(forms, p.Form)
	}
	return forms, nil
}

func (s *Student) analyse(source data.Pair) (analysis, error) {
	p := analysis{source: source}
	var err error
	if p.New, err = s.Book.Read(source.New, s.Lexicons...); err != nil {
		return p, p.refuse("the new side: %v", err)
	}
	if p.Known, err = s.Book.Read(source.Known, s.Lexicons...); err != nil {
		return p, p.refuse("the known side: %v", err)
	}
	if len(p.New.Units) == 0 || len(p.Known.Units) == 0 {
		return p, p.refuse("a side of the pair has no words; give a new sentence and a known one")
	}
	hypotheses, err := s.Parser.Parse(source.Known, parser.Options{Lexicons: s.Lexicons})
	if err != nil {
		return p, err
	}
	if len(hypotheses) == 0 {
		return p, p.refuse("earlier lessons leave nothing of %q; say it in other words", source.Known)
	}
	best := &hypotheses[0]
	if strange := s.strangeWords(best); len(strange) > 0 {
		return p, p.refuse("the model does not know %s in the known sentence %q; say it in words that the model knows, with the new sentence first", strings.Join(strange, ", "), source.Known)
	}
	p.Form, p.parse = best.Form, best
	for _, symbol := range best.Symbols {
		if name, ok := rewrite.NameOf(s.Book.Pipeline, best.Reading, symbol); ok {
			i := slices.IndexFunc(p.Known.Units, func(u rewrite.Unit) bool { return slices.Contains(u.Names, name) })
			if i >= 0 && !has(p.needed, p.Known.Units[i]) {
				p.needed = append(p.needed, p.Known.Units[i])
			}
		}
	}
	// A name of the user's that the known side lacks is being given a new meaning.
	for i, u := range p.New.Units {
		if u.Taught && !has(p.Known.Units, u) {
			p.New.Units[i].Names = nil
		}
	}
	return p, nil
}

// Quotes reports whether the pairs differ in text that their forms copy.
func (s *Student) Quotes() bool {
	return slices.ContainsFunc(s.pairs, func(p analysis) bool { return p.parse.CopiesOtherThan(p.New.Text) })
}

// strangeWords returns, quoted, the words of no training sentence or earlier lesson.
func (s *Student) strangeWords(h *parser.Hypothesis) (strange []string) {
	for _, typed := range s.Parser.UnknownWords(h) {
		read, _ := rewrite.Read(s.Book.Pipeline, typed) // it is part of a sentence that was read
		if slices.ContainsFunc(read.Units, func(u rewrite.Unit) bool { return !s.Corpus.Knows(u) && !s.Heard(u.Key) }) {
			strange = append(strange, strconv.Quote(typed))
		}
	}
	return strange
}

func (p *analysis) refuse(format string, args ...any) error {
	return pipeline.Locate(data.Example{File: p.source.File, Line: p.source.Line}, lesson.Refusef(format, args...))
}

// missing returns the needed names that a wording of the new side lacks.
func (p *analysis) missing(s rewrite.Sentence) []rewrite.Unit {
	return slices.DeleteFunc(slices.Clone(p.needed), func(name rewrite.Unit) bool { return has(s.Units, name) })
}

// CheckNames refuses a pair whose new side does not itself hold every needed name.
func (s *Student) CheckNames() error {
	for _, p := range s.pairs {
		if missing := p.missing(p.New); len(missing) > 0 {
			return p.refuse("the meaning needs the name %q, which %q lacks; only the method auto learns names", p.typed(missing[0]), p.New.Text)
		}
	}
	return nil
}

// checkPlaces refuses a pair whose new side, which is s once new names are
// replaced, has neither a needed name nor any words where that name stands on the known side.
func (p *analysis) checkPlaces(s rewrite.Sentence) error {
	for _, name := range p.missing(s) {
		for _, d := range differences(p.New, p.Known) {
			if d.New.Len() == 0 && has(p.Known.In(d.Known), name) {
				return p.refuse("%q has nothing in the place of %q, which the meaning needs; name it in both sentences", p.New.Text, p.typed(name))
			}
		}
		rival := slices.IndexFunc(s.Units, func(u rewrite.Unit) bool {
			return u.IsName() && !u.Taught && u.Names[0].Kind == name.Names[0].Kind && !has(p.Known.Units, u)
		})
		if rival >= 0 {
			return p.refuse("%q names %q, but the meaning needs %q; use the same name in both sentences", p.New.Text, s.Typed(span{From: rival, To: rival + 1}), p.typed(name))
		}
	}
	return nil
}

func (p *analysis) typed(known rewrite.Unit) string { return p.Known.Text[known.Start:known.End] }
