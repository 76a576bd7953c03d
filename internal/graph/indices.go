package graph

import "github.com/purport/purport/internal/device"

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
