package model

import (
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/parser"
)

// A Missing argument is one that a tool requires, and that the user did not give.
type Missing struct {
	// Call is an index into Result.Calls.
	Call int `json:"call"`
	// Argument is its name. The keys of a nested one are joined by full stops.
	Argument string `json:"argument"`
}

func (m *Model) callsOf(h *parser.Hypothesis) ([]data.Call, []Missing) {
	if h.Calls == nil {
		return nil, nil
	}
	missing := []Missing{}
	for i, c := range h.Calls {
		for _, argument := range m.parser().Contents().Pipeline.Tools.Tool(c.Name).Missing(c.Arguments) {
			missing = append(missing, Missing{i, argument})
		}
	}
	return calls.Public(h.Calls), missing
}

// WithTools returns a model of tool calls that can also call the given tools, from their
// names and descriptions alone. They replace any of the same name. Close it before m.
func (m *Model) WithTools(tools []data.Tool) (*Model, error) {
	p, err := m.parser().WithTools(tools)
	if err != nil {
		return nil, err
	}
	return parser.Wrap[Model](p), nil
}
