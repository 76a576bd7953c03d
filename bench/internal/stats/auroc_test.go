package stats

import "testing"

func TestAUROCCountsTiesAsHalves(t *testing.T) {
	if got, want := AUROC([]float64{3, 2, 0}, []float64{2, 1}), 3.5/6; got != want {
		t.Errorf("AUROC %v, want %v", got, want)
	}
}
