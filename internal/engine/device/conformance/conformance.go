// Package conformance checks every method of a Device against the reference.
// It serves both the tests and the doctor command.
package conformance

import (
	"fmt"
	"slices"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/reference"
)

// Tolerance returns the greatest error that a correct device makes at a
// precision, as a share of a result's largest element.
func Tolerance(p device.Precision) float64 {
	switch p {
	case device.BFloat16:
		return 3e-2
	case device.Int8:
		return 6e-2
	}
	return 5e-5
}

// A Check makes a few calls with seeded arguments.
type Check struct {
	// Name is the method's name, a slash, and a description of the arguments.
	Name string
	// Large marks sizes that cross the boundaries of tiles, blocks and threads,
	// and take the reference up to a few tenths of a second.
	Large bool

	calls func(*trial)
	// rounds says that a device may compute it in eight bits at any precision.
	rounds bool
}

// Checks returns the whole suite.
func Checks() []Check {
	return slices.Concat(storageChecks(), rowChecks(), linearChecks(), recurChecks(),
		attentionChecks(), transformerChecks(), lossChecks(), optimiserChecks())
}

// Run makes the calls on d and on the reference, and returns the worst error in
// any result, as a share of that result's largest element. It fails if that
// exceeds the tolerance, if d changes an argument or writes beside a matrix,
// or if a second run gives other bits.
func (c Check) Run(d device.Device, tolerance float64) (worst float64, err error) {
	var runs [3][]result
	for i, on := range []device.Device{reference.New(), d, d} {
		if runs[i], err = attempt(on, c); err != nil {
			return 0, fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	for i, want := range runs[0] {
		got, again := runs[1][i], runs[2][i]
		share, at := got.errorAgainst(want)
		if c.rounds { // its error counts as the same part of the tolerance
			share *= tolerance / Tolerance(device.BFloat16)
		}
		worst = max(worst, share)
		if share > tolerance {
			return worst, fmt.Errorf("%s: %s[%d,%d] is %g, want %g (error %.2g of the largest element, tolerance %.2g)",
				c.Name, want.name, at/want.cols, at%want.cols, got.values[at], want.values[at], share, tolerance)
		}
		if !sameBits(got.values, again.values) {
			return worst, fmt.Errorf("%s: %s differs between equal calls", c.Name, want.name)
		}
	}
	return worst, nil
}

// A shape is one case in a table of checks; it is named after its fields.
type shape interface {
	calls(*trial)
	// work estimates the number of multiplications.
	work() int
}

func checksOf[S shape](method string, shapes ...S) []Check {
	const largeWork = 200_000
	checks := make([]Check, len(shapes))
	for i, s := range shapes {
		checks[i] = Check{Name: method + "/" + describe(s), Large: s.work() > largeWork, calls: s.calls}
	}
	return checks
}

// inBytes marks checks that a device may compute in eight bits.
func inBytes(checks []Check) []Check {
	for i := range checks {
		checks[i].rounds = true
	}
	return checks
}
