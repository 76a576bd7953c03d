//go:build gpu

package cuda

// #include "arguments.h"
import "C"

import "fmt"

const (
	quadBytes  = 4 * wordSize
	carryBytes = 3 * wordSize // a Carry of recur.cu
	// fewestUnits stops a team from growing once its barrier costs more than
	// its blocks' sums.
	fewestUnits = 8
)

// A pass is what the plan of a recurrence's launch depends on.
type pass struct {
	h, lanes int
	matrices int  // 1 for U, 2 with Feed
	backward bool // recur_grad
	oneStep  bool // no lane is longer, as in decoding
}

// A plan divides a pass among teams of blocks, as kernels/recur.cu describes.
// There is at most one block for each multiprocessor, so all are resident.
type plan struct {
	teams, teamSize, together, units, cached int
	sharedBytes                              int
}

// plan gives a team enough blocks to hold the weights in shared memory, and
// more if there are multiprocessors to spare. Teams that run several pairs of
// lanes in turn are quicker than blocks that read their weights from L2.
func (l limits) plan(p pass) (plan, error) {
	for together := min(C.MAX_TOGETHER, p.lanes); together > 0; together-- {
		pairs, teamSize := ceilDiv(p.lanes, together), 1
		if l.cooperative {
			teamSize = min(l.multiprocessors, ceilDiv(p.h, fewestUnits))
			for teamSize > max(1, l.multiprocessors/pairs) && p.wholeBytes(together, teamSize-1) <= l.sharedBytes {
				teamSize--
			}
		}
		units := p.units(teamSize)
		teamSize = ceilDiv(p.h, units)
		fixed, perTerm, terms := p.sharedLayout(together, units)
		if fixed > l.sharedBytes {
			continue
		}
		teams, cached := min(pairs, l.multiprocessors/teamSize), min(terms, (l.sharedBytes-fixed)/perTerm)
		if p.oneStep && teams == pairs {
			cached = 0 // each weight is read once
		}
		return plan{teams, teamSize, together, units, cached, fixed + cached*perTerm}, nil
	}
	return plan{}, fmt.Errorf("cuda: a hidden size of %d needs more shared memory than this card has; lower --hidden", p.h)
}

func (p pass) units(teamSize int) int { return 4 * ceilDiv(p.h, 4*teamSize) }

// sharedLayout returns the bytes that a block needs for vectors and carries,
// the bytes that caching one more term of every sum adds, and the terms in all.
func (p pass) sharedLayout(together, units int) (fixed, perTerm, terms int) {
	if p.backward {
		items := p.matrices * units / 4
		return together * (4*p.h*wordSize + units*carryBytes), items * C.BACKWARD_SHARERS * quadBytes, ceilDiv(4*p.h, C.BACKWARD_SHARERS)
	}
	depth := p.matrices * p.h
	return together * depth * wordSize, units * C.FORWARD_SHARERS * quadBytes, ceilDiv(depth, C.FORWARD_SHARERS)
}

// wholeBytes returns the shared memory with which a block caches all its weights.
func (p pass) wholeBytes(together, teamSize int) int {
	fixed, perTerm, terms := p.sharedLayout(together, p.units(teamSize))
	return fixed + perTerm*terms
}
