package induce

import (
	"slices"

	"github.com/purport/purport/internal/lesson/rewrite"
)

type span = rewrite.Span

// A Link joins a span of a new sentence to one of its known side.
type Link struct{ New, Known span }

// Differences returns what is left of two sequences, in order, once their longest
// common subsequence is taken out. Either side of a difference may be empty.
func Differences[T any](a, b []T, same func(T, T) bool) []Link {
	common := make([][]int16, len(a)+1) // of a[i:] and b[j:]
	for i := len(a); i >= 0; i-- {
		common[i] = make([]int16, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			if same(a[i], b[j]) {
				common[i][j] = common[i+1][j+1] + 1
			} else {
				common[i][j] = max(common[i+1][j], common[i][j+1])
			}
		}
	}
	var links []Link
	for i, j := 0, 0; i < len(a) || j < len(b); {
		agree := func() bool { return i < len(a) && j < len(b) && same(a[i], b[j]) }
		if agree() {
			i, j = i+1, j+1
			continue
		}
		fromA, fromB := i, j
		for (i < len(a) || j < len(b)) && !agree() {
			if j == len(b) || i < len(a) && common[i+1][j] >= common[i][j+1] {
				i++
			} else {
				j++
			}
		}
		links = append(links, Link{span{From: fromA, To: i}, span{From: fromB, To: j}})
	}
	return links
}

func differences(a, b rewrite.Sentence) []Link {
	return Differences(a.Units, b.Units, rewrite.Unit.Same)
}

// blocks returns the runs that two sentences share, wherever they lie. It takes
// the longest first, and returns them in the order of the first sentence.
func blocks(a, b rewrite.Sentence) []Link {
	var links []Link
	usedA, usedB := make([]bool, len(a.Units)), make([]bool, len(b.Units))
	for {
		var best Link
		run := make([]int, len(b.Units)+1) // that ends before each unit of b
		for i, u := range a.Units {
			for j, v := range slices.Backward(b.Units) {
				if run[j+1] = 0; !usedA[i] && !usedB[j] && u.Same(v) {
					run[j+1] = run[j] + 1
				}
				if n := run[j+1]; n > best.New.Len() {
					best = Link{span{From: i + 1 - n, To: i + 1}, span{From: j + 1 - n, To: j + 1}}
				}
			}
		}
		if best.New.Len() == 0 {
			slices.SortFunc(links, func(x, y Link) int { return x.New.From - y.New.From })
			return links
		}
		for k := range best.New.Len() {
			usedA[best.New.From+k], usedB[best.Known.From+k] = true, true
		}
		links = append(links, best)
	}
}

func has(units []rewrite.Unit, u rewrite.Unit) bool { return slices.ContainsFunc(units, u.Same) }

func sameWording(a, b rewrite.Sentence) bool {
	return slices.EqualFunc(a.Units, b.Units, rewrite.Unit.Same)
}
