package lattice

import (
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/notation"
)

// suffixWrapper marks a type whose constants are written constant:type.
const suffixWrapper = ":"

// Symbols returns a constant as it stands in a form.
func (f Finder) Symbols(kind, constant string) []string {
	return f.wrap(kind, constant, f.Wrappers[kind])
}

func (f Finder) wrap(kind, constant, wrapper string) []string {
	switch {
	case wrapper == suffixWrapper && !strings.HasSuffix(constant, ":"+kind):
		constant = strings.ReplaceAll(constant, " ", "_") + ":" + kind
	case wrapper != "" && wrapper != suffixWrapper && !notation.IsString(constant):
		return []string{f.Notation.Quote(constant, wrapper)}
	}
	if !strings.ContainsAny(constant, " ()[]{},;=<>!'\"") {
		return []string{constant}
	}
	symbols, err := f.Notation.Parse(constant)
	if err != nil {
		return []string{f.Notation.Quote(constant, `"`)} // the only way to keep the form well formed
	}
	return symbols
}

// LearnWrappers finds the types whose constants the lexicon lists bare, but
// forms write in quotes or with the type attached. It also reports whether any
// form uses any name. The finder must have no numerals yet.
func (f Finder) LearnWrappers(samples []corpus.Sample) (wrappers map[string]string, used bool) {
	options := [...]string{"", `"`, "'", suffixWrapper}
	found := map[string][len(options)]int{}
	for _, s := range samples {
		for _, m := range f.find(s.Tokens, s.Dates) {
			counts := found[m.Kind]
			for i, wrapper := range options {
				if m.Position(s, f.wrap(m.Kind, m.Constant, wrapper), 0) >= 0 {
					counts[i], used = counts[i]+1, true
				}
			}
			found[m.Kind] = counts
		}
	}
	wrappers = map[string]string{}
	for kind, counts := range found {
		if best := slices.Index(counts[:], slices.Max(counts[:])); best > 0 {
			wrappers[kind] = options[best]
		}
	}
	return wrappers, used
}
