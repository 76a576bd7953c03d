package sample

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// outlines returns each line's sentence and form, with names and numbers blanked.
func outlines(t *testing.T, file string) (sentences, forms []string) {
	t.Helper()
	var phrases []string
	for line := range strings.Lines(Lexicon) {
		phrases = append(phrases, strings.Split(line, "\t")[0])
	}
	argument := regexp.MustCompile(`\b(\w+:\w+|\d+|` + strings.Join(phrases, "|") + `)\b`)
	for line := range strings.Lines(file) {
		sentence, form, _ := strings.Cut(argument.ReplaceAllString(strings.TrimSpace(line), "@"), "\t")
		if strings.Count(sentence, "@") != strings.Count(form, "@") || strings.Count(form, "(") != strings.Count(form, ")") {
			t.Errorf("arguments or brackets do not match in %q", line)
		}
		sentences, forms = append(sentences, sentence), append(forms, form)
	}
	return sentences, forms
}

func TestTestWordingsAreNewButTheirWordsAreKnown(t *testing.T) {
	trainSentences, trainForms := outlines(t, Train)
	testSentences, testForms := outlines(t, Test)
	tokens := func(lines ...[]string) []string {
		return regexp.MustCompile(`[\w']+`).FindAllString(strings.Join(slices.Concat(lines...), " "), -1)
	}
	counts := map[string]int{}
	for _, token := range tokens(trainSentences, trainForms) {
		counts[token]++
	}
	for token, count := range counts {
		if count < 3 {
			t.Errorf("training has %q only %d times", token, count)
		}
	}
	unknown := slices.DeleteFunc(tokens(testSentences, testForms), func(token string) bool { return counts[token] > 0 })
	if len(unknown) > 5 {
		t.Errorf("training lacks %q", unknown)
	}
	for _, sentence := range testSentences {
		if slices.Contains(trainSentences, sentence) {
			t.Errorf("training has the test wording %q", sentence)
		}
	}
}

func TestTheDemoCanBeToldOnIt(t *testing.T) {
	sentences, forms := outlines(t, Train)
	for sentence, form := range map[string]string{
		"dim the @ lights to @ percent": "(set_brightness (lights @) @)",
		"turn off the @ lights":         "(turn_off (lights @))",
	} {
		if i := slices.Index(sentences, sentence); i < 0 || forms[i] != form {
			t.Errorf("training lacks %q as %s", sentence, form)
		}
	}
	if word := regexp.MustCompile("kill|snug").FindString(Train + Test + Lexicon); word != "" {
		t.Errorf("%q is known, so it cannot be taught", word)
	}
}
