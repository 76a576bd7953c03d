package annotated

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// message is one of OpenAI's chat messages.
type message struct {
	Role         string          `json:"role"`
	Content      json.RawMessage `json:"content"`
	ToolCalls    []Call          `json:"tool_calls"`
	FunctionCall *Call           `json:"function_call"`
	Weight       json.RawMessage `json:"weight"` // 0 marks an answer that is not to be learned

	number int // from 1
}

// part is a piece of a message's content. Anthropic's calls are pieces too.
type part struct {
	Type  string          `json:"type"`
	Text  string          `json:"text"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

// HasCalls reports whether a text has the keys by which a chat calls tools.
func HasCalls(content string) bool {
	return strings.Contains(content, `"tool_calls"`) || strings.Contains(content, `"function_call"`)
}

// ParseChat reads a JSON list of messages. Each of the user's that has text and that the
// assistant answers is an example, whose calls are those made before anyone else speaks.
func ParseChat(list string) ([]Example, error) {
	messages, err := parseMessages(list)
	if err != nil {
		return nil, err
	}
	var examples []Example
	for i, question := range messages {
		if question.Role != "user" {
			continue
		}
		sentence, _, err := question.read()
		if err != nil {
			return nil, err
		}
		calls, answered := []Call{}, false
		for _, answer := range messages[i+1:] {
			if answer.Role != "assistant" {
				break
			}
			if weight := string(answer.Weight); weight == "0" || weight == "0.0" {
				continue
			}
			_, made, err := answer.read()
			if err != nil {
				return nil, err
			}
			calls, answered = append(calls, made...), true
		}
		if answered && sentence != "" {
			examples = append(examples, Example{Sentence: sentence, Form: encode(calls)})
		}
	}
	return examples, nil
}

// parseMessages returns the messages, without the instructions to the model.
func parseMessages(list string) ([]message, error) {
	var items []json.RawMessage
	if json.Unmarshal([]byte(list), &items) != nil {
		return nil, errors.New(`"messages" is no list; write it as [{"role":"user","content":"…"}, …]`)
	}
	var messages []message
	for i, item := range items {
		m := message{number: i + 1}
		if json.Unmarshal(item, &m) != nil {
			return nil, fmt.Errorf(`message %d has another shape than OpenAI's; give it a "role", and a "content" or a list of "tool_calls"`, m.number)
		}
		switch m.Role = strings.ToLower(strings.TrimSpace(m.Role)); m.Role {
		case "system", "developer":
		case "user", "assistant", "tool", "function":
			messages = append(messages, m)
		default:
			return nil, fmt.Errorf("message %d has the role %.40q; use system, user, assistant or tool", m.number, m.Role)
		}
	}
	return messages, nil
}

// read returns a message's text and calls.
func (m message) read() (text string, calls []Call, err error) {
	var parts []part
	if len(m.Content) > 0 && json.Unmarshal(m.Content, &text) != nil && json.Unmarshal(m.Content, &parts) != nil {
		return "", nil, fmt.Errorf(`the content of message %d is not text; write a string, or [{"type":"text","text":"…"}]`, m.number)
	}
	if m.Role == "user" && len(m.Content) == 0 {
		return "", nil, fmt.Errorf(`message %d has no "content"; put the user's words there`, m.number)
	}
	calls = slices.Clone(m.ToolCalls)
	if m.FunctionCall != nil && len(calls) == 0 {
		calls = append(calls, *m.FunctionCall)
	}
	texts := []string{text}
	for _, p := range parts {
		if p.Type == "tool_use" {
			calls = append(calls, Call{Name: p.Name, Arguments: p.Input})
		} else if words := strings.TrimSpace(p.Text); words != "" {
			texts = append(texts, words)
		}
	}
	for i := range calls {
		if calls[i], err = calls[i].Plain(); err != nil {
			return "", nil, fmt.Errorf("message %d: %w", m.number, err)
		}
	}
	return strings.TrimSpace(strings.Join(texts, " ")), calls, nil
}
