package vocab

import "testing"

func TestAlikeFindsEndingsAndSlipsButNoOtherWord(t *testing.T) {
	counts := map[string]int{}
	for _, token := range []string{"fan", "kitchen", "light", "lock", "raise", "alarms", "back", "tür", "<room0>", "2020", "increase"} {
		counts[token] = 1
	}
	v := Frequent(counts, 1)
	for word, want := range map[string]string{
		"fans": "fan", "lights": "light", "locked": "lock", "raising": "raise", "alarm": "alarms", "türe": "tür",
		"kitchn": "kitchen", "kithcen": "kitchen", "kittchen": "kitchen", "kitchan": "kitchen", "lihgt": "light",
		"unlock": "", "look": "", "bank": "", "night": "", "decrease": "", "fantastic": "", "2021": "", "<room1>": "", "": "",
	} {
		if got := v.Alike(word); got != v.ID(want) {
			t.Errorf("%q has the id %d, want that of %q", word, got, want)
		}
	}
}
