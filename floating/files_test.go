package floating

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/purport/purport/internal/testkit"
)

func TestGoldenModelParsesAndSavesUnchanged(t *testing.T) {
	model, err := Load("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	app, state := sample(t, "lighting")
	if result, err := model.Parse(app, state, "kill floor 2"); err != nil || result.Form != "turnLightOff(R[Room.floor].2)" {
		t.Error(result.Form, err)
	}
	path := filepath.Join(t.TempDir(), "model.json")
	if err := model.Save(path); err != nil {
		t.Fatal(err)
	}
	golden, _ := os.ReadFile("testdata/v1.json")
	if saved, _ := os.ReadFile(path); string(saved) != string(golden) {
		t.Errorf("saved %s", saved)
	}
	for _, c := range [][3]string{
		{`"version": 1`, `"version": 2`, "upgrade purport"},
		{`purport-floating`, `other`, "not a whole model"},
		{"}\n}", "", "not a whole model"},
		{"{", "\xff\x00", "not a whole model"},
		{`phrasal`, `neural`, "no parser"},
		{`200`, `-1`, "the beam"},
		{`-2.5`, `1e300`, "damaged"},
	} {
		_, err := Load(testkit.File(t, "bad.json", strings.Replace(string(golden), c[0], c[1], 1)))
		if err == nil || !strings.Contains(err.Error(), c[2]) || !strings.Contains(err.Error(), "bad.json") {
			t.Errorf("with %q: got %v, want %q", c[1], err, c[2])
		}
	}
}

func TestExamplesReadHoweverTheyAreSaved(t *testing.T) {
	app, state := sample(t, "list")
	encoded, _ := json.Marshal(state)
	line := fmt.Sprintf(`{"id": 7, "instruction": "remove é", "initial": %s, "desired": %[1]s}`, encoded)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(line + "\r\n" + line)
	for _, text := range []string{line + "\n" + line + "\n", "\uFEFF" + line + "\r\n\r\n" + line, wide, strings.ReplaceAll(line+line, ",", ",\n")} {
		examples, err := ReadExamples(testkit.File(t, "train.jsonl", text), app)
		if err != nil || len(examples) != 2 || examples[1].Instruction != "remove é" || examples[1].Desired.Fingerprint() != state.Fingerprint() {
			t.Errorf("%.30q: %v", text, err)
		}
	}
	for text, want := range map[string]string{
		"\n":                      "train.jsonl: the file is empty",
		line + "\n\n" + line[:50]: "train.jsonl:3: unexpected EOF",
		"[" + line + "]":          "train.jsonl:1: the example or its instruction has the wrong JSON type",
		line + "\n{}":             "train.jsonl:2: the instruction is empty",
		`{"instruction": "go"}`:   `train.jsonl:1: "initial": the state is empty`,
		"\xea\xe0\xf4\xe5":        "train.jsonl:1: the text is not UTF-8",
		strings.Replace(line, `"id":"e2"`, `"id":"x"`, 1): `refers to "e2"`,
	} {
		if _, err := ReadExamples(testkit.File(t, "train.jsonl", text), app); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
