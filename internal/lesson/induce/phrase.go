package induce

import (
	"context"
	"slices"

	"github.com/purport/purport/internal/lesson/rewrite"
)

// maxTargets, with one more for each pair, bounds the work of a lesson that is full
// of unknown words.
const maxTargets = 8

// A use is a pair whose new side, as reworded so far, holds the words being learned.
type use struct {
	*analysis
	sentence rewrite.Sentence
	at       span // their first place
}

// learnPhrases finds a known wording for each run of unknown words. Where pairs
// still fail, it goes on to words that were taught before, and then to phrases of
// known words that training lacks.
func (l *learner) learnPhrases(ctx context.Context, pairs []*analysis) {
	untaught := func(p *analysis, s rewrite.Sentence) []span {
		taught := l.Book.Phrases(s)
		return slices.DeleteFunc(l.unknownRuns(p, s), func(run span) bool {
			return slices.ContainsFunc(taught, func(t span) bool { return t.Contains(run) })
		})
	}
	l.learnTargets(ctx, pairs, 1, untaught)
	l.learnTargets(ctx, l.failing(pairs), 1, l.unknownRuns)
	if len(l.phrases) > 0 {
		pairs = l.failing(pairs)
	}
	l.learnTargets(ctx, pairs, max(2, (len(pairs)+1)/2), l.novelPhrases)
}

func (l *learner) failing(pairs []*analysis) []*analysis {
	return slices.DeleteFunc(slices.Clone(pairs), func(p *analysis) bool { return l.explains(p, l.reword(p.New)) })
}

// unknownRuns returns the runs of words that neither training nor the known side has.
func (l *learner) unknownRuns(p *analysis, s rewrite.Sentence) (runs []span) {
	for i, u := range s.Units {
		if l.Corpus.Knows(u) || has(p.Known.Units, u) {
			continue
		}
		if last := len(runs) - 1; last >= 0 && runs[last].To == i && runs[last].Len() < maxPhrase {
			runs[last].To++
		} else {
			runs = append(runs, span{From: i, To: i + 1})
		}
	}
	return runs
}

// novelPhrases returns the shortest runs of two or three words that training lacks.
func (l *learner) novelPhrases(p *analysis, s rewrite.Sentence) (runs []span) {
	for length := 2; length <= 3; length++ {
		for i := 0; i+length <= len(s.Units); i++ {
			run := span{From: i, To: i + length}
			if canBePhrase(s, p.Known, run) && !slices.ContainsFunc(runs, run.Contains) && l.Corpus.matchesNone(rewrite.Phrase(s.Key(run), "")) {
				runs = append(runs, run)
			}
		}
	}
	return runs
}

// learnTargets goes through the phrases that find yields in at least so many pairs,
// the most widely shared first.
func (l *learner) learnTargets(ctx context.Context, pairs []*analysis, least int, find func(*analysis, rewrite.Sentence) []span) {
	var targets []string
	counts, guesses := map[string]int{}, map[string]finding{}
	reworded := map[*analysis]rewrite.Sentence{}
	for _, p := range pairs {
		s := l.reword(p.New)
		reworded[p] = s
		for _, run := range find(p, s) {
			key := s.Key(run)
			if counts[key]++; counts[key] == least {
				targets = append(targets, key)
			}
			for _, d := range differences(s, p.Known) {
				if d.New == run && d.Known.Len() > 0 {
					guesses[key] = phrase(s, d.New, p.Known.Typed(d.Known), p.Known.In(d.Known))
				}
			}
		}
	}
	slices.SortStableFunc(targets, func(a, b string) int { return counts[b] - counts[a] })
	targets = targets[:min(len(targets), maxTargets+len(pairs))]
	for i, target := range targets {
		// The words yet to be learned would hide this one's effect, so they are guessed.
		var guessed []finding
		for _, later := range targets[i+1:] {
			if guess, ok := guesses[later]; ok {
				guessed = append(guessed, guess)
			}
		}
		rule := rewrite.Phrase(target, "")
		holders := slices.DeleteFunc(slices.Clone(pairs), func(p *analysis) bool { return rule.Find(reworded[p]) == nil })
		if uses := l.usesOf(rule, holders, guessed); len(uses) >= least && ctx.Err() == nil {
			l.phrases = append(l.phrases, l.choose(uses)...)
		}
	}
}

func (l *learner) usesOf(rule rewrite.Rule, pairs []*analysis, guessed []finding) (uses []use) {
	for _, p := range pairs {
		s := l.try(l.reword(p.New), guessed...)
		if places := rule.Find(s); places != nil && len(uses) < maxSources {
			uses = append(uses, use{p, s, places[0]})
		}
	}
	return uses
}
