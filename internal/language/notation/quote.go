package notation

import "strings"

// Escape is a way to put a quotation mark inside a string.
type Escape string

// The ways to write King's.
const (
	Backslash Escape = ""          // 'King\'s'
	Doubled   Escape = "doubled"   // 'King''s'
	Unescaped Escape = "unescaped" // 'King's'
)

// IsString reports whether an atom is a quoted string.
func IsString(atom string) bool {
	return len(atom) >= 2 && (atom[0] == '"' || atom[0] == '\'') && atom[len(atom)-1] == atom[0]
}

// escapeIn returns the way in which an atom holds a quotation mark, if it does.
func escapeIn(atom string) (Escape, bool) {
	if !IsString(atom) {
		return Backslash, false
	}
	quote, content := atom[:1], atom[1:len(atom)-1]
	switch {
	case strings.Contains(content, `\`+quote):
		return Backslash, true
	case strings.Contains(content, quote+quote):
		return Doubled, true
	}
	return Unescaped, strings.Contains(content, quote)
}

// Unquote returns the text of a quoted string.
func (n *Notation) Unquote(atom string) string {
	quote, content := atom[:1], atom[1:len(atom)-1]
	if !strings.ContainsAny(content, quote+`\`) {
		return content
	}
	return strings.NewReplacer(`\\`, `\`, `\`+quote, quote, quote+quote, quote).Replace(content)
}

// Quote returns text as a string that nothing in the text can end early.
func (n *Notation) Quote(text, quote string) string {
	if !strings.ContainsAny(text, quote+`\`) {
		return quote + text + quote
	}
	if bare := quote + text + quote; n.Escape == Unescaped && stringLength(bare, false) == len(bare) && n.Unquote(bare) == text {
		return bare
	}
	escaped := `\` + quote
	if n.Escape == Doubled {
		escaped = quote + quote
	}
	return quote + strings.NewReplacer(`\`, `\\`, quote, escaped).Replace(text) + quote
}
