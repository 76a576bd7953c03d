package parser

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser/account"
	"github.com/purport/purport/internal/parser/confidence"
	"github.com/purport/purport/internal/parser/memory"
)

// An Amendment is the examples that a user has taught, as a parser consults them. It never
// changes, and nil has none.
type Amendment struct {
	ledger *account.Ledger
	// memory is the model's own with the examples, or else its wordings with them.
	memory *memory.Memory
	// symbols has those that the vocabulary lacks, from memory.TaughtSymbols on.
	symbols []string
	// worded has the examples by their words and placeholders, and literal by their words as typed.
	worded  map[string]exact
	literal map[string]exact
	// trained reports the wordings of training sentences, which examples leave alone.
	trained func(wording string) bool

	// cases has how the model did on sentences that it was then told the form of, and recall is
	// fitted to them.
	cases  []confidence.RecallCase
	recall *confidence.Recall

	// For tool calls: the contents with any tools that were taught, and what all examples have.
	contents *Contents
	seen     map[string]calls.Seen
}

// An exact is a lesson's form for one wording: as symbols, or else as text.
type exact struct {
	lesson  int
	symbols []string
	form    string
	day     string // on which a text with a date in it was taught
}

// A Taught example is one of a lesson's.
type Taught struct {
	data.Example
	Lesson int
	// Worded has the same words give the form, with any names. Literal has just this sentence
	// give it. Remembered lets it speak for like sentences.
	Worded, Literal, Remembered bool
	// Released takes its words from any earlier example, and leaves them to rules.
	Released bool
	// Vector, if set, saves reading the sentence where its words need no vectors.
	Vector []int8
	Names  []*data.Lexicon
	// Case, if set, is the parse before it was taught, of a sentence that was not chosen for being wrong.
	Case *confidence.RecallCase
}

// Amended returns a view with the amendment. It is closed as p is.
func (p *Parser) Amended(a *Amendment) (*Parser, error) {
	view := *p
	if view.base, view.amended = p.Base(), a; a == nil || a.contents == nil {
		return &view, nil
	} else if p.contents == p.Base().contents {
		view.contents = a.contents
		return &view, nil
	}
	var err error
	view.contents, err = p.contentsWith(a.contents.Pipeline.Tools.Definitions)
	return &view, err
}

// Amend returns the view's amendment with more tools, and more examples, whose vectors it fills in.
func (p *Parser) Amend(ctx context.Context, tools []data.Tool, examples []Taught) (*Amendment, error) {
	a, c := p.amendment(), p.contents
	var err error
	if len(tools) > 0 {
		if c, err = p.contentsWith(tools); err != nil {
			return nil, err
		}
		a.contents = c
	}
	var lessons []memory.Lesson
	var statements []account.Parse
	var instances []*pipeline.Instance
	var owners []*Taught
	for i := range examples {
		e := &examples[i]
		prepared, err := a.prepare(c, e)
		if err != nil {
			return nil, err
		}
		if e.Case != nil {
			a.cases, a.recall = append(a.cases, *e.Case), nil
		}
		a.keepLiteral(c, e)
		for k := range prepared {
			if e.Released {
				delete(a.worded, wordingOf(&prepared[k].Sentence))
			}
			if e.Worded && (e.Turn == nil || e.Turn.Pending == nil) {
				a.worded[wordingOf(&prepared[k].Sentence)] = exact{lesson: e.Lesson, symbols: prepared[k].Symbols}
			}
			if !e.Remembered {
				continue
			}
			instances, owners = append(instances, &prepared[k]), append(owners, e)
			statements = append(statements, c.Statements(prepared[k : k+1])[0])
			// A new label's name is an example of it, as in training.
			if label := prepared[k].Symbols[0]; c.Pipeline.Labels() && c.Memory != nil && c.Symbols.ID(label) == vocab.Unknown && a.id(label) == vocab.Unknown {
				a.symbols = append(a.symbols, label)
				if name, ok := c.Pipeline.NameOf(prepared[k]); ok {
					instances, owners = append(instances, &name), append(owners, &Taught{Lesson: e.Lesson})
				}
			}
		}
	}
	if err := p.describe(ctx, c, instances, owners); err != nil {
		return nil, err
	}
	for i, instance := range instances {
		lessons = append(lessons, a.lesson(c, instance, owners[i].Lesson))
	}
	if a.ledger != nil && statements != nil {
		a.ledger = a.ledger.With(statements)
	}
	if r := c.recall(); r != nil && a.cases != nil && a.recall == nil {
		const latest = 400 // the model that made earlier ones knew less
		a.cases = a.cases[max(0, len(a.cases)-latest):]
		a.recall = new(r.FitWhileLearning(a.cases))
	}
	if a.memory == nil && lessons != nil {
		a.memory = c.wordings()
	}
	if a.memory != nil && lessons != nil {
		a.memory = a.memory.Taught(lessons, c.Symbols.Len())
	}
	return a, nil
}

// amendment returns a copy of the view's own that may be changed.
func (p *Parser) amendment() *Amendment {
	if old := p.amended; old != nil {
		a := *old
		a.cases = slices.Clip(a.cases)
		a.symbols, a.worded, a.literal, a.seen = slices.Clip(a.symbols), maps.Clone(a.worded), maps.Clone(a.literal), maps.Clone(a.seen)
		return &a
	}
	c := p.Base().contents
	a := &Amendment{ledger: c.Ledger, memory: c.Memory, worded: map[string]exact{}, literal: map[string]exact{}, trained: c.trained}
	if box := c.Pipeline.Tools; box != nil {
		a.seen = map[string]calls.Seen{}
		maps.Copy(a.seen, box.Seen)
	}
	return a
}

// keepLiteral holds an example's own sentence to its form, whatever later ones with other names
// say. Where a sentence may have dates, only its words can be held.
func (a *Amendment) keepLiteral(c *Contents, e *Taught) {
	key, own := c.wording(e.Sentence), exact{lesson: e.Lesson, form: e.Form}
	dated := c.Pipeline.Tools != nil || c.Pipeline.Dated != nil
	if dated && datePattern().MatchString(e.Form) {
		own.day = dayOf(e.Turn)
	}
	switch {
	case e.Turn != nil && e.Turn.Pending != nil:
	case e.Literal, e.Worded && c.Pipeline.Tools == nil && own.day == "":
		a.literal[key] = own
	case e.Worded, e.Released:
		delete(a.literal, key)
	}
}

var datePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{4}-\d\d-\d\d`) })

// Beneath returns the amendment with its lessons' ids negated, for another's to be added.
func (a *Amendment) Beneath() *Amendment {
	if a == nil {
		return nil
	}
	beneath := *a
	negated := func(all map[string]exact) map[string]exact {
		all = maps.Clone(all)
		for key, e := range all {
			e.lesson = -e.lesson
			all[key] = e
		}
		return all
	}
	if beneath.worded, beneath.literal = negated(a.worded), negated(a.literal); a.memory != nil {
		beneath.memory = a.memory.Negated()
	}
	return &beneath
}

// prepare returns an instance for each command of an example.
func (a *Amendment) prepare(c *Contents, e *Taught) ([]pipeline.Instance, error) {
	box := c.Pipeline.Tools
	if box == nil {
		instance, err := c.Pipeline.PrepareAmong(e.Example, e.Names)
		return []pipeline.Instance{instance}, err
	}
	parsed, err := calls.Parse(e.Form)
	for i := 0; err == nil && i < len(parsed); i++ {
		err = box.Check(parsed[i])
	}
	if err != nil {
		return nil, nil //nolint:nilerr // it was valid when taught, and its tool has changed since
	}
	if e.Remembered {
		box.Count(a.seen, parsed)
	}
	commands, _ := box.Separate([]data.Example{e.Example}, c.Pipeline.Lexicon())
	return c.Pipeline.PrepareAll(commands)
}

// tagged reports whether the memory needs an instance's words.
func (c *Contents) tagged(instance *pipeline.Instance) bool {
	if box := c.Pipeline.Tools; box != nil && c.Memory != nil {
		t := box.ToolOf(instance.Symbols[1])
		return t != nil && len(t.Slots) > 0 && (c.Pretrained == nil || c.Pretrained.WordWidth() > 0)
	}
	return c.Memory != nil && c.Memory.WordTags != nil
}

// lesson gives ids to the symbols that are new. One that is also a word of the sentence is
// copied, unless it is an operator.
func (a *Amendment) lesson(c *Contents, instance *pipeline.Instance, id int) memory.Lesson {
	in := c.Encode(instance.Sentence)
	l := memory.Lesson{Example: memory.Example{Sentence: in.Sentence, Symbols: in.Example(instance.Symbols).Symbols}, ID: id, Tagged: c.tagged(instance)}
	if c.Memory == nil {
		l.Copies = nil
	}
	for i, symbol := range instance.Symbols {
		head := i > 0 && instance.Symbols[i-1] == notation.Open
		if _, name := c.Pipeline.IsPlaceholder(symbol); l.Symbols[i] == vocab.Unknown || int(l.Symbols[i]) >= c.Symbols.Len() && (head || name && l.Copies == nil) {
			if symbol = in.renaming.Apply(symbol); !slices.Contains(a.symbols, symbol) {
				a.symbols = append(a.symbols, symbol)
			}
			l.Symbols[i] = a.id(symbol)
		}
	}
	return l
}

// id returns that of a taught symbol, or else vocab.Unknown.
func (a *Amendment) id(symbol string) int32 {
	if a != nil {
		if at := slices.Index(a.symbols, symbol); at >= 0 {
			return memory.TaughtSymbols + int32(at)
		}
	}
	return vocab.Unknown
}

func (a *Amendment) bytes() int {
	if a == nil {
		return 0
	}
	const perExample, perTool = 1 << 10, 16 << 10
	bytes := perExample * (len(a.worded) + len(a.literal))
	if a.memory != nil {
		bytes += a.memory.TaughtBytes()
	}
	if a.contents != nil {
		bytes += perTool * len(a.contents.Pipeline.Tools.Tools)
	}
	return bytes
}

// Wording returns what two sentences share if they differ only in case, punctuation and courtesies.
func (p *Parser) Wording(sentence string) string { return p.contents.wording(sentence) }

func (c *Contents) wording(sentence string) string {
	tokens, _ := c.Pipeline.Tokenize(sentence) // one that is too long has no words
	return wordingOf(new(c.Pipeline.Plain(sentence, tokens)))
}

func wordingOf(s *pipeline.Sentence) string {
	words := slices.Clone(s.Words)
	for _, run := range slices.Backward(courtesiesOf(s)) {
		if run.To-run.From < len(words) {
			words = slices.Delete(words, run.From, run.To)
		}
	}
	return strings.Join(words, " ")
}
