// Package memory is the decoder that is solved, not trained. It remembers the vectors
// of the examples' sentences and words, and makes each decision by kernel ridge
// regression: on the few that are nearest, or for words on all, solved once in training.
//
// A form is laid on its sentence: it is a root, which the sentence's vector chooses,
// and a tag for each word, which says under which nodes that word lies. A label is a
// form that is all root.
package memory

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser/confidence"
)

// An Example is a sentence and its form.
type Example struct {
	decoder.Sentence
	Symbols []int32
}

// A Memory never changes once it is solved, and is safe for concurrent use.
type Memory struct {
	stored
	sentenceVectors, wordVectors byteRows
	sentenceSpellings            [][]uint32
	wordSpellings                [][]uint32  // only without vectors
	coefficients                 kernel.View // of the whole solve, if there was one

	sentences, words    *index
	firstWord           []int   // of each example, and then their number
	wordRoots, wordTags []int32 // of each word, in one list
	wordHeads           []int32 // of each word's root
	rootFrames          []int32 // those that are roots, sorted
	habits              habits
	without             int           // one more than the example that is left out, if any
	lessons             []int         // the id of each sentence that was taught
	packed              kernel.Panels // the coefficients
	expected            [][]float32   // the whole solve's votes on each word that was taught
	indexed             *sync.Once
}

// Without returns the memory without one of its given examples. It solves near each sentence,
// since the whole solve has seen them all.
func (m *Memory) Without(example int) *Memory {
	without := *m
	without.without = example + 1
	return &without
}

// stored is the part of a memory that is kept as JSON.
type stored struct {
	Frames []frame `json:"frames"`
	Tags   []tag   `json:"tags,omitempty"`
	// Roots has the frame of each example. The first Given are the training set's, and
	// the rest stand for the names of labels.
	Roots []int32 `json:"roots"`
	Given int     `json:"given"`
	// WordTags has each given example's tags, unless no form lies on any word.
	WordTags [][]int32 `json:"word_tags,omitempty"`
	// ByHead says that the whole solve grouped words by the heads of their roots.
	ByHead     bool              `json:"by_head,omitempty"`
	Confidence confidence.Recall `json:"confidence"`
	Topic      confidence.Topic  `json:"topic,omitzero"`
}

// Limits on what is remembered. A parse compares each of its words with them all.
const (
	MaxExamples = 200_000
	MaxWords    = 200_000
)

// A Layout is what laying some examples' forms on their sentences shows.
type Layout struct {
	stored
	// Words is the number that have tags.
	Words int
	// Reach estimates the share of new examples whose form a memory could write well: those
	// that lie on their sentence in order, with plain frames that other examples have too.
	Reach float64
}

// Lay takes the size of the vocabulary of symbols. It needs no vectors.
func Lay(examples []Example, symbols int) *Layout {
	l := &Layout{stored: stored{Given: len(examples), Confidence: confidence.UsualRecall()}}
	frameNumber, tagNumber := numbering(&l.Frames), numbering(&l.Tags)
	holders, frames, tagged := map[int32]int{}, make([][]int32, len(examples)), false
	for i, e := range examples {
		root, ordered := lay(e.Symbols, e.Copies)
		if !root.writable(symbols) {
			root, ordered = node{frame: frame{Before: []int32{vocab.Unknown}}}, false
		}
		l.Roots, tagged = append(l.Roots, frameNumber(root.frame)), tagged || root.children != nil
		tags, used := make([]int32, len(e.Words)), []int32{l.Roots[i]}
		for word := range tags {
			t := root.tagOf(word, frameNumber)
			tags[word], used = tagNumber(t), append(used, t.Path...)
		}
		l.WordTags, l.Words = append(l.WordTags, tags), l.Words+len(tags)
		slices.Sort(used)
		if used = slices.Compact(used); ordered {
			frames[i] = used
		}
		for _, f := range used {
			holders[f]++
		}
	}
	for _, used := range frames {
		if used != nil && !slices.ContainsFunc(used, func(f int32) bool { return holders[f] == 1 || !l.Frames[f].plain() }) {
			l.Reach += 1 / float64(len(examples))
		}
	}
	if !tagged {
		l.Tags, l.WordTags, l.Words = nil, nil, 0
	}
	// A node may go on for longer than in any example.
	for _, t := range l.Tags {
		t.Open = len(t.Path)
		tagNumber(t)
	}
	return l
}

// numbering returns a function that adds each distinct value to a list.
func numbering[T any](list *[]T) func(T) int32 {
	numbers := map[string]int32{}
	return func(value T) int32 {
		spelt := fmt.Sprint(value)
		number, known := numbers[spelt]
		if !known {
			number, *list = int32(len(*list)), append(*list, value)
			numbers[spelt] = number
		}
		return number
	}
}

// Check reports a layout beyond the limits.
func (l *Layout) Check() error {
	if l.Given > MaxExamples || l.Words > MaxWords {
		return fmt.Errorf("the memory holds up to %d examples, with %d words if forms repeat them, and these are %d with %d; use --decoder seq",
			MaxExamples, MaxWords, l.Given, l.Words)
	}
	return nil
}

// Remember returns the memory of the examples that were laid, which now have their
// vectors if there is an encoder. Names are more sentences for forms that are all root.
func (l *Layout) Remember(examples, names []Example) *Memory {
	m := &Memory{stored: l.stored, indexed: new(sync.Once)}
	for _, name := range names {
		root := slices.IndexFunc(m.Frames, func(f frame) bool { return slices.Equal(f.Before, name.Symbols) })
		m.Roots = append(slices.Clip(m.Roots), int32(root))
	}
	for i, e := range slices.Concat(examples, names) {
		m.sentenceVectors.add(e.Vector)
		m.sentenceSpellings = append(m.sentenceSpellings, sentenceSpelling(e.Words))
		for word := 0; i < len(m.WordTags) && word < len(m.WordTags[i]); word++ {
			if e.Vectors != nil {
				m.wordVectors.add(e.Vectors[word])
			} else {
				m.wordSpellings = append(m.wordSpellings, wordSpelling(e.Words, word))
			}
		}
	}
	return m
}

// Flat returns the memory of sentences whose forms are all root.
func Flat(examples []Example) *Memory {
	l := &Layout{stored: stored{Given: len(examples)}}
	number := numbering(&l.Frames)
	for _, e := range examples {
		l.Roots = append(l.Roots, number(frame{Before: e.Symbols}))
	}
	return l.Remember(examples, nil)
}

// Ready returns m, once it has derived all that is not stored. It must come before any other
// use but storing, and is put off since a model may never need some memory.
func (m *Memory) Ready() *Memory {
	m.indexed.Do(m.index)
	return m
}

func (m *Memory) index() {
	m.sentences = newIndex(m.sentenceSpellings, m.sentenceVectors.row, likeness{gamma: 2, spelling: 0.15})
	m.firstWord, m.wordTags, m.rootFrames = []int{0}, slices.Concat(m.WordTags...), slices.Compact(slices.Sorted(slices.Values(m.Roots)))
	for i, tags := range m.WordTags {
		m.firstWord, m.wordRoots = append(m.firstWord, m.firstWord[i]+len(tags)), append(m.wordRoots, slices.Repeat(m.Roots[i:i+1], len(tags))...)
	}
	for _, root := range m.wordRoots {
		m.wordHeads = append(m.wordHeads, m.Frames[root].head())
	}
	if alike := (likeness{gamma: 1.5}); m.wordVectors.width > 0 {
		m.words = newPassageIndex(len(m.wordTags), m.wordMeanings, alike)
		if m.coefficients.Data == nil { // every parse will solve with them
			m.words.blocks[0].meanings()
		}
	} else {
		m.words = newIndex(m.wordSpellings, func(int) []float32 { return nil }, alike)
	}
	m.habits = newHabits(&m.stored)
	m.packCoefficients()
}

// givenWords returns the keys of an example's words, if they are remembered.
func (m *Memory) givenWords(example int, buffer *kernel.Buffer) (keys []key) {
	var vectors [][]float32
	for word := m.firstWord[example]; word < m.firstWord[example+1]; word++ {
		if m.wordVectors.width == 0 {
			keys = append(keys, key{spelling: m.wordSpellings[word]})
		} else {
			vectors = append(vectors, m.wordVectors.row(word))
		}
	}
	if vectors != nil {
		return inContext(vectors, buffer)
	}
	return keys
}

// wordMeanings returns a function that must be asked for the words in order, since it widens
// one example's vectors at a time.
func (m *Memory) wordMeanings() func(word int) []float32 {
	example, keys, buffer := -1, []key(nil), new(kernel.Buffer)
	return func(word int) []float32 {
		for word == m.firstWord[example+1] {
			example++
			keys = m.givenWords(example, buffer)
		}
		return keys[word-m.firstWord[example]].meaning
	}
}

// Size returns the number of sentences and words that are remembered.
func (m *Memory) Size() int { return m.sentences.count + m.words.count }

// byteRows holds vectors, of which only the direction matters, in eight bits.
type byteRows struct {
	width int
	data  []int8
}

func (b *byteRows) add(vector []float32) {
	b.data, b.width = append(b.data, Narrow(vector)...), len(vector)
}

func (b *byteRows) row(i int) []float32 { return Widen(b.data[i*b.width:][:b.width]) }

// Narrow returns a vector as it is remembered: its direction, in eight bits.
func Narrow(vector []float32) []int8 {
	largest, narrow := float32(math.SmallestNonzeroFloat32), make([]int8, len(vector))
	for _, x := range vector {
		largest = max(largest, x, -x)
	}
	for i, x := range vector {
		narrow[i] = int8(math.Round(float64(math.MaxInt8 * (x / largest))))
	}
	return narrow
}

// Widen returns a vector in the direction of a narrow one.
func Widen(narrow []int8) []float32 {
	vector := make([]float32, len(narrow))
	for i, x := range narrow {
		vector[i] = float32(x)
	}
	return vector
}
