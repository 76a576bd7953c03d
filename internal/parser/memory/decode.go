package memory

import (
	"cmp"
	"math"
	"slices"

	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/language/vocab"
)

const (
	// How many remembered sentences, and words, one solve takes in.
	nearSentences, nearWords = 128, 512
	// otherRoot multiplies the kernel between words under different roots.
	otherRoot = 0.8
	// The sharpnesses turn scores, which run from about 0 to 1, into log probabilities.
	rootSharpness, tagSharpness = 10, 6
)

// A recaller is a memory's decoder, for one goroutine.
type recaller struct {
	*Memory
	sentence, word *solver
}

// NewDecoder returns a decoder for one goroutine. It keeps to the constraints of a
// sequence decoder.
func (m *Memory) NewDecoder() decoder.Decoder { return m.newRecaller() }

func (m *Memory) newRecaller() *recaller {
	return &recaller{m, m.sentences.newSolver(), m.words.newSolver()}
}

// A candidate is a root and the tags of the words.
type candidate struct {
	root           int32
	tags           []int32
	ofRoot, ofTags float64 // log probabilities
}

func (c *candidate) logProbability() float64 { return c.ofRoot + c.ofTags }

// keysOf returns those of a sentence's words, if words have tags.
func (m *Memory) keysOf(s *decoder.Sentence) (words []key) {
	for i := 0; m.WordTags != nil && i < len(s.Words); i++ {
		if m.wordVectors.width == 0 {
			words = append(words, key{spelling: wordSpelling(s.Words, i)})
		} else {
			words = append(words, key{meaning: inContext(s.Vectors, i)})
		}
	}
	return words
}

func (r *recaller) Decode(in *decoder.Input, o decoder.Options) (forms []decoder.Form) {
	candidates, familiarity := r.recall(key{in.Vector, sentenceSpelling(in.Words)}, r.keysOf(&in.Sentence), -1, o.Wanted)
	for _, c := range candidates {
		if len(forms) == o.Beam {
			break
		}
		if form := r.form(c, in, o.Explain); permitted(form.Symbols, in.Constraints) {
			form.Familiarity, form.Recalled = familiarity, form.LogProbability
			forms = append(forms, form)
		}
	}
	return forms
}

// recall returns a sentence's candidates in order, and its best root's score. It does
// without one example, unless that is -1.
func (r *recaller) recall(sentence key, words []key, without, wanted int) (candidates []candidate, familiarity float64) {
	r.solveSentence(sentence, without)
	roots := r.rootScores()
	familiarity = float64(roots[0].weight)
	total := logSum(roots, func(t term) float64 { return float64(rootSharpness * t.weight) })
	for i, root := range roots {
		c := candidate{root: root.at, ofRoot: float64(rootSharpness*root.weight) - total}
		if len(words) == 0 {
			candidates = append(candidates, c)
			continue
		}
		// Each root costs a solve, so unlikely ones are left out.
		const mostRoots, least = 3, -3.5
		if i == 0 {
			r.word.compare(words)
			r.gatherWords(r.wordRoots, root.at, without)
		} else if i >= mostRoots || c.ofRoot < least && i >= wanted {
			break
		}
		paths := r.tag(root.at)
		sum := logSum(paths, func(p *path) float64 { return float64(tagSharpness * p.score) })
		for _, p := range paths {
			c.tags, c.ofTags = p.tags(), float64(tagSharpness*p.score)-sum
			candidates = append(candidates, c)
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.logProbability(), a.logProbability()) })
	return candidates, familiarity
}

func (r *recaller) solveSentence(sentence key, without int) {
	r.sentence.compare([]key{sentence})
	r.sentence.gather(nearSentences, without, without+1, func(int) float32 { return 0 })
	r.sentence.solve(r.Roots, 0, 1)
}

// rootScores returns those of all roots, in order. One that no neighbour has scores zero.
func (r *recaller) rootScores() []term {
	scores := make([]term, len(r.rootFrames))
	for i, f := range r.rootFrames {
		scores[i].at = f
	}
	for i, neighbour := range r.sentence.neighbours {
		at, _ := slices.BinarySearch(r.rootFrames, r.Roots[neighbour])
		scores[at].weight += r.sentence.weights.Row(0)[i]
	}
	slices.SortStableFunc(scores, byWeight)
	return scores
}

// gatherWords prefers those of one group.
func (r *recaller) gatherWords(groups []int32, group int32, without int) {
	from, to := 0, 0
	if without >= 0 {
		from, to = r.firstWord[without], r.firstWord[without+1]
	}
	sameRoot := -float32(math.Log(otherRoot)) / r.words.gamma
	r.word.gather(nearWords, from, to, func(word int) float32 {
		if groups[word] == group {
			return sameRoot
		}
		return 0
	})
}

// tag returns the best tags of the gathered words under a root.
func (r *recaller) tag(root int32) []*path {
	r.word.solve(r.wordRoots, root, otherRoot)
	tags, scores := make([]int32, len(r.word.neighbours)), make([][]term, r.word.weights.Rows)
	for i, neighbour := range r.word.neighbours {
		tags[i] = r.wordTags[neighbour]
	}
	for word := range scores {
		scores[word] = r.tagScores(r.word.weights.Row(word), tags, root)
	}
	return r.bestPaths(scores)
}

// logSum returns the logarithm of the sum of some exponentials, of which the first is largest.
func logSum[T any](items []T, exponent func(T) float64) float64 {
	sum := 0.0
	for _, item := range items {
		sum += math.Exp(exponent(item) - exponent(items[0]))
	}
	if len(items) == 0 {
		return math.Inf(-1)
	}
	return exponent(items[0]) + math.Log(sum)
}

func (r *recaller) form(c candidate, in *decoder.Input, explain bool) decoder.Form {
	f, tags := decoder.Form{LogProbability: c.logProbability()}, make([]*tag, len(c.tags))
	for i, t := range c.tags {
		tags[i] = &r.Tags[t]
	}
	write(r.Frames, c.root, tags, in.Copies, func(symbol int32, word int, copied bool) {
		source, logProbability := -1, c.ofTags
		if copied {
			source = word
		} else if word < 0 {
			logProbability = c.ofRoot
		}
		f.Symbols, f.Sources = append(f.Symbols, symbol), append(f.Sources, source)
		f.Probabilities = append(f.Probabilities, float32(math.Exp(logProbability)))
		if explain {
			f.Attention = append(f.Attention, Attention(word, len(in.Words)))
		}
	})
	if explain {
		f.Examples = r.deciding(c.root)
	}
	return f
}

// Attention rests on one word, or for -1 on all alike.
func Attention(word, words int) []float32 {
	if word < 0 {
		return slices.Repeat([]float32{1 / float32(words)}, words)
	}
	weights := make([]float32, words)
	weights[word] = 1
	return weights
}

// deciding returns the examples that spoke for a root, the weightiest first.
func (r *recaller) deciding(root int32) (examples []decoder.Evidence) {
	for i, neighbour := range r.sentence.neighbours {
		if weight := r.sentence.weights.Row(0)[i]; weight > 0 && r.Roots[neighbour] == root && int(neighbour) < r.Given {
			examples = append(examples, decoder.Evidence{Example: int(neighbour), Weight: weight, Similarity: r.sentence.cosines.Row(0)[neighbour]})
		}
	}
	slices.SortStableFunc(examples, func(a, b decoder.Evidence) int { return cmp.Compare(b.Weight, a.Weight) })
	return examples
}

func permitted(symbols []int32, constraints []decoder.Constraint) bool {
	if len(symbols) == 0 || slices.Min(symbols) < vocab.Reserved {
		return false
	}
	for _, c := range constraints {
		state := c.Start()
		for _, symbol := range symbols {
			if !c.Permits(state, symbol) {
				return false
			}
			state = c.Next(state, symbol)
		}
	}
	return true
}
