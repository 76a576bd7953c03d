package finetune

import (
	"context"
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/doubt"
	"github.com/purport/purport/internal/lesson/rewrite"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
)

// A Change is a sentence that a lesson was not taught, and what it does to it.
type Change struct {
	Sentence string `json:"sentence"`
	// Before is empty if the model was unsure.
	Before string `json:"before"`
	After  string `json:"after"`
}

// Preview returns a few other sentences that the newest lesson changes. They are made up, from
// its own and the training sentences, so they show its reach but are not all of it.
func (l *Lessons) Preview(ctx context.Context, m *model.Model, before *Lessons) ([]Change, error) {
	const most, mostTried = 5, 16
	changes, l := []Change{}, l.orEmpty()
	if len(l.entries) == 0 || len(l.entries) == len(before.orEmpty().entries) {
		return changes, nil
	}
	e := &l.entries[len(l.entries)-1]
	var views [2]*model.Model
	for i, lessons := range []*Lessons{before, l} {
		view, err := lessons.Apply(m)
		if err != nil {
			return nil, err
		}
		defer view.Close()
		views[i] = view
	}
	others := e.others(baseOf(m))
	for _, sentence := range others[:min(mostTried, len(others))] {
		var forms [2]string
		for i, view := range views {
			result, _ := view.ParseWith(sentence, model.Options{MinConfidence: doubt.ActsAt}) // one that is too long has no form
			forms[i] = result.Form
		}
		if forms[1] != "" && forms[0] != forms[1] {
			changes = append(changes, Change{sentence, forms[0], forms[1]})
		}
		if len(changes) == most || ctx.Err() != nil {
			break
		}
	}
	return changes, ctx.Err()
}

// others returns sentences near the entry's: training sentences with its phrases put in, and its
// own with another name or without a word.
func (e *entry) others(base *parser.Parser) (others []string) {
	const each = 3
	c := base.Contents()
	training, _ := c.TrainingSet() // without them there are fewer
	for _, rule := range e.Rules {
		if !rule.Whole && len(rule.To) == 1 {
			others = append(others, withPhrase(training, rule.To[0].Text, rule.From[0].Text, each)...)
		}
	}
	own := map[string]bool{}
	for i, side := range e.sides() {
		own[base.Wording(side.New)] = true
		s, err := rewrite.Read(c.Pipeline, side.New)
		if err != nil || i >= each {
			continue
		}
		var shorter []string
		for _, u := range s.Units {
			if phrase := otherName(c.Pipeline.Lexicon(), u); phrase != "" {
				others = append(others, s.Text[:u.Start]+phrase+s.Text[u.End:])
			} else if len(s.Units) > each {
				shorter = append(shorter, strings.Join(strings.Fields(s.Text[:u.Start]+s.Text[u.End:]), " "))
			}
		}
		others = append(others, shorter[:min(each, len(shorter))]...)
	}
	return slices.DeleteFunc(others, func(sentence string) bool {
		wording := base.Wording(sentence)
		seen := own[wording]
		own[wording] = true
		return seen
	})
}

func withPhrase(training []data.Example, known, taught string, most int) (sentences []string) {
	for i := 0; i < len(training) && known != ""; i++ {
		if padded := " " + training[i].Sentence + " "; strings.Contains(padded, " "+known+" ") {
			sentences = append(sentences, strings.TrimSpace(strings.Replace(padded, " "+known+" ", " "+taught+" ", 1)))
		}
	}
	slices.SortStableFunc(sentences, func(a, b string) int { return len(a) - len(b) }) // the plainest first
	return sentences[:min(most, len(sentences))]
}

func otherName(names *data.Lexicon, u rewrite.Unit) string {
	if !u.IsName() {
		return ""
	}
	for _, name := range names.Names() {
		if name.Type == u.Names[0].Kind && name.Constant != u.Names[0].Constant {
			return name.Phrase
		}
	}
	return ""
}
