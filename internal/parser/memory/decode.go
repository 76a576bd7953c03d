package memory

import (
	"cmp"
	"math"
	"slices"

	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/language/vocab"
)

const (
	// How many remembered sentences, and words, one solve takes in.
	nearSentences, nearWords = 128, 512
	// nearLessons is as many words, for the weights of lessons beside the whole solve.
	nearLessons = 320
	// otherRoot multiplies the kernel between words under different roots.
	otherRoot = 0.8
	// The sharpnesses turn scores, which run from about 0 to 1, into log probabilities.
	rootSharpness, tagSharpness = 10, 6
)

// A Recaller is a memory's decoder, for one goroutine. It keeps to the constraints of a
// sequence decoder.
type Recaller struct {
	*Memory
	sentence, word     *solver
	compared           *decoder.Sentence // whose words the solver has
	keys, votes, byTag kernel.Buffer
}

// NewRecaller returns one that has no memory yet.
func NewRecaller() *Recaller { return &Recaller{sentence: newSolver(), word: newSolver()} }

// Use has it recall from a memory until further notice. Its buffers serve any.
func (r *Recaller) Use(m *Memory) *Recaller {
	r.Memory, r.compared = m, nil
	r.sentence.use(m.sentences)
	r.word.use(m.words)
	return r
}

// A candidate is a root and the tags of the words.
type candidate struct {
	root           int32
	tags           []int32
	ofRoot, ofTags float64 // log probabilities
}

func (c *candidate) logProbability() float64 { return c.ofRoot + c.ofTags }

// keysOf returns those of a sentence's words, if any words are remembered.
func (r *Recaller) keysOf(s *decoder.Sentence) []key {
	if r.words.count == 0 {
		return nil
	}
	return wordKeysOf(s, &r.keys)
}

func wordKeysOf(s *decoder.Sentence, buffer *kernel.Buffer) (words []key) {
	if len(s.Vectors) > 0 {
		return inContext(s.Vectors, buffer)
	}
	for i := range s.Words {
		words = append(words, key{spelling: wordSpelling(s.Words, i)})
	}
	return words
}

// Decode implements decoder.Decoder.
func (r *Recaller) Decode(in *decoder.Input, o decoder.Options) (forms []decoder.Form) {
	candidates, familiarity := r.recall(key{in.Vector, sentenceSpelling(in.Words)}, r.keysOf(&in.Sentence), o.Wanted)
	for _, c := range candidates {
		if len(forms) == o.Beam {
			break
		}
		if form := r.form(c, in, o.Explain); Permitted(form.Symbols, in.Constraints) {
			form.Familiarity, form.Nearest, form.Recalled = familiarity, r.nearest(), form.LogProbability
			forms = append(forms, form)
		}
	}
	return forms
}

// recall returns a sentence's candidates in order, and its best root's score.
func (r *Recaller) recall(sentence key, words []key, wanted int) (candidates []candidate, familiarity float64) {
	r.solveSentence(sentence, nearSentences)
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

func (r *Recaller) solveSentence(sentence key, voters int) {
	r.sentence.compare([]key{sentence})
	r.sentence.gather(voters, max(0, r.without-1), r.without, nil, 0, 0)
	r.sentence.solve(r.Roots, 0, 1)
}

// nearest returns the cosine of the sentence with its nearest neighbour.
func (r *Recaller) nearest() float64 {
	nearest := float32(0)
	for _, neighbour := range r.sentence.neighbours {
		nearest = max(nearest, r.sentence.cosines.Row(0)[neighbour])
	}
	return float64(nearest)
}

// rootScores returns those of all roots, in order. One that no neighbour has scores zero.
func (r *Recaller) rootScores() []term {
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
func (r *Recaller) gatherWords(most int, groups []int32, group int32) {
	from, to := 0, 0
	if r.without > 0 && r.WordTags != nil {
		from, to = r.firstWord[r.without-1], r.firstWord[r.without]
	}
	sameRoot := -float32(math.Log(otherRoot)) / r.words.gamma
	r.word.gather(most, from, to, groups, group, sameRoot)
}

// tag returns the best tags of the words under a root.
func (r *Recaller) tag(root int32) []*path {
	votes := r.tagVotes(false, root)
	scores := make([][]term, votes.Rows)
	for word := range scores {
		scores[word] = r.tagScores(votes.Row(word), root)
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

func (r *Recaller) form(c candidate, in *decoder.Input, explain bool) decoder.Form {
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
func (r *Recaller) deciding(root int32) (examples []decoder.Evidence) {
	for i, neighbour := range r.sentence.neighbours {
		if weight := r.sentence.weights.Row(0)[i]; weight > 0 && r.Roots[neighbour] == root && int(neighbour) < r.Given {
			examples = append(examples, decoder.Evidence{Example: int(neighbour), Weight: weight, Similarity: r.sentence.cosines.Row(0)[neighbour]})
		}
	}
	slices.SortStableFunc(examples, func(a, b decoder.Evidence) int { return cmp.Compare(b.Weight, a.Weight) })
	return examples
}

// Permitted reports whether a form keeps to some constraints, which know nothing of taught symbols.
func Permitted(symbols []int32, constraints []decoder.Constraint) bool {
	if len(symbols) == 0 || slices.Min(symbols) < vocab.Reserved {
		return false
	}
	for _, c := range constraints {
		state := c.Start()
		for _, symbol := range symbols {
			if symbol >= TaughtSymbols {
				continue
			} else if !c.Permits(state, symbol) {
				return false
			}
			state = c.Next(state, symbol)
		}
	}
	return true
}
