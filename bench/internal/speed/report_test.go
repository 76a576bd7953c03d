package speed

import (
	"regexp"
	"testing"
)

func TestReportGivesTheMedianOfEachRoundsRatio(t *testing.T) {
	var r Report
	for _, round := range [][2]float64{{1, 2}, {2, 8}, {1, 9}} {
		r.add("epoch", "small", "s", round[0], round[1])
		r.add("parse", "small", "ms", round[0], 0)
		r.add("epoch", "large", "s", 100*round[0], 300*round[0])
	}
	want := `(?s)epoch \| small \| 1 s \| 8 s \| 4.0 \| 2.0 to 9.0 \|\n\| \| large \| 100 s \| 300 s \| 3.0 .*parse \| small \| 1 ms \| \| \| \|`
	if got := regexp.MustCompile(` +`).ReplaceAllString(r.String(), " "); !regexp.MustCompile(want).MatchString(got) {
		t.Errorf("got\n%s", got)
	}
}
