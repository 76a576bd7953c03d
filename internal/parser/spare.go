package parser

import (
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/text"
)

// spare returns a reworded sentence with the user's own words again wherever its form copies
// it, or "" if those were not changed. A rule for "ping" must leave "ping pong balls" alone.
func spare(typed string, h *Hypothesis) string {
	reworded, copied := h.Reading.Text, h.copied()
	if !slices.Contains(copied, true) {
		return ""
	}
	before, after := text.Tokenize(typed), text.Tokenize(reworded)
	inCopy := func(t text.Token) bool {
		for word, span := range h.Reading.Spans {
			if span.Start < t.End && t.Start < span.End {
				return copied[word]
			}
		}
		return false
	}
	var spared strings.Builder
	done := 0
	for _, d := range differences(before, after) {
		changed := after[d.after[0]:d.after[1]]
		if len(changed) == 0 || d.before[0] == d.before[1] {
			continue
		}
		// The new word may itself have ended the text, if the sentence has that already.
		near := changed
		if slices.ContainsFunc(after[:d.after[0]], func(t text.Token) bool { return t.Word == changed[0].Word }) {
			near = after[max(0, d.after[0]-1):min(len(after), d.after[1]+1)]
		}
		if slices.ContainsFunc(near, inCopy) {
			spared.WriteString(reworded[done:changed[0].Start] + typed[before[d.before[0]].Start:before[d.before[1]-1].End])
			done = changed[len(changed)-1].End
		}
	}
	if done == 0 {
		return ""
	}
	return spared.String() + reworded[done:]
}

// A difference is a run of one sentence's words, and what another has in their place.
type difference struct{ before, after [2]int }

// differences returns what lies between the words of a longest common subsequence.
func differences(a, b []text.Token) (all []difference) {
	common := make([][]int, len(a)+1) // of the words from there on
	for i := len(a); i >= 0; i-- {
		common[i] = make([]int, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			if common[i][j] = max(common[i+1][j], common[i][j+1]); a[i].Word == b[j].Word {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(a) || j < len(b); i, j = i+1, j+1 {
		fromA, fromB := i, j
		for (i < len(a) || j < len(b)) && (i >= len(a) || j >= len(b) || a[i].Word != b[j].Word) {
			if j >= len(b) || i < len(a) && common[i+1][j] >= common[i][j+1] {
				i++
			} else {
				j++
			}
		}
		if i > fromA || j > fromB {
			all = append(all, difference{[2]int{fromA, i}, [2]int{fromB, j}})
		}
	}
	return all
}

// CopiesOtherThan reports whether the form copies words in whose place another sentence has others.
func (h *Hypothesis) CopiesOtherThan(other string) bool { return spare(other, h) != "" }
