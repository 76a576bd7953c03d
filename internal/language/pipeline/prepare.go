package pipeline

import (
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/text"
)

// Instance is an example as the model sees it.
type Instance struct {
	Sentence
	// Symbols is the form, with placeholders for the sentence's arguments.
	Symbols []string
}

// Prepare turns an example into an instance. Its reading is the likeliest of
// those that supply the most of the form's constants, so a name that the form
// does not use is read as Read would read it.
func (p *Pipeline) Prepare(e data.Example) (Instance, error) { return p.PrepareAmong(e, nil) }

// PrepareAmong is Prepare with more names.
func (p *Pipeline) PrepareAmong(e data.Example, extra []*data.Lexicon) (Instance, error) {
	if p.Tools != nil {
		return p.prepareCall(e)
	}
	s, err := p.sampleOf(e)
	if err != nil {
		return Instance{}, err
	}
	if p.Echo != nil {
		return Instance{p.sentenceOf(s.Text, s.Tokens, nil), p.Echo.Symbols(s.Symbols)}, nil
	}
	if p.Labels() {
		return Instance{p.sentenceOf(s.Text, s.Tokens, nil), s.Symbols}, nil
	}
	s.Dates = append(s.Dates, extra...)
	sentence, placeholders := p.replace(s)
	symbols := make([]string, 0, len(s.Symbols))
	for i, symbol := range s.Symbols {
		switch placeholders[i] {
		case "":
			if notation.IsLeaf(s.Symbols, i) && len(p.Spellings) > 0 {
				symbols = p.speller().Append(symbols, s, i, &sentence)
			} else {
				symbols = append(symbols, symbol)
			}
		case continued:
		default:
			symbols = append(symbols, placeholders[i])
		}
	}
	// Placeholders hide the order of constants, so the model learns one order of its own.
	return Instance{sentence, p.Notation.SortPrinted(symbols, p.Sorted)}, nil
}

// PrepareAll prepares each example, and stops at the first error.
func (p *Pipeline) PrepareAll(examples []data.Example) ([]Instance, error) {
	instances := make([]Instance, len(examples))
	for i, e := range examples {
		var err error
		if instances[i], err = p.Prepare(e); err != nil {
			return nil, err
		}
	}
	return instances, nil
}

// RareSymbols returns a test for the symbols that the forms have twice at most.
func RareSymbols(instances []Instance) func(symbol string) bool {
	const most = 2
	counts := map[string]int{}
	for _, instance := range instances {
		for _, symbol := range instance.Symbols {
			counts[symbol]++
		}
	}
	return func(symbol string) bool { return counts[symbol] <= most }
}

// places returns, for the leaves of a sample's form that its sentence names, the word
// at which it does.
func (p *Pipeline) places(s corpus.Sample) map[string]int {
	sentence, placeholders := p.replace(s)
	places := map[string]int{}
	for i, atom := range notation.Leaves(s.Symbols) {
		for placeholders[i] == continued {
			i--
		}
		word := placeholders[i]
		if word == "" {
			_, body := p.Notation.Split(atom)
			word, _, _ = strings.Cut(text.Fold(strings.ReplaceAll(body, "_", " ")), " ")
		}
		if at := slices.Index(sentence.Copies, word); at >= 0 {
			places[atom] = at
		}
	}
	return places
}

// continued marks the later symbols of a constant that has several.
const continued = "..."

// replace returns a sample's reading and, for each symbol of its form, the
// placeholder that takes its place, or "".
func (p *Pipeline) replace(s corpus.Sample) (Sentence, []string) {
	placeholders := make([]string, len(s.Symbols))
	chosen := p.Finder().Gold(s)
	sentence := p.sentenceOf(s.Text, s.Tokens, chosen)

	// A constant may be part of a longer one, which must be replaced first.
	constants, order := make([][]string, len(chosen)), make([]int, len(chosen))
	for i, m := range chosen {
		constants[i], order[i] = p.Finder().Symbols(m.Kind, m.Constant), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(constants[b]) - len(constants[a]) })
	for _, i := range order {
		constant, m := constants[i], chosen[i]
		for at := m.Position(s, constant, 0); at >= 0; at = m.Position(s, constant, at+1) {
			covered := placeholders[at : at+len(constant)]
			if slices.Max(covered) != "" {
				continue
			}
			for j := range covered {
				covered[j] = continued
			}
			covered[0] = sentence.Arguments[i].Placeholder
		}
	}
	return sentence, placeholders
}
