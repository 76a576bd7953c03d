package lattice

import (
	"math"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/text"
)

const (
	// maxReadings is how many readings of one sentence the model may have to parse.
	maxReadings = 4
	// maxGap drops a reading whose log prior is so far below the best one's.
	maxGap = 4
)

// Choice is some mentions, in order, that do not overlap.
type Choice struct {
	Mentions []*Mention
	LogPrior float64 // among the sentence's choices
}

// Likeliest returns from one to maxReadings choices, the best first. Extra lexicons
// outrank the finder's own.
func (f Finder) Likeliest(tokens []text.Token, extra []*data.Lexicon) []Choice {
	mentions := f.find(tokens, extra)
	if len(mentions) == 0 {
		return []Choice{{}}
	}
	f.score(tokens, mentions)
	paths := bestPaths(len(tokens), mentions, maxReadings)
	best, total := paths[0].score, 0.0
	paths = slices.DeleteFunc(paths, func(p path) bool { return p.score < best-maxGap })
	for _, p := range paths {
		total += math.Exp(p.score - best)
	}
	choices := make([]Choice, len(paths))
	for i, p := range paths {
		choices[i] = Choice{p.mentions(), p.score - best - math.Log(total)}
	}
	return choices
}

// Gold returns the likeliest of the choices that supply the most of a form's constants.
func (f Finder) Gold(s corpus.Sample) []*Mention {
	mentions := f.find(s.Tokens, s.Dates)
	f.score(s.Tokens, mentions)
	return f.goldPath(s, mentions, false)
}

// goldPath returns the best path among those that supply the most of the form's
// constants. With onlyUsed, it takes no mention that the form does not use. It
// changes the mentions' scores.
func (f Finder) goldPath(s corpus.Sample, mentions []Mention, onlyUsed bool) []*Mention {
	const (
		decisive = 1000 // more than any score of the prior
		beam     = 16
	)
	position := make(map[*Mention]int, len(mentions)) // of a used mention's constant in the form
	for i := range mentions {
		m := &mentions[i]
		constant := f.Symbols(m.Kind, m.Constant)
		if at := m.Position(s, constant, 0); at >= 0 {
			position[m] = at
			m.score += decisive * float64(m.End-m.Start+len(constant)-1)
		} else if onlyUsed {
			m.score = -decisive
		}
	}
	// The score cannot tell two mentions of one constant from mentions of two.
	var best []*Mention
	most := -1
	for _, path := range bestPaths(len(s.Tokens), mentions, beam) {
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
