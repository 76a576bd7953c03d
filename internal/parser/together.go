package parser

import (
	"cmp"
	"math"
	"slices"

	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/language/lattice"
)

// recalledForms is how many of the memory's forms meet the networks'.
const recalledForms = 24

// together merges the networks' forms with the memory's. A form's log probability is
// the weighted mean of its two, so that one which either finds unlikely falls back.
func together(searched, recalled []decoder.Form, share float64) []decoder.Form {
	if len(searched) == 0 || len(recalled) == 0 {
		return append(searched, recalled...)
	}
	find := func(among []decoder.Form, f *decoder.Form) int {
		return slices.IndexFunc(among, func(other decoder.Form) bool { return slices.Equal(other.Symbols, f.Symbols) })
	}
	// A form that a decoder did not list is less likely than all that it did.
	logProbability := func(among []decoder.Form, f *decoder.Form) float64 {
		floor := among[0].LogProbability - rerankMargin
		if i := find(among, f); i >= 0 {
			return max(among[i].LogProbability, floor)
		}
		return floor
	}
	forms := slices.Clone(searched)
	for _, f := range recalled {
		if i := find(searched, &f); i >= 0 {
			forms[i].Examples = f.Examples
		} else {
			forms = append(forms, f)
		}
	}
	total := math.Inf(-1)
	for i := range forms {
		f := &forms[i]
		f.Recalled = logProbability(recalled, f)
		f.LogProbability = (1-share)*logProbability(searched, f) + share*f.Recalled
		f.Familiarity, f.Nearest, total = recalled[0].Familiarity, recalled[0].Nearest, lattice.LogAdd(total, f.LogProbability)
	}
	for i := range forms {
		forms[i].LogProbability -= total
	}
	slices.SortStableFunc(forms, func(a, b decoder.Form) int { return cmp.Compare(b.LogProbability, a.LogProbability) })
	return forms
}
