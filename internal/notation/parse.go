package notation

import (
	"errors"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"
)

// The heads of nodes that a call notation writes without a name. No atom can
// be spelt like them.
const (
	groupHead  = "()"  // (a ; b)
	listHead   = "[]"  // [a, b]
	setHead    = "{}"  // {a, b}
	phraseHead = "(_)" // an argument of several items, as in f(a = b)
)

// Parse returns the symbols of a form.
func (n *Notation) Parse(form string) ([]string, error) {
	symbols, err := n.parse(form, false)
	if err != nil && n.Kind != Bracket {
		if loosely, looseErr := n.parse(form, true); looseErr == nil {
			return loosely, nil
		}
	}
	return symbols, err
}

func (n *Notation) parse(form string, loose bool) ([]string, error) {
	var room [128]token
	tokens, err := lex(room[:0], form, n.Kind, loose)
	if err != nil {
		return nil, err
	}
	if len(tokens) == 0 {
		return nil, errors.New("the form is empty")
	}
	if err := checkBalance(tokens, n.Kind); err != nil {
		return nil, err
	}
	if n.Kind == Call {
		p := callParser{tokens: tokens, symbols: make([]string, 0, len(tokens))}
		for len(p.tokens) > 0 {
			p.item()
		}
		return p.symbols, nil
	}
	symbols := make([]string, len(tokens))
	for i, t := range tokens {
		symbols[i] = t.text
		if n.Kind == Bracket {
			symbols[i] = swapBrackets(t.text)
		}
	}
	return symbols, nil
}

// swapBrackets exchanges square and round brackets, so that a lone round one
// among the words of a bracketed form cannot be taken for structure.
func swapBrackets(token string) string {
	switch token {
	case "[":
		return Open
	case "]":
		return Close
	case Open:
		return "["
	case Close:
		return "]"
	}
	return token
}

// closerOf returns the bracket that ends the one given, or "" if token opens nothing.
func closerOf(token string, kind Kind) string {
	switch {
	case token == "(" && kind != Bracket:
		return ")"
	case token == "[" && kind != SExpression:
		return "]"
	case token == "{" && kind == Call:
		return "}"
	}
	return ""
}

func isCloser(token string, kind Kind) bool {
	return token == ")" && kind != Bracket || token == "]" && kind != SExpression || token == "}" && kind == Call
}

func checkBalance(tokens []token, kind Kind) error {
	due := make([]string, 0, 16)
	for _, t := range tokens {
		if closer := closerOf(t.text, kind); closer != "" {
			if due = append(due, closer); len(due) > MaxDepth {
				return fmt.Errorf("the form nests deeper than %d brackets, which is the limit", MaxDepth)
			}
		} else if isCloser(t.text, kind) {
			if len(due) == 0 || due[len(due)-1] != t.text {
				return fmt.Errorf("unbalanced brackets: a %q closes nothing; remove it or open it", t.text)
			}
			due = due[:len(due)-1]
		}
	}
	if len(due) > 0 {
		return fmt.Errorf("unbalanced brackets: %d left open; add the missing %q", len(due), due[len(due)-1])
	}
	return nil
}

// callParser moves the names of calls inside their brackets and drops the
// commas between arguments. Its tokens are balanced.
type callParser struct {
	tokens  []token
	symbols []string
}

func (p *callParser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	return p.tokens[0].text
}

func (p *callParser) take() string {
	text := p.peek()
	p.tokens = p.tokens[1:]
	return text
}

func (p *callParser) item() {
	first := p.take()
	switch closer := closerOf(first, Call); {
	case closer != "":
		p.symbols = append(p.symbols, Open, first+closer)
		for p.peek() != closer {
			p.item()
		}
	case p.peek() == "(" && isName(first):
		p.take()
		p.symbols = append(p.symbols, Open, first)
		for more := p.peek() != ")"; more; {
			p.argument()
			if more = p.peek() == ","; more {
				p.take()
			}
		}
	default:
		p.symbols = append(p.symbols, first)
		return
	}
	p.take()
	p.symbols = append(p.symbols, Close)
}

func (p *callParser) argument() {
	start, items := len(p.symbols), 0
	for ; p.peek() != "," && p.peek() != ")"; items++ {
		p.item()
	}
	if items != 1 {
		p.symbols = append(slices.Insert(p.symbols, start, Open, phraseHead), Close)
	}
}

// isName tells the name of a call from an operator before a group.
func isName(atom string) bool {
	last, _ := utf8.DecodeLastRuneInString(atom)
	return unicode.IsLetter(last) || unicode.IsDigit(last) || unicode.IsMark(last) || last == '_' || last == '?'
}
