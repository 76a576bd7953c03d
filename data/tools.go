package data

import (
	"fmt"
	"io"

	"github.com/purport/purport/internal/files/records"
	"github.com/purport/purport/internal/language/schema"
)

// A Tool has a Name, a Description, and in Parameters the JSON Schema of its arguments.
type Tool = schema.Definition

// ReadTools reads a JSON list of tools in the shape of OpenAI, Anthropic or MCP, alone
// or under the key "tools", and checks their schemas.
func ReadTools(path string) ([]Tool, error) { return records.ReadFile(path, ParseTools) }

// ParseTools is ReadTools for a stream. The name is for errors.
func ParseTools(name string, r io.Reader) ([]Tool, error) {
	content, err := records.ReadText(name, r)
	if err != nil {
		return nil, err
	}
	if len(content) > schema.MaxListSize {
		return nil, fmt.Errorf("%s has %d bytes, and the limit for tools is %d; leave some out", name, len(content), schema.MaxListSize)
	}
	return schema.ParseList(name, []byte(content))
}
