package testkit

import (
	"fmt"
	"math/rand/v2"
)

// Errands returns sentences with nested forms that repeat their words in order.
func Errands(seed uint64, n int) (sentences, forms []string) {
	random := rand.New(rand.NewPCG(seed, 0))
	one := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range n {
		thing := one("buy", "wash", "fetch", "sell") + " " + one("milk", "bread", "socks", "apples", "tyres", "paint", "maps", "soap")
		day, person := one("today", "tomorrow", "tonight", "soon"), one("anna", "boris", "chen", "dara", "emil")
		switch random.IntN(3) {
		case 0:
			sentences = append(sentences, fmt.Sprintf("remind me to %s %s", thing, day))
			forms = append(forms, fmt.Sprintf("[IN:REMIND remind me to [SL:TASK %s ] [SL:DAY %s ] ]", thing, day))
		case 1:
			sentences = append(sentences, fmt.Sprintf("ask %s if we %s", person, thing))
			forms = append(forms, fmt.Sprintf("[IN:ASK ask [SL:WHO %s ] if we [SL:TASK %s ] ]", person, thing))
		default:
			sentences = append(sentences, fmt.Sprintf("call the boss of %s %s", person, day))
			forms = append(forms, fmt.Sprintf("[IN:CALL call [SL:WHO [IN:BOSS the boss of [SL:WHO %s ] ] ] [SL:DAY %s ] ]", person, day))
		}
	}
	return sentences, forms
}
