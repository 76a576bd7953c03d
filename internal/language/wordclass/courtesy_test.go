package wordclass

import (
	"slices"
	"strings"
	"testing"
)

func TestWhatIsLeftWithoutCourtesies(t *testing.T) {
	for sentence, want := range map[string]string{
		"so erm lock the door for me thanks":         "lock the door",
		"would you be good enough to play jazz":      "play jazz",
		"any chance you could stop it again please":  "stop it",
		"do you happen to know if the door is shut":  "the door is shut",
		"play it again and then stop":                "play it again and then stop",
		"did you lock the door":                      "did you lock the door",
		"do you lock the door at night":              "do you lock the door at night",
		"i asked you to stop":                        "i asked you to stop",
		"could you not open it if you don't mind ok": "not open it",
		"turn right if you see a well":               "turn right if you see a well",
	} {
		words := strings.Fields(sentence)
		for _, run := range slices.Backward(Courtesies(words)) {
			words = slices.Delete(words, run.From, run.To)
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%q leaves %q, want %q", sentence, got, want)
		}
	}
}
