package pipeline

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/purport/purport/internal/notation"
	"github.com/purport/purport/internal/text"
)

// Where constants repeat the sentence's words, they are spelt out as a node, so
// that the model can copy them a word at a time:
//
//	'Taj Mahal'  becomes  ( '…' taj mahal )
//	new_york:s   becomes  ( …:s new york )

// blank stands for the words in the head of such a node.
const blank = "…"

// pattern is what surrounds the words of a constant.
type pattern struct{ prefix, suffix string }

func (p pattern) head() string { return p.prefix + blank + p.suffix }

func (p pattern) isString() bool { return p.prefix == p.suffix && (p.prefix == `"` || p.prefix == "'") }

func patternOf(head string) (pattern, bool) {
	prefix, suffix, ok := strings.Cut(head, blank)
	p := pattern{prefix, suffix}
	return p, ok && (p.isString() || !notation.IsString(head) && (prefix == "" || strings.HasSuffix(prefix, ".")) && (suffix == "" || suffix[0] == ':'))
}

// split takes an atom apart: 'body', body:type, path.body or just body.
func (p *Pipeline) split(atom string) (around pattern, body string) {
	if notation.IsString(atom) {
		return pattern{atom[:1], atom[:1]}, p.Notation.Unquote(atom)
	}
	if colon := strings.LastIndexByte(atom, ':'); colon > 0 {
		return pattern{suffix: atom[colon:]}, atom[:colon]
	}
	dot := strings.LastIndexByte(atom, '.')
	return pattern{prefix: atom[:dot+1]}, atom[dot+1:]
}

func wordsOf(body string) []string { return text.Words(strings.ReplaceAll(body, "_", " ")) }

// classes names the constants that are like this one, from the narrowest class
// to the widest. A type in the atom itself says more than where it stands.
func classes(around pattern, at slot) []string {
	switch {
	case !around.isString() && around != pattern{}:
		return []string{around.head()}
	case at.label() != "":
		return []string{around.head() + at.head + "/" + at.label(), around.head() + at.name()}
	}
	return []string{around.head() + at.name()}
}

// spelling is how one class of constants is made from words. A nil spelling
// keeps its constants whole.
type spelling struct {
	Underscores bool `json:"underscores,omitempty"`
	// Case is "lower", "upper" or "title"; otherwise text stays as typed.
	Case string `json:"case,omitempty"`
	// Known maps words to the text that training wrote for them, where that may
	// differ from what is typed.
	Known map[string]string `json:"known,omitempty"`
	// Whole lists the constants, sorted, that are common enough to be symbols.
	Whole []string `json:"whole,omitempty"`
}

func (p *Pipeline) spellingFor(around pattern, at slot) *spelling {
	for _, class := range classes(around, at) {
		if how, ok := p.Spellings[class]; ok {
			return how
		}
	}
	return nil
}

// apply makes the body of a constant from text as typed.
func (how *spelling) apply(typed string) string {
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

// appendSpelt appends leaf i of a sample, spelt out if its class is and if
// Write would then give it back exactly.
func (p *Pipeline) appendSpelt(symbols []string, atom string, s sample, i int, sentence *Sentence) []string {
	around, body := p.split(atom)
	how := p.spellingFor(around, s.slots[i])
	if how == nil || slices.Contains(how.Whole, atom) {
		return append(symbols, atom)
	}
	words := wordsOf(body)
	if found, ok := s.locate(words); ok {
		if copies := sentence.copiesIn(found); copies != nil {
			words = copies // they may include placeholders
		}
	}
	node := slices.Concat([]string{notation.Open, around.head()}, words, []string{notation.Close})
	if len(words) == 0 || p.unspell(node, slices.Repeat([]int{-1}, len(node)), s.slots[i], sentence) != atom {
		return append(symbols, atom)
	}
	return append(symbols, node...)
}

// locate returns the bytes of the sentence that hold the words in a row.
func (s sample) locate(words []string) (span, bool) {
	for i := 0; len(words) > 0 && i+len(words) <= len(s.tokens); i++ {
		run := s.tokens[i : i+len(words)]
		if slices.EqualFunc(run, words, func(t text.Token, word string) bool { return t.Word == word }) {
			return span{run[0].Start, run[len(run)-1].End}, true
		}
	}
	return span{}, false
}

// copiesIn returns the symbols of the words that cover exactly the given bytes, or nil.
func (s *Sentence) copiesIn(bytes span) []string {
	first := slices.IndexFunc(s.spans, func(w span) bool { return w.start == bytes.start })
	last := slices.IndexFunc(s.spans, func(w span) bool { return w.end == bytes.end })
	if first < 0 || last < first {
		return nil
	}
	return s.Copies[first : last+1]
}

// speltLength returns the length of the spelt-out node that symbols start with, or 0.
func speltLength(symbols []string) int {
	if len(symbols) < 2 || symbols[0] != notation.Open {
		return 0
	}
	if _, ok := patternOf(symbols[1]); !ok {
		return 0
	}
	depth := 0
	for i, symbol := range symbols {
		if depth += nesting(symbol); depth == 0 {
			return i + 1
		}
	}
	return len(symbols)
}

// unspell returns the atom that a node spells.
func (p *Pipeline) unspell(node []string, sources []int, at slot, s *Sentence) string {
	around, _ := patternOf(node[1])
	how := p.spellingFor(around, at)
	if how == nil {
		how = &spelling{Underscores: !around.isString()}
	}
	typed := s.typed(node[2:], sources[2:])
	body, known := how.Known[strings.Join(wordsOf(typed), " ")]
	if !known {
		body = how.apply(typed)
	}
	if around.isString() {
		return p.Notation.Quote(body, around.prefix)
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
	return around.prefix + strings.TrimLeft(body, "'") + around.suffix
}

// typed returns words as the sentence has them, with the punctuation between
// neighbours, on one line. Brackets among the symbols are skipped.
func (s *Sentence) typed(symbols []string, sources []int) string {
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
		source := s.source(symbol, sources[i], previous+1)
		switch {
		case source < 0:
			all.WriteString(" " + Plain(symbol))
		case adjacent && source == previous+1:
			all.WriteString(s.Text[s.spans[previous].end:s.spans[source].end])
		default:
			all.WriteString(" " + s.Surface[source])
		}
		if adjacent = source >= 0; adjacent {
			previous = source
		}
	}
	return strings.Join(strings.FieldsFunc(all.String(), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// use is one constant in one example.
type use struct {
	atom, body string
	typed      string // the same words in the sentence, if they are there
}

// learnSpellings decides, for each class of the constants that no placeholder
// replaces, whether to spell them out and how. Atoms other than strings are
// considered only if asked for.
func (p *Pipeline) learnSpellings(samples []sample, atomsToo bool) map[string]*spelling {
	const minLabelled = 5 // uses that make a labelled slot a class of its own
	uses, wider := map[string][]use{}, map[string]string{}
	for _, s := range samples {
		if !atomsToo && !slices.ContainsFunc(s.symbols, notation.IsString) {
			continue
		}
		_, placeholders := p.replace(s)
		for i, atom := range s.symbols {
			if !s.isLeaf(i) || placeholders[i] != "" || !atomsToo && !notation.IsString(atom) {
				continue
			}
			around, body := p.split(atom)
			u := use{atom: atom, body: body}
			if found, ok := s.locate(wordsOf(body)); ok {
				u.typed = strings.Join(strings.Fields(s.text[found.start:found.end]), " ")
			}
			names := classes(around, s.slots[i])
			uses[names[0]], wider[names[0]] = append(uses[names[0]], u), names[len(names)-1]
		}
	}
	for _, class := range slices.Sorted(maps.Keys(uses)) {
		if wide := wider[class]; wide != class && len(uses[class]) < minLabelled {
			uses[wide] = append(uses[wide], uses[class]...)
			delete(uses, class)
		}
	}
	spellings := map[string]*spelling{}
	for class := range uses {
		if how := learnSpelling(uses[class]); how != nil {
			spellings[class] = how
		}
	}
	for class := range uses {
		if spellings[class] == nil && spellings[wider[class]] != nil {
			spellings[class] = nil // an exception to its wider class
		}
	}
	return spellings
}

// learnSpelling returns nil for a class whose constants are better kept whole.
func learnSpelling(uses []use) *spelling {
	const (
		rare      = 3  // uses, at most
		common    = 10 // uses, at least
		minRare   = 3  // rare, copied atoms that show a class to be open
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

	how := &spelling{Underscores: underscores > 0 || !isString, Known: map[string]string{}}
	options, most := []string{"", "lower", "title", "upper"}, -1
	if how.Underscores {
		options[0], options[1] = "lower", "" // identifiers are lower case until shown otherwise
	}
	for _, option := range options {
		trial, right := spelling{Underscores: how.Underscores, Case: option}, 0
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
		key, count := strings.Join(wordsOf(u.body), " "), counts[u.atom]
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
