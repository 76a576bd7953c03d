package conformance

import (
	"math"
	"slices"

	"github.com/purport/purport/internal/engine/device"
)

func attentionChecks() []Check {
	shapes := []attention{
		{h: 1, lanes: 1, queries: 1, keys: 1, wants: all},
		{h: 7, lanes: 3, queries: 5, keys: 3, wants: all},
		{h: 17, lanes: 7, queries: 3, keys: 17, wants: "DQueries"},
		{h: 33, lanes: 3, queries: 17, keys: 7, wants: "DKeys"},
		{h: 3, lanes: 2, queries: 3, keys: 301, wants: all},
		{h: 150, lanes: 5, queries: 1, keys: 11, shared: true},
		{h: 150, lanes: 20, queries: 33, keys: 19, wants: all},
		{h: 301, lanes: 3, queries: 70, keys: 67, wants: all},
	}
	var attends []attend
	var matches []match
	for _, s := range shapes {
		attends, matches = append(attends, attend(s)), append(matches, match(s))
	}
	return slices.Concat(checksOf("Attend", attends...), checksOf("Match", matches...))
}

type attention struct {
	h, lanes      int
	queries, keys int  // the most in a lane
	shared        bool // all lanes look at the same keys, as in a beam
	wants         wishList
}

func (s attention) work() int { return s.lanes * s.queries * s.keys * s.h }

// spans gives the lanes their keys in shuffled order, with unread rows between.
func (s attention) spans(t *trial) (spans device.Spans, keyRows int) {
	lengths, ranges := t.lengths(s.lanes, s.keys), make([]int32, 2*s.lanes)
	for _, lane := range t.rng.Perm(s.lanes) {
		keyRows += t.rng.IntN(2)
		ranges[2*lane], ranges[2*lane+1] = int32(keyRows), int32(keyRows)+lengths[lane]
		keyRows += int(lengths[lane])
	}
	if s.shared {
		longest := s.lanes / 2
		ranges = slices.Repeat(ranges[2*longest:2*longest+2], s.lanes)
	}
	lanes := offsets(t.lengths(s.lanes, s.queries))
	return device.Spans{Lanes: t.ints(lanes), Ranges: t.ints(ranges), Width: s.keys}, keyRows + 2
}

func (s attention) arguments(t *trial) (device.Attention, device.AttentionGrad) {
	spans, keyRows := s.spans(t)
	a := device.Attention{
		Queries: t.input("Queries", spans.Lanes.End()+2*s.lanes, s.h, float32(4/math.Sqrt(float64(s.h)))),
		Keys:    t.input("Keys", keyRows, s.h, 1),
		Spans:   spans,
	}
	return a, device.AttentionGrad{
		DQueries: t.gradient("DQueries", a.Queries, s.wants), DKeys: t.gradient("DKeys", a.Keys, s.wants),
	}
}

type attend attention

func (s attend) work() int { return attention(s).work() }

func (s attend) calls(t *trial) {
	a, d := attention(s).arguments(t)
	rows := a.Lanes.End()
	weights := t.output("weights", rows, a.Width)
	t.Attend(t.output("out", rows, 2*s.h), weights, a)
	if s.wants != "" {
		t.AttendGrad(t.input("dOut", rows, 2*s.h, 1), weights, a, d)
	}
}

type match attention

func (s match) work() int { return attention(s).work() }

func (s match) calls(t *trial) {
	a, d := attention(s).arguments(t)
	t.Match(t.output("scores", a.Lanes.End(), a.Width), a)
	if s.wants != "" {
		t.MatchGrad(t.input("dScores", a.Lanes.End(), a.Width, 1), a, d)
	}
}
