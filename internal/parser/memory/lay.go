package memory

import (
	"slices"

	"github.com/purport/purport/internal/language/vocab"
)

// A frame is what a node writes before and after the parts that come from the
// sentence: its bracket and head, and any constants.
type frame struct {
	Before []int32 `json:"before,omitempty"`
	After  []int32 `json:"after,omitempty"`
}

// plain reports whether a frame is one decision. A longer one, as in λ-calculus, holds
// several, which a network makes apart and so in new combinations.
func (f frame) plain() bool {
	const mostConstants = 2
	return len(slices.DeleteFunc(slices.Concat(f.Before, f.After), func(id int32) bool { return id == vocab.Open || id == vocab.Close })) <= mostConstants
}

// A node is a part of a form that lies on some words. Without children it is one word,
// which the form repeats.
type node struct {
	frame
	from, to int
	children []node
}

// lay puts a form on its sentence. It reports false if the form repeats words in
// another order, when the root's frame is the whole form.
func lay(symbols, copies []int32) (root node, ok bool) {
	l := layer{symbols: symbols, copies: copies, ordered: true}
	root = l.items(0, len(symbols))
	if !l.ordered {
		return node{frame: frame{Before: symbols}}, false
	}
	if len(root.children) == 1 && root.children[0].children != nil {
		only := root.children[0]
		only.frame = frame{slices.Concat(root.Before, only.Before), slices.Concat(only.After, root.After)}
		return only, true
	}
	return root, true
}

// writable reports whether all constants are in a vocabulary of that size.
func (n node) writable(symbols int) bool {
	return !slices.ContainsFunc(slices.Concat(n.Before, n.After), func(id int32) bool { return id < vocab.Reserved || int(id) >= symbols && id < TaughtSymbols }) &&
		!slices.ContainsFunc(n.children, func(child node) bool { return !child.writable(symbols) })
}

// A layer goes through a form and its sentence together.
type layer struct {
	symbols, copies []int32
	word            int // the first that is still free
	ordered         bool
}

// items lays the symbols of some whole items. Constants between two that lie on words
// join the frame of the second.
func (l *layer) items(from, to int) (n node) {
	var constants []int32
	for at := from; at < to; {
		end := at + vocab.ItemLength(l.symbols[at:to])
		child := l.item(at, end)
		switch {
		case child.from == child.to:
			constants = append(constants, l.symbols[at:end]...)
		case len(n.children) == 0:
			n.Before, n.from, n.children = constants, child.from, []node{child}
		case child.children == nil && constants != nil:
			n.children = append(n.children, node{frame{Before: constants}, child.from, child.to, []node{child}})
		default:
			child.Before = append(constants, child.Before...)
			n.children = append(n.children, child)
		}
		if at = end; child.from < child.to {
			n.to, constants = child.to, nil
		}
	}
	if n.After = constants; len(n.children) == 0 {
		n.frame = frame{Before: constants}
	}
	return n
}

// item returns a node that covers no words for a constant.
func (l *layer) item(from, to int) node {
	if l.symbols[from] == vocab.Open {
		n := l.items(from+1, to-1)
		n.frame = frame{append([]int32{vocab.Open}, n.Before...), append(n.After, vocab.Close)}
		return n
	}
	if from > 0 && l.symbols[from-1] == vocab.Open || !slices.Contains(l.copies, l.symbols[from]) {
		return node{}
	}
	// Of equal words, take the one after which the sentence follows the form furthest.
	best, longest := -1, 0
	for word := l.word; word < len(l.copies); word++ {
		length := 0
		for word+length < len(l.copies) && from+length < len(l.symbols) && l.copies[word+length] == l.symbols[from+length] {
			length++
		}
		if length > longest {
			best, longest = word, length
		}
	}
	if best < 0 {
		l.ordered = false
		return node{}
	}
	l.word = best + 1
	return node{from: best, to: best + 1}
}

// A tag says where a word lies in a form.
type tag struct {
	// Path has the frames of the nodes above it, from below the root down. The first
	// Open of them began at an earlier word.
	Path   []int32 `json:"path,omitempty"`
	Open   int     `json:"open,omitempty"`
	Copied bool    `json:"copied,omitempty"`
}

// tagOf returns the tag of a word under a root, given the numbering of frames.
func (n node) tagOf(word int, number func(frame) int32) (t tag) {
	for {
		i := slices.IndexFunc(n.children, func(child node) bool { return child.from <= word && word < child.to })
		if t.Copied = i >= 0; i < 0 || n.children[i].children == nil {
			return t
		}
		n = n.children[i]
		if t.Path = append(t.Path, number(n.frame)); n.from < word {
			t.Open++
		}
	}
}

// follows reports whether the nodes that a tag continues are those of the word before.
func (t *tag) follows(previous *tag) bool {
	return t.Open <= len(previous.Path) && slices.Equal(t.Path[:t.Open], previous.Path[:t.Open])
}

// write undoes lay and tagOf. It yields each symbol with the word that it belongs to,
// or -1 for those of the root.
func write(frames []frame, root int32, tags []*tag, copies []int32, yield func(symbol int32, word int, copied bool)) {
	constants := func(symbols []int32, word int) {
		for _, symbol := range symbols {
			yield(symbol, word, false)
		}
	}
	var path []int32
	closeTo := func(depth, word int) {
		for _, f := range slices.Backward(path[depth:]) {
			constants(frames[f].After, word)
		}
	}
	constants(frames[root].Before, -1)
	for word, t := range tags {
		closeTo(t.Open, word-1)
		for _, f := range t.Path[t.Open:] {
			constants(frames[f].Before, word)
		}
		if path = t.Path; t.Copied {
			yield(copies[word], word, true)
		}
	}
	closeTo(0, len(tags)-1)
	constants(frames[root].After, -1)
}
