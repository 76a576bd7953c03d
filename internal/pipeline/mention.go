package pipeline

import (
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/lexicon"
	"github.com/purport/purport/internal/notation"
	"github.com/purport/purport/internal/text"
)

// possessive is the word left of "texas's" once the name is replaced.
const possessive = "'s"

// mention is a run of tokens that may stand for a constant.
type mention struct {
	start, end     int
	kind, constant string
	rest           string   // what is left of the last token: "'s", or the "km" of "5km"
	rank           int      // among the meanings that its lexicon lists
	extra          bool     // it comes from a lexicon added after training
	numeral        *numeral // how it was written, if it is a number
	shape          string   // what sort of number it is
	score          float64
}

// findMentions returns all possible arguments, by their first token.
func (p *Pipeline) findMentions(tokens []text.Token, extra []*data.Lexicon) []mention {
	if p.Echo != nil {
		return nil
	}
	var mentions []mention
	for start := range tokens {
		first := len(mentions)
		for _, l := range extra {
			mentions = appendNames(mentions, (*lexicon.Index)(l), tokens, start)
		}
		for i := first; i < len(mentions); i++ {
			mentions[i].extra = true
		}
		mentions = appendNames(mentions, p.names, tokens, start)
		if len(p.Numerals) > 0 {
			mentions = p.appendNumbers(mentions, tokens, start)
		}
		if len(mentions) > first+1 {
			mentions = mentions[:first+len(mergeEqual(mentions[first:]))]
		}
	}
	return mentions
}

// appendNames appends the names that begin at a token.
func appendNames(mentions []mention, names *lexicon.Index, tokens []text.Token, start int) []mention {
	if names.Len() == 0 {
		return mentions
	}
	add := func(entry lexicon.Entry, end int, rest string) {
		for rank, name := range names.Meanings(entry) {
			if mentions == nil {
				mentions = make([]mention, 0, 4)
			}
			mentions = append(mentions, mention{start: start, end: end, kind: name.Type, constant: name.Constant, rest: rest, rank: rank})
		}
	}
	var room [128]byte
	key := room[:0]
	for i := start; i < len(tokens); i++ {
		key = lexicon.AppendKey(key, tokens[i].Word)
		entry := names.Find(key)
		add(entry, i+1, "")
		if !entry.IsName() && strings.HasSuffix(tokens[i].Word, possessive) {
			add(names.Find(key[:len(key)-len(possessive)]), i+1, possessive)
		}
		if !entry.Continues {
			break
		}
	}
	return mentions
}

// mergeEqual keeps one of the mentions that several sources agree on. All
// start at one token.
func mergeEqual(mentions []mention) []mention {
	kept := mentions[:0]
	for _, m := range mentions {
		twin := slices.IndexFunc(kept, func(k mention) bool { return k.end == m.end && k.constant == m.constant && k.kind == m.kind })
		if twin < 0 {
			kept = append(kept, m)
		} else if kept[twin].shape == "" {
			kept[twin].shape = m.shape
		}
	}
	return kept
}

// suffixWrapper marks a type whose constants are written constant:type.
const suffixWrapper = ":"

// constantSymbols returns a constant as it stands in a form.
func (p *Pipeline) constantSymbols(kind, constant string) []string {
	return p.wrap(kind, constant, p.Wrappers[kind])
}

func (p *Pipeline) wrap(kind, constant, wrapper string) []string {
	switch {
	case wrapper == suffixWrapper && !strings.HasSuffix(constant, ":"+kind):
		constant = strings.ReplaceAll(constant, " ", "_") + ":" + kind
	case wrapper != "" && wrapper != suffixWrapper && !notation.IsString(constant):
		return []string{p.Notation.Quote(constant, wrapper)}
	}
	if !strings.ContainsAny(constant, " ()[]{},;=<>!'\"") {
		return []string{constant}
	}
	symbols, err := p.Notation.Parse(constant)
	if err != nil {
		return []string{p.Notation.Quote(constant, `"`)} // the only way to keep the form well formed
	}
	return symbols
}

// learnWrappers finds the types whose constants the lexicon lists bare, but
// forms write in quotes or with the type attached. It also reports whether any
// form uses any name.
func (p *Pipeline) learnWrappers(samples []sample) (wrappers map[string]string, used bool) {
	options := [...]string{"", `"`, "'", suffixWrapper}
	found := map[string][len(options)]int{}
	for _, s := range samples {
		for _, m := range p.findMentions(s.tokens, nil) {
			counts := found[m.kind]
			for i, wrapper := range options {
				if s.find(p.wrap(m.kind, m.constant, wrapper), nil, 0) >= 0 {
					counts[i], used = counts[i]+1, true
				}
			}
			found[m.kind] = counts
		}
	}
	wrappers = map[string]string{}
	for kind, counts := range found {
		if best := slices.Index(counts[:], slices.Max(counts[:])); best > 0 {
			wrappers[kind] = options[best]
		}
	}
	return wrappers, used
}

// find returns the first position, from the one given, at which the form has a
// constant, or -1. A number counts only in the slots that its numeral allows.
func (s sample) find(constant []string, n *numeral, from int) int {
	for i := from; i+len(constant) <= len(s.symbols); i++ {
		if s.symbols[i] == constant[0] && slices.Equal(s.symbols[i:i+len(constant)], constant) && n.allows(s.slots[i]) {
			return i
		}
	}
	return -1
}
