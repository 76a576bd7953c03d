package open

import (
	"runtime"
	"strings"

	"github.com/purport/purport/internal/engine/device/conformance"
)

// A Finding is the outcome of the conformance suite at one precision.
type Finding struct {
	Device   string `json:"device"`
	Platform string `json:"platform"`
	Checks   int    `json:"checks"`
	// WorstError and Tolerance are shares of a result's largest element.
	WorstError float64  `json:"worst_error"`
	Tolerance  float64  `json:"tolerance"`
	Failures   []string `json:"failures"`
}

// Examine checks the named device against the plain reference, at each precision that it has.
// Quick leaves out the large sizes.
func Examine(name string, threads int, quick bool) ([]Finding, error) {
	var findings []Finding
	for _, precision := range Precisions(name) {
		d, err := Device(name, Options{Threads: threads, Precision: precision})
		if err != nil {
			return nil, err
		}
		f := Finding{Device: d.Name(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Tolerance: conformance.Tolerance(precision), Failures: []string{}}
		for _, check := range conformance.Checks() {
			if quick && check.Large {
				continue
			}
			f.Checks++
			if worst, err := check.Run(d, f.Tolerance); err != nil {
				f.Failures = append(f.Failures, check.Name+": "+strings.TrimPrefix(err.Error(), check.Name+": "))
			} else {
				f.WorstError = max(f.WorstError, worst)
			}
		}
		d.Close()
		findings = append(findings, f)
	}
	return findings, nil
}
