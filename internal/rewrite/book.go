package rewrite

import (
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/pipeline"
)

// A Book is one user's rules. It never changes, and is safe for concurrent use.
//
// Lessons apply from the newest back to the oldest. A lesson thus turns its
// wording into one that was understood when it was taught, and the latest lesson
// for a wording is the one that counts.
type Book struct {
	Pipeline *pipeline.Pipeline
	Lessons  []Lesson // oldest first
}

// A Lesson is rules that apply in order.
type Lesson struct {
	ID    int
	Rules []Rule
	// Always marks a lesson that bears on every sentence, as it changed weights.
	Always bool
}

// With returns the book with one more lesson.
func (b *Book) With(l Lesson) *Book { return &Book{b.Pipeline, append(slices.Clip(b.Lessons), l)} }

// Read is the function Read, with the user's own names too.
func (b *Book) Read(sentence string, lexicons ...*data.Lexicon) (Sentence, error) {
	s, err := Read(b.Pipeline, sentence, lexicons...)
	for _, lesson := range slices.Backward(b.Lessons) {
		for i := range lesson.Rules {
			rule := &lesson.Rules[i]
			if rule.Name == nil {
				continue
			}
			for _, place := range slices.Backward(rule.Find(s)) {
				if first := s.Units[place.From]; place.Len() > 1 || !first.Taught {
					name := Unit{Key: s.Key(place), Start: first.Start, End: s.Units[place.To-1].End, Names: []Name{*rule.Name}, Taught: true}
					s.Units = slices.Replace(s.Units, place.From, place.To, name)
				}
			}
		}
	}
	return s, err
}

// Rewrite returns a sentence after all lessons, and the ids of those that bear on
// it, oldest first. One that no rule matches comes back as it is.
func (b *Book) Rewrite(sentence string, lexicons []*data.Lexicon) (string, []int, error) {
	if len(b.Lessons) == 0 {
		return sentence, nil, nil
	}
	s, err := b.Read(sentence, lexicons...)
	var used []int
	for i := len(b.Lessons) - 1; i >= 0 && err == nil; i-- {
		var changed bool
		if s, changed, err = b.apply(s, i, lexicons); changed || b.Lessons[i].Always {
			used = append(used, b.Lessons[i].ID)
		}
	}
	slices.Reverse(used)
	return s.Text, used, err
}

// Try returns what some rules would make of a sentence, as the newest lesson and
// before the others apply.
func (b *Book) Try(rules []Rule, s Sentence, lexicons []*data.Lexicon) (Sentence, error) {
	s, _, err := b.With(Lesson{Rules: rules}).apply(s, len(b.Lessons), lexicons)
	return s, err
}

func (b *Book) apply(s Sentence, lesson int, lexicons []*data.Lexicon) (_ Sentence, changed bool, err error) {
	reshaped := false
	for i := range b.Lessons[lesson].Rules {
		rule := &b.Lessons[lesson].Rules[i]
		if rule.Whole && reshaped {
			continue
		}
		places := rule.Find(s)
		if places != nil && !rule.Whole {
			places = outside(places, phrases(b.Lessons[:lesson], s))
		}
		if len(places) == 0 {
			continue
		}
		changed, reshaped = true, reshaped || rule.Whole
		if s, err = b.Read(rule.Replace(s, places), lexicons...); err != nil || rule.Final {
			break
		}
	}
	return s, changed, err
}

// outside drops the places that lie within a longer one of an earlier lesson, so that
// teaching "ride" does not undo "plane ride".
func outside(places, earlier []Span) []Span {
	return slices.DeleteFunc(places, func(place Span) bool {
		return slices.ContainsFunc(earlier, func(other Span) bool { return other != place && other.Contains(place) })
	})
}

// Phrases returns the places of the taught phrases in a sentence.
func (b *Book) Phrases(s Sentence) []Span { return phrases(b.Lessons, s) }

func phrases(lessons []Lesson, s Sentence) (places []Span) {
	for _, lesson := range lessons {
		for i := range lesson.Rules {
			if rule := &lesson.Rules[i]; !rule.Whole {
				places = append(places, rule.Find(s)...)
			}
		}
	}
	return places
}
