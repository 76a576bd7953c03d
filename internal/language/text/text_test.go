package text_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/internal/language/text"
)

func TestWords(t *testing.T) {
	for sentence, want := range map[string]string{
		"":                             "",
		" \t?! ...":                    "",
		"What's the CAPITAL of Texas?": "what's the capital of texas",
		"“What’s\u00a0up”,\u3000she said…":     "what's up she said",
		"c++ c# .net -er tcp/ip s/ num_salary": "c++ c# .net -er tcp/ip s/ num_salary",
		"at 5:30 A.M., or 6 p.m":               "at 5:30 a.m. or 6 p.m.",
		"St. Louis,Denver - wait...no--yes":    "st louis denver wait no yes",
		"$50,000.50 or 30% or 21°C":            "$ 50,000.50 or 30 % or 21 ° c",
		"the kids' 'best' (one-way) trip":      "the kids best one-way trip",
		"<city0>":                              "< city0 >",
		"Cafe\u0301 CAFÉ Straße ﬁn":            "café café strasse fin",
		"ＡＢＣ１２，Saint‑Étienne":                  "abc12 saint-étienne",
		"zero\u200bwidth soft\u00adhyphen":     "zerowidth softhyphen",
		"奥斯汀在哪里？":                              "奥 斯 汀 在 哪 里",
		"奥斯汀 在 哪里":                             "奥 斯 汀 在 哪 里",
		"テレビをつけて":                              "テレビ を つ け て",
		"打开TV到30":                              "打 开 tv 到 30",
		"on💡💡now ❤\ufe0f":                      "on 💡 💡 now ❤",
		"कमरे की बत्ती।":                       "कमरे की बत्ती",
	} {
		if got := strings.Join(text.Words(sentence), " "); got != want {
			t.Errorf("Words(%q) = %q, want %q", sentence, got, want)
		}
	}
}

func TestStemmer(t *testing.T) {
	stem, err := text.Stemmer("English")
	if err != nil {
		t.Fatal(err)
	}
	if got := []string{stem("cities"), stem("many"), stem("evening"), stem("c++")}; !slices.Equal(got, []string{"citi", "mani", "even", "c++"}) {
		t.Errorf("got %q", got)
	}
	if _, err := text.Stemmer("klingon"); err == nil || !strings.Contains(err.Error(), "german") {
		t.Errorf("an unknown language gave %v, which should list the known ones", err)
	}
}

func FuzzTokenize(f *testing.F) {
	for _, seed := range []string{"a.m. -er 5:30 ..x --y", "É’s 奥斯💡\u200d💡 ⑴ ﷺ", "\xff\x00<a>"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sentence string) {
		end := 0
		for _, token := range text.Tokenize(sentence) {
			if token.Start < end || token.End <= token.Start || token.End > len(sentence) {
				t.Fatalf("%+v overlaps its neighbour or lies outside %q", token, sentence)
			}
			if token.Word == "" || strings.ContainsAny(token.Word, " \t\n()") {
				t.Fatalf("%q cannot be a symbol", token.Word)
			}
			end = token.End
		}
	})
}
