package accuracy

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/data"
)

func TestReportSummarisesSeedsAndPairsThem(t *testing.T) {
	result := func(system string, seed int, right string) Result {
		return Result{Set: "atis", Protocol: "test", System: system, Number: seed, Right: right, Unseen: "0011"}
	}
	r := Report{Results: []Result{
		result("seq", 1, "1100"), result("seq", 2, "1110"), result("seq+pairs", 1, "1111"), result("seq+pairs", 2, "1111"),
	}}
	got := regexp.MustCompile(` +`).ReplaceAllString(r.String(), " ")
	for _, want := range []string{"| atis | seq | 62.5 ± 17.7 (2) | 75.0 | 25.0 ± 35.4 | 85.7 |", "| atis | test | seq | +37.5 |"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestFoldsHoldOutEveryExampleOnce(t *testing.T) {
	examples := make([]data.Example, 23)
	for i := range examples {
		examples[i].Line = i
	}
	var held []data.Example
	for number := 1; number <= 10; number++ {
		s := fold(examples, number, 10)
		if len(s.train)+len(s.test) != len(examples) || slices.ContainsFunc(s.test, func(e data.Example) bool { return slices.Contains(s.train, e) }) {
			t.Fatalf("fold %d is not a partition", number)
		}
		held = append(held, s.test...)
	}
	slices.SortFunc(held, func(a, b data.Example) int { return a.Line - b.Line })
	if !slices.Equal(held, examples) {
		t.Errorf("held out %v", held)
	}
}
