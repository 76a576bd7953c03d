// Package report writes an evaluation as one HTML page, which has no script and
// loads nothing.
package report

import (
	"cmp"
	_ "embed" // for the page
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"

	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
)

//go:embed page.html
var pageTemplate string

// Heat maps are most of a page's size, so their number is limited.
const (
	explainedErrors = 200
	explainedRight  = 3
)

type page struct {
	Name, Hash string
	model.Score
	Calibration   calibration
	Predicates    []*predicate
	UnknownWords  []*unknownWord
	Errors, Right []entry
	// Unexplained counts the errors that have no heat map.
	Unexplained int
}

// An entry is one example on the page.
type entry struct {
	model.Outcome
	Rows []row
}

// Write reports the score that a model got, with the given options, on the named
// file of examples.
func Write(w io.Writer, name string, m *model.Model, o model.Options, score model.Score) error {
	contents := parser.Of(m).Contents()
	p := page{Name: name, Hash: m.Hash(), Score: score, Calibration: newCalibration(score.Outcomes), UnknownWords: unknownWords(score.Outcomes)}
	outlineOf := func(form string) []node {
		symbols, _ := contents.Pipeline.Tokens(form) // a form that cannot be read has no nodes
		return outline(nil, notation.Trees(contents.Pipeline.Canonical(symbols)), -1, contents.Pipeline.Notation)
	}
	// The most confident errors come first: an assistant would have acted on them.
	outcomes := slices.SortedStableFunc(slices.Values(score.Outcomes), func(a, b model.Outcome) int { return cmp.Compare(b.Confidence, a.Confidence) })
	counts := predicates{symbols: contents.Symbols, byName: map[string]*predicate{}}
	for _, outcome := range outcomes {
		e, expected, parsed := entry{Outcome: outcome}, outlineOf(outcome.Gold), outlineOf(outcome.Form)
		if !e.Correct {
			e.Rows = diff(expected, parsed)
			p.Errors = append(p.Errors, e)
		} else if len(p.Right) < explainedRight {
			p.Right = append(p.Right, e)
		}
		counts.add(expected, parsed, e.Correct)
	}
	p.Predicates, p.Unexplained = counts.worst(), max(0, len(p.Errors)-explainedErrors)

	o.Explain = true
	for _, entries := range [][]entry{p.Errors[:len(p.Errors)-p.Unexplained], p.Right} {
		for i := range entries {
			result, err := m.ParseWith(entries[i].Sentence, o)
			if err != nil {
				return err
			}
			entries[i].Explanation = result.Explanation
		}
	}
	return p.write(w)
}

func (p page) write(w io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"percent": func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) },
		"shade":   func(weight float32) int { return int(math.Round(9 * float64(weight))) },
		"doubted": func(s model.Symbol) bool { return s.Probability < 0.9 },
		"bracket": func(s model.Symbol) bool { return s.Symbol == notation.Open || s.Symbol == notation.Close },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}
