package memory

import (
	"maps"
	"slices"

	"github.com/purport/purport/internal/engine/kernel"
)

// TaughtSymbols is the first id of the symbols that only lessons have.
const TaughtSymbols = 1 << 24

// A Lesson is one more example.
type Lesson struct {
	Example
	ID int
	// Tagged says that its words are to be remembered too.
	Tagged bool
}

// Taught returns the memory with more examples, which meet the others in each solve much as if
// they had been given with them. It shares nearly all of m, and must not be stored. A form
// that it could not write, with a vocabulary of that size, is left out.
func (m *Memory) Taught(lessons []Lesson, symbols int) *Memory {
	with := *m
	with.Frames, with.Tags, with.Roots, with.lessons = slices.Clip(m.Frames), slices.Clip(m.Tags), slices.Clip(m.Roots), slices.Clip(m.lessons)
	with.wordRoots, with.wordTags, with.wordHeads = slices.Clip(m.wordRoots), slices.Clip(m.wordTags), slices.Clip(m.wordHeads)
	var sentences, words []key
	var tagged stored
	with.expected = slices.Clip(m.expected)
	var given *solver
	if m.coefficients.Data != nil {
		given = newSolver()
		given.use(m.words.given())
	}
	for _, l := range lessons {
		root, _ := lay(l.Symbols, l.Copies)
		if !root.writable(symbols) || root.children != nil && !l.Tagged {
			continue
		}
		number := with.frameNumber(root.frame)
		sentences = append(sentences, key{l.Vector, sentenceSpelling(l.Words)})
		with.Roots, with.lessons = append(with.Roots, number), append(with.lessons, l.ID)
		if !l.Tagged {
			continue
		}
		tags := make([]int32, len(l.Words))
		for word := range tags {
			t := root.tagOf(word, with.frameNumber)
			tags[word], t.Open = with.tagNumber(t), len(t.Path)
			with.tagNumber(t) // a node may go on for longer than it does here
			with.wordRoots, with.wordHeads = append(with.wordRoots, number), append(with.wordHeads, root.head())
		}
		own := wordKeysOf(&l.Sentence, new(kernel.Buffer))
		if given != nil && len(own) > 0 {
			with.expectTaught(given, own)
		}
		words, with.wordTags = append(words, own...), append(with.wordTags, tags...)
		tagged.Roots, tagged.WordTags = append(tagged.Roots, number), append(tagged.WordTags, tags)
	}
	with.sentences, with.words = m.sentences.with(sentences), m.words.with(words)
	with.rootFrames = slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.rootFrames, with.Roots[len(m.Roots):]))))
	if tagged.Tags = with.Tags; words != nil {
		with.habits = newHabits(&tagged)
		maps.Copy(with.habits.pairs, m.habits.pairs)
		maps.Copy(with.habits.under, m.habits.under)
	}
	return &with
}

// Negated returns the memory with its lessons' ids negated.
func (m *Memory) Negated() *Memory {
	negated := *m
	negated.lessons = slices.Clone(m.lessons)
	for i := range negated.lessons {
		negated.lessons[i] *= -1
	}
	return &negated
}

func (m *Memory) frameNumber(f frame) int32 {
	return placeIn(&m.Frames, f, func(g frame) bool { return slices.Equal(f.Before, g.Before) && slices.Equal(f.After, g.After) })
}

func (m *Memory) tagNumber(t tag) int32 {
	return placeIn(&m.Tags, t, func(u tag) bool { return t.Open == u.Open && t.Copied == u.Copied && slices.Equal(t.Path, u.Path) })
}

// placeIn adds a value to a list, unless that has its equal.
func placeIn[T any](list *[]T, value T, equal func(T) bool) int32 {
	at := slices.IndexFunc(*list, equal)
	if at < 0 {
		at, *list = len(*list), append(*list, value)
	}
	return int32(at)
}

// TaughtBytes estimates the memory that lessons take.
func (m *Memory) TaughtBytes() (bytes int) {
	for _, x := range []*index{m.sentences, m.words} {
		for _, b := range x.blocks[1:] {
			bytes += len(b.spellings) * (2*x.width + 2048)
		}
		if len(x.blocks) > 1 {
			bytes += 12 * x.count // its own lists of roots and tags
		}
	}
	return bytes + 4*len(m.expected)*m.coefficients.Cols
}

// Names is more sentences for forms that are all root, ready to be added to a memory or to
// any that it has been taught.
type Names struct {
	block  *block
	frames []frame
}

// Names prepares some. Their symbols need not be the vocabulary's.
func (m *Memory) Names(examples []Example) Names {
	keys, frames := make([]key, len(examples)), make([]frame, len(examples))
	for i, e := range examples {
		keys[i], frames[i] = key{e.Vector, sentenceSpelling(e.Words)}, frame{Before: e.Symbols}
	}
	return Names{m.sentences.blockOf(newBlock(kernel.Directions{}), keys), frames}
}

// With returns the memory with some names, for its votes alone.
func (m *Memory) With(names Names) *Memory {
	if len(names.frames) == 0 {
		return m
	}
	with := *m
	with.Frames, with.Roots = slices.Concat(m.Frames, names.frames), slices.Grow(slices.Clip(m.Roots), len(names.frames))
	for i := range names.frames {
		with.Roots = append(with.Roots, int32(len(m.Frames)+i))
	}
	with.sentences = m.sentences.joined(names.block)
	return &with
}

// A LessonVote is a lesson's say in a sentence's root.
type LessonVote struct {
	ID int
	// Symbols are those of its form that lie on no word.
	Symbols []int32
	Weight  float32
}

// LessonVotes returns those on the sentence that was recalled last.
func (r *Recaller) LessonVotes() (votes []LessonVote) {
	for i, neighbour := range r.sentence.neighbours {
		if at := int(neighbour) - r.sentences.first; at >= 0 && at < len(r.lessons) {
			f := r.Frames[r.Roots[neighbour]]
			votes = append(votes, LessonVote{r.lessons[at], slices.Concat(f.Before, f.After), r.sentence.weights.Row(0)[i]})
		}
	}
	return votes
}
