package dates

import (
	"slices"
	"strconv"
	"strings"

	"github.com/purport/purport/internal/language/number"
	"github.com/purport/purport/internal/language/text"
)

// clock is a time of day.
type clock struct {
	seconds  int  // on the face, since midnight
	lead     int  // the seconds of "quarter to", kept apart as "pm" is the face's
	either   bool // the face may show either half of the day
	bare     bool // only its neighbours make it a time
	loose    bool // "ten to six" and "half six" could be other numbers
	midnight bool // ends its day
	vague    bool // "the end of the day" may be that of the working day
}

func (p *parser) clock() (clock, bool) { return longest(p, p.face, p.besideHour) }

// besideHour reads "half past six", "half six" and "ten minutes to 7".
func (p *parser) besideHour() (clock, bool) {
	start := p.at
	minutes, plain := 15, false
	switch {
	case p.take("half"):
		minutes = 30
	case p.take("a", "quarter"), p.take("quarter"):
	default:
		n, ordinal, ok := p.whole(1, 59)
		if !ok || ordinal {
			return clock{}, false
		}
		minutes, plain = n, !p.take("minute")
	}
	loose := plain
	switch {
	case p.take("past"):
		loose = false
	case p.take("after"):
	case p.is(start, "half"):
		loose = true
	case plain && (minutes%5 != 0 || minutes > 25 || p.is(start-1, "from between")):
		return clock{}, false // a range
	case p.take("to before until"), !plain && p.take("of"):
		minutes = -minutes
	default:
		return clock{}, false
	}
	c, ok := p.face()
	if !ok || c.seconds%hourSeconds != 0 || p.is(p.at, unitNames) {
		return clock{}, false
	}
	if loose && minutes < 0 && p.numeral(start) && -minutes <= 10 && !p.is(start-1, "at") {
		return clock{}, false // "5 to 6 pm" is a range too
	}
	c.lead, c.loose, c.bare = 60*minutes, loose, loose && c.bare && p.numeral(start)
	return c, true
}

// face reads an hour with its minutes, and "o'clock", "am" or "pm".
func (p *parser) face() (c clock, ok bool) {
	switch {
	case p.take("noon"), p.take("12 twelve", "noon"), p.take("mid", "day"):
		return clock{seconds: 12 * hourSeconds}, true
	case p.take("midnight"), p.take("12 twelve", "midnight"), p.take("mid", "night"), p.take("24:00 24:00:00"):
		return clock{midnight: true}, true
	case p.take("end", "of", "day"), p.take("end", "of", "the", "day"), p.take("the", "end", "of", "the", "day"):
		return clock{seconds: daySeconds - 1, vague: true}, !p.is(p.at, "after before")
	case p.numeral(p.at):
		c, ok = p.faceInDigits()
	default:
		c, ok = p.faceInWords()
	}
	if !ok {
		return c, false
	}
	if p.take("o", "clock") {
		c.bare = false
	}
	start := p.at
	if p.take("am pm") || p.take("a p", "m") || p.glued(p.at) && p.take("a p") {
		h := c.seconds / hourSeconds
		afternoon := p.word(start)[0] == 'p'
		if h > 12 && !afternoon || h == 0 && afternoon {
			return c, false
		}
		if c.seconds %= 12 * hourSeconds; afternoon {
			c.seconds += 12 * hourSeconds
		}
		c.either, c.bare = false, false
	}
	if p.take("ish") {
		c.bare = false
	}
	return c, true
}

func (p *parser) faceInDigits() (c clock, ok bool) {
	start, word, seconds := p.at, p.word(p.at), 0
	p.at++
	if strings.Count(word, ":") == 2 {
		cut := strings.LastIndexByte(word, ':')
		field, _, _ := strings.Cut(word[cut+1:], ".")
		n, err := strconv.Atoi(field)
		if err != nil || len(field) != 2 || n > 59 {
			return c, false
		}
		word, seconds = word[:cut], n
	}
	if len(word) <= 2 { // "6 30", "6h30" and "6-30 pm"
		marked := p.glued(p.at+1) && (p.is(p.at, "h") && p.is(start-1, clockCues) || p.is(p.at, "-") && p.word(p.at+1) > "12" && p.is(p.at+2, "am pm"))
		if marked {
			p.at++
		}
		if minutes := p.word(p.at); len(minutes) == 2 && digitsAt(minutes, 0) == 2 && !p.is(p.at+1, "/ "+monthNames+" "+unitNames) {
			word += minutes
			p.at++
		}
	}
	n, ok := number.ClockAt([]text.Token{{Word: word}})
	c = clock{seconds: n.Hour*hourSeconds + n.Minute*60 + seconds, either: n.EitherHalf, bare: n.Bare}
	// "0900 hours" is military, but "1200 hours" may be a duration.
	if (!c.bare || len(p.word(start)) == 4 && (word[0] == '0' || p.is(start-1, clockCues)) || p.is(start-1, "at") && p.is(p.at, "h")) && p.take("hour h") {
		c.either, c.bare = false, false
	}
	return c, ok
}

func (p *parser) faceInWords() (c clock, ok bool) {
	start := p.at
	if c, ok := longest(p, p.military); ok {
		return c, true
	}
	// Package number must see no word but the face's, as it would settle the half of the day.
	end := start
	for end < start+3 && !p.numeral(end) && (p.isNumber(end) || end == start+1 && p.is(end, "oh o")) {
		end++
	}
	words := slices.Clone(p.words[start:end])
	if len(words) > 1 && words[1].Word == "o" {
		words[1].Word = "oh"
	}
	n, ok := number.ClockAt(words)
	if ok && !p.is(start+n.Tokens, "hundred thousand million") {
		p.at += n.Tokens
		return clock{seconds: n.Hour*hourSeconds + n.Minute*60, either: true, bare: true}, true
	}
	h, ordinal, ok := p.whole(0, 23)
	if !ok || ordinal {
		return c, false
	}
	minutes, ordinal, _ := p.whole(10, 59)
	return clock{seconds: h*hourSeconds + minutes*60, bare: true}, !ordinal
}

// military reads "oh eight hundred" and "at fourteen hundred hours".
func (p *parser) military() (clock, bool) {
	cued := p.is(p.at-1, clockCues)
	zero := p.take("oh zero")
	n, ordinal, ok := p.whole(100, 2359)
	hours := p.take("hour")
	return clock{seconds: n/100*hourSeconds + n%100*60}, ok && !ordinal && n%100 < 60 && (zero || cued && hours)
}

// part is a part of the day. It tells the half of the day, or stands for a usual hour.
type part struct {
	usual    int // the hour that it means by itself
	earliest int // starts the twelve hours in which a time with it falls
}

var parts = map[string]part{
	"morning": {9, 0}, "afternoon": {15, 12}, "evening": {18, 12}, "night": {21, 17},
	"breakfast": {8, 1}, "lunch": {12, 10}, "dinner": {19, 12}, "lunchtime": {12, 10}, "dinnertime": {19, 12},
}

// part reads "in the morning", "evening" and "at lunch time".
func (p *parser) part() (part, bool) {
	_ = p.take("in during", "the") || p.take("in") || p.is(p.at+2, "of") && p.take("the")
	p.take("early late")
	name := p.word(p.at)
	found, ok := parts[name]
	p.at++
	if in(name, "breakfast lunch dinner") { // "book dinner tomorrow" gives no time
		ok = p.take("time") || p.is(p.at-2, "at")
	}
	return found, ok
}

// readings returns the seconds since the day's start that a clock may mean. They pass
// 24 hours in the night that ends the day.
func (c clock) readings(within *part, s Settings) (seconds []int, doubt bool) {
	const half = 12 * hourSeconds
	from := func(h int) int { return h*hourSeconds + ((c.seconds-h*hourSeconds)%half+half)%half + c.lead }
	night := within != nil && within.earliest > 12
	switch {
	case c.midnight:
		return []int{daySeconds + c.lead, c.lead}, within == nil
	case c.either && within != nil:
		if within.earliest == 0 && c.seconds >= half { // "12:30 in the morning"
			return []int{from(0), c.seconds + c.lead}, true
		}
		return []int{from(within.earliest)}, false
	case c.either:
		h := s.EarliestHour
		if h == 0 {
			h = DefaultEarliestHour
		}
		h = (h%24 + 24) % 24
		c.seconds, c.lead = c.seconds+c.lead, 0
		first := from(h) % daySeconds
		return []int{first, (first + half) % daySeconds}, true
	case within != nil && within.earliest >= 12 && c.seconds < half:
		if night && c.seconds < 6*hourSeconds {
			return []int{daySeconds + c.seconds + c.lead}, false
		}
		if c.seconds >= hourSeconds { // "07:30 in the evening"
			return []int{from(12), c.seconds + c.lead}, true
		}
	}
	return []int{c.seconds + c.lead}, c.vague
}
