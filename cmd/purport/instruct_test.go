package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/purport/purport/floating"
)

const oneRoom = `{"root": {"rooms": [{"ref": "r"}]},
	"entities": [{"id": "r", "type": "Room", "props": {"roomName": "den", "floor": 1, "lightMode": {"enum": "ON"}}}]}`

// runInstruct returns the exit status, and both outputs together.
func runInstruct(t *testing.T, stdin string, args ...string) (int, string) {
	var output strings.Builder
	status := run(t.Context(), append([]string{"instruct"}, args...), strings.NewReader(stdin), &output, &output)
	return status, output.String()
}

func TestInstructRun(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "state.json")
	for _, c := range []struct {
		stdin  string
		args   []string
		status int
		want   string
	}{
		{"", []string{"turn off the lights on the second floor"}, exitDone, "turnLightOff(R[Room.floor].2)\nconfidence"},
		{oneRoom, []string{"--state", "-", "-o", saved, "--json", "turn", "off", "the", "den"}, exitDone, `"call":"turnLightOff({r})"`},
		{"", []string{"--state", saved, "turn on the den"}, exitDone, `{"enum":"ON"}`},
		{"", []string{"--json", "turn off the garage"}, exitFailed, `"status":"no_fit"`},
		{"", []string{""}, exitFailed, "the instruction is empty"},
		{strings.Replace(oneRoom, `"id": "r"`, `"id": "s"`, 1), []string{"--state", "-", "off"}, exitFailed, `standard input: the root: property "rooms": it refers to "r"`},
		{"", []string{"--app", "garage", "open"}, exitUsage, "choose one of calendar"},
	} {
		if status, output := runInstruct(t, c.stdin, append([]string{"run", "--app", "lighting"}, c.args...)...); status != c.status || !strings.Contains(output, c.want) {
			t.Errorf("%q: status %d, %s", c.args, status, output)
		}
	}
}

func TestInstructTrainsWithoutTheExcludedAndScoresTheTestFile(t *testing.T) {
	dir := t.TempDir()
	line := fmt.Appendf(nil, `{"instruction": "douse the den", "initial": %s, "desired": %s}`, oneRoom, strings.Replace(oneRoom, "ON", "OFF", 1))
	if err := os.CopyFS(dir, fstest.MapFS{"lighting/train.jsonl": {Data: line}, "lighting/test.jsonl": {Data: append(line, line...)}}); err != nil {
		t.Fatal(err)
	}
	model := filepath.Join(dir, "model.json")
	train := []string{"train", "--data", dir, "-o", model, "--exclude", "calendar,container,file,list,messenger"}
	if status, output := runInstruct(t, "", train...); status != exitFailed || !strings.Contains(output, "data fetch instructions") {
		t.Errorf("with workforce absent: status %d, %s", status, output)
	}
	for _, parser := range []string{"phrasal", "published"} {
		if status, output := runInstruct(t, "", append(train, "--exclude", "workforce", "--parser", parser)...); status != exitDone {
			t.Fatal(output)
		}
		_, output := runInstruct(t, "", "eval", "--data", dir, "-m", model, "--app", "lighting", "--json")
		var score floating.Score
		if err := json.Unmarshal([]byte(output), &score); err != nil || score.Examples != 2 || score.Correct != 2 || score.Accuracy != 1 {
			t.Errorf("%s: %s", parser, output)
		}
	}
}

func TestInstructWithAnApplicationFromAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", fstest.MapFS{
		"library.yaml": {Data: []byte(`{name: library, root: {books: "[]Book"}, entities: {Book: {title: string, due: time}},
  methods: [{name: withdrawBooks, params: ["[]Book"]}, {name: lendBooks, params: ["[]Book"]}]}`)},
		"bad.yaml":   {Data: []byte("name: library\nroot: {books: Bok}")},
		"books.json": {Data: []byte(`[{"id": 7, "title": "Emma", "due": "2027-01-05"}, {"id": 8, "title": "Dune"}]`)},
		"last.json":  {Data: []byte(`{"method": "lendBooks", "arguments": [[7]]}`)},
		"examples.jsonl": {Data: []byte(`{"instruction": "pulp Emma", "method": "withdrawBooks", "arguments": [["7"]]}
			{"instruction": "never lend Dune", "method": null}`)},
	}); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		line   string
		status int
		want   string
	}{
		{"run --state books.json --json withdraw Emma", exitDone, `"method":"withdrawBooks","arguments":[["7"]]`},
		{"run --state books.json --now 2027-01-04T10:00:00 lend the book due tomorrow", exitDone, "lendBooks({7})"},
		{"run --state books.json --previous last.json withdraw the other one", exitDone, "withdrawBooks({8})"},
		{"run --state books.json --json withdraw Emma if it is torn", exitFailed, `"doubts":[{"kind":"condition","words":["if"]`},
		{"run --state books.json -o new.json withdraw Emma", exitFailed, "no new state"},
		{"run withdraw Emma", exitUsage, "--state"},
		{"run --app bad.yaml withdraw Emma", exitFailed, `bad.yaml:2:15: the type "Bok" is unknown`},
		{"teach --lessons mine.json pulp --method withdrawBooks", exitDone, "taught"},
		{"run --state books.json --lessons mine.json pulp Dune", exitDone, "withdrawBooks({8})"},
		{"forget --lessons mine.json pulp", exitDone, "forgot"},
		{"forget --lessons mine.json pulp", exitFailed, "no lesson"},
		{"run --state books.json --lessons mine.json pulp Dune", exitFailed, "no call fits"},
		{"eval --state books.json examples.jsonl", exitDone, "0 without doubt, 0 of them correctly\nrefused    1 of the 1"},
		{"train --state books.json examples.jsonl -o model.json", exitDone, "trained on 2 examples"},
		{"run --state books.json -m model.json pulp Dune", exitDone, "withdrawBooks({8})"},
	} {
		verb, rest, _ := strings.Cut(c.line, " ")
		if status, output := runInstruct(t, "", strings.Fields(verb+" --app library.yaml "+rest)...); status != c.status || !strings.Contains(output, c.want) {
			t.Errorf("%s: status %d, %s", c.line, status, output)
		}
	}
}
