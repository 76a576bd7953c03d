package dates

import (
	"slices"

	"github.com/purport/purport/internal/language/text"
)

// Find returns the longest phrases, in order and without overlap, that give a value of
// a kind. Each covers only the words that do, without a leading "on", "at" or "for": in
// "next Friday at 5" Date finds "next Friday", Time finds "5" and DateTime all of it.
//
// DateTime also finds a time alone, which means its next occurrence, and a date alone,
// which means the start of that day and is Weak.
//
// What is only a part of something that the grammar does not know, as in "every
// Friday" or "the 3rd of Ramadan", is not found.
func Find(sentence string, tokens []text.Token, kind Kind) []Phrase {
	p := lex(sentence, tokens)
	if kind == Duration {
		return p.durations()
	}
	var phrases []Phrase
	p.wantsTime = kind != Date
	moments := slices.DeleteFunc(p.moments(), func(m *moment) bool {
		s, _ := m.cover(kind)
		return s.empty() || !p.understood(m, kind)
	})
	if kind == DateTime {
		lendDay(moments)
	}
	for _, m := range moments {
		s, weak := m.cover(kind)
		phrases = p.appendPhrase(phrases, s, Phrase{Weak: weak, kind: kind, moment: m})
	}
	return phrases
}

// appendPhrase leaves out a phrase that starts or ends inside a token.
func (p *parser) appendPhrase(phrases []Phrase, s span, phrase Phrase) []Phrase {
	first, last := p.pieces[s.from], p.pieces[s.to-1]
	m := phrase.moment
	// The date and the time of 2019-03-04T10:30 each cover its one token.
	stamp := m != nil && p.pieces[m.whole.from].first && p.pieces[m.whole.to-1].last
	if !stamp && (!first.first || !last.last) || len(phrases) > 0 && phrases[len(phrases)-1].To > first.token {
		return phrases
	}
	phrase.From, phrase.To = first.token, last.token+1
	return append(phrases, phrase)
}

// moments reads the whole sentence alike for every kind, so that the 3 of "March 3" is
// never a time.
func (p *parser) moments() (found []*moment) {
	for p.seek() {
		start := p.at
		_, isDuration := longest(p, p.duration)
		end := p.at
		p.at = start
		switch m, ok := p.moment(); {
		case ok && p.at >= end:
			if len(found) > 0 {
				p.lend(found[len(found)-1], &m)
			}
			found = append(found, &m)
		case isDuration:
			p.at = end
		default:
			p.at = start + 1
		}
	}
	return found
}

func (p *parser) durations() (phrases []Phrase) {
	for p.seek() {
		start := p.at
		l, ok := longest(p, p.duration, p.impliedDuration)
		s := span{start, p.at}
		p.at = start
		// A clock or a date may hold the same words: "ten minutes past six".
		if _, isClock := longest(p, p.clock); isClock && p.at >= s.to {
			continue
		}
		p.at = start
		if _, isDate := longest(p, p.named); isDate && p.at > s.to {
			continue
		}
		if p.at = max(s.to, start+1); ok && p.wholeDuration(s) {
			weak := p.is(s.to, "ago old") || s.to-s.from == 2 && p.is(s.from, "a") && p.is(s.from+1, "second")
			phrases = p.appendPhrase(phrases, s, Phrase{Weak: weak, kind: Duration, length: l})
		}
	}
	return phrases
}

// impliedDuration reads one of a unit: "all day", "the next hour".
func (p *parser) impliedDuration() (l length, ok bool) {
	if !p.take("all") && !p.take("the", "whole entire next last past") && !p.take("a", "whole full") && !p.take("whole") {
		return l, false
	}
	u, ok := p.pick(unitNames)
	l.add(1, unit(u))
	return l, ok && !p.pieces[p.at-1].plural && !p.is(p.at, "of")
}

// cover returns the pieces that give a value of a kind, if any do.
func (m *moment) cover(kind Kind) (s span, weak bool) {
	timed := m.clock != nil || m.part != nil || m.sameTime
	switch {
	case m.offset != nil || m.sameTime && m.date == nil:
		return m.whole, m.weak || kind == Date && m.date == nil
	case kind == Date && m.date != nil:
		return m.dateSpan, m.date.weak && !timed
	case kind == DateTime:
		return m.whole, m.weak || !timed && !m.date.counted
	case kind != Time:
		return span{}, false
	case m.clock == nil && m.part != nil && m.partSpan.empty(): // "tonight"
		return m.dateSpan, true
	case m.clock == nil:
		return m.partSpan, true
	}
	s = m.clockSpan
	if part := m.partSpan; !part.empty() {
		both := span{min(s.from, part.from), max(s.to, part.to)}
		if m.date == nil || m.dateSpan.to <= both.from || m.dateSpan.from >= both.to {
			s = both
		}
	}
	return s, m.weak
}
