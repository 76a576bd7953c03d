package pipeline

import (
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/language/schema"
)

// dateTypes are those of the placeholders that dates get in forms other than tool calls.
var dateTypes = []schema.Type{schema.DateTime, schema.Date, schema.Time, schema.Duration}

// DatesIn returns a sentence's dates and times as a lexicon, if the forms have such, and
// whether any is ambiguous.
func (p *Pipeline) DatesIn(sentence string, turn *data.Turn, settings dates.Settings) (_ []*data.Lexicon, ambiguous bool) {
	if len(p.Dated) == 0 || len(sentence) > MaxSentenceBytes {
		return nil, false
	}
	s := calls.NewSentence(sentence, turn)
	s.Settings = settings
	return datesIn(s, p.Dated, func(m calls.Mention) any {
		if m.Strength < 1 {
			return nil
		}
		ambiguous = ambiguous || m.Ambiguous
		return m.Values[0]
	}), ambiguous
}

// datesOf is DatesIn for an example, whose form says which reading is meant.
func (p *Pipeline) datesOf(e data.Example, s corpus.Sample, types []schema.Type) []*data.Lexicon {
	if len(types) == 0 {
		return nil
	}
	return datesIn(calls.NewSentence(e.Sentence, e.Turn), types, func(m calls.Mention) any {
		for _, value := range m.Values {
			if slices.ContainsFunc(s.Symbols, func(symbol string) bool { return strings.Trim(symbol, `"'`) == value }) {
				return value
			}
		}
		return nil
	})
}

func datesIn(s *calls.Sentence, types []schema.Type, choose func(calls.Mention) any) []*data.Lexicon {
	var names []data.Name
	for _, t := range types {
		for _, m := range s.Mentions(&schema.Slot{Type: t}) {
			if value, ok := choose(m).(string); ok {
				names = append(names, data.Name{Phrase: s.Typed(m.From, m.To), Constant: value, Type: strings.ReplaceAll(string(t), "-", "")})
			}
		}
	}
	lexicon, err := data.NewLexicon(names...)
	if err != nil || names == nil {
		return nil
	}
	return []*data.Lexicon{lexicon}
}

// learnDates finds the types that forms have, among examples that say when they were said.
func (p *Pipeline) learnDates(examples []data.Example, samples []corpus.Sample) {
	for _, t := range dateTypes {
		for i, e := range examples {
			if e.Turn != nil && p.datesOf(e, samples[i], []schema.Type{t}) != nil {
				p.Dated = append(p.Dated, t)
				break
			}
		}
	}
	for i, e := range examples {
		samples[i].Dates = p.datesOf(e, samples[i], p.Dated)
	}
}
