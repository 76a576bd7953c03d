package parser

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/purport/purport/internal/language/doubt"
	"github.com/purport/purport/internal/parser/account"
)

// wordings has the doubt for each kind of finding. Its message takes the words, quoted.
var wordings = map[account.Kind]doubt.Doubt{
	account.Unknown:     {Kind: doubt.UnusedWords, Message: "%s may change the meaning"},
	account.Misplaced:   {Kind: doubt.UnusedWords, Message: "%s may change the meaning"},
	account.Relation:    {Kind: doubt.UnusedWords, Message: "%s may change the meaning"},
	account.Unit:        {Kind: doubt.UnusedWords, Message: "%s may change the meaning"},
	account.Statement:   {Kind: doubt.UnusedWords, Message: "%s may start a remark, not a request"},
	account.Ignored:     {Kind: doubt.UnusedWords, Message: "%s would be left out"},
	account.Negation:    {Kind: doubt.Negation, Message: "%s may reverse the meaning"},
	account.Exception:   {Kind: doubt.Negation, Message: "%s may make an exception"},
	account.Undoing:     {Kind: doubt.Negation, Message: "%s may reverse the meaning"},
	account.Condition:   {Kind: doubt.Condition, Message: "%s may set a condition"},
	account.Question:    {Kind: doubt.Question, Message: "%s may start a question of another kind"},
	account.Unsupported: {Kind: doubt.Unsupported, Message: "nothing in the sentence calls for %s"},
	account.Unpaired:    {Kind: doubt.Unsupported, Message: "no example has %s"},
}

// doubts returns at least one reason, the weightiest first.
func (p *Parser) doubts(h *Hypothesis, a *assessment) (doubts []doubt.Doubt) {
	const worthSaying = 0.2
	findings := slices.Clone(a.audit.Findings)
	// What changes the whole sentence comes before the words that follow from it.
	slices.SortStableFunc(findings, func(f, g account.Finding) int { return cmp.Compare(urgency(g), urgency(f)) })
	lostName := p.contents.Confidence != nil && p.contents.Confidence.LosesName(a.outline)
	var named [][]string
	for _, f := range findings {
		d := wordings[f.Kind]
		if f.Kind == account.Unknown && lostName {
			d = doubt.Doubt{Kind: doubt.UnknownName, Message: "%s may be a name that is not listed"}
		} else if f.Odds < worthSaying {
			continue
		}
		at := slices.IndexFunc(doubts, func(other doubt.Doubt) bool { return other.Message == d.Message })
		if at < 0 {
			d.Words = []string{}
			at, doubts, named = len(doubts), append(doubts, d), append(named, nil)
		}
		name := f.Symbol
		if f.Word >= 0 {
			if name = h.Reading.Surface[f.Word]; f.Kind == account.Relation {
				name += " " + h.Reading.Surface[f.Word+1]
			}
			if slices.Contains(named[at], name) {
				continue
			}
			doubts[at].Words = append(doubts[at].Words, name)
		}
		named[at] = append(named[at], name)
	}
	for i := range doubts {
		doubts[i].Message = fmt.Sprintf(doubts[i].Message, quoted(named[i]))
	}
	if len(h.ambiguous) > 0 {
		doubts = append(doubts, doubt.Doubt{Kind: doubt.Ambiguous, Words: h.ambiguous, Message: quoted(h.ambiguous) + " can be read in more than one way"})
	} else if h.Doubtful {
		doubts = append(doubts, doubt.Doubt{Kind: doubt.Ambiguous, Words: []string{}, Message: "a value is unclear, or is not allowed"})
	}
	if a.onTopic < 0.5 || h.Calls != nil && len(h.Calls) == 0 {
		doubts = slices.Insert(doubts, 0, doubt.Doubt{Kind: doubt.OffTopic, Words: []string{}, Message: "this is like none of the examples"})
	}
	if len(doubts) > 0 {
		return doubts
	} else if unknown := p.UnknownWords(h); len(unknown) > 0 && p.contents.recall() == nil {
		return []doubt.Doubt{{Kind: doubt.UnusedWords, Words: unknown, Message: quoted(unknown) + " may change the meaning"}}
	}
	return []doubt.Doubt{{Kind: doubt.Ambiguous, Words: []string{}, Message: "the sentence may mean something else"}}
}

func urgency(f account.Finding) int {
	switch wordings[f.Kind].Kind {
	case doubt.Negation, doubt.Question, doubt.Condition:
		return 2
	case doubt.UnusedWords:
		return 1
	}
	return 0
}

func quoted(words []string) string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = strconv.Quote(word)
	}
	return strings.Join(all, ", ")
}
