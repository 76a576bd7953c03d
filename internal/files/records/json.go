package records

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
)

// maxKeys bounds the different keys in one file, and so the width of a row.
const maxKeys = 256

// isJSON reports whether a file starts like JSON Lines or an array of objects.
func isJSON(content string) bool {
	const space = " \t\n"
	rest := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(content, space), "["), space)
	rest, isObject := strings.CutPrefix(rest, "{")
	return isObject && strings.HasPrefix(strings.TrimLeft(rest, space), `"`)
}

// splitJSON reads objects that follow one another, or stand in one array. Keys
// are numbered as they first appear.
func (t *table) splitJSON(content string) error {
	decoder := json.NewDecoder(strings.NewReader(content))
	inArray := strings.HasPrefix(strings.TrimSpace(content), "[")
	if inArray {
		_, _ = decoder.Token() // the bracket just seen
	}
	line, counted, places := 1, 0, map[string]int{}
	advance := func() {
		next := len(content) - len(strings.TrimLeft(content[decoder.InputOffset():], ", \t\n"))
		line, counted = line+strings.Count(content[counted:next], "\n"), next
	}
	for decoder.More() {
		advance()
		row, err := t.object(decoder, places)
		if err != nil {
			return t.errorf(line, "not a valid JSON object (%v); write one object a line", err)
		}
		row.Line = line
		t.add(row)
	}
	advance()
	if rest := strings.TrimSpace(content[counted:]); inArray && rest != "]" || !inArray && rest != "" {
		return t.errorf(line, "the JSON is cut short or has text after its end")
	}
	return nil
}

func (t *table) object(decoder *json.Decoder, places map[string]int) (row Row, err error) {
	if first, err := decoder.Token(); err != nil {
		return row, err
	} else if first != json.Delim('{') {
		return row, errors.New("it does not start with {")
	}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return row, err
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return row, err
		}
		key, _ := token.(string) // the decoder allows nothing else here
		place, known := places[key]
		if !known {
			if place = len(t.keys); place == maxKeys {
				return row, errors.New("the file has more than 256 different keys")
			}
			places[key], t.keys = place, append(t.keys, key)
		}
		for len(row.Cells) <= place {
			row.Cells = append(row.Cells, "")
		}
		cell, joined := cellOf(value)
		if row.Cells[place] = cell; joined {
			if row.lists == nil {
				row.lists = map[int]string{}
			}
			row.lists[place] = compact(value)
		}
	}
	if _, err := decoder.Token(); errors.Is(err, io.EOF) {
		return row, io.ErrUnexpectedEOF
	} else if err != nil {
		return row, err
	}
	return row, nil
}

// cellOf returns a string's text, a list of tokens joined by spaces, and any
// other value as compact JSON.
func cellOf(value json.RawMessage) (cell string, joined bool) {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text, false
	}
	var tokens []string
	if json.Unmarshal(value, &tokens) == nil {
		return strings.Join(tokens, " "), true
	}
	return compact(value), false
}

func compact(value json.RawMessage) string {
	var buffer bytes.Buffer
	_ = json.Compact(&buffer, value) // the decoder has checked it
	return buffer.String()
}
