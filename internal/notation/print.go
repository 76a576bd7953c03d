package notation

import "strings"

// Print writes symbols as the training data would. Brackets that do not
// balance are repaired as by Trees.
func (n *Notation) Print(symbols []string) string {
	p := printer{Notation: n}
	p.out.Grow(8 * len(symbols))
	p.items(Trees(symbols), "")
	return p.out.String()
}

type printer struct {
	*Notation
	out      strings.Builder
	previous string // the class of the last token
}

func (p *printer) items(items []Tree, separator string) {
	for i, item := range items {
		if i > 0 && separator != "" {
			p.token(separator)
		}
		switch {
		case item.IsAtom() && p.Kind == Bracket:
			p.token(swapBrackets(item.Atom))
		case item.IsAtom():
			p.token(item.Atom)
		case p.Kind == Call:
			p.call(item)
		case p.Kind == Bracket:
			p.enclose("[]", item.Items, "")
		default:
			p.enclose("()", item.Items, "")
		}
	}
}

func (p *printer) call(node Tree) {
	switch head := node.Head(); head {
	case "":
		p.enclose("()", node.Items, "")
	case groupHead, listHead, setHead:
		p.enclose(head, node.Items[1:], "")
	case phraseHead:
		p.items(node.Items[1:], "")
	default:
		p.token(head)
		p.enclose("()", node.Items[1:], ",")
	}
}

func (p *printer) enclose(brackets string, items []Tree, separator string) {
	p.token(brackets[:1])
	p.items(items, separator)
	p.token(brackets[1:])
}

func (p *printer) token(text string) {
	class := classOf(text)
	if p.previous != "" && p.spaced(p.previous, class) {
		p.out.WriteByte(' ')
	}
	p.out.WriteString(text)
	p.previous = class
}

func (p *printer) spaced(left, right string) bool {
	marks := p.Kind.marks()
	leftIsMark, rightIsMark := strings.Contains(marks, left), strings.Contains(marks, right)
	operator := func(class string) bool { return p.Kind == Call && strings.ContainsAny(class, comparison) }
	if !leftIsMark && !rightIsMark && operator(left) == operator(right) {
		return true // they would run together
	}
	if spaced, seen := p.Spaces[left+" "+right]; seen {
		return spaced
	}
	tight := closerOf(left, p.Kind) != "" || isCloser(right, p.Kind) || p.Kind == Call && (right == "," || right == "(")
	return p.Padded || !tight
}
