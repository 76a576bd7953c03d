package data

import (
	"fmt"
	"io"
	"os"

	"github.com/purport/purport/internal/files/records"
	"github.com/purport/purport/internal/files/records/annotated"
	"github.com/purport/purport/internal/language/lexicon"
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
type Lexicon struct{ hidden } //nolint:unused // lexicon.Of reaches it through a promoted method

type hidden = lexicon.Handle //nolint:unused // it is embedded above

// NewLexicon returns a lexicon of the given names.
func NewLexicon(names ...Name) (*Lexicon, error) {
	l := new(Lexicon)
	lexicon.Of(l).Reserve(len(names))
	for _, name := range names {
		if err := lexicon.Of(l).Add(name.Phrase, name.Constant, name.Type); err != nil {
			return nil, fmt.Errorf("name %.40q: %w", name.Phrase, err)
		}
	}
	return l, nil
}

// Len returns the number of names.
func (l *Lexicon) Len() int { return lexicon.Of(l).Len() }

// Names returns a copy of the names, in order.
func (l *Lexicon) Names() []Name {
	names := make([]Name, l.Len())
	for i := range names {
		names[i].Phrase, names[i].Constant, names[i].Type = lexicon.Of(l).At(uint32(i))
	}
	return names
}

// ReadLexicon reads a table of phrase, constant and, optionally, type. Of Rasa's
// nlu.yml it reads the synonyms and lookup tables: the constant is the canonical
// value, and the type the entity.
func ReadLexicon(path string) (*Lexicon, error) { return records.ReadFile(path, ParseLexicon) }

// ParseLexicon is ReadLexicon for a stream. The name is for errors.
func ParseLexicon(name string, r io.Reader) (*Lexicon, error) {
	file, err := records.Load(name, r)
	if err != nil {
		return nil, err
	}
	if annotated.IsRasa(name, file.Text) {
		rasa, err := annotated.ParseRasa(name, file.Text)
		if err != nil {
			return nil, err
		}
		if l := lexiconOf(rasa); l != nil {
			return l, nil
		}
		return nil, fmt.Errorf("%s: the file has no synonyms or lookup tables; add some, or do without a lexicon", name)
	}
	rows, err := file.Rows([]records.Column{
		{Names: []string{"phrase", "alias", "name"}, Hints: []string{"text", "surface", "synonym"}},
		{Names: []string{"constant", "value", "entity"}, Hints: []string{"id", "symbol", "canonical"}},
		{Names: []string{"type", "kind", "category"}, Hints: []string{"class"}, Optional: true},
	})
	if err != nil {
		return nil, err
	}
	l := new(Lexicon)
	lexicon.Of(l).Reserve(len(rows))
	for _, row := range rows {
		if err := lexicon.Of(l).Add(row.Cells[0], row.Cells[1], row.Cells[2]); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, row.Line, err)
		}
	}
	return l, nil
}

// EmbeddedLexicon returns the names that a file of examples brings with it: the
// synonyms and lookup tables of Rasa's nlu.yml. It returns nil if there are none, if
// the forms are plain labels, and for a folder, a pipe or a file of any other kind.
func EmbeddedLexicon(path string) (*Lexicon, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, nil // a pipe can be read only once, and the examples need it
	}
	return records.ReadFile(path, func(name string, r io.Reader) (*Lexicon, error) {
		content, err := records.ReadText(name, r)
		if err != nil || !annotated.IsRasa(name, content) {
			return nil, nil // what is not text is of another kind
		}
		rasa, err := annotated.ParseRasa(name, content)
		if err != nil || !rasa.HasEntities() {
			return nil, err
		}
		return lexiconOf(rasa), nil
	})
}

// lexiconOf returns the names of a Rasa file, or nil.
func lexiconOf(rasa *annotated.Rasa) *Lexicon {
	l := new(Lexicon)
	lexicon.Of(l).Reserve(0)
	for name := range rasa.Names() {
		// Rasa allows phrases that a lexicon cannot match, such as "?". They are left out.
		_ = lexicon.Of(l).Add(name.Phrase, name.Value, name.Entity)
	}
	if l.Len() == 0 {
		return nil
	}
	return l
}
