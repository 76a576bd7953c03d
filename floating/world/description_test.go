package world

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"
)

const books = `{"page": 1, "books": [
	{"id": 1, "title": "Emma", "pages": 474, "status": "on shelf", "due": "2027-01-05", "tags": ["old"], "isbn": "x"},
	{"title": "Dune", "status": "LENT", "borrower": {"id": 1, "name": "Ana"}}],
 "members": [{"id": 1, "fines": 2, "active": true}, {"id": "bo", "Name": "Bo", "active": false}]}`

func library(t *testing.T) (*Application, State) {
	app, err := ReadApplication("testdata/v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	state, err := app.DecodeState([]byte(books))
	if err != nil {
		t.Fatal(err)
	}
	return app, state
}

func TestGoldenDescriptionSaysWhatMethodsDo(t *testing.T) {
	app, state := library(t)
	for _, c := range [][3]string{
		{"withdrawBooks", `[[1]]`, `"books":[{"ref":"/books/1"}]`},
		{"lendBook", `[1, "1"]`, `"borrower":{"ref":"1 (Member)"},"due":{"time":"2027-01-05T00:00:00Z"},"pages":474,"status":{"enum":"LENT"}`},
		{"lendBook", `["/books/1", 1]`, "the status of /books/1 is LENT"},
		{"lendBook", `[1, "bo"]`, "the active of bo is false"},
		{"addFine", `[1, 1.5]`, `"fines":3.5,"name":"Ana"`},
		{"addFine", `["bo", 4]`, `"fines":4`},
		{"tagBook", `[1, ["old", "dear"]]`, `"tags":["old","dear"]`},
		{"remindMember", `[1]`, `{"root":{},"entities":[]}`},
		{"remindMember", `[2]`, "no such entity"},
		{"remindMember", `[]`, "a list of the types [Member]"},
		{"tagBook", `[1, []]`, "one string or more"},
	} {
		i, _ := app.MethodNamed(c[0])
		args, err := app.DecodeArguments(&app.Methods[i], state, []byte(c[1]))
		var after State
		if err == nil {
			after, err = app.Methods[i].Call(state, args...)
		}
		got, _ := json.Marshal(after)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), c[2]) {
			t.Errorf("%s%s gave %s", c[0], c[1], got)
		}
	}
}

func TestJSONIsADescriptionToo(t *testing.T) {
	app, err := DecodeApplication("a.json", strings.NewReader("{\n\t\"name\": \"\\ud83d\\ude00\",\n\t\"Enums\": {\"S\": [\"ON\"]},\n\t\"methods\": [{\"name\": \"go\", \"params\": [\"S\"]}]\n}"))
	if err != nil || app.Name != "😀" || !reflect.DeepEqual(app.Methods, []Method{{Name: "go", Params: []Type{"S"}}}) {
		t.Errorf("%+v, %v", app, err)
	}
}

func TestMistakesInADescriptionAreNamedWithTheirPlace(t *testing.T) {
	good, _ := os.ReadFile("testdata/v1.yaml")
	for _, c := range [][3]string{
		{"version: 1", "version: 2\nnovelty: 1", "a.yaml:1:10: the file has format version 2"},
		{"name: library", "", `needs a "name"`},
		{`"[]Book", m`, `[]Book, m`, "quote list types"},
		{"pages: int", "pages: integer", `a.yaml:5:32: the type "integer" is unknown`},
		{"pages: int", "title: int", `"title" is given twice`},
		{"Status: [", "Book: [", "two types are named Book"},
		{"phrases:", "phrase:", `a.yaml:13:5: there is no key "phrase"`},
		{"[withdraw, remove]", "withdraw", "a list of phrases"},
		{"name: addFine", "name: lendBook", "two methods are named lendBook"},
		{"[Member, float]", "[Member, float, int, int]", "the limit is 3"},
		{"status: LENT", "state: LENT", `a.yaml:19:12: Book has no property "state"`},
		{"status: LENT", "status: GONE", "a constant of Status"},
		{"borrower: $2", "borrower: $3", "no parameter $3"},
		{"borrower: $2", "borrower: $1", "Member is needed"},
		{"{fines: $2}", "{name: Ana}", "only a number or a list"},
		{"removes: true", "removes: [1]", "true or false"},
		{"[0, 50]", "[50, 0]", "out of order"},
		{"Member.fines", "Member.name", "no numeric property"},
		{"methods:", "---\nmethods:", "more text follows"},
		{string(good), "# nothing", "describes nothing"},
	} {
		_, err := DecodeApplication("a.yaml", strings.NewReader(strings.Replace(string(good), c[0], c[1], 1)))
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %q: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestMistakesInPlainJSONAreNamedWithTheirPlace(t *testing.T) {
	app, _ := library(t)
	for _, c := range [][3]string{
		{`474`, `"many"`, "/books/0/pages: want the type int"},
		{`on shelf`, `lost`, "/books/0/status: want a constant of Status"},
		{`2027-01-05`, `5/1/27`, `/books/0/due: "5/1/27" is not a time`},
		{`{"id": 1, "name": "Ana"}`, `9`, `/books/1/borrower: no Member has the id "9"`},
		{`"fines": 2`, `"name": "Anna"`, "/members/0/name: another object with this id"},
		{`["old"]`, `"old"`, "/books/0/tags: want the type []string"},
		{`"id": "bo"`, `"id": true`, "/members/1: want a Member as an object"},
	} {
		if _, err := app.DecodeState([]byte(strings.Replace(books, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %s", c[1], err, c[2])
		}
	}
}

// mutate puts one of some pieces, or of the text's own words, in place of a word.
func mutate(random *rand.Rand, text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \n\t,:[]{}", r) })
	pieces := append(strings.Fields(`null [] {} [[]] 1e999 -1 0.5 "" $ $0 $1 $9.x &a *a true {"ref":"x"} [null] "[][]int"`), words...)
	return strings.Replace(text, words[random.IntN(len(words))], pieces[random.IntN(len(pieces))], 1)
}

func TestWhatIsReadIsValid(t *testing.T) {
	app, _ := library(t)
	description, _ := os.ReadFile("testdata/v1.yaml")
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := mutate(random, string(description))
		if read, err := DecodeApplication("a.yaml", strings.NewReader(text)); err == nil && read.Validate() != nil || err != nil && !strings.HasPrefix(err.Error(), "a.yaml") {
			t.Fatalf("%s\n%v", text, err)
		}
		text = mutate(random, books)
		state, err := app.DecodeState([]byte(text))
		if err != nil {
			continue
		}
		encoded, _ := json.Marshal(state)
		if again, err := app.DecodeState(encoded); err != nil || again.Fingerprint() != state.Fingerprint() {
			t.Fatalf("%s\n%v", text, err)
		}
	}
}
