package data

import (
	"io"

	"github.com/purport/purport/internal/files/records"
)

// Pair says that a new wording means what a known one does.
type Pair struct {
	New   string `json:"new"`
	Known string `json:"known"`

	// File and Line say where it came from, for errors. They may be left out.
	File string `json:"-"`
	Line int    `json:"-"`
}

// ReadPairs reads a table of two columns, new and known.
func ReadPairs(path string) ([]Pair, error) { return records.ReadFile(path, ParsePairs) }

// ParsePairs is ReadPairs for a stream. The name is for errors.
func ParsePairs(name string, r io.Reader) ([]Pair, error) {
	rows, err := records.Read(name, r, []records.Column{
		{Names: []string{"new sentence", "new", "new wording"}, Hints: []string{"paraphrase"}},
		{Names: []string{"known sentence", "known", "known wording"}, Hints: []string{"original"}},
	})
	if err != nil {
		return nil, err
	}
	pairs := make([]Pair, len(rows))
	for i, row := range rows {
		pairs[i] = Pair{row.Cells[0], row.Cells[1], name, row.Line}
	}
	return pairs, nil
}
