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
// they are, for a search of the caller's own over forms that are a head and a row of nodes. Fewer
// sentences vote if the caller has few heads to choose from; zero says nothing of those.
func (r *Recaller) RootVotes(s *decoder.Sentence, heads int) (votes []RootVote) {
	const perHead = 8
	voters := nearSentences
	if heads > 0 {
		voters = min(voters, max(voters/2, perHead*heads))
	}
	votes = make([]RootVote, 0, voters)
	r.solveSentence(key{s.Vector, sentenceSpelling(s.Words)}, voters)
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

// Words tells vote of the remembered words' say in a sentence's words, if the root had the given
// head: for the head of a node, or -1, the weight with which each word begins it, or else goes on with it.
func (r *Recaller) Words(s *decoder.Sentence, head int32, vote func(node int32, begins bool, weights []float32)) {
	if r.words.count == 0 || len(s.Words) == 0 {
		return
	}
	if r.compared != s {
		r.word.compare(r.keysOf(s))
		r.compared = s
	}
	const negligible = 0.01
	votes := r.tagVotes(true, head)
	byTag := r.byTag.Dense(votes.Cols, votes.Rows)
	kernels.Copy(byTag, votes.T())
	for t, tag := range r.Tags {
		node := int32(-1)
		if len(tag.Path) > 0 {
			node = r.Frames[tag.Path[0]].head()
		}
		if slices.ContainsFunc(byTag.Row(t), func(weight float32) bool { return max(weight, -weight) > negligible }) {
			vote(node, tag.Open == 0, byTag.Row(t))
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
