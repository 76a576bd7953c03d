// Package optimise descends a graph's loss. Training and every way of teaching
// differ only in the graph that they give it and in which weights may move.
package optimise

import (
	"errors"
	"math"
	"slices"

	"github.com/purport/purport/internal/engine/autodiff"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/files/tensorfile"
)

// RMSProp returns the rule of Dong and Lapata (2016), at the given rate.
func RMSProp(rate float32) device.Rule {
	return device.Rule{Rate: rate, SquareDecay: 0.95, Epsilon: 1e-8, Clip: 5}
}

// Adam returns Adam's rule at the given rate.
func Adam(rate float32) device.Rule {
	return device.Rule{Rate: rate, Momentum: 0.9, SquareDecay: 0.99, Epsilon: 1e-8, Clip: 5}
}

// ErrDiverged reports a loss that is no longer a number.
var ErrDiverged = errors.New("the loss became NaN or infinite")

// An Optimiser holds the weights that it trains, and their moments, on a device.
type Optimiser struct {
	// Graph is where the caller builds the losses, before Compile.
	Graph *graph.Graph
	// Rule may be changed between steps, except in whether it has momentum.
	Rule device.Rule
	// Steps counts the steps taken. With Seed it decides the dropout masks.
	Steps int
	Seed  uint64

	device  device.Device
	machine *autodiff.Machine
	trained []trained
	updates []device.Update
}

type trained struct {
	name string
	device.Update
}

// New returns an optimiser that trains copies of the given weights. The graph
// gets any others from frozen, which may be nil if there are none.
func New(d device.Device, rule device.Rule, weights tensorfile.Tensors, frozen graph.Source) *Optimiser {
	o := &Optimiser{Rule: rule, device: d}
	var zeros []float32
	for _, t := range weights {
		zeros = append(zeros, make([]float32, max(0, len(t.Data)-len(zeros)))...)
		filled := func(values []float32) device.Matrix {
			m := d.Alloc(t.Rows, t.Cols)
			d.Upload(m, values[:m.Len()])
			return m
		}
		update := device.Update{Weights: filled(t.Data), Square: filled(zeros), RateFactor: 1}
		if rule.Momentum != 0 {
			update.Mean = filled(zeros)
		}
		o.trained = append(o.trained, trained{t.Name, update})
	}
	o.Graph = graph.New(d, func(name string, rows, cols int) (device.Matrix, bool) {
		if t := o.find(name); t != nil {
			return t.Weights, true
		}
		return frozen(name, rows, cols)
	})
	return o
}

func (o *Optimiser) find(name string) *trained {
	if i := slices.IndexFunc(o.trained, func(t trained) bool { return t.name == name }); i >= 0 {
		return &o.trained[i]
	}
	return nil
}

// ScaleRate multiplies one trained matrix's rate. It comes before Compile.
func (o *Optimiser) ScaleRate(name string, factor float32) { o.find(name).RateFactor = factor }

// Compile prepares to minimise the sum of the losses.
func (o *Optimiser) Compile(losses ...graph.Loss) (err error) {
	if o.machine, err = autodiff.Differentiate(o.Graph, losses...); err != nil {
		return err
	}
	for _, name := range o.machine.Trained() {
		o.updates = append(o.updates, o.find(name).Update)
	}
	return nil
}

// Step descends on the batch that the graph now points to. It does not wait for
// the device.
func (o *Optimiser) Step() error {
	o.Steps++
	o.Graph.Seed = uint32(mix(mix(o.Seed) + uint64(o.Steps)))
	if err := o.machine.Run(); err != nil {
		return err
	}
	for i := range o.updates {
		o.updates[i].Gradient, o.updates[i].Rows = o.machine.Gradient(i)
	}
	rule := o.Rule
	if steps := float64(o.Steps); rule.Momentum != 0 {
		rule.Rate *= float32(math.Sqrt(1-math.Pow(float64(rule.SquareDecay), steps)) / (1 - math.Pow(float64(rule.Momentum), steps)))
	}
	o.device.Optimise(rule, o.updates)
	return nil
}

// mix scatters neighbouring numbers over all 64 bits (the finaliser of SplitMix64).
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// TakeLoss waits for the device and returns the sum of the losses since the last
// call, or ErrDiverged.
func (o *Optimiser) TakeLoss() (float64, error) {
	loss, err := o.machine.TakeLoss()
	if err == nil && (math.IsNaN(loss) || math.IsInf(loss, 0)) {
		err = ErrDiverged
	}
	return loss, err
}

// Weights returns a copy of the trained weights, in the order that New got them.
func (o *Optimiser) Weights() (w tensorfile.Tensors, err error) {
	for _, t := range o.trained {
		w = append(w, o.download(t.name, t.Weights))
	}
	return w, o.device.Sync()
}

// State returns a copy of the trained weights and their moments.
func (o *Optimiser) State() (state tensorfile.Tensors, err error) {
	o.eachMatrix(func(name string, m device.Matrix) { state = append(state, o.download(name, m)) })
	return state, o.device.Sync()
}

// Restore is the inverse of State, for names with the given prefix.
func (o *Optimiser) Restore(state tensorfile.Tensors, prefix string) (err error) {
	o.eachMatrix(func(name string, m device.Matrix) {
		if t := state.Find(prefix + name); t != nil && t.Rows == m.Rows && t.Cols == m.Cols {
			o.device.Upload(m, t.Data)
		} else {
			err = errors.New("the tensor " + prefix + name + " is missing or has another shape")
		}
	})
	return err
}

func (o *Optimiser) eachMatrix(do func(name string, m device.Matrix)) {
	for _, t := range o.trained {
		do(t.name, t.Weights)
		do(t.name+".square", t.Square)
		if !t.Mean.Empty() {
			do(t.name+".mean", t.Mean)
		}
	}
}

func (o *Optimiser) download(name string, m device.Matrix) tensorfile.Tensor {
	t := tensorfile.Tensor{Name: name, Rows: m.Rows, Cols: m.Cols, Data: make([]float32, m.Len())}
	o.device.Download(t.Data, m)
	return t
}
