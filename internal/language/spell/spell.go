// Package spell writes constants that repeat the sentence's words as a node, so
// that the model can copy them a word at a time:
//
//	'Taj Mahal'  becomes  ( '…' taj mahal )
//	new_york:s   becomes  ( …:s new york )
package spell

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/language/text"
)

// Spelling is how one family of constants is made from words. A nil spelling
// keeps its constants whole.
type Spelling struct {
	Underscores bool `json:"underscores,omitempty"`
	// Case is "lower", "upper" or "title"; otherwise text stays as typed.
	Case string `json:"case,omitempty"`
	// Known maps words to the text that training wrote for them, where that may
	// differ from what is typed.
	Known map[string]string `json:"known,omitempty"`
	// Whole lists the constants, sorted, that are common enough to be symbols.
	Whole []string `json:"whole,omitempty"`
}

// Speller spells the constants of one data set.
type Speller struct {
	Notation  *notation.Notation
	Spellings map[string]*Spelling // by family
}

func (p Speller) spellingFor(around notation.Affixes, at notation.Slot) *Spelling {
	for _, family := range notation.Families(around, at) {
		if how, ok := p.Spellings[family]; ok {
			return how
		}
	}
	return nil
}

// apply makes the body of a constant from text as typed.
func (how *Spelling) apply(typed string) string {
	switch how.Case {
	case "lower":
		typed = strings.ToLower(typed)
	case "upper":
		typed = strings.ToUpper(typed)
	case "title":
		typed = cases.Title(language.Und, cases.NoLower).String(typed)
	}
	if how.Underscores {
		return strings.ReplaceAll(typed, " ", "_")
	}
	return typed
}

// Append appends leaf i of a sample, spelt out if its family is and if
// Atom would then give it back exactly.
func (p Speller) Append(symbols []string, s corpus.Sample, i int, sentence *reading.Sentence) []string {
	atom := s.Symbols[i]
	around, body := p.Notation.Split(atom)
	how := p.spellingFor(around, s.Slot(i))
	if how == nil || slices.Contains(how.Whole, atom) {
		return append(symbols, atom)
	}
	words := text.NameWords(body)
	if start, end, ok := s.Locate(words); ok {
		if copies := copiesIn(sentence, start, end); copies != nil {
			words = copies // they may include placeholders
		}
	}
	node := slices.Concat([]string{notation.Open, around.Head()}, words, []string{notation.Close})
	if len(words) == 0 || p.Atom(node, slices.Repeat([]int{-1}, len(node)), s.Slot(i), sentence) != atom {
		return append(symbols, atom)
	}
	return append(symbols, node...)
}

// copiesIn returns the symbols of the words that cover exactly the given bytes, or nil.
func copiesIn(s *reading.Sentence, start, end int) []string {
	first := slices.IndexFunc(s.Spans, func(w reading.Span) bool { return w.Start == start })
	last := slices.IndexFunc(s.Spans, func(w reading.Span) bool { return w.End == end })
	if first < 0 || last < first {
		return nil
	}
	return s.Copies[first : last+1]
}

// Length returns the length of the spelt-out node that symbols start with, or 0.
func Length(symbols []string) int {
	if len(symbols) < 2 || symbols[0] != notation.Open {
		return 0
	}
	if _, ok := notation.AffixesOf(symbols[1]); !ok {
		return 0
	}
	depth := 0
	for i, symbol := range symbols {
		if depth += notation.Nesting(symbol); depth == 0 {
			return i + 1
		}
	}
	return len(symbols)
}

// Atom returns the atom that a node spells.
func (p Speller) Atom(node []string, sources []int, at notation.Slot, s *reading.Sentence) string {
	around, _ := notation.AffixesOf(node[1])
	how := p.spellingFor(around, at)
	if how == nil {
		how = &Spelling{Underscores: !around.IsString()}
	}
	typed := asTyped(s, node[2:], sources[2:])
	body, known := how.Known[strings.Join(text.NameWords(typed), " ")]
	if !known {
		body = how.apply(typed)
	}
	if around.IsString() {
		return p.Notation.Quote(body, around.Prefix)
	}
	// Nothing that was typed may end the atom.
	body = strings.Map(func(r rune) rune {
		if r == ' ' {
			return '_'
		} else if strings.ContainsRune(`()[]{},;=<>!"`, r) {
			return -1
		}
		return r
	}, body)
	return around.Prefix + strings.TrimLeft(body, "'") + around.Suffix
}

// asTyped returns words as the sentence has them, with the punctuation between
// neighbours, on one line. Brackets among the symbols are skipped.
func asTyped(s *reading.Sentence, symbols []string, sources []int) string {
	words := slices.DeleteFunc(slices.Clone(symbols), func(w string) bool { return w == notation.Open || w == notation.Close })
	previous := -1
	for i := 0; i+len(words) <= len(s.Copies); i++ {
		if slices.Equal(s.Copies[i:i+len(words)], words) {
			previous = i - 1 // so that a search without sources finds this run
			break
		}
	}
	var all strings.Builder
	adjacent := false
	for i, symbol := range symbols {
		if symbol == notation.Open || symbol == notation.Close {
			continue
		}
		source := s.Source(symbol, sources[i], previous+1)
		switch {
		case source < 0:
			all.WriteString(" " + reading.Plain(symbol))
		case adjacent && source == previous+1:
			all.WriteString(s.Text[s.Spans[previous].End:s.Spans[source].End])
		default:
			all.WriteString(" " + s.Surface[source])
		}
		if adjacent = source >= 0; adjacent {
			previous = source
		}
	}
	return strings.Join(strings.FieldsFunc(all.String(), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
