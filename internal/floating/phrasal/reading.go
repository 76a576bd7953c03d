package phrasal

import (
	"slices"
	"strings"

	"github.com/purport/purport/internal/floating/english"
)

func (p *Problem) form(c *call) string {
	var args []string
	for i, param := range c.method.params {
		t, _ := param.Element()
		args = append(args, forms{p.sentence, atom("%s", t)}.argument(c.args[i]).text)
	}
	return p.methodName(c.method) + "(" + strings.Join(args, ", ") + ")"
}

// ignores reports whether a call leaves a mention unaccounted for.
func (p *Problem) ignores(c *call, m *mention) bool {
	return c.used>>m.number&1 == 0 && !p.explains(c.method, m) && !p.counts(m)
}

// unused lists the mentions that a call ignores and the words that mean nothing
// to the parser.
func (p *Problem) unused(c *call) []string {
	var unused []string
	for i, token := range p.tokens {
		if m := p.owner[i]; m != nil && m.start == i && p.ignores(c, m) {
			unused = append(unused, english.Join(p.tokens[m.start:m.end]))
		}
		if p.isUnknown(i) && p.kinship(i, c.method) == "" && !p.labelsUsedMention(c, token) {
			unused = append(unused, token.Raw)
		}
	}
	return unused
}

func (s *sentence) isUnknown(i int) bool {
	token := s.tokens[i]
	_, compares := english.Degrees(token.Text)
	return s.isFree(i) && i > s.verb && !s.vocabulary.has(token.Lemma) && len(english.Senses(token)) == 0 &&
		!s.is(i, namingWords+" "+english.Universals+" "+english.Exceptions+" one ones only just now sure") && (!compares || !s.is(i+1, "than"))
}

func (p *Problem) labelsUsedMention(c *call, token english.Token) bool {
	return slices.ContainsFunc(p.mentions, func(m *mention) bool {
		return !p.ignores(c, m) && family(m.kind()) != nameSense && m.labels().has(token.Lemma)
	})
}
