package data

import (
	"fmt"
	"io"

	"github.com/purport/purport/internal/lexicon"
	"github.com/purport/purport/internal/records"
)

// Name says that a phrase of a sentence stands for a constant of a form.
type Name struct {
	Phrase   string `json:"phrase"`
	Constant string `json:"constant"`
	// Type groups the names that can take each other's place. If it is empty,
	// it is what follows the last colon of the constant, or else "name".
	Type string `json:"type"`
}

// Lexicon is a list of names. A constant may have many phrases, and a phrase
// many meanings, the likeliest first. A Lexicon never changes, and is safe for
// concurrent use. A nil Lexicon is empty.
type Lexicon lexicon.Index

// NewLexicon returns a lexicon of the given names.
func NewLexicon(names ...Name) (*Lexicon, error) {
	index := lexicon.New(len(names))
	for _, name := range names {
		if err := index.Add(lexicon.Name(name)); err != nil {
			return nil, fmt.Errorf("name %.40q: %w", name.Phrase, err)
		}
	}
	return (*Lexicon)(index), nil
}

// Len returns the number of names.
func (l *Lexicon) Len() int { return (*lexicon.Index)(l).Len() }

// Names returns a copy of the names, in order.
func (l *Lexicon) Names() []Name {
	names := make([]Name, 0, l.Len())
	for name := range (*lexicon.Index)(l).All() {
		names = append(names, Name(name))
	}
	return names
}

// ReadLexicon reads a table of phrase, constant and, optionally, type.
func ReadLexicon(path string) (*Lexicon, error) { return readFile(path, ParseLexicon) }

// ParseLexicon is ReadLexicon for a stream. The name is for errors.
func ParseLexicon(name string, r io.Reader) (*Lexicon, error) {
	rows, err := records.Read(name, r, []records.Column{
		{Names: []string{"phrase", "alias", "name"}, Hints: []string{"text", "surface", "synonym"}},
		{Names: []string{"constant", "value", "entity"}, Hints: []string{"id", "symbol", "canonical"}},
		{Names: []string{"type", "kind", "category"}, Hints: []string{"class"}, Optional: true},
	})
	if err != nil {
		return nil, err
	}
	index := lexicon.New(len(rows))
	for _, row := range rows {
		if err := index.Add(lexicon.Name{Phrase: row.Cells[0], Constant: row.Cells[1], Type: row.Cells[2]}); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, row.Line, err)
		}
	}
	return (*Lexicon)(index), nil
}
