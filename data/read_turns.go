package data

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/internal/files/records"
	"github.com/purport/purport/internal/files/records/annotated"
	"github.com/purport/purport/internal/language/dates"
)

// turnParts are the optional columns that make up a Turn.
var turnParts = [...]struct {
	name string
	read func(t *Turn, cell string) error
	sign string // a bad cell with this in it was surely meant for a Turn
}{
	{"now", readNow, ""},
	{"pending", readPending, `"name"`},
	{"asked", readAsked, `["`},
}

func anyList(string) bool { return true }

func turnColumns() (columns []records.Column) {
	for _, part := range turnParts {
		columns = append(columns, records.Column{Names: []string{part.name}, ByName: true, KeepsList: anyList})
	}
	return columns
}

// readTurns returns a Turn or nil for each row, whose last cells are those of
// turnColumns. A column in which no cell makes sense has some other purpose, and is ignored.
func readTurns(name string, rows []records.Row) ([]*Turn, error) {
	turns := make([]*Turn, len(rows))
	for p, part := range turnParts {
		var fault error
		meant := false
		for i, row := range rows {
			cell := row.Cells[len(row.Cells)-len(turnParts)+p]
			if cell == "" || cell == "null" {
				continue
			}
			var turn Turn
			if turns[i] != nil {
				turn = *turns[i]
			}
			err := part.read(&turn, cell)
			meant = meant || err == nil || part.sign != "" && strings.Contains(cell, part.sign)
			if err != nil && fault == nil {
				fault = fmt.Errorf("%s:%d: %s: %w", name, row.Line, part.name, err)
			}
			if err == nil && (!turn.Now.IsZero() || len(turn.Pending)+len(turn.Asked) > 0) {
				turns[i] = &turn
			}
		}
		if meant && fault != nil {
			return nil, fault
		}
	}
	return turns, nil
}

// later returns what still holds further on in a conversation: the time.
func (t *Turn) later() *Turn {
	if t == nil || t.Now.IsZero() {
		return nil
	}
	return &Turn{Now: t.Now}
}

func readNow(t *Turn, cell string) (err error) {
	t.Now, err = dates.ParseNow(cell)
	return err
}

func readPending(t *Turn, cell string) error {
	if strings.HasPrefix(cell, "{") {
		cell = "[" + cell + "]"
	}
	var calls []annotated.Call
	if json.Unmarshal([]byte(cell), &calls) != nil {
		return errors.New(`this is no list of calls; write it as [{"name":"book","arguments":{"city":"Fresno"}}]`)
	}
	for _, call := range calls {
		call, err := call.Plain()
		if err != nil {
			return err
		}
		t.Pending = append(t.Pending, Call{Name: call.Name, Arguments: call.Arguments})
	}
	return nil
}

func readAsked(t *Turn, cell string) error {
	var names []string
	if !startsLikeJSON(cell) {
		names = strings.Split(cell, ",")
	} else if json.Unmarshal([]byte(cell), &names) != nil {
		return errors.New(`this is no list of names; write it as ["city","date"] or as city, date`)
	}
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	t.Asked = append(t.Asked, slices.DeleteFunc(names, func(name string) bool { return name == "" })...)
	return nil
}
