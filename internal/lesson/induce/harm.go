package induce

import (
	"slices"

	"github.com/purport/purport/internal/language/wordclass"
	"github.com/purport/purport/internal/lesson/rewrite"
)

// overreaches reports whether a phrase's two sides merely differ between the sentences of so
// many pairs, and do not mean the same. As a rule it would change what other sentences mean.
func (l *learner) overreaches(p *analysis, from, to []rewrite.Unit, pairs int) bool {
	reverses := func(u rewrite.Unit) bool { return wordclass.Of(u.Key) == wordclass.Negation }
	otherwise := func(u rewrite.Unit) bool { return !u.IsName() && l.Parser.StandsBeyond(u.Key, p.parse) }
	switch {
	case slices.ContainsFunc(to, func(u rewrite.Unit) bool { return !has(p.Known.Units, u) && otherwise(u) }):
		return true
	case pairs > 1:
		return false
	}
	// One pair cannot take from words the meaning that they have already.
	return slices.ContainsFunc(from, reverses) != slices.ContainsFunc(to, reverses) ||
		!slices.ContainsFunc(from, l.isNew) && slices.ContainsFunc(from, otherwise)
}

// isIdiom reports whether several words in a row are all that a pair changes, for other words. If
// training never has them together, they may mean what none does alone, as "no return" does.
func isIdiom(p *analysis, edit, at Link) bool {
	return at == edit && edit.New.Len() > 1 && edit.Known.Len() > 0 && len(differences(p.New, p.Known)) == 1
}
