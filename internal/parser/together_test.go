package parser

import (
	"math"
	"testing"

	"github.com/purport/purport/decoder"
)

func TestTogetherTakesAWeightedGeometricMean(t *testing.T) {
	form := func(symbol int32, p float64) decoder.Form {
		return decoder.Form{Symbols: []int32{symbol}, LogProbability: math.Log(p)}
	}
	recalled := []decoder.Form{form(2, 0.8), form(1, 0.2)}
	recalled[0].Familiarity, recalled[0].Examples = 0.7, []decoder.Evidence{{Example: 3}}
	// The odds are 4 to 1 each way, so the share decides: 4^0.75 against 4^0.25.
	forms := together([]decoder.Form{form(1, 0.8), form(2, 0.2)}, recalled, 0.75)
	if best := forms[0]; len(forms) != 2 || best.Symbols[0] != 2 || math.Abs(math.Exp(best.LogProbability)-2.0/3) > 1e-9 || best.Familiarity != 0.7 || len(best.Examples) != 1 {
		t.Errorf("got %+v", forms)
	}
	if forms := together([]decoder.Form{form(3, 1)}, recalled, 0.25); len(forms) != 3 || forms[0].Symbols[0] != 3 {
		t.Errorf("with no form in common, got %+v", forms)
	}
}
