package calling

import (
	"cmp"
	"slices"

	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/schema"
)

// nodeVotes are those for one symbol, on each word.
type nodeVotes struct {
	symbol, slot      string
	next              bool // whether it begins an object of a list
	begins, continues []float32
}

// byNode returns the votes on so many words, sorted so that sums repeat.
func (v Votes) byNode(words int) (nodes []nodeVotes) {
	none := make([]float32, words)
	of := func(tag Tag) []float32 {
		if votes, found := v.Words[tag]; found {
			return votes
		}
		return none
	}
	for tag := range v.Words {
		slot, next := calls.SlotOf(tag.Symbol)
		nodes = append(nodes, nodeVotes{tag.Symbol, slot, next, of(Tag{tag.Symbol, true}), of(Tag{tag.Symbol, false})})
	}
	slices.SortFunc(nodes, func(a, b nodeVotes) int { return cmp.Compare(a.symbol, b.symbol) })
	return slices.CompactFunc(nodes, func(a, b nodeVotes) bool { return a.symbol == b.symbol })
}

// A ballot is the votes on one word, as they bear on one slot.
type ballot struct{ first, later, next, outside float32 }

func sum(ballots []ballot) (own, outside float32) {
	own = ballots[0].first
	for i, b := range ballots {
		if outside += b.outside; i > 0 {
			own += b.later
		}
	}
	return own, outside
}

// ballots counts a vote for another tool's slot in part, and more if the two are alike.
func (x *search) ballots(slot *schema.Slot) []ballot {
	ballots := make([]ballot, len(x.sentence.Tokens))
	for _, n := range x.nodes {
		kinship := float32(1)
		if n.slot != "" && n.slot != slot.Name {
			kinship = x.kinship(slot, n.slot)
		}
		for word := 0; kinship != 0 && word < len(ballots); word++ {
			b, begins, continues := &ballots[word], kinship*n.begins[word], kinship*n.continues[word]
			if n.slot == "" {
				b.outside += begins + continues
			} else { // one for the wrong end of a value counts half
				b.first, b.later = b.first+begins+continues/2, b.later+begins/2+continues
			}
			if n.next {
				b.next += begins + continues
			}
		}
	}
	return ballots
}

func (x *search) kinship(slot *schema.Slot, name string) (kinship float32) {
	if x.tool.Slot(name) != nil {
		return 0 // it is a rival
	}
	for _, other := range x.namesake[name] {
		if other.Type == slot.Type {
			kinship = max(kinship, kinBase+kinNear*max(0, cosine(x.meanings[slot], x.meanings[other])))
		}
	}
	return kinship
}
