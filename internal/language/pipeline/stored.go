package pipeline

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/lexicon"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/language/text"
)

// formatVersion is the latest version of a pipeline's JSON.
const formatVersion = 2

// version returns the earliest version that can hold p, so that an older purport
// refuses only what it would misread.
func (p *Pipeline) version() int {
	if p.Labels() || p.Notation.Kind == notation.JSON || p.Dated != nil || len(p.Sorted) > 0 || p.Echo != nil && len(p.Echo.Joints) > 0 {
		return 2
	}
	return 1
}

// stored is a pipeline's JSON.
type stored struct {
	Version int `json:"version"`
	learned
	// Lexicon is one string, phrase|constant|type a line with tabs for the bars,
	// which loads several times faster than an array.
	Lexicon string `json:"lexicon,omitempty"`
}

// MarshalJSON gives the same bytes for the same pipeline.
func (p *Pipeline) MarshalJSON() ([]byte, error) {
	var rows strings.Builder
	for _, name := range p.names.Names() {
		rows.WriteString(name.Phrase + "\t" + name.Constant + "\t" + name.Type + "\n")
	}
	return json.Marshal(stored{p.version(), p.learned, rows.String()})
}

// UnmarshalJSON loads and checks a pipeline.
func (p *Pipeline) UnmarshalJSON(content []byte) error {
	var s stored
	err := json.Unmarshal(content, &s)
	if s.Version > formatVersion {
		return fmt.Errorf("the text pipeline has format version %d, and this purport reads up to %d; upgrade purport", s.Version, formatVersion)
	}
	loaded := Pipeline{learned: s.learned}
	if err == nil {
		err = loaded.restore(s)
	}
	if err != nil {
		return fmt.Errorf("the text pipeline is damaged: %w", err)
	}
	*p = loaded
	return nil
}

func (p *Pipeline) restore(s stored) (err error) {
	if s.Version < 1 || p.Notation == nil {
		return errors.New("it has no version or no notation")
	}
	if p.Notation.Syntax() == nil {
		return fmt.Errorf("unknown notation %q", p.Notation.Kind)
	}
	if p.stem, err = text.Stemmer(p.Stem); err != nil {
		return err
	}
	if slices.ContainsFunc(p.Dated, func(t schema.Type) bool { return !slices.Contains(dateTypes, t) }) {
		return errors.New("it has an unknown type of date")
	}
	for _, n := range p.Numerals {
		if err := n.Validate(); err != nil {
			return err
		}
	}
	if s.Lexicon != "" {
		p.names = new(data.Lexicon)
		lexicon.Of(p.names).Reserve(strings.Count(s.Lexicon, "\n"))
	}
	for row := range strings.Lines(s.Lexicon) {
		phrase, row, _ := strings.Cut(row, "\t")
		constant, kind, _ := strings.Cut(row, "\t")
		if err := lexicon.Of(p.names).Add(phrase, constant, kind); err != nil {
			return err
		}
	}
	return nil
}
