package memory

import (
	"context"
	"slices"
	"sync"

	"github.com/purport/purport/internal/parser/confidence"
	"github.com/purport/purport/internal/threads"
)

// Calibrate fits a new memory's confidence, by recalling some of the given examples,
// each from all the others. That needs no refitting, and so no development set.
func (m *Memory) Calibrate(ctx context.Context, examples []int, cores int) error {
	most := 400
	if m.WordTags != nil {
		most = 150 // each takes far longer
		examples = slices.DeleteFunc(slices.Clone(examples), func(i int) bool { return len(m.WordTags[i]) == 0 })
	}
	cases := make([]confidence.RecallCase, min(most, len(examples)))
	recallers := sync.Pool{New: func() any { return m.newRecaller() }}
	err := threads.Each(ctx, len(cases), cores, func(i int) error {
		r, example := recallers.Get().(*recaller), examples[i*len(examples)/len(cases)]
		defer recallers.Put(r)
		if candidates, familiarity := r.recall(m.sentenceKey(example), m.wordKeys(example), example, 1); len(candidates) > 0 {
			best := candidates[0]
			right := best.root == m.Roots[example] && (m.WordTags == nil || slices.Equal(best.tags, m.WordTags[example]))
			cases[i] = confidence.NewRecallCase(familiarity, best.logProbability(), right)
		}
		return nil
	})
	m.Confidence = m.Confidence.Fit(cases)
	return err
}
