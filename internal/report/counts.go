package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/model"
)

// maxRows is the length of the tables of predicates and unknown words.
const maxRows = 20

// A predicate counts examples: those whose expected form has it, and those whose
// parse has it too seldom or too often.
type predicate struct {
	Name                       string
	Expected, Missed, Intruded int
}

// MissedShare is how often it is missed where it is expected.
func (p *predicate) MissedShare() float64 { return float64(p.Missed) / float64(max(p.Expected, 1)) }

type predicates struct {
	symbols *vocab.Vocabulary
	byName  map[string]*predicate
}

// names counts a form's predicates. In some notations they are leaves, so a leaf
// counts if it is one of the model's symbols, and not a variable or a number.
func (c predicates) names(nodes []node) map[string]int {
	names := map[string]int{}
	for _, n := range nodes {
		if n.head || c.symbols.ID(n.Label) != vocab.Unknown && strings.TrimFunc(n.Label, isFiller) != "" {
			names[n.Label]++
		}
	}
	return names
}

func isFiller(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune("$,_", r) }

func (c predicates) add(expected, parsed []node, correct bool) {
	wanted, got := c.names(expected), c.names(parsed)
	for name, count := range wanted {
		p := c.named(name)
		if p.Expected++; !correct && got[name] < count {
			p.Missed++
		}
	}
	for name, count := range got {
		if !correct && count > wanted[name] {
			c.named(name).Intruded++
		}
	}
}

func (c predicates) named(name string) *predicate {
	if c.byName[name] == nil {
		c.byName[name] = &predicate{Name: name}
	}
	return c.byName[name]
}

// worst returns the predicates that are in the most errors.
func (c predicates) worst() []*predicate {
	all := slices.SortedFunc(maps.Values(c.byName), func(a, b *predicate) int {
		return cmp.Or(b.Missed+b.Intruded-a.Missed-a.Intruded, strings.Compare(a.Name, b.Name))
	})
	all = slices.DeleteFunc(all, func(p *predicate) bool { return p.Missed+p.Intruded == 0 })
	return all[:min(len(all), maxRows)]
}

// An unknownWord counts the sentences that have it, and the errors among them.
type unknownWord struct {
	Word              string
	Sentences, Errors int
}

// unknownWords returns the words that are in the most errors.
func unknownWords(outcomes []model.Outcome) []*unknownWord {
	byWord := map[string]*unknownWord{}
	for _, outcome := range outcomes {
		for _, word := range outcome.UnknownWords {
			if word = strings.ToLower(word); byWord[word] == nil {
				byWord[word] = &unknownWord{Word: word}
			}
			if byWord[word].Sentences++; !outcome.Correct {
				byWord[word].Errors++
			}
		}
	}
	all := slices.SortedFunc(maps.Values(byWord), func(a, b *unknownWord) int {
		return cmp.Or(b.Errors-a.Errors, b.Sentences-a.Sentences, strings.Compare(a.Word, b.Word))
	})
	return all[:min(len(all), maxRows)]
}
