package conformance

import "github.com/purport/purport/internal/engine/device"

func recurChecks() []Check {
	return checksOf("Recur",
		recur{h: 1, lanes: 1, longest: 1, start: true, wants: all},
		recur{h: 3, lanes: 1, longest: 7, wants: all},
		recur{h: 7, lanes: 3, longest: 5, reverse: true, wants: all},
		recur{h: 17, lanes: 7, longest: 5, indexed: true, start: true, wants: all},
		recur{h: 17, lanes: 3, longest: 7, indexed: true, start: true, reverse: true, wants: all},
		recur{h: 33, lanes: 3, longest: 3, start: true, wants: "DInputs"},
		recur{h: 7, lanes: 33, longest: 3, indexed: true, start: true, wants: "DU"},
		recur{h: 16, lanes: 5, longest: 4, start: true, wants: "DStart"},
		recur{h: 3, lanes: 2, longest: 150, indexed: true, wants: all},
		recur{h: 33, lanes: 1, longest: 7, indexed: true, frozen: true},
		recur{h: 17, lanes: 5, longest: 1, indexed: true, start: true, frozen: true},
		recur{h: 17, lanes: 3, longest: 5, start: true, frozen: true, wants: "DInputs+DStart"},
		recur{h: 3, lanes: 1, longest: 7, trees: true, feed: true, wants: all},
		recur{h: 7, lanes: 7, longest: 17, indexed: true, start: true, trees: true, feed: true, wants: all},
		recur{h: 17, lanes: 3, longest: 9, start: true, trees: true, wants: all},
		recur{h: 7, lanes: 3, longest: 9, start: true, trees: true, feed: true, wants: "DFeed"},
		recur{h: 17, lanes: 3, longest: 9, start: true, trees: true, feed: true, frozen: true, wants: "DInputs+DStart"},
		recur{h: 33, lanes: 150, longest: 4, indexed: true, start: true, wants: all},
		recur{h: 150, lanes: 20, longest: 9, indexed: true, reverse: true, wants: all},
		recur{h: 200, lanes: 21, longest: 7, start: true, wants: all},
		recur{h: 150, lanes: 11, longest: 11, indexed: true, start: true, trees: true, feed: true, wants: all},
		recur{h: 301, lanes: 3, longest: 5, start: true, frozen: true, wants: "DInputs"},
		recur{h: 531, lanes: 2, longest: 3, start: true, wants: all})
}

type recur struct {
	h, lanes, longest                            int
	indexed, start, reverse, trees, feed, frozen bool
	wants                                        wishList
}

func (s recur) work() int { return s.lanes * s.longest * s.h * 4 * s.h }

func (s recur) calls(t *trial) {
	lanes := offsets(t.lengths(s.lanes, s.longest))
	rows := int(lanes[s.lanes])
	r := device.Recur{
		States: t.output("States", rows+2*s.lanes, s.h),
		Memo:   t.place("Memo", scratch, rows, device.MemoWidth*s.h, nil),
		U:      t.weights("U", s.h, 4*s.h, s.frozen),
		Order:  device.Order{Lanes: t.ints(lanes), Reverse: s.reverse},
	}
	inputs := rows + 2 // with rows that are not read
	if s.indexed {
		inputs = rows/2 + 2
		r.Input = t.ints(t.draw(rows, 0, inputs))
	}
	r.Inputs = t.input("Inputs", inputs, 4*s.h, 2)
	if s.start {
		r.Start = t.input("Start", 2*s.lanes+3, s.h, 1)
		r.First = t.ints(firstRows(t, s.lanes))
	}
	if s.trees {
		r.Nodes, r.Parents = growTrees(t, r.Lanes)
	}
	if s.feed {
		r.Feed = t.weights("Feed", s.h, 4*s.h, s.frozen)
	}
	t.Recur(r)
	if s.wants != "" {
		t.RecurGrad(r, device.RecurGrad{
			DStates: t.input("DStates", r.States.Rows, s.h, 1),
			DInputs: t.gradient("DInputs", r.Inputs, s.wants), DU: t.gradient("DU", r.U, s.wants),
			DFeed: t.gradient("DFeed", r.Feed, s.wants), DStart: t.gradient("DStart", r.Start, s.wants),
		})
	}
}

// firstRows returns odd rows, of which the first and the last lane share one.
func firstRows(t *trial, lanes int) []int32 {
	first := t.draw(lanes, 0, lanes+1)
	for i := range first {
		first[i] = 2*first[i] + 1
	}
	first[lanes-1] = first[0]
	return first
}

// growTrees cuts each lane into nodes of one to three rows. Any earlier row may
// be a parent, of several nodes too, and a lane may have several roots.
func growTrees(t *trial, lanes device.Ints) (nodes, parents device.Ints) {
	var starts, parentRows []int32
	for lane := range lanes.Spans() {
		from, to := lanes.Span(lane)
		for row := from; row < to; row += 1 + t.rng.IntN(3) {
			parent := from - 1 + t.rng.IntN(row-from+1)
			if parent < from {
				parent = -1
			}
			starts, parentRows = append(starts, int32(row)), append(parentRows, int32(parent))
		}
	}
	return t.ints(append(starts, int32(lanes.End()))), t.ints(parentRows)
}
