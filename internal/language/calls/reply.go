package calls

import (
	"slices"
	"time"

	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/language/text"
)

// Objects reports whether a sentence starts as a correction does.
func (s *Sentence) Objects() bool { return objections[s.Tokens[0].Word] }

// Agrees reports whether it starts as a confirmation does.
func (s *Sentence) Agrees() bool { return agreements[s.Tokens[0].Word] }

// Adds reports whether it adds to what was said before, as "eggs too" does.
func (s *Sentence) Adds() bool { return s.Tokens[0].Word == "and" || s.has(additions) }

// Withdraws reports whether it says no more than "never mind" does.
func (s *Sentence) Withdraws() bool {
	return s.has(withdrawals) && !s.Agrees() && !slices.ContainsFunc(s.Tokens, func(t text.Token) bool { return !withdrawals[t.Word] && !functionWords[t.Word] })
}

// Replies returns the mentions that only a question for the slot makes such: yes or no
// for a boolean, and the whole sentence for a message or the like.
func (s *Sentence) Replies(slot *schema.Slot) []Mention {
	switch {
	case slot.Type == schema.Boolean && (s.Agrees() || refusals[s.Tokens[0].Word]):
		return []Mention{{To: 1, Values: []any{s.Agrees()}, Strength: 1.5}}
	case slot.Type == schema.Text && isNamed(slot, proseNames) && !s.Withdraws():
		return []Mention{{To: len(s.Tokens), Values: []any{s.Typed(0, len(s.Tokens))}, Strength: 2 * float32(len(s.Tokens))}}
	}
	return nil
}

// Amend completes the mention of a date-time that gives only its day, or only its time of
// day, from an earlier value.
func (s *Sentence) Amend(m Mention, earlier any) Mention {
	within := func(t schema.Type) []Mention {
		return slices.DeleteFunc(s.Mentions(&schema.Slot{Type: t}), func(part Mention) bool { return part.To <= m.From || m.To <= part.From })
	}
	read := func(value any) (time.Time, bool) {
		written, _ := value.(string)
		at, err := dates.ParseNow(written)
		if at.Location() != dates.NoZone && s.Now.Location() != dates.NoZone {
			at = at.In(s.Now.Location())
		}
		return at, err == nil
	}
	days, times := within(schema.Date), within(schema.Time)
	day, dayRead := read(earlier)
	clock, clockRead := read(m.Values[0])
	if !dayRead || !clockRead || len(days)+len(times) != 1 {
		return m
	} else if len(days) == 1 {
		day, clock = clock, day
	}
	at := time.Date(day.Year(), day.Month(), day.Day(), clock.Hour(), clock.Minute(), clock.Second(), 0, s.Now.Location())
	part := slices.Concat(days, times)[0]
	m.Values, m.Strength, m.Ambiguous = []any{dates.Format(at)}, part.Strength, part.Ambiguous
	return m
}
