// Package chat speaks OpenAI's protocol of chat completions. It reads a request, decides
// whether a model of tool calls can answer it, and writes that answer or relays a fallback's.
package chat

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits on a request.
const (
	MaxBodyBytes = 16 << 20
	maxMessages  = 4096
)

// A Request is the body of a chat completion.
type Request struct {
	fields
	body []byte
	// allowed has the names that tool_choice narrows the tools to, or is nil.
	allowed []string
	// mode is tool_choice's: "auto", "required", "none", or one that only a fallback may know.
	mode string
}

// fields has what bears on a local answer. The rest is for the fallback.
type fields struct {
	User          string                `json:"user"`
	Messages      []message             `json:"messages"`
	Tools         json.RawMessage       `json:"tools"`
	ToolChoice    json.RawMessage       `json:"tool_choice"`
	Parallel      *bool                 `json:"parallel_tool_calls"`
	Stream        bool                  `json:"stream"`
	Format        struct{ Type string } `json:"response_format"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`

	N          int        `json:"n"`
	Logprobs   bool       `json:"logprobs"`
	Modalities []string   `json:"modalities"`
	Functions  []struct{} `json:"functions"`
}

type message struct {
	Role      string          `json:"role"`
	Content   json.RawMessage `json:"content"`
	ToolCalls []struct{}      `json:"tool_calls"`
}

// text returns a message's words, and whether it has nothing else, such as an image.
func (m message) text() (text string, whole bool) {
	if m.Content == nil || json.Unmarshal(m.Content, &text) == nil {
		return text, true
	}
	var parts []struct{ Type, Text string }
	whole = json.Unmarshal(m.Content, &parts) == nil
	var texts []string
	for _, part := range parts {
		texts, whole = append(texts, part.Text), whole && part.Type == "text"
	}
	return strings.Join(texts, "\n"), whole
}

// Decode returns an *Error for a body that no server could answer.
func Decode(body []byte) (*Request, error) {
	r := &Request{body: bytes.TrimPrefix(body, []byte("\ufeff"))}
	// The decoder would replace bad bytes, and so make one user of two.
	if !utf8.Valid(r.body) {
		return nil, invalidf("", "the body is not UTF-8")
	}
	err := json.Unmarshal(r.body, &r.fields)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return nil, invalidf(wrong.Field, "%q cannot be a JSON %s; see /openapi.json", wrong.Field, wrong.Value)
	} else if ok {
		return nil, invalidf("", "the body must be a JSON object")
	} else if err != nil {
		return nil, invalidf("", "cannot read the body: %v; it must be one JSON object", err)
	}
	if len(r.Messages) == 0 || len(r.Messages) > maxMessages {
		return nil, invalidf("messages", `the body needs 1 to %d "messages", and has %d`, maxMessages, len(r.Messages))
	}
	for i, m := range r.Messages {
		if m.Role == "" || m.Content != nil && !strings.ContainsRune(`"[n`, rune(m.Content[0])) {
			return nil, invalidf("messages", `message %d needs a "role", and a "content" that is a string or a list of parts`, i)
		}
	}
	if r.Tools != nil && !strings.ContainsRune("[n", rune(r.Tools[0])) {
		return nil, invalidf("tools", `"tools" must be a list`)
	}
	return r, r.readChoice()
}

func (r *Request) readChoice() error {
	if r.mode = "auto"; r.ToolChoice == nil || json.Unmarshal(r.ToolChoice, &r.mode) == nil {
		return nil
	}
	type named struct{ Function struct{ Name string } }
	var choice struct {
		Type string
		named
		Allowed struct {
			Mode  string
			Tools []named
		} `json:"allowed_tools"`
	}
	if json.Unmarshal(r.ToolChoice, &choice) != nil {
		return invalidf("tool_choice", `"tool_choice" must be "auto", "required", "none" or an object that names tools`)
	}
	switch r.mode = choice.Type; choice.Type {
	case "function":
		r.mode, r.allowed = "required", []string{choice.Function.Name}
	case "allowed_tools":
		r.mode, r.allowed = choice.Allowed.Mode, []string{}
		for _, t := range choice.Allowed.Tools {
			r.allowed = append(r.allowed, t.Function.Name)
		}
	}
	return nil
}

// unsupported reports what only a fallback can do.
func (r *Request) unsupported() error {
	switch {
	case r.N > 1:
		return needsFallback("n", "more than one choice")
	case r.Logprobs:
		return needsFallback("logprobs", "a list of log probabilities")
	case slices.Contains(r.Modalities, "audio"):
		return needsFallback("modalities", "audio")
	case len(r.Functions) > 0:
		return needsFallback("functions", `"functions" in place of "tools"`)
	case !slices.Contains([]string{"auto", "required", "none"}, r.mode):
		return needsFallback("tool_choice", `a choice other than "auto", "required", "none" or functions`)
	}
	return nil
}

// takesText reports whether the caller can use a message in plain words.
func (r *Request) takesText() bool {
	return r.mode != "required" && (r.Format.Type == "" || r.Format.Type == "text")
}

// conversation returns the messages without instructions, which a parser cannot follow.
func (r *Request) conversation() []message {
	return slices.DeleteFunc(slices.Clone(r.Messages), func(m message) bool { return m.Role == "system" || m.Role == "developer" })
}
