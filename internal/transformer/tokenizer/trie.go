package tokenizer

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// trie maps pieces to ids. Its nodes are numbered breadth first, so that each
// node's children follow those of the node before, and it loads without pointers.
type trie struct {
	labels   []byte  // the byte that leads to each node
	ids      []int32 // of the piece that ends at each node, or none
	children []node  // those of n are children[n] up to children[n+1]
}

type node = int32

const (
	root = 0
	none = -1 // no node, or no id
)

type piece struct {
	text string
	id   int32
}

// newTrie reorders pieces. Of those with the same text, the last counts.
func newTrie(pieces []piece) (trie, error) {
	for _, p := range pieces {
		if len(p.text) > maxPiece || p.id < 0 {
			return trie{}, fmt.Errorf("the token %.40q has a negative id or more than %d bytes", p.text, maxPiece)
		}
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return strings.Compare(a.text, b.text) })
	t := trie{labels: []byte{0}}
	// A level holds, for each node at one depth, the pieces that pass through it.
	for depth, level := 0, [][]piece{pieces}; len(level) > 0; depth++ {
		var next [][]piece
		for _, below := range level {
			id := int32(none)
			for len(below) > 0 && len(below[0].text) == depth {
				id, below = below[0].id, below[1:]
			}
			t.ids, t.children = append(t.ids, id), append(t.children, node(len(t.labels)))
			for len(below) > 0 {
				label, n := below[0].text[depth], 1
				for n < len(below) && below[n].text[depth] == label {
					n++
				}
				t.labels, next, below = append(t.labels, label), append(next, below[:n]), below[n:]
			}
		}
		level = next
	}
	t.children = append(t.children, node(len(t.labels)))
	return t, nil
}

func (t *trie) child(n node, label byte) node {
	first := t.children[n]
	if i := bytes.IndexByte(t.labels[first:t.children[n+1]], label); i >= 0 {
		return first + node(i)
	}
	return none
}

// walk returns the node that text leads to from n, or none.
func (t *trie) walk(n node, text string) node {
	for i := 0; i < len(text) && n != none; i++ {
		n = t.child(n, text[i])
	}
	return n
}

// longest returns the longest piece below n that text starts with. Its length
// is 0 if there is none.
func (t *trie) longest(n node, text []byte) (id int32, length int) {
	for i := 0; i < len(text) && n != none; i++ {
		if n = t.child(n, text[i]); n != none && t.ids[n] != none {
			id, length = t.ids[n], i+1
		}
	}
	return id, length
}
