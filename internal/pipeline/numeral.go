package pipeline

import "github.com/purport/purport/internal/text"
import "github.com/purport/purport/internal/lexicon"

type numeral struct{}

func (n *numeral) allows(slot) bool { return true }
func (n *numeral) validate() error  { return nil }

func (p *Pipeline) learnNumerals([]sample) []numeral      { return nil }
func (p *Pipeline) induceLexicon([]sample) *lexicon.Index { return nil }

func (p *Pipeline) appendNumbers(mentions []mention, _ []text.Token, _ int) []mention {
	return mentions
}
