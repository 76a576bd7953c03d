package parser

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/lexicon"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/language/text"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser/calling"
	"github.com/purport/purport/internal/parser/confidence"
	"github.com/purport/purport/internal/parser/memory"
)

// A toolkit is what a model of tool calls derives from its contents.
type toolkit struct {
	*calling.Caller
	// names has the tools' descriptions. Their heads come after the vocabulary.
	names memory.Names
	known *vocab.Vocabulary
	heads []string
	// choices has the values of enumerations, as names.
	choices *data.Lexicon
}

func (c *Contents) toolkit() *toolkit {
	c.toolkitOnce.Do(func() {
		box := c.Pipeline.Tools
		c.tools = &toolkit{Caller: calling.New(box, c.Glossary), known: c.Symbols}
		var described []memory.Example
		for i, t := range box.Tools {
			c.tools.heads = append(c.tools.heads, calls.Head(t))
			for _, description := range calls.Descriptions(t) {
				words := c.Pipeline.Plain(description, text.Tokenize(description)).Words
				described = append(described, memory.Example{
					Sentence: decoder.Sentence{Words: words, Vector: c.Glossary[description]},
					Symbols:  []int32{vocab.Open, int32(c.Symbols.Len() + i), vocab.Close},
				})
			}
		}
		c.tools.choices = choicesOf(box)
		if c.Memory != nil {
			c.tools.names = c.Memory.Names(described)
		}
	})
	return c.tools
}

func choicesOf(box *calls.Box) *data.Lexicon {
	choices := new(data.Lexicon)
	lexicon.Of(choices).Reserve(0)
	for _, t := range box.Tools {
		for _, slot := range t.Slots {
			for _, value := range slot.Values {
				if name, ok := value.(string); ok {
					_ = lexicon.Of(choices).Add(text.InWords(name), name, "choice") // one with no words cannot be mistyped
				}
			}
		}
	}
	return choices
}

// choices returns nil unless forms are tool calls.
func (c *Contents) choices() *data.Lexicon {
	if c.Pipeline.Tools == nil {
		return nil
	}
	return c.toolkit().choices
}

func (w *witness) symbols(ids []int32) (symbols []string) {
	k := w.toolkit
	for _, id := range ids {
		if id >= memory.TaughtSymbols {
			symbols = append(symbols, w.amended.symbols[id-memory.TaughtSymbols])
		} else if beyond := int(id) - k.known.Len(); beyond >= 0 {
			symbols = append(symbols, k.heads[beyond])
		} else if id >= vocab.Reserved {
			symbols = append(symbols, k.known.Token(id))
		}
	}
	return symbols
}

// WithTools returns a parser that can also call some more tools. It shares p's device, and
// keeps any lessons.
func (p *Parser) WithTools(tools []data.Tool) (*Parser, error) {
	c, err := p.contentsWith(tools)
	if err != nil {
		return nil, err
	}
	with, err := p.With(c)
	if err == nil {
		with.base, with.rewriter, with.amended = p.base, p.rewriter, p.amended
	}
	return with, err
}

func (p *Parser) contentsWith(tools []data.Tool) (_ *Contents, err error) {
	c, codec := p.contents.WithMembers(p.contents.Members), *p.contents.Codec
	if codec.Pipeline, err = c.Pipeline.WithTools(tools); err != nil {
		return nil, err
	}
	if c.Codec = &codec; c.Memory == nil {
		return nil, errors.New("a network cannot call a tool that it was not trained on; train with --decoder both or memory")
	}
	if c.Pretrained != nil {
		c.Glossary, err = c.Glossary.For(codec.Pipeline.Tools, p.engine.reader.Embed)
	}
	return c, err
}

// parseCalls is Parse for a sentence, with words, whose form is tool calls.
func (p *Parser) parseCalls(whole pipeline.Sentence, tokens []text.Token, o Options) (hypotheses []Hypothesis, err error) {
	c := p.contents
	s := calls.NewSentence(whole.Text, o.Turn, append(slices.Clip(o.Lexicons), c.Pipeline.Lexicon())...)
	s.Tokens, s.Settings = tokens, o.Dates
	failure := p.inSession(func(session *session) {
		w := &witness{session: session, parser: p, toolkit: c.toolkit(), beam: cmp.Or(o.Beam, c.Decoding.Beam), heard: map[*calls.Sentence]*hearing{}}
		if c.Memory != nil {
			session.memory.Use(p.memory().With(w.toolkit.names))
		}
		var readings []calling.Reading
		caller := w.toolkit.Caller
		if p.amended != nil {
			caller = caller.Having(p.amended.seen)
		}
		readings, err = caller.Call(w, s, o.Turn, max(o.NBest, 1))
		for _, r := range readings {
			hypotheses = append(hypotheses, w.hypothesis(whole, r, o.Explain))
		}
		err = errors.Join(err, w.err)
	})
	return hypotheses, errors.Join(err, failure)
}

func (w *witness) hypothesis(whole pipeline.Sentence, r calling.Reading, explain bool) Hypothesis {
	h := Hypothesis{Reading: whole, Input: w.Encode(whole), LogProbability: r.LogProbability(), Calls: []calls.Call{}}
	h.Recalled, h.Familiarity, h.Nearest, h.verbatim = h.LogProbability, math.Inf(1), 1, make([]bool, len(whole.Words))
	h.taught, h.commanded = true, make([]bool, len(whole.Words))
	for _, c := range r {
		for word := range c.Sentence.Tokens {
			h.commanded[c.First+word] = true
		}
		heard := w.heard[c.Sentence]
		h.taught = h.taught && heard != nil && heard.exact != nil && heard.exact.symbols[1] == c.Head
		if heard != nil {
			h.Lessons = append(h.Lessons, heard.lessons...)
		}
		for _, f := range c.Fillings {
			if f.Ambiguous && f.From < f.To {
				h.ambiguous = append(h.ambiguous, c.Sentence.Typed(f.From, f.To))
			}
			for word := f.From; word < f.To && f.Slot.Type == schema.Text; word++ {
				h.verbatim[c.First+word] = true
			}
		}
		if c.Head != calls.Answer {
			h.Nearest = min(h.Nearest, heard.nearest())
		}
		symbols, sources := c.Symbols(c.Sentence)
		for _, word := range sources {
			if word >= 0 {
				word += c.First
			}
			h.Sources, h.Probabilities = append(h.Sources, word), append(h.Probabilities, float32(math.Exp(c.LogProbability)))
			if explain {
				h.Attention = append(h.Attention, memory.Attention(word, len(whole.Words)))
			}
		}
		h.Symbols, h.Calls, h.Familiarity = append(h.Symbols, symbols...), append(h.Calls, c.Calls...), min(h.Familiarity, c.Familiarity)
		h.Doubtful = h.Doubtful || c.Doubtful
		if explain {
			h.Examples = append(h.Examples, w.evidence(c)...)
		}
	}
	h.Form = w.Pipeline.Tools.Print(h.Calls)
	return h
}

// recall returns the model of confidence for a memory's forms and for tool calls, or nil.
func (c *Contents) recall() *confidence.Recall {
	switch {
	case c.Memory != nil:
		return &c.Memory.Confidence
	case c.Pipeline.Tools != nil:
		return new(confidence.UsualRecall())
	}
	return nil
}
