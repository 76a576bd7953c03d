package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/purport/purport/internal/testkit"
)

func TestToolsFromTheCommandLine(t *testing.T) {
	sample := filepath.Join(testkit.Root(t), "internal", "sample")
	examples, tools, m := filepath.Join(sample, "calls.jsonl"), filepath.Join(sample, "tools.json"), filepath.Join(t.TempDir(), "m")
	expect := func(status int, stdin string, args []string, wanted ...string) {
		t.Helper()
		got, stdout, stderr := invoke(t.Context(), stdin, args...)
		for _, want := range wanted {
			if got != status || !strings.Contains(stdout+stderr, want) {
				t.Errorf("%q: status %d, and no %q in\n%s%s", args, got, want, stdout, stderr)
			}
		}
	}
	parse := func(args ...string) []string { return append([]string{"parse", "-m", m}, args...) }

	expect(exitDone, "", []string{"data", "check", examples}, "tool calls", `"at":{"format":"date-time"`)
	expect(exitDone, "", []string{"train", "--tools", tools, "-o", m}, "a memory")
	expect(exitDone, "", []string{"train", examples, "--tools", tools, "-o", m, "--decoder", "memory"}, "a memory")
	expect(exitDone, "", []string{"eval", examples, "-m", m}, "Argument F1: 100.0%", "book_table")
	expect(exitDone, "", parse("--now", "2027-01-04T09:00:00", "book a table on 3/4"), `"day":"2027-03-04"`, `"book_table" still needs "city"`)
	expect(exitDone, "", parse("--now", "2027-01-04T09:00:00", "--day-first", "book a table on 3/4"), `"day":"2027-04-03"`)
	expect(exitDone, "", parse("--now", "2027-03-27T09:00:00[Europe/Paris]", "wake me at 7 am tomorrow"), "2027-03-28T07:00:00+02:00")
	expect(exitUsage, "", parse("--now", "noon", "wake me"), "--now")

	more := testkit.File(t, "more.json", `[{"name":"water_plants","description":"Water the plants","input_schema":{"type":"object"}}]`)
	expect(exitDone, "", parse("--tools", more, "water the plants"), `"name":"water_plants"`)

	requests := `{"sentence":"in Fresno","pending":[{"name":"book_table","arguments":{"people":2}}],"asked":["city"]}` + "\nnonsense\n"
	expect(exitFailed, requests, parse("--requests"), `"arguments":{"city":"Fresno","people":2}}],"missing":[]`, `"code":"bad_request"`, "1 of 2 requests")
}
