package induce

import (
	"slices"

	"github.com/purport/purport/internal/lesson/rewrite"
)

const (
	// maxPhrase is the most units on either side of a phrase rule.
	maxPhrase = 6
	// maxContext is the most units that a phrase gains on a side to become unique.
	maxContext = 2
	// maxSources is the most pairs that rules are drawn from and chosen on.
	maxSources = 8
)

// phrase returns the finding that replaces a span of s by a text, which has the given units.
func phrase(s rewrite.Sentence, at span, text string, units []rewrite.Unit) finding {
	f := finding{rewrite.Phrase(s.Key(at), text), s.Typed(at), text}
	if len(units) == 1 && units[0].IsName() {
		f.Name = &units[0].Names[0]
	}
	return f
}

// edits returns the phrases whose replacement would bring s nearer to its known
// side: each difference, and each run of them with what lies between.
func edits(s, known rewrite.Sentence) (links []Link) {
	all := differences(s, known)
	for i, first := range all {
		for _, last := range all[i:] {
			at := Link{span{From: first.New.From, To: last.New.To}, span{From: first.Known.From, To: last.Known.To}}
			if at.New.Len() > maxPhrase || at.Known.Len() > maxPhrase {
				break
			}
			links = append(links, at)
		}
	}
	return links
}

// canBePhrase reports whether a span of s can be a phrase: it holds no name that the
// known side has too, since the lesson must hold for other names.
func canBePhrase(s, known rewrite.Sentence, at span) bool {
	return at.Len() > 0 && !slices.ContainsFunc(s.In(at), func(u rewrite.Unit) bool { return u.IsName() && has(known.Units, u) })
}

// substitution returns the shortest phrase whose replacement turns every new side
// into its known side, where that leaves no doubt about what is being taught.
func (l *learner) substitution(pairs []analysis) (best finding, found bool) {
	shortest := 0
	for i := range pairs[:min(len(pairs), maxSources)] {
		p := &pairs[i]
		for _, edit := range edits(p.New, p.Known) {
			for _, at := range widenings(p, edit) {
				if found && at.New.Len() >= shortest || !canBePhrase(p.New, p.Known, at.New) || !l.isEvident(p, edit, at, len(pairs) > 1) ||
					!isIdiom(p, edit, at) && l.overreaches(p, p.New.In(at.New), p.Known.In(at.Known), len(pairs)) {
					continue
				}
				f := phrase(p.New, at.New, p.Known.Typed(at.Known), p.Known.In(at.Known))
				inexact := func(q analysis) bool { return !sameWording(l.try(q.New, f), q.Known) }
				if l.Corpus.matchesNone(f.Rule) && !slices.ContainsFunc(pairs, inexact) && (at == edit || !l.explains(p, p.New)) {
					best, found, shortest = f, true, at.New.Len()
				}
			}
		}
	}
	return best, found
}

// isEvident reports whether an edit, widened to at, needs no second opinion. Unless
// other pairs confirm it, "biggest province" for "largest state" may teach the phrase or
// only its unknown word.
func (l *learner) isEvident(p *analysis, edit, at Link, confirmed bool) bool {
	units := p.New.In(at.New)
	if !slices.ContainsFunc(units, l.isNew) {
		return len(differences(p.New, p.Known)) == 1 || confirmed
	}
	return at == edit && (confirmed || !slices.ContainsFunc(units, l.Corpus.Knows))
}

func (l *learner) isNew(u rewrite.Unit) bool { return !l.Corpus.Knows(u) }

// widenings returns an edit with more and more of the words round it.
func widenings(p *analysis, edit Link) (links []Link) {
	for left := range min(maxContext, edit.New.From, edit.Known.From) + 1 {
		for right := range min(maxContext, len(p.New.Units)-edit.New.To, len(p.Known.Units)-edit.Known.To) + 1 {
			links = append(links, Link{
				span{From: edit.New.From - left, To: edit.New.To + right}, span{From: edit.Known.From - left, To: edit.Known.To + right},
			})
		}
	}
	return links
}
