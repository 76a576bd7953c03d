package notation

import "strings"

// lists is a syntax that writes each node between one kind of brackets, head first.
type lists struct {
	alphabet
	kind Kind
}

var (
	sExpressions = &lists{alphabet{brackets: "()", marks: "()", lispQuote: true}, SExpression}
	brackets     = &lists{alphabet{brackets: "[]", marks: "[]", prose: true}, Bracket}
)

func (l *lists) Kind() Kind { return l.kind }

func (l *lists) Recognises(form string) bool {
	rest, opens := strings.CutPrefix(form, l.brackets[:1])
	// Prose starts with a label, as in "[IN:X word". "[f(a), b]" is a list of calls.
	label, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	return opens && (!l.prose || !strings.ContainsAny(label, `(,'"{`))
}

func (l *lists) Parse(form string) ([]string, error) {
	var room [128]token
	tokens, err := l.read(room[:0], form)
	if err != nil {
		return nil, err
	}
	symbols := make([]string, len(tokens))
	for i, t := range tokens {
		symbols[i] = l.swapBrackets(t.text)
	}
	return symbols, nil
}

func (l *lists) Print(trees []Tree, h *Habits) string {
	p := printer{alphabet: &l.alphabet, habits: h, out: make([]byte, 0, 256)}
	for _, symbol := range AppendSymbols(make([]string, 0, 64), trees) {
		p.token(l.swapBrackets(symbol))
	}
	return string(p.out)
}

// swapBrackets exchanges the syntax's brackets and round ones, so that a lone round
// one among the words of a form in square brackets cannot be taken for structure.
func (l *lists) swapBrackets(token string) string {
	switch token {
	case l.brackets[:1]:
		return Open
	case l.brackets[1:]:
		return Close
	case Open:
		return l.brackets[:1]
	case Close:
		return l.brackets[1:]
	}
	return token
}
