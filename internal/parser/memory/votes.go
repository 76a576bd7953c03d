package memory

import (
	"slices"

	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/language/vocab"
)

// A Voter gives a memory's estimates as they are, for a search of the caller's own over
// forms that are a head and a row of nodes. It serves one goroutine.
type Voter struct {
	*recaller
	wordHeads []int32 // of each word's root
	compared  *decoder.Sentence
}

// NewVoter returns a voter.
func (m *Memory) NewVoter() *Voter {
	v := &Voter{recaller: m.newRecaller()}
	for _, root := range m.wordRoots {
		v.wordHeads = append(v.wordHeads, m.Frames[root].head())
	}
	return v
}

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

// Roots returns the votes on a sentence's root.
func (v *Voter) Roots(s *decoder.Sentence) (votes []RootVote) {
	v.solveSentence(key{s.Vector, sentenceSpelling(s.Words)}, -1)
	for i, neighbour := range v.sentence.neighbours {
		f, example := v.Frames[v.stored.Roots[neighbour]], int(neighbour)
		if example >= v.Given {
			example = -1
		}
		evidence := decoder.Evidence{Example: example, Weight: v.sentence.weights.Row(0)[i], Similarity: v.sentence.cosines.Row(0)[neighbour]}
		votes = append(votes, RootVote{evidence, slices.Concat(f.Before, f.After)})
	}
	return votes
}

// Words tells vote of each remembered word's say in each word of a sentence, if the root
// had the given head: the head of the node that it lies in, or -1, and whether it begins that.
func (v *Voter) Words(s *decoder.Sentence, head int32, vote func(word int, node int32, begins bool, weight float32)) {
	if v.words.count == 0 || len(s.Words) == 0 {
		return
	}
	if v.compared != s {
		v.word.compare(v.keysOf(s))
		v.compared = s
	}
	v.gatherWords(v.wordHeads, head, -1)
	v.word.solve(v.wordHeads, head, otherRoot)
	for i, neighbour := range v.word.neighbours {
		t, node := &v.Tags[v.wordTags[neighbour]], int32(-1)
		if len(t.Path) > 0 {
			node = v.Frames[t.Path[0]].head()
		}
		for word := range s.Words {
			vote(word, node, t.Open == 0, v.word.weights.Row(word)[i])
		}
	}
}

// With returns the memory with more sentences for forms that are all root. Their symbols
// need not be the vocabulary's, so it must not be stored.
func (m *Memory) With(names []Example) *Memory {
	with := *m
	with.Frames, with.Roots = slices.Clone(m.Frames), slices.Clone(m.Roots)
	with.sentenceVectors.data, with.sentenceSpellings = slices.Clip(m.sentenceVectors.data), slices.Clip(m.sentenceSpellings)
	for _, name := range names {
		with.Frames, with.Roots = append(with.Frames, frame{Before: name.Symbols}), append(with.Roots, int32(len(with.Frames)))
		with.sentenceVectors.add(name.Vector)
		with.sentenceSpellings = append(with.sentenceSpellings, sentenceSpelling(name.Words))
	}
	with.indexSentences()
	return &with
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
