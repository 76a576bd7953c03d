package chat

import (
	"strings"
	"testing"

	"github.com/purport/purport/internal/language/schema"
)

func TestATranscriptsCalls(t *testing.T) {
	event := func(call string) string {
		return `data: {"choices":[{"delta":{"tool_calls":[` + call + `]}}]}` + "\r\n\r\n"
	}
	finish := func(reason string) string {
		return `data:{"choices":[{"finish_reason":"` + reason + `"}]}` + "\n\ndata: [DONE]\n\n"
	}
	const both = `[{"name":"a","arguments":{"x":1}},{"name":"b","arguments":{}}]`
	first, rest := event(`{"id":"1","function":{"name":"a","arguments":"{\"x\""}}`), event(`{"function":{"arguments":":1}"}}`)
	for name, c := range map[string]struct{ reply, want string }{
		"whole": {`{"choices":[{"finish_reason":"tool_calls","message":{"tool_calls":[
			{"function":{"name":"a","arguments":"{\"x\":1}"}},{"function":{"name":"b","arguments":""}}]}}]}`, both},
		"a text":            {`{"choices":[{"finish_reason":"stop","message":{"content":"Hi"}}]}`, "null"},
		"interleaved":       {first + ": ping\n\n" + event(`{"index":1,"id":"2","function":{"name":"b"}}`) + rest + finish("tool_calls"), both},
		"one index":         {first + rest + event(`{"id":"2","function":{"name":"b"}}`) + finish("stop"), both},
		"broken off":        {first + rest, ""},
		"out of tokens":     {first + rest + finish("length"), ""},
		"half an argument":  {first + finish("tool_calls"), ""},
		"an error":          {first + rest + "data: {\"error\":{}}\n\n" + finish("stop"), ""},
		"too long to learn": {first + rest + strings.Repeat("\n", maxTranscriptBytes) + finish("stop"), ""},
	} {
		reply, got := transcript{streamed: strings.HasPrefix(c.reply, "data:")}, ""
		for line := range strings.Lines(c.reply) {
			_, _ = reply.Write([]byte(line))
		}
		if calls, ok := reply.calls(); ok {
			got = schema.Print(calls)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
