package phrasal

import (
	"strings"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// Words for the places in a list.
const (
	firstPlaces  = "first top topmost uppermost beginning front"
	lastPlaces   = "last final bottom bottommost lowermost end"
	middlePlaces = "middle center centre"
)

// readFactor reads "double", "by a third" and "to the maximum", if a method takes a number.
func (s *sentence) readFactor(i int) (int, []sense) {
	if !s.takes(world.Int) && !s.takes(world.Float) {
		return 0, nil
	}
	factor := map[string]float64{"double": 2, "doubled": 2, "triple": 3, "tripled": 3, "halve": 0.5, "halved": 0.5, "half": 0.5}[s.tokens[i].Text]
	if parts := map[string]float64{"third": 3, "quarter": 4, "fifth": 5, "tenth": 10}[s.at(i+1).Text]; parts > 0 && s.is(i, "a one") && (s.is(i-1, "by") || s.is(i+2, "off")) {
		share := s.constant(cardinalSense, kb.NumberNode(100/parts))
		share.unit = english.UnitOf("%")
		return 2, []sense{share}
	}
	if factor != 0 && (i == 0 || s.is(i-1, "by in and then , be") || s.is(i+1, "price off")) {
		if s.is(i, "half") && anyWithin(0, i, func(j int) bool { return english.In(s.tokens[j].Lemma, english.Raise) }) {
			factor = 1.5
		}
		return 1, []sense{{kind: factorSense, node: kb.NumberNode(factor)}}
	}
	if s.is(i, "maximum max full minimum min") && (s.hasWithin(i-2, i, "to at") || i == 0) {
		end := 1.0
		if s.is(i, "minimum min") {
			end = 0
		}
		return 1, []sense{{kind: limitSense, node: kb.NumberNode(end)}}
	}
	return 0, nil
}

func (s *sentence) readNumber(i int) (int, []sense) {
	value, part, length := english.Number(s.tokens, i)
	if s.is(i, "a an") && (english.UnitOf(s.at(i+1).Lemma).Scale != "" || s.is(i-1, "up down") && s.isNoun(s.at(i+1).Lemma) && !s.isTypeWord(s.at(i+1).Lemma)) && (s.is(i-1, "by up down") || s.is(i+2, "off more less cheaper to warmer cooler")) {
		value, part, length = 1, english.Cardinal, 1
	}
	if _, _, follows := english.Number(s.tokens, i+1); s.is(i, "another") && follows == 0 && s.is(0, "add") {
		value, part, length = 1, english.Cardinal, 1
	}
	if length == 0 || s.is(i, "one") && s.isPronoun(i) {
		return 0, nil
	}
	number := s.constant(cardinalSense, kb.NumberNode(value))
	isNumeral, hasTimes := english.IsNumeral(s.tokens[i]), s.hasTimes()
	switch {
	case part == english.Ordinal:
		number.kind, number.ranks = ordinalSense, kb.Ranks{From: int(min(max(value, 1), 1e9)), Count: 1}
		if hasTimes && value <= 31 && (isNumeral || s.at(i+length).Part != english.Content) {
			return length, append(s.dateSenses(english.Date{Day: int(value)}, i, i+length), number)
		}
	case isNumeral:
		number.kind = numeralSense
	}
	if hasTimes && part == english.Cardinal && s.is(i-1, "at before after until") && english.UnitOf(s.at(i+length).Lemma).Scale == "" && value >= 0 && value < 24 {
		return length, append(s.clockSenses(int(value)*60, true), number)
	}
	return length, []sense{number}
}

// isPronoun recognises "the one", "the red one" and "the one in the hall".
func (s *sentence) isPronoun(i int) bool {
	_, inflected := english.Degrees(s.at(i - 1).Text)
	if s.is(i+1, "that which who with named called") && s.is(i-1, english.Determiners) || s.is(i-1, "no other same") {
		return true
	}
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
	if s.is(i, "top") && i > 0 && s.vocabulary.has(s.at(s.skip(i+1, "-")).Lemma) && strings.HasSuffix(s.at(s.skip(i+1, "-")).Text, "ed") {
		return 1, []sense{{kind: degreeSense, ranks: kb.Ranks{Descending: true, From: 1}}} // "top rated"
	}
	if s.is(i, firstPlaces+" "+lastPlaces+" "+middlePlaces) && (i > 0 || !s.opensRequest(0) && !s.is(1, "up")) {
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
	isComparative := s.is(i, "more less") || strings.HasSuffix(s.at(i).Text, "er") // "the cheaper one" selects; "2 dollars cheaper" does not
	if !isPlain && !inflected || i == 0 || isComparative && (!introduced && !counted || s.is(i, "more less") || counted && !s.is(i-2, "the")) || s.is(i+length, "than") || s.is(i-1, "at") || s.vocabulary.has(s.at(i).Lemma) {
		return 0, nil
	}
	var senses []sense
	for _, degree := range degrees {
		senses = append(senses, sense{kind: degreeSense, scale: degree.Scale, ranks: kb.Ranks{Descending: degree.More != reversed, From: 1}})
	}
	return min(length, 2*len(senses)), senses
}
