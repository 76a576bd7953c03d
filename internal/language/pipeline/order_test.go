package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
)

var rooms = []string{"attic", "cellar", "garage", "hall", "porch", "study"}

func roomNames() (rows string) {
	for _, room := range rooms {
		rows += room + "|" + room + "|room\n"
	}
	return rows
}

// roomPairs has an example for each ordered pair of rooms.
func roomPairs(layout string, sorted bool) (rows string) {
	for _, a := range rooms {
		for _, b := range rooms {
			first, second := a, b
			if sorted {
				first, second = min(a, b), max(a, b)
			}
			if a != b {
				rows += fmt.Sprintf("light %s and %s|"+layout+"\n", a, b, first, second)
			}
		}
	}
	return rows
}

func TestSortedChildrenArePrintedSorted(t *testing.T) {
	for layout, head := range map[string]string{
		"(and (turn_on %s) (turn_on %s))": "and", "light(%s, %s)": "light", "light([%s, %s])": "[]", "on(%s); on(%s)": "",
	} {
		for _, names := range []string{roomNames(), ""} {
			p := learn(t, roomPairs(layout, true), names, pipeline.Options{NoInducedNames: true})
			if !slices.Equal(p.Sorted, []string{head}) {
				t.Fatalf("%s: sorts %q", layout, p.Sorted)
			}
			var shapes []string
			for _, e := range examplesOf(t, roomPairs(layout, true)) {
				in := must(p.Prepare(e))(t)
				if form := p.Write(in.Symbols, nil, in.Sentence); form != e.Form {
					t.Errorf("%s was written %s", e.Form, form)
				}
				shapes = append(shapes, strings.Join(in.Symbols, " "))
			}
			if shapes = slices.Compact(shapes); names != "" && len(shapes) != 1 {
				t.Errorf("%s: the model would see %q", layout, shapes)
			}
		}
	}
}

func TestOrderThatMayCountIsKept(t *testing.T) {
	sorted := roomPairs("(go %s %s)", true)
	var ranges, roles string
	for i, a := range rooms {
		for _, b := range rooms[i+1:] {
			ranges += fmt.Sprintf("from %s to %s|(go %[1]s %[2]s)\n", a, b)
		}
		roles += fmt.Sprintf("warm %s|(set %[1]s warm)\nwhite %[1]s|(set %[1]s white)\n", a)
	}
	for name, examples := range map[string]string{
		"the sentence's order": roomPairs("(go %s %s)", false),
		"one exception":        sorted + "light hall and attic|(go hall attic)\n",
		"too few":              strings.Repeat(strings.Join(strings.SplitAfter(sorted, "\n")[:8], ""), 10),
		"sorted sentences":     ranges,
		"roles":                roles,
	} {
		if p := learn(t, examples, roomNames(), pipeline.Options{}); p.Sorted != nil {
			t.Errorf("%s: sorts %q", name, p.Sorted)
		}
	}
}

func TestNoBenchmarkIsTakenForSortedOrForLabels(t *testing.T) {
	for _, set := range []dataSet{
		folder("geo"), folder("atis"), folder("jobs"), raw("geo"), raw("atis"), raw("jobs"), folder("geo/raw"), nlmaps("en"), top("en"),
		folder("extra/geoquery-funql-en"), folder("extra/geoquery-funql-de"), folder("extra/geoquery-funql-zh"),
		folder("extra/overnight-calendar"), folder("extra/overnight-publications"), folder("extra/overnight-restaurants"),
	} {
		if p := set.learn(t); p.Sorted != nil || p.Labels() {
			t.Errorf("%s: a %s notation that sorts %q", set.name, p.Notation.Kind, p.Sorted)
		}
	}
	names := must(data.ReadLexicon("../../sample/lexicon.tsv"))(t)
	examples := must(data.ReadExamples("../../sample/train.tsv", data.ReadOptions{}))(t)
	if p := must(pipeline.Learn(examples, pipeline.Options{Lexicon: names}))(t); p.Sorted != nil {
		t.Errorf("the sample: sorts %q", p.Sorted)
	}
}
