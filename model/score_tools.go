package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/calls"
)

// A ToolScore says where a model of tool calls goes wrong.
type ToolScore struct {
	// ArgumentF1 is the harmonic mean of precision and recall, over each value of each
	// argument, whichever tool was called. It is 1 if there are none.
	ArgumentF1 float64 `json:"argument_f1"`
	// Tools has an entry for each, by name.
	Tools []ToolAccuracy `json:"tools"`
	// Confusions has the commonest first.
	Confusions []Confusion `json:"confusions"`
}

// A ToolAccuracy counts the examples that call a tool, those in which it was Chosen, and
// those that are Correct as a whole.
type ToolAccuracy struct {
	Name     string `json:"name"`
	Examples int    `json:"examples"`
	Chosen   int    `json:"chosen"`
	Correct  int    `json:"correct"`
}

// A Confusion counts the examples whose tools were taken for others. Several tools are
// joined by " + ", and none is "".
type Confusion struct {
	Gold     string `json:"gold"`
	Called   string `json:"called"`
	Examples int    `json:"examples"`
}

func scoreTools(outcomes []Outcome) *ToolScore {
	tools, confusions := map[string]ToolAccuracy{}, map[[2]string]int{}
	matched, all := 0, 0
	read := func(form string) (names, facts []string) {
		parsed, _ := calls.Parse(form) // a rejected sentence calls nothing
		for _, c := range parsed {
			names, facts = append(names, c.Name), append(facts, c.Facts()...)
		}
		return names, facts
	}
	for _, o := range outcomes {
		gold, wanted := read(o.Gold)
		called, given := read(o.Form)
		if !slices.Equal(gold, called) {
			confusions[[2]string{strings.Join(gold, " + "), strings.Join(called, " + ")}]++
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(gold))) {
			t := tools[name]
			if t.Name, t.Examples = name, t.Examples+1; slices.Contains(called, name) {
				t.Chosen++
			}
			if o.Correct {
				t.Correct++
			}
			tools[name] = t
		}
		all += len(wanted) + len(given)
		for _, fact := range given {
			if i := slices.Index(wanted, fact); i >= 0 {
				wanted, matched = slices.Delete(wanted, i, i+1), matched+1
			}
		}
	}
	score := &ToolScore{ArgumentF1: 1, Tools: []ToolAccuracy{}, Confusions: []Confusion{}}
	if all > 0 {
		score.ArgumentF1 = 2 * float64(matched) / float64(all)
	}
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		score.Tools = append(score.Tools, tools[name])
	}
	for pair, count := range confusions {
		score.Confusions = append(score.Confusions, Confusion{pair[0], pair[1], count})
	}
	slices.SortFunc(score.Confusions, func(a, b Confusion) int {
		return cmp.Or(b.Examples-a.Examples, cmp.Compare(a.Gold, b.Gold), cmp.Compare(a.Called, b.Called))
	})
	return score
}
