package memory

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/threads"
)

// The whole solve takes in every given word, once, in training. It keeps
//
//	coefficients = (k(X, X) + λI)⁻¹ Y
//
// with a row for each word and a column for each tag, so that a parse only multiplies. Its time
// grows with the cube of the words, so a larger memory is solved near each sentence instead.
const mostWholeWords, mostWholeTags = 8192, 1024

// SolveWhole does that for a new memory that is ready, unless it is too large. It serves Words
// if byHead, and else Decode.
func (m *Memory) SolveWhole(ctx context.Context, byHead bool, cores int) error {
	n, tags := m.words.count, len(m.Tags)
	if n == 0 || n > mostWholeWords || tags > mostWholeTags {
		return nil
	}
	m.ByHead = byHead
	system, groups := kernel.Dense(make([]float32, n*(n+tags)), n, n+tags), m.wordGroups(byHead)
	solvers := sync.Pool{New: func() any { return newSolver() }}
	err := threads.Each(ctx, len(m.WordTags), cores, func(example int) error {
		first, keys := m.firstWord[example], m.givenWords(example, new(kernel.Buffer))
		if len(keys) == 0 {
			return nil
		}
		s := solvers.Get().(*solver)
		defer solvers.Put(s)
		s.use(m.words)
		s.compare(keys)
		likenesses := s.likenesses(groups, groups[first])
		for k, tag := range m.WordTags[example] {
			i := first + k
			row := system.Row(i)
			copy(row[i:], likenesses.Row(k)[i:])
			row[i], row[n+int(tag)] = row[i]+ridge, 1
		}
		return nil
	})
	if err == nil {
		m.coefficients, err = solveLarge(ctx, system, cores)
	}
	m.packCoefficients()
	return err
}

func (m *Memory) packCoefficients() {
	if m.coefficients.Data != nil {
		m.packed = kernels.NewMultiplier(false).Pack(m.coefficients, new(kernel.Buffer))
	}
}

func (m *Memory) wordGroups(byHead bool) []int32 {
	if byHead {
		return m.wordHeads
	}
	return m.wordRoots
}

// likenesses returns the kernel between queries of some group and the keys of the first block.
func (s *solver) likenesses(groups []int32, group int32) kernel.View {
	values := s.buffers.gram.Dense(s.cosines.Rows, s.first)
	shifts, apart := s.buffers.bonuses.Take(s.first), float32(math.Log(otherRoot))
	for key, own := range groups[:s.first] {
		if shifts[key] = apart; own == group {
			shifts[key] = 0
		}
	}
	for i := range values.Rows {
		copy(values.Row(i), shifts)
		kernels.AddScaled(values.Row(i), s.cosines.Row(i), s.gamma)
		kernels.ExpSum(values.Row(i), values.Row(i), -s.gamma)
	}
	return values
}

// expect sets the first columns of votes to what the given words alone say of a solver's queries.
func (m *Memory) expect(votes kernel.View, s *solver, group int32) {
	s.multiplier.MultiplyPacked(votes.Columns(0, m.coefficients.Cols), kernel.View{}, s.likenesses(m.wordGroups(m.ByHead), group), m.packed)
}

// expectTaught notes that for the words of a lesson, which are the last to have a group.
func (m *Memory) expectTaught(s *solver, words []key) {
	groups, tags := m.wordGroups(m.ByHead), m.coefficients.Cols
	votes := kernel.Dense(make([]float32, len(words)*tags), len(words), tags)
	s.compare(words)
	m.expect(votes, s, groups[len(groups)-1])
	m.expected = slices.AppendSeq(m.expected, slices.Chunk(votes.Data, tags))
}

// tagVotes returns the votes for each tag on each word that was compared, under a root or a head.
func (r *Recaller) tagVotes(byHead bool, group int32) kernel.View {
	s, groups := r.word, r.wordGroups(byHead)
	votes := r.votes.Dense(s.cosines.Rows, len(r.Tags))
	clear(votes.Data)
	if r.coefficients.Data != nil && r.ByHead == byHead && r.without == 0 {
		r.expect(votes, s, group)
		r.addLessons(votes, groups, group)
		return votes
	}
	r.gatherWords(nearWords, groups, group)
	s.solve(groups, group, otherRoot)
	for word := range votes.Rows {
		for i, weight := range s.weights.Row(word) {
			votes.Row(word)[r.wordTags[s.neighbours[i]]] += weight
		}
	}
	return votes
}

// addLessons changes the whole solve's votes by what it missed of the taught words, times their
// weights. That is exact if those weights are solved with all words, and they are solved with the nearest.
func (r *Recaller) addLessons(votes kernel.View, groups []int32, group int32) {
	if r.expected == nil {
		return
	}
	s := r.word
	r.gatherWords(nearLessons, groups, group)
	firstTaught, _ := slices.BinarySearch(s.neighbours, int32(s.first))
	if firstTaught == len(s.neighbours) {
		return
	}
	s.solve(groups, group, otherRoot)
	for word := range votes.Rows {
		for i, taught := range s.neighbours[firstTaught:] {
			weight := s.weights.Row(word)[firstTaught+i]
			votes.Row(word)[r.wordTags[taught]] += weight
			kernels.AddScaled(votes.Row(word)[:r.coefficients.Cols], r.expected[int(taught)-s.first], -weight)
		}
	}
}
