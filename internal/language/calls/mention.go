package calls

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/language/lexicon"
	"github.com/purport/purport/internal/language/number"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/language/text"
)

// A Mention is some words that give a slot a value.
type Mention struct {
	From, To int
	// Values has the reading that the rules choose, and then any others.
	Values []any
	// Strength is 1 for words that can hardly mean anything else.
	Strength float32
	// Ambiguous says that a person might well have meant another of the values.
	Ambiguous bool
}

var dateKinds = map[schema.Type]dates.Kind{schema.Date: dates.Date, schema.Time: dates.Time, schema.DateTime: dates.DateTime, schema.Duration: dates.Duration}

// Mentions returns those that are known by their spelling. Any words at all may be a text.
func (s *Sentence) Mentions(slot *schema.Slot) []Mention {
	found := s.names(slot)
	switch slot.Type {
	case schema.Text:
	case schema.Number:
		found = append(found, s.amounts(slot)...)
	case schema.Choice:
		if found = append(found, s.choices(slot)...); slot.Numeric {
			found = append(found, s.numbers()...)
		}
	case schema.Boolean:
		found = append(found, s.switches(slot)...)
	default:
		for _, p := range dates.Find(s.Text, s.Tokens, dateKinds[slot.Type]) {
			m := Mention{From: p.From, To: p.To, Strength: 1, Ambiguous: p.Ambiguous(s.Now, s.Settings)}
			for _, reading := range p.Resolve(s.Now, s.Settings) {
				m.Values = append(m.Values, reading)
			}
			if p.Weak {
				m.Strength = 0.1
			}
			if m.Values != nil {
				found = append(found, m)
			}
		}
	}
	return found
}

// Misdates reports whether a sentence names a day that does not exist, and a slot wants one.
func (s *Sentence) Misdates(slot *schema.Slot) bool {
	return (slot.Type == schema.Date || slot.Type == schema.DateTime) &&
		slices.ContainsFunc(dates.Find(s.Text, s.Tokens, dates.Date), func(p dates.Phrase) bool { return !p.Weak && p.Resolve(s.Now, s.Settings) == nil })
}

// Codes returns the runs without a space that are no plain word, as addresses are.
func (s *Sentence) Codes() (found []Mention) {
	for from, to := 0, 1; from < len(s.Tokens); from, to = to, to+1 {
		for to < len(s.Tokens) && !s.marksBefore(to, " \t\n") {
			to++
		}
		if typed := s.Typed(from, to); strings.ContainsAny(typed, text.Digits+"@./:_") {
			found = append(found, Mention{From: from, To: to, Values: []any{typed}, Strength: 1})
		}
	}
	return found
}

// names returns the lexicons' phrases whose type ends the slot's name, or comes before a
// role as in "city.departure".
func (s *Sentence) names(slot *schema.Slot) (found []Mention) {
	name := " " + text.InWords(slot.Name)
	s.eachName(func(from int, m lexicon.Match) {
		if !strings.HasSuffix(name, " "+text.InWords(m.Type)) && !strings.HasPrefix(slot.Name, m.Type+".") {
			return
		}
		var value any = m.Constant
		if slot.Type == schema.Number || slot.Type == schema.Boolean {
			value, _ = schema.Decode([]byte(m.Constant))
		}
		if value != nil {
			found = append(found, Mention{From: from, To: from + m.Tokens, Values: []any{value}, Strength: 1})
		}
	})
	return found
}

func (s *Sentence) eachName(visit func(from int, m lexicon.Match)) {
	for _, names := range s.Lexicons {
		for from := range s.Tokens {
			lexicon.Of(names).Find(s.Tokens[from:], func(m lexicon.Match) { visit(from, m) })
		}
	}
}

// amounts returns the numbers, with each duration as one in the slot's unit if it has any.
func (s *Sentence) amounts(slot *schema.Slot) []Mention {
	found := s.numbers()
	if slot.Unit == 0 {
		return found
	}
	for _, m := range s.Mentions(&schema.Slot{Type: schema.Duration}) {
		seconds, _ := dates.Seconds(m.Values[0].(string))
		m.Values = []any{json.Number(strconv.FormatFloat(seconds/slot.Unit, 'f', -1, 64))}
		found = append(slices.DeleteFunc(found, func(n Mention) bool { return m.From <= n.From && n.To <= m.To }), m)
	}
	return found
}

// numbers are weak where they are part of a date or time.
func (s *Sentence) numbers() (found []Mention) {
	dated := slices.Concat(dates.Find(s.Text, s.Tokens, dates.Date), dates.Find(s.Text, s.Tokens, dates.Time))
	for from := 0; from < len(s.Tokens); from++ {
		n, ok := number.At(s.Tokens[from:])
		if !ok || !json.Valid([]byte(n.Value)) {
			continue
		}
		m := Mention{From: from, To: from + n.Tokens, Values: []any{json.Number(n.Value)}, Strength: 0.8}
		if n.Ordinal || slices.ContainsFunc(dated, func(p dates.Phrase) bool { return !p.Weak && p.To-p.From > 1 && p.From <= from && from < p.To }) {
			m.Strength = 0
		} else if pronoun := s.Tokens[from].Word == "one"; pronoun || s.Capitalised(m.To) && !s.Pauses(m.To) {
			m.Strength = 0.3 // it is as often a pronoun, or part of a name
			if pronoun && (m.To == len(s.Tokens) || s.Pauses(m.To) || functionWords[s.Tokens[m.To].Word]) {
				m.Strength = 0.1
			}
		}
		found, from = append(found, m), m.To-1
	}
	return found
}

// choices finds a value's own words, or one of them that no other value has.
func (s *Sentence) choices(slot *schema.Slot) (found []Mention) {
	const longest = 6
	holders, spelt := map[string][]any{}, make([]string, len(slot.Values))
	for i, value := range slot.Values {
		spelt[i] = squash(InWords(value))
		for word := range strings.FieldsSeq(InWords(value)) {
			holders[word] = append(holders[word], value)
		}
	}
	for from, token := range s.Tokens {
		typed, before := "", len(found)
		for to := from + 1; to <= min(from+longest, len(s.Tokens)); to++ {
			typed += squash(s.Tokens[to-1].Word)
			for i, value := range slot.Values {
				if typed == spelt[i] && typed != "" {
					found = append(found, Mention{From: from, To: to, Values: []any{value}, Strength: 1 + 0.1*float32(to-from-1)})
				} else if Alike(typed, spelt[i]) && !functionWords[s.Tokens[to-1].Word] {
					found = append(found, Mention{From: from, To: to, Values: []any{value}, Strength: 0.8})
				}
			}
		}
		if values := holders[token.Word]; len(found) == before && len(values) == 1 && !functionWords[token.Word] {
			found = append(found, Mention{From: from, To: from + 1, Values: values, Strength: 0.5})
		}
	}
	for _, m := range s.numbers() {
		for i, value := range slot.Values {
			if m.Values[0].(json.Number).String() == spelt[i] {
				found = append(found, Mention{From: m.From, To: m.To, Values: []any{value}, Strength: m.Strength})
			}
		}
	}
	return found
}

// InWords returns a value as it might be said.
func InWords(value any) string {
	if name, ok := value.(string); ok {
		return text.InWords(name)
	}
	return schema.Print(value)
}

// Alike reports whether two words differ in an ending only.
func Alike(a, b string) bool {
	const shortestStem, longestEnding = 3, 3
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	if shared == shortestStem {
		return a == b || a == b+"s" || b == a+"s"
	}
	return shared > shortestStem && max(len(a), len(b))-shared <= longestEnding && min(len(a), len(b))-shared <= 1 && !strings.ContainsAny(a, text.Digits)
}

// says reports whether a text is in the sentence, or a lexicon's phrase for it is.
func (s *Sentence) says(value string) bool {
	named := false
	s.eachName(func(_ int, m lexicon.Match) { named = named || m.Constant == value })
	return named || s.spelling(value) != nil
}

// spelling returns the places of a text, whatever its case and punctuation.
func (s *Sentence) spelling(value string) (found []Mention) {
	wanted, words := squash(value), make([]string, len(s.Tokens))
	for i, token := range s.Tokens {
		words[i] = squash(token.Word)
	}
	for from := range words {
		for to, rest := from, wanted; to < len(words) && words[from] != "" && strings.HasPrefix(rest, words[to]); to++ {
			if rest = rest[len(words[to]):]; rest == "" {
				found = append(found, Mention{From: from, To: to + 1, Values: []any{value}, Strength: 1})
				break
			}
		}
	}
	return found
}
