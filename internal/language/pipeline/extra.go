package pipeline

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/purport/purport/data"
)

// Misfits returns what looks wrong with a lexicon that is added after training. Each
// warning is to follow the name of its file.
func (p *Pipeline) Misfits(extra *data.Lexicon) (warnings []string) {
	if p.seemsSwapped(extra) {
		warnings = append(warnings, "seems to have its constants first; its columns should be phrase, constant and type")
	}
	if types := p.UnknownTypes(extra); len(types) > 0 {
		quoted := strings.ReplaceAll(strings.Trim(fmt.Sprintf("%q", types), "[]"), `" "`, `", "`)
		warnings = append(warnings, fmt.Sprintf("has names of the type %s, which the model has never seen; use its own lexicon's types", quoted))
	}
	return warnings
}

// seemsSwapped reports whether more phrases than constants are written as constants are.
func (p *Pipeline) seemsSwapped(extra *data.Lexicon) bool {
	identifier, own, lead := regexp.MustCompile(`^\S*\pL[:_]\S+$|^\pL{2,}\.\pL{2,}\S*$`), map[string]bool{}, 0
	for _, name := range p.names.Names() {
		own[name.Constant] = name.Constant != name.Phrase
	}
	for _, name := range extra.Names() {
		if own[name.Phrase] || identifier.MatchString(name.Phrase) {
			lead++
		}
		if own[name.Constant] || identifier.MatchString(name.Constant) {
			lead--
		}
	}
	return 2*lead > extra.Len()
}

// UnknownTypes returns the types of an extra lexicon, sorted, that neither the
// pipeline's names nor its numbers have. The model has never seen their placeholders.
func (p *Pipeline) UnknownTypes(extra *data.Lexicon) []string {
	if p.Tools != nil {
		return nil // a type names a slot
	}
	unknown := map[string]bool{}
	for _, name := range extra.Names() {
		unknown[name.Type] = true
	}
	for _, name := range p.names.Names() {
		delete(unknown, name.Type)
	}
	for _, n := range p.Numerals {
		delete(unknown, n.Type)
	}
	return slices.Sorted(maps.Keys(unknown))
}
