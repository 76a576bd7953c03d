package dates_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/language/text"
	"github.com/purport/purport/internal/testkit"
)

func lines(t *testing.T, name string) []string {
	t.Helper()
	content, err := os.ReadFile(testkit.Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(content)), "\n")
}

// Each date or time that a turn adds to its call should be the first reading of a phrase.
func TestSGDArguments(t *testing.T) {
	type calls []struct{ Arguments map[string]any }
	right, total := 0, 0
	for _, name := range []string{"train-20", "dev", "answers-train-20", "answers-dev"} {
		for _, line := range lines(t, "assistant/sgd/"+name+".jsonl") {
			var e struct {
				Sentence, Now string
				Form, Pending calls
			}
			if err := json.Unmarshal([]byte(line), &e); err != nil {
				t.Fatal(err)
			}
			for _, call := range e.Form {
				for argument, value := range call.Arguments {
					want, _ := value.(string)
					kind := dates.Date
					if _, err := time.Parse(time.TimeOnly, want); err == nil {
						kind = dates.Time
					} else if _, err := time.Parse(time.DateOnly, want); err != nil {
						continue
					}
					if len(e.Pending) > 0 && e.Pending[0].Arguments[argument] == want {
						continue
					}
					total++
					if got := describe(e.Sentence, kind, at(t, e.Now)); strings.Contains(got, "="+want) {
						right++
					} else {
						t.Logf("%q gave %q, want %s", e.Sentence, got, want)
					}
				}
			}
		}
	}
	t.Logf("%d of %d right", right, total)
	if right*100 < total*95 {
		t.Error("fewer than 95% are right")
	}
}

// This is a test set, so no phrase of it is logged. Of several phrases in a line the
// longest counts.
func TestRecognizersText(t *testing.T) {
	kinds := map[string]dates.Kind{"date": dates.Date, "time": dates.Time, "datetime": dates.DateTime, "duration": dates.Duration}
	counts := map[string]map[string]int{}
	for _, line := range lines(t, "assistant/dates.tsv") {
		fields := strings.Split(line, "\t")
		kind, known := kinds[fields[2]]
		if !known {
			t.Fatalf("unknown type %q", fields[2])
		}
		outcome := judge(at(t, fields[0]), fields[1], kind, strings.Split(fields[3], "|"))
		for _, group := range []string{"all", fields[2]} {
			if counts[group] == nil {
				counts[group] = map[string]int{}
			}
			counts[group][outcome]++
			counts[group]["total"]++
		}
	}
	for _, group := range slices.Sorted(maps.Keys(counts)) {
		n := counts[group]
		t.Logf("%s: %d of %d right (%.1f%%), %d not read, %d wrong and ambiguous, %d wrong and not ambiguous",
			group, n["right"], n["total"], 100*float64(n["right"])/float64(n["total"]), n["unread"], n["doubted"], n["wrong"])
	}
}

func judge(now time.Time, phrase string, kind dates.Kind, want []string) string {
	found := dates.Find(phrase, text.Tokenize(phrase), kind)
	if len(found) == 0 {
		return "unread"
	}
	p := slices.MaxFunc(found, func(a, b dates.Phrase) int { return a.To - a.From - (b.To - b.From) })
	got := p.Resolve(now, dates.Settings{})
	if len(got) == 0 {
		return "unread"
	}
	switch {
	case slices.ContainsFunc(want, func(value string) bool {
		if kind != dates.Duration {
			return value == got[0]
		}
		seconds, _ := dates.Seconds(got[0])
		listed, err := strconv.ParseFloat(value, 64)
		return err == nil && listed == seconds
	}):
		return "right"
	case p.Ambiguous(now, dates.Settings{}):
		return "doubted"
	}
	return "wrong"
}
