package echo

import (
	"slices"
	"strings"
	"unicode"

	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/text"
)

// Forms often cut words that sentences write as one: "5 pm", "today 's", "7 : 15".
// No decoder that points at words could write those. Where the examples show it, both
// sides are therefore cut into runs of letters and of digits.

// learnJoints returns the value of Echo.Joints.
func learnJoints(samples []corpus.Sample) map[string]string {
	votes := map[string]map[string]int{}
	for _, s := range samples {
		var leaves []string
		for _, leaf := range notation.Leaves(s.Symbols) {
			leaves = append(leaves, leaf)
		}
		prose := strings.Join(leaves, " ")
		typed, written := cut(s.Text, s.Tokens), cut(prose, text.Tokenize(prose))
		if !slices.EqualFunc(typed, written, func(a, b text.Token) bool { return a.Word == b.Word }) {
			continue
		}
		for i := 1; i < len(typed); i++ {
			between := s.Text[typed[i-1].End:typed[i].Start]
			if slices.ContainsFunc(s.Tokens, func(t text.Token) bool { return t.Start < typed[i].Start && typed[i].Start < t.End }) {
				kind := jointKind(typed[i-1].Word, between, typed[i].Word)
				if votes[kind] == nil {
					votes[kind] = map[string]int{}
				}
				votes[kind][prose[written[i-1].End:written[i].Start]]++
			}
		}
	}
	var joints map[string]string
	for kind, counts := range votes {
		total := 0
		for _, count := range counts {
			total += count
		}
		for written, count := range counts {
			if 2*count > total && strings.Contains(written, " ") {
				if joints == nil {
					joints = map[string]string{}
				}
				joints[kind] = written
			}
		}
	}
	return joints
}

// jointKind describes the place between two runs, such as "0:0" for "7:15". What
// follows an apostrophe is kept, since "today's" may be cut and "can't" not.
func jointKind(before, between, after string) string {
	shape := func(run string) string {
		if strings.ContainsFunc(run, unicode.IsDigit) {
			return "0"
		}
		return "a"
	}
	if between == "'" || between == "’" {
		return shape(before) + "'" + after
	}
	return shape(before) + between + shape(after)
}

// Cut returns the tokens of a text as the model reads them. It takes nil.
func (e *Echo) Cut(sentence string, tokens []text.Token) []text.Token {
	if e == nil || len(e.Joints) == 0 {
		return tokens
	}
	return cut(sentence, tokens)
}

// cut divides each token into its runs of letters and of digits. One with fewer than
// two, such as "c++" or "-5", stays whole.
func cut(sentence string, tokens []text.Token) (runs []text.Token) {
	for _, token := range tokens {
		from, previous := len(runs), other
		for i, r := range sentence[token.Start:token.End] {
			at, class := token.Start+i, classOf(r)
			if previous != other && class != previous {
				runs[len(runs)-1].End = at
			}
			if class != other && class != previous {
				runs = append(runs, text.Token{Start: at, End: token.End})
			}
			previous = class
		}
		if len(runs) < from+2 {
			runs = append(runs[:from], token)
			continue
		}
		runs[from].Start, runs[len(runs)-1].End = token.Start, token.End
		for i := from; i < len(runs); i++ {
			runs[i].Word = text.Fold(strings.TrimSuffix(sentence[runs[i].Start:runs[i].End], "."))
		}
	}
	return runs
}

type characterClass int

const (
	other characterClass = iota
	letter
	digit
)

func classOf(r rune) characterClass {
	switch {
	case unicode.IsDigit(r):
		return digit
	case unicode.IsLetter(r), unicode.IsMark(r):
		return letter
	}
	return other
}
