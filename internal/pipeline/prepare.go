package pipeline

import (
	"slices"

	"github.com/purport/purport/data"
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
func (p *Pipeline) Prepare(e data.Example) (Instance, error) {
	s, err := p.sampleOf(e)
	if err != nil {
		return Instance{}, err
	}
	if p.Echo != nil {
		return Instance{p.sentenceOf(s.text, s.tokens, nil), echoSymbols(s.symbols)}, nil
	}
	sentence, placeholders := p.replace(s)
	symbols := make([]string, 0, len(s.symbols))
	for i, symbol := range s.symbols {
		switch placeholders[i] {
		case "":
			if s.isLeaf(i) && len(p.Spellings) > 0 {
				symbols = p.appendSpelt(symbols, symbol, s, i, &sentence)
			} else {
				symbols = append(symbols, symbol)
			}
		case continued:
		default:
			symbols = append(symbols, placeholders[i])
		}
	}
	return Instance{sentence, symbols}, nil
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

// continued marks the later symbols of a constant that has several.
const continued = "..."

// replace returns a sample's reading and, for each symbol of its form, the
// placeholder that takes its place, or "".
func (p *Pipeline) replace(s sample) (Sentence, []string) {
	placeholders := make([]string, len(s.symbols))
	mentions := p.findMentions(s.tokens, nil)
	if len(mentions) == 0 {
		return p.sentenceOf(s.text, s.tokens, nil), placeholders
	}
	p.score(s.tokens, mentions)
	chosen := p.goldPath(s, mentions, false)
	sentence := p.sentenceOf(s.text, s.tokens, chosen)

	// A constant may be part of a longer one, which must be replaced first.
	constants, order := make([][]string, len(chosen)), make([]int, len(chosen))
	for i, m := range chosen {
		constants[i], order[i] = p.constantSymbols(m.kind, m.constant), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(constants[b]) - len(constants[a]) })
	for _, i := range order {
		constant, numeral := constants[i], chosen[i].numeral
		for at := s.find(constant, numeral, 0); at >= 0; at = s.find(constant, numeral, at+1) {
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

// goldPath returns the best path among those that supply the most of the form's
// constants. With onlyUsed, it takes no mention that the form does not use. It
// changes the mentions' scores.
func (p *Pipeline) goldPath(s sample, mentions []mention, onlyUsed bool) []*mention {
	const (
		decisive = 1000 // more than any score of the prior
		beam     = 16
	)
	position := make(map[*mention]int, len(mentions)) // of a used mention's constant in the form
	for i := range mentions {
		m := &mentions[i]
		constant := p.constantSymbols(m.kind, m.constant)
		if at := s.find(constant, m.numeral, 0); at >= 0 {
			position[m] = at
			m.score += decisive * float64(m.end-m.start+len(constant)-1)
		} else if onlyUsed {
			m.score = -decisive
		}
	}
	// The score cannot tell two mentions of one constant from mentions of two.
	var best []*mention
	most := -1
	for _, path := range bestPaths(len(s.tokens), mentions, beam) {
		chosen := path.mentions()
		var supplied []int
		for _, m := range chosen {
			if at, used := position[m]; used && !slices.Contains(supplied, at) {
				supplied = append(supplied, at)
			}
		}
		if len(supplied) > most {
			best, most = chosen, len(supplied)
		}
	}
	return best
}
