package chart

import (
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// longestAnchor is the most tokens that can name one string.
const longestAnchor = 8

// anchor is a constant that tokens[start:end] name.
type anchor struct {
	start, end int
	node       kb.Node
}

func findAnchors(tokens []english.Token, graph *kb.Graph) []anchor {
	named := map[string][]kb.Node{}
	for _, node := range graph.Names() {
		if normal := english.Normal(english.Tokenize(node.Text)); normal != "" {
			named[normal] = append(named[normal], node)
		}
	}
	var anchors []anchor
	for start := range tokens {
		for end := start + 1; end <= min(len(tokens), start+longestAnchor); end++ {
			if !bounds(tokens, start, -1) || !bounds(tokens, end-1, +1) {
				continue
			}
			for _, node := range named[english.Normal(tokens[start:end])] {
				anchors = append(anchors, anchor{start, end, node})
			}
		}
	}
	for start := 0; start < len(tokens); {
		node, length := readQuantity(tokens, start)
		if length > 0 {
			anchors = append(anchors, anchor{start, start + length, node})
		}
		start += max(1, length)
	}
	return anchors
}

// bounds reports whether an anchor can stop at token i on one side. The
// authors' tokeniser kept "task2032.pdf" whole, so its parts anchor nothing.
func bounds(tokens []english.Token, i, side int) bool {
	dot := english.At(tokens, i+side)
	afterDot := english.At(tokens, i+side+1)
	glued := dot.Text == "." && !dot.Spaced && !afterDot.Spaced && afterDot.Part == english.Content
	return tokens[i].Part != english.Punctuation && !glued
}

func readQuantity(tokens []english.Token, i int) (kb.Node, int) {
	if date, length := english.ReadDate(tokens, i); length > 0 {
		return kb.DateNode(date.Year, date.Month, date.Day), length
	}
	if minutes, length := english.Clock(tokens, i); length > 0 {
		return kb.ClockNode(minutes), length
	}
	number, _, length := english.Number(tokens, i)
	return kb.NumberNode(number), length
}
