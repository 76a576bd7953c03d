package notation

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// callSyntax writes a node's head before its bracket, as FunQL and Prolog do.
type callSyntax struct{ alphabet }

var calls = &callSyntax{alphabet{brackets: "()[]{}", marks: "()[]{},;", operators: comparison, clinging: ",("}}

// The heads of nodes that a call notation writes without a name. No atom can
// be spelt like them.
const (
	groupHead  = "()"  // (a ; b)
	listHead   = "[]"  // [a, b]
	setHead    = "{}"  // {a, b}
	phraseHead = "(_)" // an argument of several items, as in f(a = b)
)

func (*callSyntax) Kind() Kind { return Call }

func (*callSyntax) Recognises(form string) bool {
	return strings.ContainsAny(form, "([{") && !sExpressions.Recognises(form) && !brackets.Recognises(form)
}

func (c *callSyntax) Parse(form string) ([]string, error) {
	var room [128]token
	tokens, err := c.read(room[:0], form)
	if err != nil {
		return nil, err
	}
	p := callParser{tokens: tokens, symbols: make([]string, 0, len(tokens))}
	for len(p.tokens) > 0 {
		p.item()
	}
	return p.symbols, nil
}

func (c *callSyntax) Print(trees []Tree, h *Habits) string {
	p := printer{alphabet: &c.alphabet, habits: h, out: make([]byte, 0, 256)}
	p.calls(trees, "")
	return string(p.out)
}

func (p *printer) calls(items []Tree, separator string) {
	enclose := func(brackets string, items []Tree, separator string) {
		p.token(brackets[:1])
		p.calls(items, separator)
		p.token(brackets[1:])
	}
	for i, item := range items {
		if i > 0 && separator != "" {
			p.token(separator)
		}
		switch head := item.Head(); {
		case item.IsAtom():
			p.token(item.Atom)
		case head == "":
			enclose("()", item.Items, "")
		case head == groupHead, head == listHead, head == setHead:
			enclose(head, item.Items[1:], "")
		case head == phraseHead:
			p.calls(item.Items[1:], "")
		default:
			p.token(head)
			enclose("()", item.Items[1:], ",")
		}
	}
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
	switch closer := calls.closerOf(first); {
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
