package spell

import (
	"maps"
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/text"
)

// use is one constant in one example.
type use struct {
	atom, body string
	typed      string // the same words in the sentence, if they are there
}

// Learn decides, for each family of the constants that no placeholder
// replaces, whether to spell them out and how. Atoms other than strings are
// considered only if asked for. placeholders has one for each symbol of a sample, or "".
func Learn(n *notation.Notation, samples []corpus.Sample, placeholders func(corpus.Sample) []string, atomsToo bool) map[string]*Spelling {
	const minLabelled = 5 // uses that make a labelled slot a family of its own
	uses, wider := map[string][]use{}, map[string]string{}
	for _, s := range samples {
		if !atomsToo && !slices.ContainsFunc(s.Symbols, notation.IsString) {
			continue
		}
		replaced := placeholders(s)
		for i, atom := range notation.Leaves(s.Symbols) {
			if replaced[i] != "" || !atomsToo && !notation.IsString(atom) {
				continue
			}
			around, body := n.Split(atom)
			u := use{atom: atom, body: body}
			if start, end, ok := s.Locate(text.NameWords(body)); ok {
				u.typed = strings.Join(strings.Fields(s.Text[start:end]), " ")
			}
			names := notation.Families(around, s.Slot(i))
			uses[names[0]], wider[names[0]] = append(uses[names[0]], u), names[len(names)-1]
		}
	}
	for _, family := range slices.Sorted(maps.Keys(uses)) {
		if wide := wider[family]; wide != family && len(uses[family]) < minLabelled {
			uses[wide] = append(uses[wide], uses[family]...)
			delete(uses, family)
		}
	}
	spellings := map[string]*Spelling{}
	for family := range uses {
		if how := learnSpelling(uses[family]); how != nil {
			spellings[family] = how
		}
	}
	for family := range uses {
		if spellings[family] == nil && spellings[wider[family]] != nil {
			spellings[family] = nil // an exception to its wider family
		}
	}
	return spellings
}

// learnSpelling returns nil for a family whose constants are better kept whole.
func learnSpelling(uses []use) *Spelling {
	const (
		rare      = 3  // uses, at most
		common    = 10 // uses, at least
		minRare   = 3  // rare, copied atoms that show a family to be open
		plentiful = 30 // rare, copied constants that teach copying by themselves
	)
	counts, copied := map[string]int{}, map[string]bool{}
	underscores, copies, rareCopied := 0, 0, 0
	for _, u := range uses {
		counts[u.atom]++
		underscores += strings.Count(u.body, "_") - strings.Count(u.body, " ")
		if u.typed != "" {
			copied[u.atom] = true
			copies++
		}
	}
	for atom := range copied {
		if counts[atom] <= rare {
			rareCopied++
		}
	}
	isString := notation.IsString(uses[0].atom)
	if 2*len(copied) < len(counts) || 4*copies < len(uses) || !isString && rareCopied < minRare {
		return nil
	}

	how := &Spelling{Underscores: underscores > 0 || !isString, Known: map[string]string{}}
	options, most := []string{"", "lower", "title", "upper"}, -1
	if how.Underscores {
		options[0], options[1] = "lower", "" // identifiers are lower case until shown otherwise
	}
	for _, option := range options {
		trial, right := Spelling{Underscores: how.Underscores, Case: option}, 0
		for _, u := range uses {
			if trial.apply(u.typed) == u.body {
				right++
			}
		}
		if right > most {
			how.Case, most = option, right
		}
	}
	chosen := map[string]int{}
	for _, u := range uses {
		key, count := strings.Join(text.NameWords(u.body), " "), counts[u.atom]
		if count >= common && rareCopied >= plentiful {
			how.Whole = append(how.Whole, u.atom)
		}
		typed := u.typed
		if typed == "" || count > 1 {
			typed = key // a name keeps its capitals however it is typed
		}
		if how.apply(typed) != u.body && count > chosen[key] {
			how.Known[key], chosen[key] = u.body, count
		}
	}
	slices.Sort(how.Whole)
	how.Whole = slices.Compact(how.Whole)
	return how
}
