package notation

import "strings"

// Affixes is what surrounds the words of a constant.
type Affixes struct{ Prefix, Suffix string }

// blank stands for the words between affixes.
const blank = "…"

// Head returns the affixes as one symbol.
func (a Affixes) Head() string { return a.Prefix + blank + a.Suffix }

// AffixesOf undoes Head, and reports whether the symbol can have come from it.
func AffixesOf(head string) (Affixes, bool) {
	prefix, suffix, ok := strings.Cut(head, blank)
	a := Affixes{prefix, suffix}
	return a, ok && (a.IsString() || !IsString(head) && (prefix == "" || strings.HasSuffix(prefix, ".")) && (suffix == "" || suffix[0] == ':'))
}

// IsString reports whether the affixes are quotation marks.
func (a Affixes) IsString() bool { return a.Prefix == a.Suffix && (a.Prefix == `"` || a.Prefix == "'") }

// IsType reports whether the affixes name a type.
func (a Affixes) IsType() bool { return !a.IsString() && a != Affixes{} }

// Split takes an atom apart: 'body', body:type, path.body or just body.
func (n *Notation) Split(atom string) (around Affixes, body string) {
	if IsString(atom) {
		return Affixes{atom[:1], atom[:1]}, n.Unquote(atom)
	}
	if colon := strings.LastIndexByte(atom, ':'); colon > 0 {
		return Affixes{Suffix: atom[colon:]}, atom[:colon]
	}
	dot := strings.LastIndexByte(atom, '.')
	return Affixes{Prefix: atom[:dot+1]}, atom[dot+1:]
}

// Families names the constants that are like this one, from the narrowest family
// to the widest. A type in the atom itself says more than where it stands.
func Families(around Affixes, at Slot) []string {
	switch {
	case around.IsType():
		return []string{around.Head()}
	case at.Label() != "":
		return []string{around.Head() + at.Head + "/" + at.Label(), around.Head() + at.Name()}
	}
	return []string{around.Head() + at.Name()}
}
