package model_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// errands are sentences with free text, which only a pointer can put into a form.
var errands = [...]string{"remind me to %s tomorrow", "add %s to my list", "stop the music"}

func errandExamples(forms [len(errands)]string) (examples []data.Example) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 360 {
		words := make([]string, 1+random.IntN(3))
		for w := range words {
			for range 5 {
				words[w] += string(rune('a' + random.IntN(26)))
			}
		}
		if random.IntN(2) == 0 {
			words[0] = strings.ToUpper(words[0][:1]) + words[0][1:]
		}
		fill := strings.NewReplacer("%s", strings.Join(words, " ")).Replace
		examples = append(examples, data.Example{Sentence: fill(errands[i%len(errands)]), Form: fill(forms[i%len(errands)])})
	}
	return examples
}

func TestBothDecodersCopyTextAsTypedInEveryNotation(t *testing.T) {
	for notation, forms := range map[string][len(errands)]string{
		"s-expression": {`(remind (text "%s") (day next))`, `(append (text "%s"))`, `(stop (music all))`},
		"call":         {`remind(text('%s'), day(next))`, `append(text('%s'))`, `stop(music(all))`},
		"bracket":      {`[IN:REMIND remind me to [SL:TEXT %s ] [SL:DAY tomorrow ] ]`, `[IN:APPEND add [SL:TEXT %s ] to my list ]`, `[IN:STOP stop the music ]`},
	} {
		for _, decoder := range []string{"seq", "tree"} {
			t.Run(notation+" "+decoder, func(t *testing.T) {
				m, _, err := train.Train(t.Context(), errandExamples(forms), train.Options{Decoder: decoder, Hidden: 48, Epochs: 15, Threads: 1, Members: 1})
				if err != nil {
					t.Fatal(err)
				}
				for i := range errands {
					for _, text := range []string{"Zoë", "phone McDonald", "buy C++ book"} {
						fill := strings.NewReplacer("%s", text).Replace
						r, err := m.Parse(fill(errands[i]))
						if err != nil || r.Form != fill(forms[i]) || len(r.UnknownWords) > 0 || r.Confidence < 0.5 {
							t.Errorf("got %+v, %v; want %s", r, err, fill(forms[i]))
						}
					}
				}
			})
		}
	}
}

func TestMoreAlternativesThanThereAreForms(t *testing.T) {
	examples := []data.Example{{Sentence: "yes", Form: "accept"}, {Sentence: "no", Form: "refuse"}}
	for _, decoder := range []string{"seq", "tree"} {
		m, _, err := train.Train(t.Context(), examples, train.Options{Decoder: decoder, Hidden: 8, Epochs: 150, Threads: 1})
		if err != nil {
			t.Fatal(err)
		}
		r, err := m.ParseWith("no", model.Options{Beam: 1, NBest: 256})
		if err != nil || r.Form != "refuse" || len(r.Alternatives) != 2 || r.Alternatives[1].Form != "accept" {
			t.Errorf("%s: %+v, %v", decoder, r, err)
		}
		if _, err := m.ParseWith("no", model.Options{NBest: 257}); !strings.Contains(fmt.Sprint(err), "256") {
			t.Errorf("%s: an n-best beyond the limit gives %v", decoder, err)
		}
	}
}
