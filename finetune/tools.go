package finetune

import (
	"errors"
	"fmt"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/lesson"
	"github.com/purport/purport/internal/parser"
)

// toolsOf returns the latest definition of each tool that some lessons bring.
func toolsOf(entries []entry, inferredToo bool) (tools []data.Tool) {
	places := map[string]int{}
	for _, e := range entries {
		own := e.Tools
		if inferredToo {
			own = slices.Concat(own, e.Inferred)
		}
		for i := 0; i < len(own) && e.Problem == ""; i++ {
			if at, known := places[own[i].Name]; known {
				tools[at] = own[i]
			} else {
				places[own[i].Name], tools = len(tools), append(tools, own[i])
			}
		}
	}
	return tools
}

// hasTools reports whether the lessons after one would have the same tools without it.
func (l *Lessons) hasTools(without int) bool {
	for _, t := range l.entries[without].Tools {
		for _, e := range l.entries[without+1:] {
			if !slices.ContainsFunc(e.Tools, func(own data.Tool) bool { return own.Name == t.Name }) && e.calls(t.Name) {
				return false
			}
		}
	}
	return true
}

func (e *entry) calls(tool string) bool {
	return slices.ContainsFunc(e.Examples, func(x Example) bool {
		parsed, _ := calls.Parse(x.Form)
		return slices.ContainsFunc(parsed, func(c calls.Call) bool { return c.Name == tool })
	})
}

// inferTools returns all the tools, and the definitions that a new entry's calls need beyond the view's and its
// own, from all the user's examples of those tools. It refuses a call that is still not valid.
func (l *Lessons) inferTools(view *parser.Parser, e *entry) (box *calls.Box, inferred []data.Tool, err error) {
	if box, err = boxWith(view.Contents().Pipeline.Tools, e.Tools); err != nil {
		return nil, nil, err
	}
	for _, name := range e.misfits(box) {
		if slices.ContainsFunc(e.Tools, func(t data.Tool) bool { return t.Name == name }) {
			continue // the lesson itself says what it takes
		}
		var examples []data.Example
		for _, other := range append(slices.Clip(l.entries), *e) {
			for i := 0; i < len(other.Examples) && other.Problem == ""; i++ {
				examples = append(examples, other.Examples[i].given())
			}
		}
		declared, err := boxWith(view.Base().Contents().Pipeline.Tools, toolsOf(l.entries, false))
		if err != nil {
			return nil, nil, err
		}
		inferred = append(inferred, declared.Infer(name, examples, view.Contents().Pipeline.Lexicon()))
	}
	if box, err = boxWith(box, inferred); err != nil {
		return nil, nil, err
	}
	if view.Contents().Memory == nil && (inferred != nil || slices.ContainsFunc(e.Tools, func(t data.Tool) bool { return !view.Contents().Pipeline.Tools.Has(t) })) {
		return nil, nil, lesson.Refusef("a network cannot learn another tool; train with --decoder both or memory")
	}
	for i := 0; box != view.Contents().Pipeline.Tools && i < len(l.entries); i++ {
		if earlier := &l.entries[i]; !earlier.Observed && earlier.Problem == "" && earlier.misfits(box) != nil && earlier.misfits(view.Contents().Pipeline.Tools) == nil {
			return nil, nil, lesson.Refusef("lesson %d calls the tool %q with other arguments; forget it first", earlier.ID, earlier.misfits(box)[0])
		}
	}
	for _, x := range e.Examples {
		parsed, _ := calls.Parse(x.Form) // it was checked
		_, err := box.Pending(x.given().Turn)
		for _, c := range parsed {
			err = errors.Join(err, box.Check(c))
		}
		if err != nil {
			return nil, nil, x.refuse(fmt.Errorf("%w; correct the form or the tools", err))
		}
	}
	return box, inferred, nil
}

func boxWith(box *calls.Box, tools []data.Tool) (*calls.Box, error) {
	if !slices.ContainsFunc(tools, func(t data.Tool) bool { return !box.Has(t) }) {
		return box, nil
	}
	with, err := box.With(tools)
	if err != nil {
		return nil, lesson.Refusef("%v", err)
	}
	return with, nil
}

// misfits returns the tools of the entry's calls that a box does not take.
func (e *entry) misfits(box *calls.Box) (names []string) {
	for _, x := range e.Examples {
		parsed, _ := calls.Parse(x.Form)
		for _, c := range parsed {
			if !box.Takes(c) && !slices.Contains(names, c.Name) {
				names = append(names, c.Name)
			}
		}
	}
	return names
}
