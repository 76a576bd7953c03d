package slips

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/lexicon"
	"github.com/purport/purport/internal/language/text"
)

var sentences = []string{
	"turn off the <> lights", "turn on the <> fan", "lock the back door", "close the <> window", "play some <> in the <>",
	"set it to <> percent and open the blinds", "the brightness of the lights", "a typical day",
}

func mender(t *testing.T, dictionary ...string) *Mender {
	counts, pairs := map[string]int{}, map[[2]string]bool{}
	for _, sentence := range sentences {
		previous := Edge
		for _, word := range append(strings.Fields(sentence), Edge) {
			counts[word]++
			pairs[[2]string{previous, word}], previous = true, word
		}
	}
	var names []data.Name
	for _, phrase := range []string{"hall", "kitchen", "living room", "K-pop", "bedroom", "bedroom 2", "Room Three", "Rock & Roll", "R&B"} {
		names = append(names, data.Name{Phrase: phrase, Constant: phrase})
	}
	l, err := data.NewLexicon(names...)
	if err != nil {
		t.Fatal(err)
	}
	m := &Mender{
		Count: func(word string) int { return counts[word] }, Follows: func(a, b string) bool { return pairs[[2]string{a, b}] },
		Alphabet: []rune("abcdefghijklmnopqrstuvwxyz"), Names: []*lexicon.Index{lexicon.Of(l)},
	}
	if dictionary != nil {
		m.IsWord = func(word string) bool { return slices.Contains(dictionary, word) }
	}
	return m
}

func corrected(m *Mender, sentence string) string {
	_, corrections := m.Mend(text.Tokenize(sentence))
	var all []string
	for _, c := range corrections {
		all = append(all, sentence[c.Start:c.End]+">"+c.Read)
	}
	return strings.Join(all, ", ")
}

func TestSlipsAreMended(t *testing.T) {
	for sentence, want := range map[string]string{
		"clsoe the Kitchn widnow":          "clsoe>close, Kitchn>kitchen, widnow>window",
		"turnoff the hall lightts":         "turnoff>turn off, lightts>lights",
		"turn of the hall lights":          "of>off",
		"lockthe backdoor":                 "lockthe>lock the, backdoor>back door",
		"close the livng room window":      "livng room>living room",
		"close the livingroom window":      "livingroom>living room",
		"close the bed room window":        "bed room>bedroom",
		"close the bedroom two window":     "bedroom two>bedroom 2",
		"close the room 3 window":          "room 3>Room Three",
		"play some kpop in the hall":       "kpop>K-pop",
		"play some rock and roll":          "rock and roll>Rock & Roll",
		"play some r and b in the hall":    "r and b>R&B",
		"set it to 30% & open the blinds":  "%>percent, &>and",
		"set it to30 percent":              "to30>to 30",
		"the brightmess of the lights":     "brightmess>brightness",
		"plese lock the back door tomorow": "tomorow>tomorrow",
	} {
		if got := corrected(mender(t), sentence); got != want && got != "plese>please, "+want {
			t.Errorf("%q: got %q, want %q", sentence, got, want)
		}
	}
}

func TestOtherWordsAreLeftAlone(t *testing.T) {
	for _, m := range []*Mender{mender(t), mender(t, "block", "wall", "pan", "closed", "locks", "unlock", "atypical", "hill")} {
		for _, sentence := range []string{
			"unlock the back door", "block the back door", "closed the hall window", "turn off the wall lights", "turn on the hall pan",
			"turn no the hall fan", "the brightness of the lights", "an atypical day", "locks the back door", "turn off the two lights",
			"turn off the hill lights",
		} {
			if got := corrected(m, sentence); got != "" {
				t.Errorf("%q: %s", sentence, got)
			}
		}
	}
}

func TestMendedWordsStayInOrderAndWithinTheSentence(t *testing.T) {
	random, m := rand.New(rand.NewPCG(1, 2)), mender(t)
	for range 3000 {
		runes := []rune(strings.ReplaceAll(sentences[random.IntN(len(sentences))], Name, []string{"living room", "bedroom two", "r & b"}[random.IntN(3)]))
		for range 1 + random.IntN(4) {
			at := random.IntN(len(runes))
			runes = slices.Replace(runes, at, at+random.IntN(2), []rune("ae-é'2İ& ")[random.IntN(9):][:random.IntN(2)]...)
		}
		sentence := string(runes)
		typed := text.Tokenize(sentence)
		before := slices.Clone(typed)
		tokens, corrections := m.Mend(typed)
		end := 0
		for _, token := range tokens {
			if token.Start < end || token.End <= token.Start || token.End > len(sentence) || token.Word == "" {
				t.Fatalf("%q became %+v", sentence, tokens)
			}
			end = token.End
		}
		if !slices.Equal(typed, before) || (corrections == nil) != slices.Equal(tokens, typed) {
			t.Fatalf("%q became %+v, with %+v", sentence, tokens, corrections)
		}
	}
}
