package floating

import (
	"testing"

	"github.com/purport/purport/internal/floating/learn"
	"github.com/purport/purport/internal/testkit"
)

// A weight is stored under the name of its feature, and a name that the parser no
// longer makes would be ignored without a word.
func TestGoldenWeightsAllStillCount(t *testing.T) {
	for parser, c := range map[Parser]struct {
		every   int // it was trained on one seed example in so many
		correct float64
	}{Phrasal: {2, 78}, Chart: {30, 2}} {
		var examples []Example
		for i, e := range seedExamples() {
			if i%c.every == 0 {
				examples = append(examples, e)
			}
		}
		m, err := Load(testkit.Golden(t, "v1-"+string(parser)+".json", func(path string) error {
			m, err := Train(t.Context(), examples, Options{Parser: parser})
			if err != nil {
				return err
			}
			return m.Save(path)
		}))
		if err != nil {
			t.Fatal(err)
		}
		if score, err := m.Evaluate(t.Context(), examples); err != nil || score.Correct < c.correct {
			t.Errorf("%s: got %+v (%v), want %v correct", parser, score, err, c.correct)
		}
		made, v := map[string]bool{}, learn.NewVocabulary()
		for _, e := range examples {
			p, _, err := m.file.Options.prepareExample(e, v)
			if err != nil {
				t.Fatal(err)
			}
			p.Search(new(learn.Weights), func(learn.Ranking) {})
		}
		// A new name gets the next number, which is the count of those before it.
		for feature := range v.Add(nil, "no such feature")[0] {
			made[v.Name(feature)] = true
		}
		for name := range m.file.Weights {
			if !made[name] {
				t.Errorf("%s no longer has the feature %q", parser, name)
			}
		}
	}
}
