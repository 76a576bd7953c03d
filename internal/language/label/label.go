// Package label tells a data set of plain labels, such as "order status", from one
// whose flat forms are put together from parts, such as "turn_on kitchen".
package label

import (
	"slices"
	"strings"
	"unicode"

	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/text"
)

// several is the fewest forms that make a pattern.
const several = 3

// form is one of a data set's different forms.
type form struct {
	words    []string // between spaces
	examples int
	// supplied says for each word whether every sentence of this form has it.
	supplied []bool
	// copied says whether every sentence of this form has all of it.
	copied bool
}

// Fits reports whether samples, each with its whole form as its one symbol, are best
// learned as labels: nothing shows that a new sentence could need a new form.
func Fits(samples []corpus.Sample) bool {
	forms := differentForms(samples)
	spread := map[string]int{} // the number of forms that have a word
	for text, f := range forms {
		if notation.HasStructure(text) && len(forms) <= several {
			return false // too few others to call it an exception
		}
		for _, word := range slices.Compact(slices.Sorted(slices.Values(f.words))) {
			spread[word]++
		}
	}
	return !takeArguments(forms) && !haveKeywords(forms, spread) && !recombine(forms, spread)
}

func differentForms(samples []corpus.Sample) map[string]*form {
	forms := map[string]*form{}
	for _, s := range samples {
		f := forms[s.Symbols[0]]
		if f == nil {
			words := strings.Fields(s.Symbols[0])
			f = &form{words: words, supplied: slices.Repeat([]bool{true}, len(words)), copied: true}
			forms[s.Symbols[0]] = f
		}
		f.examples++
		said := pieces(s.Text)
		// A number may be written in many ways, so any stands for any other.
		isSaid := func(piece string) bool {
			return slices.Contains(said, piece) || isNumber(piece) && slices.ContainsFunc(said, isNumber)
		}
		for i, word := range f.words {
			f.supplied[i] = f.supplied[i] && slices.ContainsFunc(pieces(word), isSaid)
		}
		f.copied = f.copied && !slices.ContainsFunc(pieces(s.Symbols[0]), func(piece string) bool { return !isSaid(piece) })
	}
	return forms
}

// pieces returns the runs of letters and digits in the words of a text, so that
// living_room and kitchen:room can be found in a sentence.
func pieces(s string) []string {
	return strings.FieldsFunc(strings.Join(text.Words(s), " "), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
}

func isNumber(piece string) bool { return strings.ContainsAny(piece[:1], text.Digits) }

// takeArguments reports whether the sentences supply three quarters of the forms
// whole, or the word at which several forms part, as in "call bob" and "call ann".
func takeArguments(forms map[string]*form) bool {
	copied, arguments := 0, map[string]map[string]bool{} // by the words before them
	for _, f := range forms {
		if f.copied {
			copied++
		}
		for i := 1; i < len(f.words); i++ {
			if !f.supplied[i] {
				continue
			}
			before := strings.Join(f.words[:i], " ")
			if arguments[before] == nil {
				arguments[before] = map[string]bool{}
			}
			if arguments[before][f.words[i]] = true; len(arguments[before]) >= several {
				return true
			}
		}
	}
	return 4*copied >= 3*len(forms)
}

// haveKeywords reports whether two words are each in three quarters of the forms, as
// SELECT and FROM are.
func haveKeywords(forms map[string]*form, spread map[string]int) bool {
	keywords := 0
	for _, count := range spread {
		if count >= several && 4*count >= 3*len(forms) {
			keywords++
		}
	}
	return keywords >= 2
}

// recombine reports whether most forms of several words are made of other forms'
// words. Labels share a word here and there, so all of a form's words must be shared;
// but one is enough where most forms have a single example, as labels seldom do.
func recombine(forms map[string]*form, spread map[string]int) bool {
	var phrases, single, partly, wholly int
	for _, f := range forms {
		if len(f.words) < 2 {
			continue
		}
		if phrases++; f.examples == 1 {
			single++
		}
		if slices.ContainsFunc(f.words, func(word string) bool { return spread[word] > 1 }) {
			partly++
		}
		if !slices.ContainsFunc(f.words, func(word string) bool { return spread[word] == 1 }) {
			wholly++
		}
	}
	most := func(count int) bool { return count >= several && 2*count > phrases }
	return most(wholly) || most(single) && most(partly)
}
