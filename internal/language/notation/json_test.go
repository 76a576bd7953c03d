package notation

import (
	"encoding/json"
	"math/rand/v2"
	"testing"
)

func TestJSONComesBackAsItWasWritten(t *testing.T) {
	for _, form := range []string{`{"z": [1.50, true, null, {}], "a (b": {"c": "say \"é\" ]"}}`, `[{"a":[[],["<b>"]]}]`} {
		n := Detect([]string{form})
		if symbols, err := n.Parse(form); err != nil || n.Kind != JSON || n.Print(symbols) != form {
			t.Errorf("%s came back from %s as %s (%v)", form, n.Kind, n.Print(symbols), err)
		}
	}
}

func TestAnySymbolsPrintAsValidJSON(t *testing.T) {
	choices := []string{Open, Open, Close, Close, Object, jsonList, `"a":`, `"b":`, `:`, `a:`, `"x"`, "\"\t\"", `'y'`, `"`, `word`, `01`, `2`, "\xff"}
	random, n := rand.New(rand.NewPCG(1, 2)), &Notation{Kind: JSON}
	for range 5000 {
		symbols := []string{Open, choices[4+random.IntN(2)]}
		for range random.IntN(14) {
			symbols = append(symbols, choices[random.IntN(len(choices))])
		}
		if printed := n.Print(symbols[random.IntN(2):]); !json.Valid([]byte(printed)) {
			t.Fatalf("%q gives %s", symbols, printed)
		}
	}
}
