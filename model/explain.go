package model

import (
	"slices"

	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/parser"
)

// An Explanation shows how the likeliest form came about, even a rejected one.
// None of its lists is null in JSON.
type Explanation struct {
	Words []Word `json:"words"`
	// Names lists the names and numbers that were found, from left to right.
	Names []Name `json:"names"`
	// Lessons has the ids of the lessons that the parse used. Where they reworded
	// the sentence, the words are those of the new wording. Those that all users share are negated.
	Lessons []int `json:"lessons"`
	// Symbols is the form as the network wrote it: with placeholders, and with
	// each node's head inside its bracket whatever the notation.
	Symbols []Symbol `json:"symbols"`
	// Tree is the form with its constants. Most forms have one root.
	Tree []Node `json:"tree"`
	// Nearest lists the training examples that are worded most like the sentence,
	// nearest first. A model that was saved without its examples has none.
	Nearest []Neighbour `json:"nearest,omitempty"`
	// Decided says that they are instead those that weighed most in the memory's choice.
	Decided bool `json:"decided,omitempty"`
}

// A Word is one input of the network.
type Word struct {
	// Read is normalised, and a placeholder such as <city0> for a name or number.
	Read  string `json:"read"`
	Typed string `json:"typed"`
	// Unknown says that it is among the result's unknown words.
	Unknown bool `json:"unknown"`
}

// A Name is a phrase that stands for a constant.
type Name struct {
	Phrase   string `json:"phrase"`
	Type     string `json:"type"`
	Constant string `json:"constant"`
	// Word is its index among the words.
	Word int `json:"word"`
}

// A Symbol is one output of the network.
type Symbol struct {
	Symbol      string  `json:"symbol"`
	Probability float32 `json:"probability"`
	// Attention has a weight for each word. What they lack of 1 went to the marks
	// at the sentence's ends. Of an ensemble, it is the first network's.
	Attention []float32 `json:"attention"`
}

// A Node is an operator with its arguments, or an atom. A bracket that starts
// with no atom has an empty label.
type Node struct {
	Label    string `json:"label"`
	Children []Node `json:"children,omitempty"`
}

// A Neighbour is a training example.
type Neighbour struct {
	Sentence string `json:"sentence"`
	Form     string `json:"form"`
	// Similarity is 1 for the same wording with any names, and 0 for no shared word.
	// A memory's is the cosine of the two sentences' vectors.
	Similarity float64 `json:"similarity"`
}

// neighbours is the most training examples in an explanation.
const neighbours = 3

func (m *Model) explain(h *parser.Hypothesis, unknown []string) *Explanation {
	contents := m.parser().Contents()
	trees, _ := contents.Pipeline.Trees(h.Form) // a form that cannot be read back has no tree
	e := &Explanation{Names: []Name{}, Lessons: append([]int{}, slices.Compact(slices.Sorted(slices.Values(h.Lessons)))...), Symbols: []Symbol{}, Tree: nodes(trees)}
	for i, word := range h.Reading.Words {
		typed := h.Reading.Surface[i]
		e.Words = append(e.Words, Word{word, typed, slices.Contains(unknown, typed)})
	}
	for _, a := range h.Reading.Arguments {
		e.Names = append(e.Names, Name{a.Phrase, a.Type, a.Constant, a.Word})
	}
	for i, symbol := range h.Symbols {
		e.Symbols = append(e.Symbols, Symbol{symbol, h.Probabilities[i], h.Attention[i]})
	}
	nearest := contents.Deciding(h, neighbours)
	if e.Decided = len(nearest) > 0; !e.Decided {
		nearest = contents.Nearest(h.Reading, neighbours)
	}
	for _, n := range nearest {
		e.Nearest = append(e.Nearest, Neighbour{n.Sentence, n.Form, n.Similarity})
	}
	return e
}

func nodes(trees []notation.Tree) []Node {
	converted := make([]Node, len(trees))
	for i, t := range trees {
		switch {
		case t.IsAtom():
			converted[i].Label = t.Atom
		case t.Head() != "":
			converted[i] = Node{t.Head(), nodes(t.Items[1:])}
		default:
			converted[i].Children = nodes(t.Items)
		}
	}
	return converted
}
