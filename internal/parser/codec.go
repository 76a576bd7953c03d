package parser

import (
	"cmp"
	"slices"

	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser/memory"
	"github.com/purport/purport/internal/parser/network"
)

// A Codec turns sentences and forms into ids, and ids back into symbols.
type Codec struct {
	Pipeline       *pipeline.Pipeline
	Words, Symbols *vocab.Vocabulary
	// Series, if set, lists each kind's placeholders. A sentence's are renamed to
	// these from left to right, so that the network need not learn that any order
	// of numbers means the same.
	Series Series
	// Copy says whether the network has a pointer.
	Copy bool
	// Spelt has the network read an unknown word as the known one that is spelt alike.
	Spelt bool
	// Quoting lists the heads under which training forms repeat their
	// sentences' rare words. A word that the pointer puts anywhere else is still unknown.
	Quoting []string

	free []bool // the symbols that any sentence may yield: all but placeholders
}

// NewCodec completes c.
func NewCodec(c Codec) *Codec {
	c.free = make([]bool, c.Symbols.Len())
	for i, symbol := range c.Symbols.Tokens() {
		_, placeholder := c.Pipeline.IsPlaceholder(symbol)
		c.free[vocab.Reserved+i] = !placeholder
	}
	return &c
}

// An Input is one reading of a sentence, as the network sees it.
type Input struct {
	decoder.Sentence
	IDs []int32 // of the words

	unknown  []bool // of each word, even if one that is spelt alike stands for it
	codec    *Codec
	renaming Renaming
	beyond   []string // the symbols that only the pointer can yield
	taught   []string // those that only lessons have
	allowed  decoder.Placeholders
}

// Encode returns the network's input for a reading.
func (c *Codec) Encode(s pipeline.Sentence) *Input {
	in := &Input{codec: c, renaming: c.Series.Renaming(c.Pipeline, s.Words), IDs: make([]int32, len(s.Words)), unknown: make([]bool, len(s.Words))}
	in.Sentence = decoder.Sentence{Words: s.Words, Vector: s.Vector, Vectors: s.Vectors}
	in.allowed = append(make([]bool, 0, len(c.free)+len(s.Words)), c.free...)
	for i, word := range s.Words {
		in.IDs[i] = c.Words.ID(in.renaming.Apply(word))
		if in.unknown[i] = in.IDs[i] == vocab.Unknown; in.unknown[i] && c.Spelt {
			in.IDs[i] = c.Words.Alike(word)
		}
		symbol := in.renaming.Apply(s.Copies[i])
		id := in.id(symbol)
		if id == vocab.Unknown && c.Copy {
			id, in.beyond, in.allowed = int32(len(in.allowed)), append(in.beyond, symbol), append(in.allowed, true)
		}
		if id == vocab.Open || id == vocab.Close {
			id = -1 // a bracket in a sentence is not one of the form's
		} else {
			in.allowed[id] = true
		}
		if c.Copy {
			in.Copies = append(in.Copies, id)
		}
	}
	return in
}

func (in *Input) id(symbol string) int32 {
	if i := slices.Index(in.beyond, symbol); i >= 0 {
		return int32(in.codec.Symbols.Len() + i)
	}
	return in.codec.Symbols.ID(symbol)
}

// Example pairs the input with a form. A symbol that the network cannot yield
// becomes <unk>.
func (in *Input) Example(symbols []string) network.Example {
	ids := make([]int32, len(symbols))
	for i, symbol := range symbols {
		ids[i] = in.id(in.renaming.Apply(symbol))
	}
	return network.Example{Words: in.IDs, Vectors: in.Vectors, Copies: in.Copies, Symbols: ids}
}

// symbols is the inverse of Example.
func (in *Input) symbols(ids []int32) []string {
	symbols := make([]string, len(ids))
	for i, id := range ids {
		if id >= memory.TaughtSymbols {
			symbols[i] = in.renaming.undo(in.taught[id-memory.TaughtSymbols])
		} else if beyond := int(id) - in.codec.Symbols.Len(); beyond >= 0 {
			symbols[i] = in.renaming.undo(in.beyond[beyond])
		} else {
			symbols[i] = in.renaming.undo(in.codec.Symbols.Token(id))
		}
	}
	return symbols
}

// Series lists the placeholders of each kind, in order.
type Series map[string][]string

// NewSeries returns the series of the placeholders in some sentences.
func NewSeries(p *pipeline.Pipeline, instances []pipeline.Instance) Series {
	series := Series{}
	for _, instance := range instances {
		for _, word := range instance.Words {
			if kind, ok := p.IsPlaceholder(word); ok && !slices.Contains(series[kind], word) {
				series[kind] = append(series[kind], word)
			}
		}
	}
	for _, names := range series {
		slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	}
	return series
}

// A Renaming is pairs of a sentence's placeholder and the network's name for it.
type Renaming [][2]string

// Renaming numbers the placeholders among words from left to right. It is empty
// if a series is too short for them.
func (s Series) Renaming(p *pipeline.Pipeline, words []string) (r Renaming) {
	if s == nil {
		return nil
	}
	for _, word := range words {
		kind, ok := p.IsPlaceholder(word)
		if !ok || r.find(word, 0) >= 0 {
			continue
		}
		next := slices.IndexFunc(s[kind], func(name string) bool { return r.find(name, 1) < 0 })
		if next < 0 {
			return nil
		}
		r = append(r, [2]string{word, s[kind][next]})
	}
	return r
}

func (r Renaming) find(token string, side int) int {
	return slices.IndexFunc(r, func(pair [2]string) bool { return pair[side] == token })
}

// Apply returns the network's name for a token.
func (r Renaming) Apply(token string) string { return r.from(token, 0) }

func (r Renaming) undo(token string) string { return r.from(token, 1) }

func (r Renaming) from(token string, side int) string {
	if i := r.find(token, side); i >= 0 {
		return r[i][1-side]
	}
	return token
}
