package chat

import (
	"maps"
	"slices"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/doubt"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/parser"
)

// Teaches returns the example that a fallback's calls make of the request's sentence, and those
// of their tools that the given model lacks. There is none unless the calls are valid, and the
// sentence explains them by itself.
func (d Decision) Teaches(made []data.Call, now time.Time, base *parser.Parser) (e data.Example, tools []data.Tool, ok bool) {
	parsed, err := calls.Parse(schema.Print(made))
	if d.model == nil || len(made) == 0 || err != nil || d.Result.Calls == nil {
		return e, nil, false
	}
	for _, c := range parsed {
		tool := d.tools.byName[c.Name]
		if tool == nil || tool.Check(c.Arguments) != nil {
			return e, nil, false
		}
		// The tool too may come from other messages: "do that again", "the usual".
		guessed := slices.ContainsFunc(d.Result.Calls, func(own data.Call) bool { return own.Name == c.Name }) &&
			!slices.ContainsFunc(d.Result.Doubts, func(why doubt.Doubt) bool { return why.Kind == doubt.OffTopic })
		if !guessed && (d.Follows || d.prompted && len(c.Arguments) == 0) {
			return e, nil, false
		}
		// A strict tool has null for what was not said.
		maps.DeleteFunc(c.Arguments, func(_ string, value any) bool { return value == nil })
		if !same(base.Contents().Pipeline.Tools.Tool(c.Name), tool) && !slices.ContainsFunc(tools, func(t data.Tool) bool { return t.Name == c.Name }) {
			tools = append(tools, tool.Definition)
		}
	}
	forms := parser.Of(d.model).Contents().Pipeline
	e = data.Example{Sentence: d.Sentence, Form: forms.Tools.Print(parsed), Turn: &data.Turn{Now: now}}
	ok = forms.Tools.Explains(e, forms.Lexicon(), d.prompted) && (!d.Follows || !d.tools.onlyValues(d.Sentence, made))
	return e, tools, ok
}

// Agrees reports whether a fallback's calls are those that were made here.
func (d Decision) Agrees(made []data.Call) bool {
	var both [2][]calls.Call
	for i, public := range [][]data.Call{d.Reply.Calls, made} {
		both[i], _ = calls.Parse(schema.Print(public)) // what is no call agrees with none
		for _, c := range both[i] {
			maps.DeleteFunc(c.Arguments, func(_ string, value any) bool { return value == nil })
		}
	}
	return calls.Same(both[0], both[1])
}

// Lessons returns the ids of those that the sentence's parse used, the weightiest first.
func (d Decision) Lessons(now time.Time) []int {
	found, _ := parser.Of(d.model).Parse(d.Sentence, parser.Options{Turn: &data.Turn{Now: now}}) // it was parsed before
	if len(found) == 0 {
		return nil
	}
	return found[0].Lessons
}
