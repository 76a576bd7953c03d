package chat

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/purport/purport/data"
)

// maxTranscriptBytes is far more than any reply of calls has, even one streamed by letters.
const maxTranscriptBytes = 1 << 20

// A transcript is a copy of a fallback's reply, made while it is relayed.
type transcript struct {
	streamed, tooLong bool
	content           []byte
}

func (t *transcript) Write(p []byte) (int, error) {
	if t.tooLong = t.tooLong || len(t.content)+len(p) > maxTranscriptBytes; t.tooLong {
		t.content = nil
	} else {
		t.content = append(t.content, p...)
	}
	return len(p), nil
}

// documents returns the completion, or the data of each event.
func (t *transcript) documents() (all [][]byte) {
	if !t.streamed {
		return [][]byte{t.content}
	}
	for line := range bytes.Lines(t.content) {
		if event, ok := bytes.CutPrefix(line, []byte("data:")); ok && string(bytes.TrimSpace(event)) != "[DONE]" {
			all = append(all, event)
		}
	}
	return all
}

// calls returns those of the first choice, and whether that ended of itself with arguments
// that are JSON objects. Nothing has held them to the request's tools.
func (t *transcript) calls() (calls []data.Call, ok bool) {
	type part struct {
		ToolCalls []struct {
			Index    int
			ID       string
			Function struct{ Name, Arguments string }
		} `json:"tool_calls"`
	}
	latest, ids := map[int]int{}, []string{} // the call that each index stands for, and each call's id
	for _, document := range t.documents() {
		var completion struct {
			Error   any
			Choices []struct {
				Index          int
				Message, Delta part
				Finish         string `json:"finish_reason"`
			}
		}
		if json.Unmarshal(document, &completion) != nil || completion.Error != nil {
			return nil, false
		}
		for _, choice := range completion.Choices {
			if choice.Index != 0 {
				continue
			}
			ok = ok || choice.Finish == "tool_calls" || choice.Finish == "stop"
			for _, piece := range append(choice.Message.ToolCalls, choice.Delta.ToolCalls...) {
				// Some servers give every call the index 0, and only a new id.
				i, begun := latest[piece.Index]
				if !begun || !t.streamed || piece.ID != "" && piece.ID != ids[i] && piece.Function.Name != "" {
					i, latest[piece.Index] = len(calls), len(calls)
					calls, ids = append(calls, data.Call{}), append(ids, piece.ID)
				}
				calls[i].Name, calls[i].Arguments = cmp.Or(calls[i].Name, piece.Function.Name), append(calls[i].Arguments, piece.Function.Arguments...)
			}
		}
	}
	for i, c := range calls {
		var arguments map[string]any
		if len(c.Arguments) == 0 {
			calls[i].Arguments = json.RawMessage("{}")
		} else if json.Unmarshal(c.Arguments, &arguments) != nil || arguments == nil {
			return nil, false
		}
	}
	return calls, ok
}
