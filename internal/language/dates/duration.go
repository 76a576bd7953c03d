package dates

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// length keeps its units apart, since neither a month nor a day always lasts as long.
type length struct {
	years, months, days int
	seconds             float64
	working             bool // the days leave out weekends
	vague               bool // "a few"
}

// unit is a position in unitNames.
type unit int

const (
	second unit = iota
	minute
	hour
	day
	week
	fortnight
	month
	year
	decade
)

const (
	hourSeconds = 60 * 60
	daySeconds  = 24 * hourSeconds
)

// add hands a fraction down to the next smaller unit.
func (l *length) add(amount float64, u unit) {
	whole, fraction := math.Modf(math.Round(amount*1e6) / 1e6)
	switch u {
	case second, minute, hour:
		l.seconds += amount * math.Pow(60, float64(u))
	case day:
		l.days += int(whole)
		l.add(math.Round(fraction*daySeconds), second)
	case week:
		l.add(amount*7, day)
	case fortnight:
		l.add(amount*14, day)
	case month:
		l.months += int(whole)
		l.add(fraction*30, day)
	case year:
		l.years += int(whole)
		l.add(fraction*12, month)
	case decade:
		l.add(amount*10, year)
	}
}

// duration reads "2 hours and 5 minutes", "1h30" and "an hour and a half".
func (p *parser) duration() (l length, ok bool) {
	previous, end := decade+1, p.at
	for {
		amount, vague, ok := p.amount()
		if !ok {
			break
		}
		p.take("more extra full whole")
		working := p.is(p.at+1, "day") && p.take("business working work")
		u, ok := p.unit()
		if !ok {
			// The smaller unit goes without saying in "an hour 15" and "1h30".
			if (previous == hour || previous == minute) && !p.is(end, "and ,") && amount >= 5 && amount < 60 && (p.glued(end) || p.closes(p.at)) {
				l.add(amount, previous-1)
				end = p.at
			}
			break
		}
		if u >= previous {
			break
		}
		if !p.is(p.at+3, unitNames+" a an of") {
			amount += p.andFraction()
		}
		l.add(amount, u)
		l.working, l.vague = l.working || working, l.vague || vague
		previous, end = u, p.at
		p.take(",")
		p.take("and &")
	}
	p.at = end
	return l, previous <= decade
}

func (p *parser) unit() (unit, bool) {
	if u, ok := p.pick(unitNames); ok {
		return unit(u), true
	}
	if p.numeral(p.at - 1) {
		if u, ok := p.pick("s m h d w - mo y"); ok && unit(u) != fortnight {
			return unit(u), true
		}
	}
	return day, p.take("nights") || p.is(p.at-1, "a one 1") && p.take("night")
}

// amount reads how many there are of a unit.
func (p *parser) amount() (amount float64, vague, ok bool) {
	start := p.at
	article := p.take("a an another")
	if p.take("couple") {
		p.take("of")
		return 2, false, true
	}
	if p.take("dozen") {
		return 12, false, true
	}
	if !article && p.is(p.at, unitNames) && p.is(p.at+1, "and") && p.is(p.at+3, "half") { // "hour and a half"
		return 1, false, !p.isNumber(p.at - 1)
	}
	if p.take("few several") {
		return 3, true, true
	}
	if fraction := p.fraction(); fraction > 0 {
		p.take("of")
		p.take("a an")
		return fraction, false, true
	}
	if article && !p.is(p.at, "hundred thousand") {
		return 1, false, true
	}
	amount, n, ok := p.numberAt(start, len(p.words))
	if ok && n.Ordinal && p.is(start+n.Tokens-1, "second") { // "thirty seconds" is no 32nd
		amount, n, ok = p.numberAt(start, start+n.Tokens-1)
	}
	if !ok || n.Ordinal {
		return 0, false, false
	}
	p.at = start + n.Tokens
	if p.numeral(p.at) {
		return amount + p.fraction(), false, true
	}
	return amount + p.andFraction(), false, true
}

// fraction reads one that is less than a whole, or gives 0.
func (p *parser) fraction() float64 {
	switch {
	case p.take("half"), p.take("1", "/", "2"):
		return 0.5
	case p.take("quarter"), p.take("one 1", "quarter"), p.take("1", "/", "4"):
		return 0.25
	case p.take("three 3", "quarter"), p.take("3", "/", "4"):
		return 0.75
	}
	return 0
}

func (p *parser) andFraction() float64 {
	fraction, _ := longest(p, func() (float64, bool) {
		and := p.take("and &")
		p.take("a")
		fraction := p.fraction()
		return fraction, and && fraction > 0
	})
	return fraction
}

// String writes ISO 8601. It keeps a zero between two other fields, as RFC 3339 and so
// JSON Schema demand.
func (l length) String() string {
	fields := func(letters string, values ...float64) (s string) {
		zeros := ""
		for i, value := range values {
			field := strconv.FormatFloat(value, 'f', -1, 64) + letters[i:i+1]
			if value != 0 {
				s, zeros = s+zeros+field, ""
			} else if s != "" {
				zeros = field
			}
		}
		return s
	}
	ms := int64(math.Round(l.seconds * 1000))
	date := fields("YMD", float64(l.years), float64(l.months), float64(l.days))
	clock := fields("HMS", float64(ms/3600_000), float64(ms/60_000%60), float64(ms%60_000)/1000)
	switch {
	case clock != "":
		return "P" + date + "T" + clock
	case date != "":
		return "P" + date
	}
	return "PT0S"
}

var isoDuration = regexp.MustCompile(strings.ReplaceAll(`^P(#Y)?(#M)?(#W)?(#D)?(?:T(#H)?(#M)?(#S)?)?$`, "#", `\d+(?:[.,]\d+)?`))

// Seconds returns the length of an ISO 8601 duration, in which a month counts as 30
// days and a year as 365.
func Seconds(duration string) (float64, bool) {
	fields := isoDuration.FindStringSubmatch(duration)
	if fields == nil || duration == "P" || strings.HasSuffix(duration, "T") {
		return 0, false
	}
	total := 0.0
	for i, size := range [...]float64{365 * daySeconds, 30 * daySeconds, 7 * daySeconds, daySeconds, hourSeconds, 60, 1} {
		if field := fields[i+1]; field != "" {
			// The pattern leaves only overflow to go wrong, which gives an infinity.
			amount, _ := strconv.ParseFloat(strings.Replace(field[:len(field)-1], ",", ".", 1), 64)
			total += amount * size
		}
	}
	if math.IsInf(total, 0) {
		return 0, false
	}
	return total, true
}
