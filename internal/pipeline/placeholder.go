package pipeline

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/purport/purport/internal/text"
)

const digits = "0123456789"

// placeholderFor names a mention that follows the given arguments. No word can
// look like the result, since "<" and ">" are always words by themselves.
func placeholderFor(m *mention, earlier []Argument) string {
	kind, number := placeholderKind(m.kind), 0
	for i, a := range earlier {
		if a.Type == m.kind && a.Constant == m.constant {
			return a.Placeholder
		}
		repeated := slices.ContainsFunc(earlier[:i], func(b Argument) bool { return b.Placeholder == a.Placeholder })
		if !repeated && placeholderKind(a.Type) == kind {
			number++
		}
	}
	return "<" + kind + strconv.Itoa(number) + ">"
}

// placeholderKind makes a type one word, to which a number can be added.
func placeholderKind(kind string) string {
	kind = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, kind)
	if kind == "" || strings.Contains(digits, kind[len(kind)-1:]) {
		return kind + "_"
	}
	return kind
}

// ownPlaceholder recognises what placeholderFor returns.
func ownPlaceholder(symbol string) (kind string, ok bool) {
	if len(symbol) < 4 || symbol[0] != '<' || symbol[len(symbol)-1] != '>' {
		return "", false
	}
	kind = strings.TrimRight(symbol[1:len(symbol)-1], digits)
	if kind == "" || len(kind) == len(symbol)-2 {
		return "", false
	}
	return kind, true
}

// Plain returns a placeholder as the benchmarks write theirs, city0 for
// <city0>, and any other symbol as it is.
func Plain(symbol string) string {
	if _, ok := ownPlaceholder(symbol); ok {
		return symbol[1 : len(symbol)-1]
	}
	return symbol
}

// IsPlaceholder reports whether a word or symbol stands for an argument, and
// of which kind. It knows those of data that came already replaced, too.
func (p *Pipeline) IsPlaceholder(symbol string) (kind string, ok bool) {
	if kind, ok := ownPlaceholder(symbol); ok {
		return kind, true
	}
	if len(p.Replaced.Series) == 0 {
		return "", false
	}
	if written, ok := p.Replaced.symbolFor(text.Fold(symbol)); ok && written == symbol {
		return strings.TrimRight(symbol, digits), true
	}
	return "", false
}

// replaced describes the placeholders that a data set came with. Each map
// leads from a sentence's spelling to a form's.
type replaced struct {
	Series map[string]string `json:"series,omitempty"` // "ci" for ci0, ci1, ...
	Single map[string]string `json:"single,omitempty"` // those with no number
	// Angled says that they look like the pipeline's own: <city0>.
	Angled bool `json:"angled,omitempty"`
}

func (r replaced) found() bool { return len(r.Series) > 0 || r.Angled }

// joinAngled makes one token, spelt as typed, of each "<", "city0" and ">".
func joinAngled(sentence string, tokens []text.Token) []text.Token {
	for i := 0; i+2 < len(tokens); i++ {
		start, end := tokens[i].Start, tokens[i+2].End
		if _, ok := ownPlaceholder(sentence[start:end]); ok && !strings.Contains(sentence[start:end], " ") {
			tokens = slices.Replace(tokens, i, i+3, text.Token{Word: sentence[start:end], Start: start, End: end})
		}
	}
	return tokens
}

// symbolFor returns the placeholder that a word is, if it is one.
func (r replaced) symbolFor(word string) (string, bool) {
	if !r.found() {
		return "", false
	}
	kind, number := splitSeries(word)
	if number == "" {
		symbol, ok := r.Single[word]
		return symbol, ok
	}
	written, ok := r.Series[kind]
	if written == kind {
		return word, ok
	}
	return written + number, ok
}

// splitSeries cuts a short number from the end of a word.
func splitSeries(word string) (kind, number string) {
	kind = word
	for kind != "" && kind[len(kind)-1]-'0' <= 9 {
		kind = kind[:len(kind)-1]
	}
	if kind == "" || len(word)-len(kind) > 2 {
		return word, ""
	}
	return kind, word[len(kind):]
}

// learnReplaced finds the symbols that are in the sentence whenever they are in
// the form, and are numbered from 0 or 1 or do not look like words.
func learnReplaced(samples []sample) replaced {
	type tally struct {
		inForm, inBoth int
		first          bool // it was seen with the number 0 or 1
	}
	series, single := map[string]*tally{}, map[string]*tally{}
	for _, s := range samples {
		for i, symbol := range s.symbols {
			if _, ok := ownPlaceholder(symbol); ok {
				return replaced{Angled: true}
			}
			kind, number := splitSeries(symbol)
			tallies := series
			if number == "" {
				tallies = single
			}
			if number == "" && (s.slots[i].isHead() || !strings.ContainsAny(symbol, "_@#")) {
				continue
			}
			if tallies[kind] == nil {
				tallies[kind] = new(tally)
			}
			t := tallies[kind]
			t.inForm++
			t.first = t.first || number == "0" || number == "1"
			if s.hasWord(text.Fold(symbol)) {
				t.inBoth++
			}
		}
	}
	r, uses := replaced{Series: map[string]string{}, Single: map[string]string{}}, 0
	for _, kind := range slices.Sorted(maps.Keys(series)) {
		if t := series[kind]; t.first && 10*t.inBoth >= 9*t.inForm {
			r.Series[text.Fold(kind)] = kind
			uses += t.inBoth
		}
	}
	if 4*uses < len(samples) {
		return replaced{} // a few names that end in a digit
	}
	for _, symbol := range slices.Sorted(maps.Keys(single)) {
		if t := single[symbol]; t.inForm >= 2 && t.inBoth == t.inForm {
			r.Single[text.Fold(symbol)] = symbol
		}
	}
	return r
}

func (s sample) hasWord(word string) bool {
	return slices.ContainsFunc(s.tokens, func(t text.Token) bool { return t.Word == word })
}
