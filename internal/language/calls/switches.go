package calls

import (
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/language/text"
)

// switches finds the words of a boolean's name, or "on" and "off" if that says no more.
func (s *Sentence) switches(slot *schema.Slot) (found []Mention) {
	if found = s.onOrOff(slot); found != nil {
		return found
	}
	words := slices.DeleteFunc(strings.Fields(text.InWords(slot.Name)), IsFunctionWord)
	named := func(at int) bool {
		word := s.Tokens[at].Word
		for _, prefix := range []string{"non-", "un"} {
			if stem, ok := strings.CutPrefix(word, prefix); ok && slices.Contains(words, stem) {
				return true
			}
		}
		return slices.ContainsFunc(words, func(own string) bool { return Alike(word, own) })
	}
	for from := 0; from < len(s.Tokens); from++ {
		to := from
		for to < len(s.Tokens) && named(to) {
			to++
		}
		if to > from {
			word := s.Tokens[from].Word
			prefixed := !slices.ContainsFunc(words, func(own string) bool { return Alike(word, own) })
			negated := s.Negated(from) || to < len(s.Tokens) && switchingOff[s.Tokens[to].Word]
			found = append(found, Mention{From: from, To: to, Values: []any{negated == prefixed}, Strength: min(1, 0.3+0.7*float32(to-from)/float32(len(words)))})
			from = to
		}
	}
	return found
}

// onOrOff looks for "off" first, since "on" is as often a preposition.
func (s *Sentence) onOrOff(slot *schema.Slot) []Mention {
	name := strings.Fields(text.InWords(slot.Name))
	if !isNamed(slot, switchNames) || slices.ContainsFunc(name, func(word string) bool { return !switchNames[word] && !functionWords[word] }) {
		return nil
	}
	for i, words := range []map[string]bool{switchingOff, switchingOn} {
		if at := slices.IndexFunc(s.Tokens, func(t text.Token) bool { return words[t.Word] }); at >= 0 {
			return []Mention{{From: at, To: at + 1, Values: []any{i == 1}, Strength: 1, Ambiguous: s.Negated(at)}}
		}
	}
	return nil
}
