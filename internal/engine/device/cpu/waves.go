package cpu

import (
	"slices"

	"github.com/purport/purport/internal/engine/device"
)

// A step is one row of a recurrence.
type step struct {
	row, lane int32
	before    int32 // the row whose state it continues, or -1 for the lane's first state
	node      int32
	key       int32 // twice its wave, plus one unless it opens a node
}

// waves orders some lanes' rows so that each wave depends on earlier ones only,
// and so is a single matrix product: step t of every sequence, or every tree
// node's next step. Within a wave, the steps that open a node come first.
type waves struct {
	steps, unsorted []step
	ends            []int32 // in steps, by key
}

// plan fills the waves for the lanes from first up to end.
func (w *waves) plan(o *device.Order, first, end int) {
	origin := o.Lanes.Host[first]
	node, _ := slices.BinarySearch(o.Nodes.Host, origin)
	node--
	w.unsorted, w.ends = w.unsorted[:0], w.ends[:0]
	for lane := first; lane < end; lane++ {
		from, to := o.Lanes.Host[lane], o.Lanes.Host[lane+1]
		for t := range to - from {
			s := step{row: from + t, lane: int32(lane), before: from + t - 1, key: 2*t + 1}
			switch {
			case o.Reverse:
				s.row, s.before = to-1-t, to-t
			case o.Nodes.Empty():
			case s.row == o.Nodes.Host[node+1]:
				node++
				if s.before, s.key = o.Parents.Host[node], 0; s.before >= 0 {
					s.key = w.unsorted[s.before-origin].key&^1 + 2
				}
			default:
				s.key = w.unsorted[s.before-origin].key | 1 + 2
			}
			if t == 0 {
				s.before = -1
			}
			s.node = int32(node)
			w.unsorted = append(w.unsorted, s)
			for len(w.ends) <= int(s.key) {
				w.ends = append(w.ends, 0, 0)
			}
			w.ends[s.key]++
		}
	}

	// A counting sort: each count becomes a start, and then an end.
	var total int32
	for key, count := range w.ends {
		w.ends[key], total = total, total+count
	}
	w.steps = append(w.steps[:0], w.unsorted...)
	for _, s := range w.unsorted {
		w.steps[w.ends[s.key]] = s
		w.ends[s.key]++
	}
}

func (w *waves) count() int { return len(w.ends) / 2 }

// wave returns the steps of wave i, and how many of them open a node.
func (w *waves) wave(i int) (steps []step, opening int) {
	var from int32
	if i > 0 {
		from = w.ends[2*i-1]
	}
	return w.steps[from:w.ends[2*i+1]], int(w.ends[2*i] - from)
}
