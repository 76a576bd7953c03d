package reading

import (
	"maps"
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/text"
)

// Replaced describes the placeholders that a data set came with. Each map
// leads from a sentence's spelling to a form's.
type Replaced struct {
	Series map[string]string `json:"series,omitempty"` // "ci" for ci0, ci1, ...
	Single map[string]string `json:"single,omitempty"` // those with no number
	// Angled says that they look like the pipeline's own: <city0>.
	Angled bool `json:"angled,omitempty"`
}

// Found reports whether the data set came with any.
func (r Replaced) Found() bool { return len(r.Series) > 0 || r.Angled }

// IsPlaceholder reports whether a word or symbol stands for an argument, and
// of which kind. It knows those of data that came already replaced, too.
func (r Replaced) IsPlaceholder(symbol string) (kind string, ok bool) {
	if kind, ok := PlaceholderKind(symbol); ok {
		return kind, true
	}
	if len(r.Series) == 0 {
		return "", false
	}
	if written, ok := r.SymbolFor(text.Fold(symbol)); ok && written == symbol {
		return strings.TrimRight(symbol, text.Digits), true
	}
	return "", false
}

// JoinAngled makes one token, spelt as typed, of each "<", "city0" and ">".
func JoinAngled(sentence string, tokens []text.Token) []text.Token {
	for i := 0; i+2 < len(tokens); i++ {
		start, end := tokens[i].Start, tokens[i+2].End
		if _, ok := PlaceholderKind(sentence[start:end]); ok && !strings.Contains(sentence[start:end], " ") {
			tokens = slices.Replace(tokens, i, i+3, text.Token{Word: sentence[start:end], Start: start, End: end})
		}
	}
	return tokens
}

// SymbolFor returns the placeholder that a word is, if it is one.
func (r Replaced) SymbolFor(word string) (string, bool) {
	if !r.Found() {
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
	kind = strings.TrimRight(word, text.Digits)
	if kind == "" || len(word)-len(kind) > 2 {
		return word, ""
	}
	return kind, word[len(kind):]
}

// LearnReplaced finds the symbols that are in the sentence whenever they are in
// the form, and are numbered from 0 or 1 or do not look like words.
func LearnReplaced(samples []corpus.Sample) Replaced {
	type tally struct {
		inForm, inBoth int
		first          bool // it was seen with the number 0 or 1
	}
	series, single := map[string]*tally{}, map[string]*tally{}
	for _, s := range samples {
		for i, symbol := range s.Symbols {
			if _, ok := PlaceholderKind(symbol); ok {
				return Replaced{Angled: true}
			}
			kind, number := splitSeries(symbol)
			tallies := series
			if number == "" {
				tallies = single
			}
			if number == "" && (s.Slot(i).IsHead() || !strings.ContainsAny(symbol, "_@#")) {
				continue
			}
			if tallies[kind] == nil {
				tallies[kind] = new(tally)
			}
			t := tallies[kind]
			t.inForm++
			t.first = t.first || number == "0" || number == "1"
			if s.HasWord(text.Fold(symbol)) {
				t.inBoth++
			}
		}
	}
	r, uses := Replaced{Series: map[string]string{}, Single: map[string]string{}}, 0
	for _, kind := range slices.Sorted(maps.Keys(series)) {
		if t := series[kind]; t.first && 10*t.inBoth >= 9*t.inForm {
			r.Series[text.Fold(kind)] = kind
			uses += t.inBoth
		}
	}
	if 4*uses < len(samples) {
		return Replaced{} // a few names that end in a digit
	}
	for _, symbol := range slices.Sorted(maps.Keys(single)) {
		if t := single[symbol]; t.inForm >= 2 && t.inBoth == t.inForm {
			r.Single[text.Fold(symbol)] = symbol
		}
	}
	return r
}
