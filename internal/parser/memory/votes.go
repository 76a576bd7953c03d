package memory

import (
	"slices"

	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/language/vocab"
)

// head returns the symbol after the first bracket.
func (f frame) head() int32 {
	if len(f.Before) < 2 {
		return vocab.Unknown
	}
	return f.Before[1]
}

// A RootVote is a remembered sentence's say in a root.
type RootVote struct {
	// Evidence has the example -1 for a name.
	decoder.Evidence
	// Symbols are those of its form that lie on no word.
	Symbols []int32
}

// RootVotes returns the votes on a sentence's root. With Words, it gives a memory's estimates as
// they are, for a search of the caller's own over forms that are a head and a row of nodes.
func (r *Recaller) RootVotes(s *decoder.Sentence) (votes []RootVote) {
	r.solveSentence(key{s.Vector, sentenceSpelling(s.Words)})
	for i, neighbour := range r.sentence.neighbours {
		f, example := r.Frames[r.Roots[neighbour]], int(neighbour)
		if example >= r.Given {
			example = -1
		}
		evidence := decoder.Evidence{Example: example, Weight: r.sentence.weights.Row(0)[i], Similarity: r.sentence.cosines.Row(0)[neighbour]}
		votes = append(votes, RootVote{evidence, slices.Concat(f.Before, f.After)})
	}
	return votes
}

// Words tells vote of the remembered words' say in each word of a sentence, if the root
// had the given head: the head of the node that it lies in, or -1, and whether it begins that.
func (r *Recaller) Words(s *decoder.Sentence, head int32, vote func(word int, node int32, begins bool, weight float32)) {
	if r.words.count == 0 || len(s.Words) == 0 {
		return
	}
	if r.compared != s {
		r.word.compare(r.keysOf(s))
		r.compared = s
	}
	r.gatherWords(r.wordHeads, head)
	r.word.solve(r.wordHeads, head, otherRoot)
	type place struct {
		node   int32
		begins bool
	}
	var places []place
	numbers := make([]int32, len(r.word.neighbours))
	for i, neighbour := range r.word.neighbours {
		t, node := &r.Tags[r.wordTags[neighbour]], int32(-1)
		if len(t.Path) > 0 {
			node = r.Frames[t.Path[0]].head()
		}
		own := place{node, t.Open == 0}
		numbers[i] = placeIn(&places, own, func(p place) bool { return p == own })
	}
	sums := make([]float32, len(places))
	for word := range s.Words {
		clear(sums)
		for i, weight := range r.word.weights.Row(word) {
			sums[numbers[i]] += weight
		}
		for i, p := range places {
			vote(word, p.node, p.begins, sums[i])
		}
	}
}

// Thin forgets the words of some examples, so that about so many are left. It keeps
// those that have a tag which few others have.
func (l *Layout) Thin(words int) {
	const few = 40
	stride, seen := max(1, l.Words/words), map[int32]int{}
	for i, tags := range l.WordTags {
		if i%stride != 0 && !slices.ContainsFunc(tags, func(t int32) bool { return seen[t] < few }) {
			l.Words, l.WordTags[i] = l.Words-len(tags), []int32{}
		}
		for _, t := range l.WordTags[i] {
			seen[t]++
		}
	}
}
