package notation

import (
	"slices"
	"strings"
)

// Children returns the children of a node, given the items after its head. Where
// "," or ";" stands between them, a child may have several items.
func Children(items []Tree) (children [][]Tree, separator string) {
	for _, separator := range []string{";", ","} { // the looser first
		isSeparator := func(t Tree) bool { return t.Atom == separator }
		for at := slices.IndexFunc(items, isSeparator); at >= 0; at = slices.IndexFunc(items, isSeparator) {
			children, items = append(children, items[:at]), items[at+1:]
		}
		if children != nil {
			return append(children, items), separator
		}
	}
	return slices.Collect(slices.Chunk(items, 1)), ""
}

// EachNode calls visit with the head and other items of each node, from the leaves
// up. The top level comes last, with the head "".
func EachNode(trees []Tree, visit func(head string, items []Tree)) {
	eachInnerNode(trees, visit)
	visit("", trees)
}

func eachInnerNode(trees []Tree, visit func(head string, items []Tree)) {
	for _, t := range trees {
		if eachInnerNode(t.Items, visit); t.Head() != "" {
			visit(t.Head(), t.Items[1:])
		}
	}
}

// ComparePrinted orders two children by the bytes of their printed text.
func (n *Notation) ComparePrinted(a, b []Tree) int {
	return strings.Compare(n.Syntax().Print(a, &n.Habits), n.Syntax().Print(b, &n.Habits))
}

// SortPrinted returns symbols with the children of the given heads in the order of
// ComparePrinted. Unlike Canonical, it drops none.
func (n *Notation) SortPrinted(symbols, heads []string) []string {
	if len(heads) == 0 {
		return symbols
	}
	trees := Trees(symbols)
	EachNode(trees, func(head string, items []Tree) {
		if slices.Contains(heads, head) {
			children, separator := Children(slices.Clone(items))
			slices.SortStableFunc(children, n.ComparePrinted)
			setChildren(items, children, separator)
		}
	})
	return AppendSymbols(make([]string, 0, len(symbols)), trees)
}

// setChildren undoes Children, into items.
func setChildren(items []Tree, children [][]Tree, separator string) {
	items = items[:0]
	for i, child := range children {
		if i > 0 && separator != "" {
			items = append(items, Tree{Atom: separator})
		}
		items = append(items, child...)
	}
}
