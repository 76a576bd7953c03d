package notation

import (
	"math/rand/v2"
	"testing"
)

func TestPlacesAgreeWithACursor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var symbols []string
		for depth := 0; len(symbols) < 30; {
			if symbol := []string{Open, Close, "a", "b", "="}[random.IntN(5)]; symbol != Close || depth > 0 {
				symbols, depth = append(symbols, symbol), depth+Nesting(symbol)
			}
		}
		places, c := Places(symbols), NewCursor()
		for i, symbol := range symbols {
			if got := SlotAt(symbols, places, i); got != c.Slot {
				t.Fatalf("symbol %d of %q stands at %+v, not %+v", i, symbols, got, c.Slot)
			}
			c.Pass(symbol)
		}
	}
}
