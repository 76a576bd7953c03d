package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/internal/server/chat"
	"github.com/purport/purport/internal/server/servetest"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// modestConfidence suits a model of 29 examples and no encoder.
const modestConfidence = 0.3

var callingModel = sync.OnceValue(func() *model.Model {
	m, _, err := train.Train(context.Background(), sample.Calls(), train.Options{Tools: sample.Tools(), Decoder: "memory"})
	return must(m, err)
})

func asFunctions(tools ...data.Tool) (listed []any) {
	for _, tool := range tools {
		listed = append(listed, map[string]any{"type": "function", "function": tool})
	}
	return listed
}

// chatBody has the sample's tools, messages that are the user's and the assistant's by
// turns, and any other fields that a JSON object gives.
func chatBody(fields string, texts ...string) string {
	var messages []any
	for i, text := range texts {
		messages = append(messages, map[string]string{"role": []string{"user", "assistant"}[i%2], "content": text})
	}
	body := map[string]any{"model": "any", "tools": asFunctions(sample.Tools()...), "messages": messages}
	must(0, json.Unmarshal([]byte("{"+fields+"}"), &body))
	return servetest.JSON(body)
}

// chat returns the assistant's text or calls, and the reason.
func (r *replica) chat(body string, headers ...string) (said, reason string) {
	r.t.Helper()
	reply := r.expect(200, "", "POST", completionsPath, body, headers...)
	var completion struct {
		Choices [1]struct {
			Message struct {
				Content   string
				ToolCalls []struct {
					Function struct{ Name, Arguments string }
				} `json:"tool_calls"`
			}
		}
	}
	check(r.t, json.Unmarshal(reply.Body, &completion))
	said = completion.Choices[0].Message.Content
	for _, call := range completion.Choices[0].Message.ToolCalls {
		said += call.Function.Name + call.Function.Arguments
	}
	return said, reply.Header.Get("Purport-Reason")
}

const (
	dimHall   = `dim{"room":"hall"}`
	whichCity = `What should I use for "city" (City of the restaurant)?`
	howMany   = `What should I use for "people" (Number of diners)?`
	onlyPlay  = `{"type":"function","function":{"name":"play"}}`
	picture   = `"messages":[{"role":"user","content":[{"type":"text","text":"dim the hall"},{"type":"image_url","image_url":{"url":"data:,"}}]}]`
	toolSpoke = `"messages":[{"role":"user","content":"dim the hall"},{"role":"assistant","content":null,"tool_calls":[{"id":"a"}]},
		{"role":"tool","tool_call_id":"a","content":"It is dim."}]`
	strictDim = `"tools":[{"type":"function","function":{"name":"dim","strict":true,"parameters":{"type":"object","required":["room","percent"],
		"additionalProperties":false,"properties":{"room":{"enum":["hall","garage"]},"percent":{"type":["integer","null"]}}}}}]`
	newTool = `"tools":[{"type":"function","function":{"name":"feed_cat","description":"Feed the cat",
		"parameters":{"type":"object","properties":{"grams":{"type":"integer"}}}}}]`
)

func TestChatWithoutAFallback(t *testing.T) {
	r := startOn(t, newSQLite(t), callingModel(), Config{MinConfidence: modestConfidence})
	for name, c := range map[string]struct{ body, said, reason string }{
		"a call":    {chatBody("", "dim the hall"), dimHall, "sure"},
		"two calls": {chatBody("", "dim the hall and play some jazz"), dimHall + `play{"music":"jazz"}`, "sure"},
		"parts, after instructions": {chatBody(`"messages":[{"role":"system","content":"Play jazz."},
			{"role":"user","content":[{"type":"text","text":"dim the"},{"type":"text","text":"hall"}]}]`), dimHall, "sure"},
		"nulls":                     {chatBody(`"tool_choice":null,"user":"","n":null,"stream_options":null,"temperature":0`, "dim the hall"), dimHall, "sure"},
		"one call at a time":        {chatBody(`"parallel_tool_calls":false`, "dim the hall and play some jazz"), "I can do one thing", "unsupported"},
		"a new tool":                {chatBody(newTool, "feed the cat"), `feed_cat{}`, "sure"},
		"a tool that is left out":   {chatBody(newTool, "dim the hall"), "I have no tool", "no_tool"},
		"one of two is left out":    {chatBody(strictDim, "dim the hall and play some jazz"), "I have no tool", "no_tool"},
		"a changed tool's examples": {chatBody(strictDim, "make the garage darker please"), `dim{"percent":null,"room":"garage"}`, "sure"},
		"a changed tool's values":   {chatBody(strictDim, "dim the lights"), `What should I use for "room" (hall or garage)?`, "question"},
		"the chosen tool":           {chatBody(`"tool_choice":`+onlyPlay, "play some jazz"), `play{"music":"jazz"}`, "sure"},
		"not the chosen tool":       {chatBody(`"tool_choice":`+onlyPlay, "dim the hall"), "I have no tool", "no_tool"},
		"not an allowed tool": {chatBody(`"tool_choice":{"type":"allowed_tools","allowed_tools":{"mode":"auto","tools":[`+onlyPlay+`]}}`, "dim the hall"),
			"I have no tool", "no_tool"},
		"no choice":             {chatBody(`"tool_choice":"none"`, "dim the hall"), "I have no tool", "no_tool"},
		"no tools":              {chatBody(`"tools":null`, "dim the hall"), "I have no tool", "no_tool"},
		"small talk":            {chatBody("", "tell me a joke"), "I have no tool", "no_tool"},
		"no words":              {chatBody("", " "), "I am not sure", "doubt"},
		"an image":              {chatBody(picture), "I can only read text", "unsupported"},
		"a tool's result":       {chatBody(toolSpoke), "It is dim.", "tool_result"},
		"a question":            {chatBody("", "book a table"), whichCity, "question"},
		"a second question":     {chatBody("", "book a table", whichCity, "in Fresno"), howMany, "question"},
		"both answers":          {chatBody("", "book a table", whichCity, "in Fresno", howMany, "four"), `book_table{"city":"Fresno","people":4}`, "sure"},
		"an answer, later on":   {chatBody("", "hello", "Hello!", "book a table for two", whichCity, "in Fresno"), `book_table{"city":"Fresno","people":2}`, "sure"},
		"no answer":             {chatBody("", "book a table", whichCity, ""), "I am not sure what you mean. " + whichCity, "doubt"},
		"an answer after that":  {chatBody("", "book a table", whichCity, "", "I am not sure what you mean. "+whichCity, "in Fresno"), howMany, "question"},
		"a change of mind":      {chatBody("", "book a table", whichCity, "never mind"), "All right", "no_tool"},
		"a command, not answer": {chatBody("", "book a table", whichCity, "dim the hall"), dimHall, "sure"},
	} {
		if said, reason := r.chat(c.body); !strings.HasPrefix(said, c.said) || reason != c.reason {
			t.Errorf("%s: got %q for the reason %q, want %q for %q", name, said, reason, c.said, c.reason)
		}
	}
	if said, _ := r.chat(chatBody("", "book a table for two", `What should I use for "luck"?`, "in Fresno")); strings.Contains(said, `"people":2`) {
		t.Errorf("another's question left a call pending: %s", said)
	}
	if said, _ := r.chat(chatBody("", "wake me at 7 am tomorrow"), nowHeader, "2031-05-06T09:00:00+02:00"); said != `set_alarm{"at":"2031-05-07T07:00:00+02:00"}` {
		t.Errorf("the caller's time gave %s", said)
	}
	r.expect(200, `"id":"purport"`, "GET", modelsPath, "")
}

func TestChatHasItsOwnUsersLessonsOnly(t *testing.T) {
	r := startOn(t, newSQLite(t), callingModel(), Config{MinConfidence: modestConfidence})
	r.teach("ann", data.Pair{New: "zorch the hall", Known: "dim the hall"})
	r.teach("bob", data.Pair{New: "zorch some jazz", Known: "play some jazz"})
	// Ann's request puts the changed tools in the cache, and the others find them there.
	for _, c := range []struct {
		user string
		dims bool
	}{{"ann", true}, {"bob", false}, {"", false}, {"ann", true}} {
		if said, _ := r.chat(chatBody(fmt.Sprintf(`%s,"user":%q`, strictDim, c.user), "zorch")); strings.Contains(said, `"room"`) != c.dims {
			t.Errorf("%q got %s", c.user, said)
		}
	}
}

func TestChatRefusals(t *testing.T) {
	r := startOn(t, newSQLite(t), callingModel(), Config{Token: "sesame"})
	values := make([]string, 1000)
	for i := range values {
		values[i] = servetest.Word(i)
	}
	var many []data.Tool
	for i := range 6 {
		many = append(many, data.Tool{Name: values[i], Parameters: json.RawMessage(`{"properties":{"a":{"enum":` + servetest.JSON(values) + `}}}`)})
	}
	withTools := func(tools ...data.Tool) string {
		return chatBody(`"tools":`+servetest.JSON(asFunctions(tools...)), "hi")
	}
	for _, c := range []struct {
		status     int
		says, body string
	}{
		{400, "one JSON object", `{"messages":`},
		{400, "a JSON object", `[]`},
		{400, "UTF-8", "{\"user\":\"\xff\"}"},
		{400, `"param":"messages"`, `{}`},
		{400, "1 to 4096", chatBody("", make([]string, 4097)...)},
		{400, `"param":"stream"`, chatBody(`"stream":"yes"`, "hi")},
		{400, "message 0", `{"messages":[{"role":"user","content":7}]}`},
		{400, "message 0", `{"messages":[null]}`},
		{400, "must be a list", chatBody(`"tools":{}`, "hi")},
		{400, "each tool", chatBody(`"tools":[7]`, "hi")},
		{400, "other kinds", chatBody(`"tools":[{"type":"custom"}]`, "hi")},
		{400, "listed twice", withTools(data.Tool{Name: "a"}, data.Tool{Name: "a"})},
		{400, "no JSON Schema", withTools(data.Tool{Name: "a", Parameters: json.RawMessage(`{"type":7}`)})},
		{400, "the limit is 1048576", withTools(data.Tool{Name: "a", Description: strings.Repeat("a", 1<<20)})},
		{400, "the limit is 5000", withTools(many...)},
		{400, `"param":"tool_choice"`, chatBody(`"tool_choice":7`, "hi")},
		{400, "not among", chatBody(newTool+`,"tool_choice":`+onlyPlay, "hi")},
		{400, "--fallback", chatBody(`"n":2`, "hi")},
		{400, "ends with neither", chatBody("", "hi", "Hello")},
		{400, "control characters", chatBody(`"user":"a\u0000"`, "hi")},
		{413, "limit", chatBody("", strings.Repeat("dim ", 300))},
	} {
		r.expect(c.status, c.says, "POST", completionsPath, c.body, "Authorization", "Bearer sesame")
	}
	r.expect(400, "noon", "POST", completionsPath, chatBody("", "hi"), "Authorization", "Bearer sesame", nowHeader, "noon")
	r.expect(401, `"type":"invalid_request_error"`, "POST", completionsPath, chatBody("", "hi"))
	r.expect(401, "unauthorized", "GET", modelsPath, "")
	r.expect(405, "POST", "GET", completionsPath, "")
	start(t, Config{}).expect(400, "not tool calls", "POST", completionsPath, chatBody("", "dim the hall"))
}

func TestChatBoundsLargeBodies(t *testing.T) {
	r := startOn(t, newSQLite(t), callingModel(), Config{})
	large := func(size int) string {
		return chatBody(`"metadata":{"a":"`+strings.Repeat("a", size)+`"}`, "dim the hall")
	}
	r.expect(200, "", "POST", completionsPath, large(maxBodyBytes))
	for _, length := range []int64{chat.MaxBodyBytes + 1, -1} { // declared, or not
		sent, reply := httptest.NewRequest("POST", r.URL+completionsPath, strings.NewReader(strings.Repeat(" ", chat.MaxBodyBytes+1))), httptest.NewRecorder()
		sent.ContentLength = length
		if r.server.ServeHTTP(reply, sent); reply.Code != 413 || !strings.Contains(reply.Body.String(), "16 MiB") {
			t.Errorf("a body beyond the limit gave %d %s", reply.Code, reply.Body)
		}
	}
	for range maxLargeBodies {
		check(t, r.server.largeBodies.try())
	}
	r.expect(429, "rate_limit_error", "POST", completionsPath, large(maxBodyBytes))
	r.expect(200, "", "POST", completionsPath, large(1))
}
