package device

// Dropout zeroes a share Rate of a matrix's elements and scales the rest by
// 1/(1−Rate). The mask is a function of Seed and the element's position, so
// that it needs no storage and is the same on every device.
type Dropout struct {
	Rate float32
	Seed uint32
}

// Threshold returns the least 24-bit hash that keeps an element.
func (d Dropout) Threshold() uint32 { return uint32(d.Rate * (1 << 24)) }

// Scale returns the factor of the elements that are kept.
func (d Dropout) Scale() float32 { return 1 / (1 - d.Rate) }

// Keeps reports whether the element with the given row-major index survives.
func (d Dropout) Keeps(index int) bool {
	x := d.Seed + uint32(index)
	x = (x ^ x>>16) * 0x7feb352d
	x = (x ^ x>>15) * 0x846ca68b
	return x>>8 >= d.Threshold()
}

// Linear is Y = X W + Bias, or the tanh of that.
type Linear struct {
	Y    Matrix // rows × out
	X    Matrix // rows × in
	W    Matrix // in × out
	Bias Matrix // 1 × out, optional
	Tanh bool
}

// LinearGrad holds the gradients of a Linear: DY is given, the rest optional.
type LinearGrad struct {
	DY, DX, DW, DBias Matrix
}

// Recur runs one LSTM layer over every lane. For a row with the previous
// state (h, c):
//
//	[i f g o] = its row of Inputs + h U + (the h that its node started from) Feed
//	c' = σ(f) ⊙ c + σ(i) ⊙ tanh(g)
//	h' = σ(o) ⊙ tanh(c')
type Recur struct {
	// States is (rows + 2 lanes) × H: the h' of every row, then for each lane
	// the h' and the c' of the row that it ran last.
	States Matrix
	// Memo is rows × MemoWidth·H. The device keeps there what RecurGrad needs.
	Memo Matrix

	Inputs Matrix // any × 4H: the layer's inputs, projected and with the bias
	U      Matrix // H × 4H
	Feed   Matrix // H × 4H, for parent feeding; only with Nodes
	Start  Matrix // any × H, optional: holds the lanes' first states

	Order
}

// MemoWidth is the width of Recur.Memo in units of H.
const MemoWidth = 7

// Order says where each row of a recurrence takes its input and state from.
type Order struct {
	Lanes Ints // offsets of the lanes' rows, from 0; no lane is empty
	// Input gives each row's row of Inputs. Without it, that is its own number.
	Input Ints
	// First gives each lane's h as a row of Start; its c is the next row. Lanes
	// may share one. Without Start, lanes start from zero.
	First Ints
	// Reverse runs each lane from its last row to its first. Not with Nodes.
	Reverse bool

	// Nodes, if given, divides the lanes into the nodes of trees: it holds the
	// offsets of the nodes' rows, from 0. A node starts from the state that its
	// parent row produced, an earlier row of the same lane, or from the lane's
	// first state where Parents has -1.
	Nodes, Parents Ints
}

// RecurGrad holds the gradients of a Recur: DStates is given, the rest
// optional. Rows of Inputs and Start that were not read get zero.
type RecurGrad struct {
	DStates, DInputs, DU, DFeed, DStart Matrix
}

// Masked is the score of a key that does not exist.
const Masked = -1e30

// Attention pairs each lane's queries with its keys. Results have a row for
// each row of a lane; Queries may have more rows, which are not read.
type Attention struct {
	Queries, Keys Matrix // any × H
	Spans
}

// Spans says which keys each query may look at.
type Spans struct {
	Lanes Ints // offsets of the lanes' queries, from 0; no lane is empty
	// Ranges holds two numbers for each lane: its first key row and the row
	// after its last. No range is empty. For gradients, none overlap.
	Ranges Ints
	Width  int // the length of the longest range
}

// Range returns the key rows of a lane.
func (s *Spans) Range(lane int) (from, to int) {
	return int(s.Ranges.Host[2*lane]), int(s.Ranges.Host[2*lane+1])
}

// AttentionGrad holds optional gradients. Rows that were not read get zero.
type AttentionGrad struct {
	DQueries, DKeys Matrix
}
