package server

import (
	"fmt"
	"strings"
	"testing"

	"github.com/purport/purport/floating/world"
)

func TestInstruct(t *testing.T) {
	const (
		library = `{"name": "library", "root": {"books": "[]Book"}, "entities": {"Book": {"title": "string", "pages": "int", "lent": "bool"}},
			"methods": [{"name": "withdrawBooks", "params": ["[]Book"]}, {"name": "lendBook", "params": ["Book"], "sets": {"lent": true}}]}`
		books = `[{"id": "b1", "title": "Emma", "pages": 474, "lent": false}, {"id": "b2", "title": "Persuasion", "pages": 249, "lent": false}]`
	)
	r := start(t, Config{Instructor: Instructor{Apps: []*world.Application{must(world.DecodeApplication("library", strings.NewReader(library)))}}})
	for _, c := range []struct {
		app, instruction, more string
		status                 int
		want                   string
	}{
		{library, "withdraw the shortest book", "", 200, `"method":"withdrawBooks","arguments":[["b2"]]`},
		{`"library"`, "lend Emma", "", 200, `"lent":true`},
		{`"library"`, "you must not withdraw Emma", "", 200, `"calls":[],"unused_words"`},
		{`"library"`, "withdraw it", `, "previous": {"method": "lendBook", "arguments": ["b1"]}`, 200, `"arguments":[["b1"]]`},
		{`"library"`, "zolt Emma", `, "lessons": [{"words": "zolt", "method": "lendBook"}]`, 200, `"status":"ok","call":"lendBook(b1)"`},
		{`"library"`, "zolt Emma", "", 200, `"status":"no_fit"`},
		{`"library"`, "zolt Emma", `, "lessons": [{"words": "zolt", "method": "burn"}]`, 400, "burn"},
		{`"library"`, "lend Emma", `, "lessons": [{}` + strings.Repeat(", {}", 1000) + `]`, 400, "the limit is 1000"},
		{`"library"`, "lend Emma", `, "now": "soon"`, 400, "soon"},
		{`"library"`, "", "", 400, "empty"},
		{`"shop"`, "lend Emma", "", 400, "--app"},
		{`null`, "lend Emma", "", 400, "--app"},
		{strings.Replace(library, `"int"`, `"integer"`, 1), "lend Emma", "", 400, "app:1:"},
	} {
		r.expect(c.status, c.want, "POST", "/v1/instruct", fmt.Sprintf(`{"app": %s, "state": %s, "instruction": %q%s}`, c.app, books, c.instruction, c.more))
	}
	r.expect(400, "needs an", "POST", "/v1/instruct", `{"instruction": "lend Emma"}`)
	r.expect(400, "does not suit", "POST", "/v1/instruct", `{"app": "library", "state": 7, "instruction": "lend Emma"}`)
}
