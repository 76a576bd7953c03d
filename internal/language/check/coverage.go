package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/reading"
)

// Coverage says how well a lexicon fits the examples.
type Coverage struct {
	// Induced says that none was given, and this one was found in the examples.
	Induced bool `json:"induced"`
	Names   int  `json:"names"`
	// Replaced counts the constants in forms that a placeholder replaces, and
	// Missed those of the lexicon's kinds that none does.
	Replaced int `json:"replaced"`
	Missed   int `json:"missed"`
	// Misses lists the missed constants, the most frequent first.
	Misses []Miss `json:"misses"`
	// FirstReading counts the examples whose likeliest reading is the right one.
	FirstReading int `json:"first_reading"`
}

// Miss is a constant for which a sentence has no known phrase.
type Miss struct {
	Constant string `json:"constant"`
	Count    int    `json:"count"`
	Line     int    `json:"line"` // the first
}

// A coverer makes a Coverage, example by example.
type coverer struct {
	Coverage
	pipeline  *pipeline.Pipeline
	constants map[string]bool
	typed     map[notation.Affixes]bool
	misses    map[string]Miss
}

func newCoverer(p *pipeline.Pipeline) *coverer {
	c := &coverer{Coverage{Induced: p.Induced, Names: p.Lexicon().Len()}, p, map[string]bool{}, map[notation.Affixes]bool{}, map[string]Miss{}}
	for _, name := range p.Lexicon().Names() {
		if symbols := p.Finder().Symbols(name.Type, name.Constant); len(symbols) == 1 {
			around, _ := p.Notation.Split(symbols[0])
			c.constants[symbols[0]], c.typed[around] = true, around.IsType()
		}
	}
	return c
}

func (c *coverer) add(in pipeline.Instance, line int) {
	for i, symbol := range in.Symbols {
		if _, ok := reading.PlaceholderKind(symbol); ok {
			c.Replaced++
		} else if around, _ := c.pipeline.Notation.Split(symbol); notation.IsLeaf(in.Symbols, i) && (c.constants[symbol] || c.typed[around]) {
			c.Missed++
			c.misses[symbol] = Miss{symbol, c.misses[symbol].Count + 1, cmp.Or(c.misses[symbol].Line, line)}
		}
	}
	if readings, err := c.pipeline.Read(in.Text); err == nil && slices.Equal(readings[0].Arguments, in.Arguments) {
		c.FirstReading++
	}
}

func (c *coverer) finish() *Coverage {
	c.Misses = slices.AppendSeq([]Miss{}, maps.Values(c.misses))
	slices.SortFunc(c.Misses, func(a, b Miss) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Constant, b.Constant)) })
	return &c.Coverage
}
