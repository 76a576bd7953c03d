package memory

import (
	"cmp"
	"slices"
)

// habits is what the examples show of tags.
type habits struct {
	// Tags that share traits are partly alike, so a word of a place inside a reminder
	// also speaks for a place elsewhere.
	traits [][]term // of each tag
	count  int      // of traits

	pairs map[[2]int32]bool // of tags in a row; -1 is the start
	under map[[2]int32]bool // of a root and a tag
}

// What a tag's score loses for following another, or lying under a root, as in no example.
const newPair, newUnderRoot = 0.3, 0.1

func newHabits(s *stored) habits {
	type trait struct {
		kind          string
		path          []int32
		open          int
		begins, taken bool
	}
	var all []trait
	h, number := habits{pairs: map[[2]int32]bool{}, under: map[[2]int32]bool{}}, numbering(&all)
	for _, t := range s.Tags {
		// The weights are squares, and add up to 1 for a tag of one node.
		traits := []term{{number(trait{"tag", t.Path, t.Open, false, t.Copied}), 1.0 / 3}, {number(trait{"path", t.Path, 0, false, t.Copied}), 1.0 / 3}}
		path := slices.Concat([]int32{-1}, t.Path, []int32{-1})
		for depth := range len(t.Path) + 1 {
			traits = append(traits, term{number(trait{kind: "edge", path: path[depth : depth+2], begins: t.Open <= depth && depth < len(t.Path)}), 1.0 / 6})
		}
		h.traits = append(h.traits, traits)
	}
	for example, tags := range s.WordTags {
		previous := int32(-1)
		for _, t := range tags {
			h.pairs[[2]int32{previous, t}], h.under[[2]int32{s.Roots[example], t}], previous = true, true, t
		}
	}
	h.count = len(all)
	return h
}

// A path is the tags of a sentence's first words.
type path struct {
	score  float32
	tag    int32
	before *path
}

func (p *path) tags() (tags []int32) {
	for ; p.before != nil; p = p.before {
		tags = append(tags, p.tag)
	}
	slices.Reverse(tags)
	return tags
}

// tagScores returns a word's likeliest tags, given the votes for each. A tag's score
// is how near its traits are to the weighted sum of all tags' traits.
func (m *Memory) tagScores(votes []float32, root int32) []term {
	const most = 12
	estimate, total := make([]float32, m.habits.count), float32(0)
	for t, weight := range votes {
		total += weight
		for _, trait := range m.habits.traits[t] {
			estimate[trait.at] += weight
		}
	}
	scores := make([]term, len(m.Tags))
	for t := range scores {
		scores[t].at = int32(t)
		for _, trait := range m.habits.traits[t] {
			scores[t].weight += trait.weight * (estimate[trait.at] - total/2)
		}
		if !m.habits.under[[2]int32{root, int32(t)}] {
			scores[t].weight -= newUnderRoot
		}
	}
	slices.SortStableFunc(scores, byWeight)
	// One that continues nothing can follow any other.
	fresh := slices.IndexFunc(scores, func(t term) bool { return m.Tags[t.at].Open == 0 })
	if fresh >= most {
		scores[most-1] = scores[fresh]
	}
	return scores[:min(most, len(scores))]
}

func byWeight(a, b term) int { return cmp.Compare(b.weight, a.weight) }

// bestPaths returns the best valid sequences of the words' tags, in order.
func (m *Memory) bestPaths(words [][]term) []*path {
	const beam = 24
	paths := []*path{{tag: -1}}
	for _, candidates := range words {
		var next []path
		for _, p := range paths {
			previous := &tag{}
			if p.tag >= 0 {
				previous = &m.Tags[p.tag]
			}
			for _, c := range candidates {
				if !m.Tags[c.at].follows(previous) {
					continue
				}
				if next = append(next, path{p.score + c.weight, c.at, p}); !m.habits.pairs[[2]int32{p.tag, c.at}] {
					next[len(next)-1].score -= newPair
				}
			}
		}
		slices.SortStableFunc(next, func(a, b path) int { return cmp.Compare(b.score, a.score) })
		paths = paths[:0]
		for i := range min(beam, len(next)) {
			paths = append(paths, &next[i])
		}
	}
	return paths
}
