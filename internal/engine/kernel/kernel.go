// Package kernel holds the CPU's single-threaded arithmetic. Every routine
// exists in plain Go, here, and in assembly for AVX-512, AVX2 and NEON, which
// the files of the same name in ./gen describe.
//
// The routines check no bounds: the first slice sets the length, and the others
// must be long enough. A result may be the very slice that an argument is.
package kernel

//go:generate go run ./gen

import (
	"cmp"
	"fmt"
	"os"
	"strings"
)

// A Set is the routines of one instruction set. Their plain twins, in
// portable, say what each computes.
type Set struct {
	Name string

	Add       func(dst, a, b []float32)
	AddScaled func(dst, src []float32, scale float32)
	Affine    func(dst, src []float32, scale, shift float32)
	Sum       func(x []float32) float32
	Dot       func(a, b []float32) float32
	Dropout   func(dst, src []float32, seed uint32, threshold, scale float32)

	Max    func(x []float32) float32
	ExpSum func(dst, src []float32, shift float32) float32

	Tanh     func(dst, src []float32)
	TanhGrad func(dx, dy, y []float32)
	Gates    func(gates, recurrent, input []float32, width int)
	Cell     func(h, c, cBefore, gates []float32)
	CellGrad func(gates, dcBefore, dh, dc, c, cBefore []float32)

	GELU       func(dst, src []float32)
	GELUGrad   func(dx, dy, x []float32)
	AddProduct func(dst, base, a, b []float32, scale float32)

	RMSProp func(weights, square, gradient []float32, rate, squareDecay, epsilon, clip float32)
	Adam    func(weights, square, mean, gradient []float32, rate, squareDecay, epsilon, clip, momentum float32)

	copyRows       func(dst, src []float32, rows, cols, dstStride, srcStride int)
	pairRows       func(dst, low, high []float32, rows, cols, dstStride, srcStride int)
	prefetch       func(x []float32)
	transposeStrip func(dst, src []float32, blocks, dstStride, srcStride int)

	raiseToColumns func(highest, x, ahead []float32, rows, cols, stride int, mask uint32)
	expColumns     func(x, sums, highest []float32, rows, cols, stride int, scale float32)
	divideColumns  func(x, by []float32, rows, cols, stride int)
	roundColumns   func(dst, w, x, y, z, scales []float32, rows, cols, dstStride int, rounder float32)

	largest      func(x []float32) float32
	roundToBytes func(dst, src []float32, scale, rounder float32)
	roundBlocks  func(dst, src []float32, lanes, blocks int, lowMask, highTimes uint32)
	widenBytes   func(dst, src []float32, raise uint32, scale float32)
	addSums      func(dst, base, sums, scales []float32, scale float32)

	panelWidth                             int
	float32Tiles, bfloat16Tiles, byteTiles tiles
	// Detection puts the faster first, and leaves out what the processor lacks.
	blockTiles, otherBlockTiles blockTiles
}

var portable = Set{
	Name: "portable",
	Add:  addPlain, AddScaled: addScaledPlain, Affine: affinePlain, Sum: sumPlain, Dot: dotPlain, Dropout: dropoutPlain,
	Max: maxPlain, ExpSum: expSumPlain,
	Tanh: tanhPlain, TanhGrad: tanhGradPlain, Gates: gatesPlain, Cell: cellPlain, CellGrad: cellGradPlain,
	GELU: geluPlain, GELUGrad: geluGradPlain, AddProduct: addProductPlain,
	RMSProp: rmsPropPlain, Adam: adamPlain,
	copyRows: copyRowsPlain, pairRows: pairRowsPlain, transposeStrip: transposeStripPlain, prefetch: prefetchPlain,
	raiseToColumns: raiseToColumnsPlain, expColumns: expColumnsPlain, divideColumns: divideColumnsPlain, roundColumns: roundColumnsPlain,
	largest: largestPlain, roundToBytes: roundToBytesPlain, roundBlocks: roundBlocksPlain, widenBytes: widenBytesPlain, addSums: addSumsPlain,
	panelWidth:   plainPanelWidth,
	float32Tiles: plainTiles(),
	blockTiles:   plainBlockTiles(plainPanelWidth),
}

// Available returns the sets that this processor can run, fastest first.
func Available() []*Set { return append(assemblySets(), &portable) }

// Variable names the environment variable that forces a set.
const Variable = "PURPORT_KERNELS"

// Chosen returns the set that Variable names, or else the fastest.
func Chosen() (*Set, error) {
	wanted := os.Getenv(Variable)
	var names []string
	for _, set := range Available() {
		if wanted == "" || wanted == set.Name {
			return set, nil
		}
		names = append(names, set.Name)
	}
	return nil, fmt.Errorf("%s is %q, but this processor runs only %s; choose one or unset it", Variable, wanted, strings.Join(names, ", "))
}

// Usual is Chosen for code that has no device. It leaves a wrong name for a device to report.
func Usual() *Set {
	set, _ := Chosen()
	return cmp.Or(set, &portable)
}

// HasBFloat16 reports whether the set can multiply in bfloat16.
func (s *Set) HasBFloat16() bool { return s.bfloat16Tiles.whole != nil }
