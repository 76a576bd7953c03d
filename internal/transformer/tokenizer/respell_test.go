package tokenizer

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRespellingFindsWhatWasTypedInHaste(t *testing.T) {
	strict := must(Parse([]byte(`{"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
		"model": {"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0], ["▁Größe", -5], ["▁does", -3], ["▁dös", -9], ["▁", -2]]}}`)))
	const text = "groesse does"
	if got, want := strict.Respelling().Encode(nil, text, 9), []Token{{1, 0, 7}, {2, 7, 12}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := strict.Encode(nil, text, 9); slices.ContainsFunc(got, func(token Token) bool { return token.ID == 1 }) {
		t.Errorf("the strict tokenizer gives %v", got)
	}
	random, k := rand.New(rand.NewPCG(1, 2)), load("unigram").Respelling()
	for range 500 {
		checkTokens(t, k, randomText(random, 6)+"aess"+randomText(random, 6), 40)
	}
}
