package notation

import (
	"slices"
	"strings"
)

// Tree is an atom, or a bracketed node whose first item is usually its head.
type Tree struct {
	Atom  string
	Items []Tree
}

// IsAtom reports whether t is a leaf.
func (t Tree) IsAtom() bool { return t.Atom != "" }

// Head returns the atom that a node starts with, or "".
func (t Tree) Head() string {
	if len(t.Items) == 0 {
		return ""
	}
	return t.Items[0].Atom
}

// Trees returns the top-level items of any symbols. A ")" that closes nothing
// is dropped, and brackets left open are closed at the end.
func Trees(symbols []string) []Tree {
	// Finished nodes move from the stack to one arena, which never grows.
	stack, arena := make([]Tree, 0, len(symbols)), make([]Tree, 0, len(symbols))
	starts := make([]int, 0, 16)
	closeNode := func() {
		start, from := starts[len(starts)-1], len(arena)
		arena = append(arena, stack[start:]...)
		stack = append(stack[:start], Tree{Items: slices.Clip(arena[from:])})
		starts = starts[:len(starts)-1]
	}
	for _, symbol := range symbols {
		switch {
		case symbol == Open:
			starts = append(starts, len(stack))
		case symbol == Close && len(starts) > 0:
			closeNode()
		case symbol != Close && symbol != "":
			stack = append(stack, Tree{Atom: symbol})
		}
	}
	for len(starts) > 0 {
		closeNode()
	}
	return stack
}

// AppendSymbols appends the symbols of trees: it undoes Trees.
func AppendSymbols(symbols []string, trees []Tree) []string {
	for _, t := range trees {
		if t.IsAtom() {
			symbols = append(symbols, t.Atom)
		} else {
			symbols = append(AppendSymbols(append(symbols, Open), t.Items), Close)
		}
	}
	return symbols
}

// Canonical sorts the children of unordered operators, from the leaves up.
// Equal children of "and" and "or" count once. The operators "," and ";" stand
// between their children, as in Prolog.
func Canonical(symbols, unordered []string) []string {
	return AppendSymbols(make([]string, 0, len(symbols)), sortItems(Trees(symbols), unordered))
}

func sortItems(items []Tree, unordered []string) []Tree {
	for i, item := range items {
		if len(item.Items) == 0 {
			continue
		}
		head, children := item.Head(), item.Items
		if head == "" {
			sortItems(children, unordered)
			continue
		}
		children = sortItems(children[1:], unordered)
		if slices.Contains(unordered, head) {
			slices.SortFunc(children, compare)
			if head == "and" || head == "or" {
				children = slices.CompactFunc(children, func(a, b Tree) bool { return compare(a, b) == 0 })
			}
		}
		items[i].Items = item.Items[:1+len(children)]
	}
	sortInfix(items, unordered)
	return items
}

// sortInfix sorts, in place, the runs of items between unordered separators.
func sortInfix(items []Tree, unordered []string) {
	if !slices.Contains(unordered, ",") && !slices.Contains(unordered, ";") {
		return
	}
	runs, separator := Children(slices.Clone(items))
	if separator == "" {
		return
	}
	for _, run := range runs {
		sortInfix(run, unordered)
	}
	if slices.Contains(unordered, separator) {
		slices.SortFunc(runs, compareItems)
	}
	setChildren(items, runs, separator)
}

func compare(a, b Tree) int {
	if a.IsAtom() || b.IsAtom() {
		return strings.Compare(a.Atom, b.Atom)
	}
	return compareItems(a.Items, b.Items)
}

func compareItems(a, b []Tree) int { return slices.CompareFunc(a, b, compare) }
