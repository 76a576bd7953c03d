package chat

import (
	"bytes"
	"crypto/rand"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/schema"
)

// modelName is what a local reply calls its model. A request may name any.
const modelName = "purport"

// A Reply is the assistant's message: calls, or else a text.
type Reply struct {
	Calls []data.Call
	Text  string
}

// Encode returns a completion or, if the request asks for a stream, all its events.
func (a Reply) Encode(r *Request) (contentType string, content []byte) {
	id, created, finish := "chatcmpl-"+rand.Text(), time.Now().Unix(), "stop"
	completion := func(kind string, choices ...object) object {
		return object{"id": id, "object": kind, "created": created, "model": modelName, "choices": append([]object{}, choices...)}
	}
	usage := object{"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
	message := object{"role": "assistant", "content": orNull(a.Text), "refusal": nil}
	var calls []object
	for _, c := range a.Calls {
		calls = append(calls, object{"id": "call_" + rand.Text(), "type": "function", "function": object{"name": c.Name, "arguments": string(c.Arguments)}})
		finish = "tool_calls"
	}
	if !r.Stream {
		if calls != nil {
			message["tool_calls"] = calls
		}
		whole := completion("chat.completion", object{"index": 0, "message": message, "logprobs": nil, "finish_reason": finish})
		whole["usage"] = usage
		return "application/json", []byte(schema.Print(whole) + "\n")
	}

	var events bytes.Buffer
	send := func(usage any, choices ...object) {
		chunk := completion("chat.completion.chunk", choices...)
		if r.StreamOptions.IncludeUsage {
			chunk["usage"] = usage
		}
		events.WriteString("data: " + schema.Print(chunk) + "\n\n")
	}
	choice := func(delta object, finish any) object {
		return object{"index": 0, "delta": delta, "logprobs": nil, "finish_reason": finish}
	}
	send(nil, choice(message, nil))
	// Clients tell that a call is whole from the chunk that begins the next.
	for i, call := range calls {
		call["index"] = i
		send(nil, choice(object{"tool_calls": []object{call}}, nil))
	}
	if send(nil, choice(object{}, finish)); r.StreamOptions.IncludeUsage {
		send(usage)
	}
	events.WriteString("data: [DONE]\n\n")
	return eventStream, events.Bytes()
}

const eventStream = "text/event-stream"

// Models returns the list of models, to be encoded as JSON.
func Models(created time.Time) any {
	return object{"object": "list", "data": []object{{"id": modelName, "object": "model", "created": created.Unix(), "owned_by": modelName}}}
}
