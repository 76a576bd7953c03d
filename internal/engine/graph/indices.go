package graph

import "github.com/purport/purport/internal/engine/device"

// Indices collects the index lists of any number of batches, so that they reach
// the device in one copy. The zero value is ready for use.
type Indices struct {
	values, staging []int32 // being collected, and in the device's hands
	lists           []list
	staged          device.Ints
}

type list struct {
	dst      *device.Ints
	from, to int
}

// Set copies values, and has the next Stage put them in dst.
func (x *Indices) Set(dst *device.Ints, values []int32) {
	from := len(x.values)
	x.values = append(x.values, values...)
	x.lists = append(x.lists, list{dst, from, len(x.values)})
}

// Stage delivers the lists set since the last call. Earlier ones become invalid.
func (x *Indices) Stage(d device.Device) {
	x.staged = d.Stage(x.staged, x.values)
	for _, l := range x.lists {
		*l.dst = x.staged.Slice(l.from, l.to)
	}
	x.values, x.staging, x.lists = x.staging[:0], x.values, x.lists[:0]
}

// Tokens lists a batch's distinct tokens, so that each is embedded and projected
// once however often it occurs. The zero value is ready for use.
type Tokens struct {
	Distinct []int32 // in order of first occurrence
	Slots    []int32 // for each occurrence, its place in Distinct
	slotOf   []int32 // by token, plus one
}

// Add records one occurrence of a token.
func (t *Tokens) Add(token int32) {
	for len(t.slotOf) <= int(token) {
		t.slotOf = append(t.slotOf, 0)
	}
	if t.slotOf[token] == 0 {
		t.Distinct = append(t.Distinct, token)
		t.slotOf[token] = int32(len(t.Distinct))
	}
	t.Slots = append(t.Slots, t.slotOf[token]-1)
}

// Reset forgets all occurrences.
func (t *Tokens) Reset() {
	for _, token := range t.Distinct {
		t.slotOf[token] = 0
	}
	t.Distinct, t.Slots = t.Distinct[:0], t.Slots[:0]
}
