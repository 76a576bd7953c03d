package server

import (
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/internal/server/servetest"
)

var mutations = flag.Int("mutations", 150, "altered copies of each body")

var oddValues = []any{
	nil, true, 0, -1, 0.5, 1e300, "", " ", "\x00", "$1", "$9", "[]", "[]Book", "#", "object", "array", "2027-02-30", strings.Repeat("é", 300),
	[]any{}, []any{nil}, []any{[]any{}}, map[string]any{}, map[string]any{"": nil}, map[string]any{"$ref": "#"},
}

// mutated returns a copy of a JSON value in which one part is odd, missing, or there twice.
func mutated(value any, random *rand.Rand, depth int) any {
	descends := depth == 0 || random.IntN(6) > 0
	switch value := value.(type) {
	case map[string]any:
		if keys := slices.Sorted(maps.Keys(value)); descends && keys != nil {
			key, copied := keys[random.IntN(len(keys))], maps.Clone(value)
			if copied[key] = mutated(value[key], random, depth+1); random.IntN(12) == 0 {
				delete(copied, key)
			}
			return copied
		}
	case []any:
		if descends && len(value) > 0 {
			at, copied := random.IntN(len(value)), slices.Clone(value)
			if copied[at] = mutated(value[at], random, depth+1); random.IntN(6) == 0 {
				copied = append(copied, value[at])
			}
			return copied
		}
	}
	return oddValues[random.IntN(len(oddValues))]
}

func TestNoAlteredBodyIsTheServersFault(t *testing.T) {
	r, random := startOn(t, newSQLite(t), callingModel(), Config{}), rand.New(rand.NewPCG(1, 2))
	lenient := servetest.NewClient(r.URL) // the server takes more than its description promises, such as nulls
	for _, c := range [][2]string{
		{completionsPath, chatBody(strictDim+`,"tool_choice":"required","user":"ann"`, "dim the hall to 30")},
		{completionsPath, chatBody(`"parallel_tool_calls":false`, "book a table", whichCity, "Oslo")},
		{completionsPath, chatBody(toolSpoke + "," + newTool)},
		{"/v1/parse", `{"sentence": "the hall", "now": "2027-01-05T09:00:00Z", "n_best": 2, "explain": true,
			"pending": [{"name": "dim", "arguments": {"percent": 30}}], "asked": ["room"]}`},
		{"/v1/users/ann/lessons", `{"dry_run": true, "examples": [{"sentence": "feed Tom 30 grams", "now": "2027-01-05T09:00:00Z",
			"form": [{"name": "feed", "arguments": {"pets": [{"name": "Tom"}], "grams": 30}}]}]}`},
		{"/v1/instruct", `{"app": {"name": "library", "root": {"books": "[]Book"}, "enums": {"Status": ["IN", "LENT"]}, "limits": {"Book.pages": [0, 900]},
			"entities": {"Book": {"title": "string", "pages": "int", "status": "Status", "due": "time", "sequel": "Book"}},
			"methods": [{"name": "lendBook", "phrases": ["lend"], "params": ["Book"], "requires": {"status": "IN"}, "sets": {"status": "LENT"}},
				{"name": "addPages", "params": ["[]Book", "int"], "adds": {"pages": "$2"}}]},
			"state": [{"id": 1, "title": "Emma", "pages": 474, "status": "IN", "due": "2027-01-05", "sequel": {"id": 2, "title": "Dune"}}],
			"instruction": "add 5 pages to it and lend Emma", "previous": {"method": "lendBook", "arguments": [1]},
			"lessons": [{"words": "zolt", "method": "lendBook"}]}`},
	} {
		r.expect(200, "", "POST", c[0], c[1])
		var body any
		check(t, json.Unmarshal([]byte(c[1]), &body))
		for i := range *mutations {
			altered := mutated(body, random, 0)
			if i%3 == 0 {
				altered = mutated(altered, random, 0)
			}
			if reply, err := lenient.Do("POST", c[0], servetest.JSON(altered)); err != nil || reply.Status >= 500 || !json.Valid(reply.Body) {
				t.Fatalf("%s\ngets %d, %v: %s", servetest.JSON(altered), reply.Status, err, reply.Body)
			}
		}
	}
}
