package phrasal

import (
	"fmt"
	"strings"

	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// Words for the places in a list.
const (
	firstPlaces  = "first top topmost uppermost beginning front"
	lastPlaces   = "last final bottom bottommost lowermost end"
	middlePlaces = "middle center centre"
)

// readTime reads a clock time, a weekday or a date.
func (s *sentence) readTime(i int) (int, []sense) {
	if date, length := english.ReadDate(s.tokens, i); length > 0 {
		return length, s.dateSenses(date)
	}
	if minutes, length := english.Clock(s.tokens, i); length > 0 {
		return length, s.clockSenses(minutes, !strings.HasSuffix(spelling(s.tokens[i:i+length]), "m") && s.tokens[i].Text[0] != '0')
	}
	if day, isDay := english.Weekday(s.tokens[i]); isDay && s.All(kb.Weekday) != kb.Empty {
		return 1, []sense{s.constant(timeSense, kb.WeekdayNode(day))}
	}
	return 0, nil
}

// clockSenses takes "3:00" for 15:00 if it may be, and only that is in the state.
func (s *sentence) clockSenses(minutes int, mayBeAfternoon bool) []sense {
	clocks := s.All(kb.Clock)
	stated, later := s.constant(timeSense, kb.ClockNode(minutes)), s.constant(timeSense, kb.ClockNode(minutes+12*60))
	if mayBeAfternoon && s.Intersect(clocks, stated.values) == kb.Empty && s.Intersect(clocks, later.values) != kb.Empty {
		return []sense{later}
	}
	return []sense{stated}
}

// dateSenses stands for the dates of the state that agree with the stated fields.
func (s *sentence) dateSenses(date english.Date) []sense {
	if date.Year != 0 {
		return []sense{s.constant(timeSense, kb.DateNode(date.Year, date.Month, date.Day))}
	}
	suffix := fmt.Sprintf("-%02d", date.Day)
	if date.Month != 0 {
		suffix = fmt.Sprintf("-%02d%s", date.Month, suffix)
	}
	return []sense{{kind: timeSense, values: s.Where(func(n kb.Node) bool { return n.Sort == kb.Date && strings.HasSuffix(n.Text, suffix) })}}
}

func (s *sentence) readNumber(i int) (int, []sense) {
	value, part, length := english.Number(s.tokens, i)
	if length == 0 || s.is(i, "one") && s.isPronoun(i) {
		return 0, nil
	}
	number := s.constant(cardinalSense, kb.NumberNode(value))
	isNumeral, hasTimes := english.IsNumeral(s.tokens[i]), s.All(kb.Date) != kb.Empty
	switch {
	case part == english.Ordinal:
		number.kind, number.ranks = ordinalSense, kb.Ranks{From: int(min(max(value, 1), 1e9)), Count: 1}
		if hasTimes && value <= 31 && (isNumeral || s.at(i+length).Part != english.Content) {
			return length, append(s.dateSenses(english.Date{Day: int(value)}), number)
		}
	case isNumeral:
		number.kind = numeralSense
	}
	if hasTimes && part == english.Cardinal && s.is(i-1, "at before after") && value >= 0 && value < 24 {
		return length, append(s.clockSenses(int(value)*60, true), number)
	}
	return length, []sense{number}
}

// isPronoun recognises "the one", "the red one" and "the one in the hall".
func (s *sentence) isPronoun(i int) bool {
	_, inflected := english.Degrees(s.at(i - 1).Text)
	return inflected && !s.is(i-1, "number") && s.is(i-2, "the very") || s.is(i-1, english.Determiners+" clock o'clock") ||
		s.is(i-2, "the") && !s.vocabulary.has(s.at(i-1).Lemma) && !s.is(i-1, "number")
}

// readRanks reads a place or a degree with the numbers around it: "last two",
// "two largest", "second from the bottom", "third cheapest".
func (s *sentence) readRanks(start int) (int, []sense) {
	from, count, i := 1, 1, start
	if value, part, length := english.Number(s.tokens, i); length > 0 && !s.is(i, "first") {
		if value < 2 || value > float64(len(s.Entities)) {
			return 0, nil
		}
		if i += length; part == english.Cardinal {
			count = int(value)
		} else {
			from = int(value)
			if s.is(i+1, "from") {
				i++ // the noun of "second row from the bottom"
			}
			i = s.skip(s.skip(s.skip(i, "-"), "from to"), "the -")
		}
	}
	length, senses := s.readExtreme(i, i > start)
	if i > start && s.is(i, "first") || length == 0 || from > 1 && s.is(i-2, "to") && !s.is(i, "last") {
		return 0, nil
	}
	end := i + length
	if value, part, length := english.Number(s.tokens, end); i == start && part == english.Cardinal && value > 1 && value <= float64(len(s.Entities)) {
		count, end = int(value), end+length
	}
	if s.is(i, "first") && count == 1 {
		return 0, nil // an ordinal like any other
	}
	for j := range senses {
		senses[j].ranks.From *= from
		senses[j].ranks.Count = count
	}
	return end - start, senses
}

// skip passes over token i if it is in a list.
func (s *sentence) skip(i int, list string) int {
	if s.is(i, list) {
		return i + 1
	}
	return i
}

// readExtreme reads one end of an order. A plain adjective counts before a noun.
func (s *sentence) readExtreme(i int, counted bool) (int, []sense) {
	if s.is(i, firstPlaces+" "+lastPlaces+" "+middlePlaces) {
		place := sense{kind: placeSense, ranks: kb.Ranks{Descending: s.is(i, lastPlaces), From: 1}}
		if s.is(i, middlePlaces) {
			place.ranks.From = 0
		}
		return s.skip(i+1, "most") - i, []sense{place}
	}
	length, reversed := 1, false
	degrees, inflected := english.Degrees(s.at(i).Text)
	if graded, _ := english.Degrees(s.at(i + 1).Text); s.is(i, "most least") && len(graded) > 0 && !s.vocabulary.has(s.at(i+1).Lemma) {
		degrees, length, reversed = graded, 2, s.is(i, "least")
	}
	introduced := counted || s.is(i-1, english.Determiners+" very")
	if len(degrees) == 0 && introduced && len(s.at(i).Text) > 6 && strings.HasSuffix(s.at(i).Text, "est") {
		degrees = []english.Degree{{More: true}, {More: false}}
	}
	isPlain := !inflected && introduced && s.at(i+1).Part == english.Content && !s.is(i, "new")
	if !isPlain && !inflected || i == 0 || s.is(i+length, "than") || s.is(i-1, "at") || s.vocabulary.has(s.at(i).Lemma) {
		return 0, nil
	}
	var senses []sense
	for _, degree := range degrees {
		senses = append(senses, sense{kind: degreeSense, scale: degree.Scale, ranks: kb.Ranks{Descending: degree.More != reversed, From: 1}})
	}
	return min(length, 2*len(senses)), senses
}
