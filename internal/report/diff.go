package report

import (
	"slices"

	"github.com/purport/purport/internal/language/notation"
)

// A change says how a node differs from the other tree. It is a CSS class too.
type change string

const (
	same  change = "same"
	only  change = "only"  // the other tree lacks it
	moved change = "moved" // the other tree has it under another node
)

// A node is one line of a tree's outline.
type node struct {
	Label  string
	Depth  int
	Change change

	head    bool
	text    string // the whole subtree, printed
	size    int    // of the subtree
	parent  int    // or -1
	partner int    // in the other tree, or -1
}

// A row sets a node of the expected form beside one of the parsed form. Either may be nil.
type row struct{ Expected, Parsed *node }

// outline appends the trees' nodes, each before its children.
func outline(nodes []node, trees []notation.Tree, parent int, n *notation.Notation) []node {
	depth := 0
	if parent >= 0 {
		depth = nodes[parent].Depth + 1
	}
	for _, t := range trees {
		at, label, children := len(nodes), t.Atom, t.Items
		if t.Head() != "" {
			label, children = t.Head(), children[1:]
		} else if !t.IsAtom() {
			label = "( )"
		}
		text := n.Print(notation.AppendSymbols(nil, []notation.Tree{t}))
		nodes = append(nodes, node{Label: label, Depth: depth, Change: only, head: t.Head() != "", text: text, parent: parent, partner: -1})
		nodes = outline(nodes, children, at, n)
		nodes[at].size = len(nodes) - at
	}
	return nodes
}

// diff marks the changes between two outlines and lays them side by side. A
// subtree that both have takes one row.
func diff(expected, parsed []node) (rows []row) {
	align(expected, parsed)
	for i := range expected {
		if j := expected[i].partner; j >= 0 {
			expected[i].Change = moved
			if above := sharedAncestor(expected, i); above < 0 && sharedAncestor(parsed, j) < 0 ||
				above >= 0 && expected[above].partner == sharedAncestor(parsed, j) {
				expected[i].Change = same
			}
			parsed[j].Change = expected[i].Change
		}
	}
	for i, j := 0, 0; i < len(expected) || j < len(parsed); {
		var r row
		if i < len(expected) && expected[i].partner < 0 {
			r.Expected, i = &expected[i], i+1
		}
		if j < len(parsed) && parsed[j].partner < 0 {
			r.Parsed, j = &parsed[j], j+1
		}
		if r == (row{}) {
			left, right, size := expected[i], parsed[j], 1
			if left.text == right.text && unchanged(expected[i+1:i+left.size]) && unchanged(parsed[j+1:j+right.size]) {
				left.Label, right.Label, size = left.text, right.text, left.size
			}
			r, i, j = row{&left, &right}, i+size, j+size
		}
		rows = append(rows, r)
	}
	return rows
}

func unchanged(nodes []node) bool {
	return !slices.ContainsFunc(nodes, func(n node) bool { return n.Change != same })
}

// sharedAncestor returns the nearest node above node i that has a partner, or -1.
func sharedAncestor(nodes []node, i int) int {
	for i = nodes[i].parent; i >= 0 && nodes[i].partner < 0; {
		i = nodes[i].parent
	}
	return i
}

// align pairs equal labels in order, as a longest common subsequence does. It
// prefers pairs that also agree on their subtree, their parent and their depth.
func align(a, b []node) {
	worth := func(x, y *node) (points int32) {
		if x.Label != y.Label {
			return 0
		}
		for _, agrees := range [...]bool{true, x.text == y.text, x.Depth == y.Depth, x.parent >= 0 && y.parent >= 0 && a[x.parent].Label == b[y.parent].Label} {
			if agrees {
				points++
			}
		}
		return points
	}
	width := len(b) + 1
	best := make([]int32, (len(a)+1)*width) // for a[i:] and b[j:]
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			at := i*width + j
			best[at] = max(best[at+1], best[at+width], best[at+width+1]+worth(&a[i], &b[j]))
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch at, points := i*width+j, worth(&a[i], &b[j]); {
		case points > 0 && best[at] == best[at+width+1]+points:
			a[i].partner, b[j].partner = j, i
			i, j = i+1, j+1
		case best[at] == best[at+width]:
			i++
		default:
			j++
		}
	}
}
