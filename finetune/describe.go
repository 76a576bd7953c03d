package finetune

import (
	"fmt"
	"slices"

	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser"
)

// describe returns what a lesson by form teaches. It names all that is new, so that a slip in a
// form shows. The box has the lesson's tools, if forms are calls.
func (e *entry) describe(before *parser.Parser, box *calls.Box) (lines []string) {
	const most = 8
	add := func(format string, names ...any) {
		if line := fmt.Sprintf(format, names...); len(lines) < most && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	c := before.Contents()
	for _, t := range slices.Concat(e.Tools, e.Inferred) {
		if box == nil {
			break
		} else if old := c.Pipeline.Tools.Tool(t.Name); old == nil {
			add("the tool %q", t.Name)
		} else {
			for _, slot := range box.Tool(t.Name).Slots {
				if old.Slot(slot.Name) == nil {
					add("the argument %q of the tool %q", slot.Name, t.Name)
				}
			}
		}
	}
	for i := 0; box == nil && i < len(e.Examples); i++ {
		instance, _ := c.Pipeline.Prepare(e.Examples[i].given()) // it was checked
		for at, symbol := range instance.Symbols {
			_, name := c.Pipeline.IsPlaceholder(symbol)
			copied := c.Copy && notation.IsLeaf(instance.Symbols, at) && slices.Contains(instance.Copies, symbol)
			if !name && !copied && c.Symbols.ID(symbol) == vocab.Unknown {
				add("the new name %q", symbol)
			}
		}
	}
	switch n, alone := len(e.Examples), !slices.ContainsFunc(e.Kept, func(k kept) bool { return k.Remembered }); {
	case alone && n == 1:
		return append(lines, "this sentence alone")
	case alone:
		return append(lines, fmt.Sprintf("these %d sentences alone", n))
	case n == 1:
		return append(lines, "this sentence, and those like it")
	default:
		return append(lines, fmt.Sprintf("these %d sentences, and those like them", n))
	}
}
