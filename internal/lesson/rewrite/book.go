package rewrite

import (
	"fmt"
	"slices"
	"sync"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
)

// A Book is one user's rules. It never changes, and is safe for concurrent use.
//
// Lessons apply from the newest back to the oldest. A lesson thus turns its
// wording into one that was understood when it was taught, and the latest lesson
// for a wording is the one that counts. A sentence that a lesson has word for word
// passes by the later rules that yield.
type Book struct {
	Pipeline *pipeline.Pipeline
	Lessons  [][]Rule // oldest first; each lesson's rules apply in order

	indexing sync.Once
	index    *index
}

// With returns the book with one more lesson.
func (b *Book) With(rules ...Rule) *Book {
	return &Book{Pipeline: b.Pipeline, Lessons: append(slices.Clip(b.Lessons), rules)}
}

func (b *Book) candidates(s Sentence) []position {
	b.indexing.Do(func() { b.index = newIndex(b.Lessons) })
	return b.index.candidates(s)
}

// Read is the function Read, with the user's own names too.
func (b *Book) Read(sentence string, lexicons ...*data.Lexicon) (Sentence, error) {
	return b.read(sentence, nil, lexicons)
}

// read is Read with some rules on trial as the newest lesson.
func (b *Book) read(sentence string, trial []Rule, lexicons []*data.Lexicon) (Sentence, error) {
	s, err := Read(b.Pipeline, sentence, lexicons...)
	for i := range trial {
		s.markName(&trial[i])
	}
	for _, at := range b.candidates(s) {
		s.markName(&b.Lessons[at.lesson][at.rule])
	}
	return s, err
}

// markName makes one unit of each place of a rule that teaches a name.
func (s *Sentence) markName(rule *Rule) {
	if rule.Name == nil {
		return
	}
	for _, place := range slices.Backward(rule.Find(*s)) {
		if first := s.Units[place.From]; place.Len() > 1 || !first.Taught {
			name := Unit{Key: s.Key(place), Start: first.Start, End: s.Units[place.To-1].End, Names: []Name{*rule.Name}, Taught: true}
			s.Units = slices.Replace(s.Units, place.From, place.To, name)
		}
	}
}

// Rewrite returns a sentence after all lessons, and the indices of those that changed
// it, oldest first. One that no rule matches comes back as it is.
func (b *Book) Rewrite(sentence string, lexicons []*data.Lexicon) (string, []int, error) {
	if len(b.Lessons) == 0 {
		return sentence, nil, nil
	}
	s, err := b.Read(sentence, lexicons...)
	var used []int
	own, candidates := len(b.Lessons), b.candidates(s)
	for _, at := range candidates {
		if rule := &b.Lessons[at.lesson][at.rule]; rule.Final && (own == len(b.Lessons) || at.lesson > own) && rule.Find(s) != nil {
			own = at.lesson
		}
	}
	for i := len(b.Lessons) - 1; i >= 0 && err == nil; i-- {
		if !slices.ContainsFunc(candidates, func(at position) bool { return at.lesson == i }) {
			continue
		}
		var changed bool
		if s, changed, err = b.apply(s, i, i > own, nil, lexicons); changed {
			used, candidates = append(used, i), b.candidates(s)
		}
	}
	slices.Reverse(used)
	return s.Text, used, err
}

// Try returns what some rules would make of a sentence, as the newest lesson and
// before the others apply.
func (b *Book) Try(rules []Rule, s Sentence, lexicons []*data.Lexicon) (Sentence, error) {
	s, _, err := b.apply(s, len(b.Lessons), false, rules, lexicons)
	return s, err
}

// apply applies one lesson. The one after the last is the rules on trial. Spoken says that
// an earlier lesson has the sentence.
func (b *Book) apply(s Sentence, lesson int, spoken bool, trial []Rule, lexicons []*data.Lexicon) (_ Sentence, changed bool, err error) {
	rules, reshaped := trial, false
	if lesson < len(b.Lessons) {
		rules = b.Lessons[lesson]
	}
	for i := range rules {
		rule := &rules[i]
		if rule.Whole && reshaped || rule.Yields && spoken {
			continue
		}
		places := rule.Find(s)
		if places != nil && !rule.Whole {
			places = outside(places, b.phrasesBefore(lesson, s))
		}
		if len(places) == 0 {
			continue
		}
		changed, reshaped = true, reshaped || rule.Whole
		if s, err = b.read(rule.Replace(s, places), trial, lexicons); err != nil {
			return s, true, fmt.Errorf("once lessons have reworded it, %w", err)
		} else if rule.Final {
			break
		}
	}
	return s, changed, nil
}

// outside drops the places that lie within a longer one of an earlier lesson, so that
// teaching "ride" does not undo "plane ride".
func outside(places, earlier []Span) []Span {
	return slices.DeleteFunc(places, func(place Span) bool {
		return slices.ContainsFunc(earlier, func(other Span) bool { return other != place && other.Contains(place) })
	})
}

// HasPhrase reports whether some lesson has a rule for the same phrase.
func (b *Book) HasPhrase(phrase Rule) bool {
	return slices.ContainsFunc(b.Lessons, func(rules []Rule) bool {
		return slices.ContainsFunc(rules, func(r Rule) bool { return !r.Whole && slices.Equal(r.From, phrase.From) })
	})
}

// Phrases returns the places of the taught phrases in a sentence.
func (b *Book) Phrases(s Sentence) []Span { return b.phrasesBefore(len(b.Lessons), s) }

func (b *Book) phrasesBefore(lesson int, s Sentence) (places []Span) {
	for _, at := range b.candidates(s) {
		if rule := &b.Lessons[at.lesson][at.rule]; at.lesson < lesson && !rule.Whole {
			places = append(places, rule.Find(s)...)
		}
	}
	return places
}
