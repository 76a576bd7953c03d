package phrasal

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// update gives an argument from the present value of the parameter's target.
type update struct {
	form  string
	apply func(old any) (value any, ok bool)
}

// values returns the ways in which a mention can be the argument of a
// parameter that takes no entities.
func (s *sentence) values(f *method, param int, m *mention) (all []*sense) {
	t, _ := f.params[param].Element()
	for _, sn := range m.senses {
		ok := !m.negated && !sn.isRange && (sn.kind != looseSense || m.kind() != nameSense)
		switch {
		case !ok:
		case t == world.Time:
			ok = s.asTime(f, param, m, &sn)
		case isNumeric(t):
			ok = s.asNumber(f, param, m, &sn)
		case t == world.Bool:
			ok = sn.kind == truthSense || sn.kind == flagSense && sn.property == f.targets[param].property
			if sn.kind == flagSense && s.revokes() {
				sn.values, ok = s.Constant(truth(false)), ok && sn.node == truth(true) && !s.describes(m) && s.hasWithin(m.start-2, m.end+2, "'s from status flag")
			}
		case t == world.String:
			ok = s.prefersText(f, param, m) == (sn.kind == textSense)
		}
		if ok && (sn.update != nil || s.Fits(sn.values, f.params[param])) {
			all = append(all, &sn)
		}
	}
	return all
}

// revokes reports whether the verb takes a flag away: "remove her VIP status".
func (s *sentence) revokes() bool { return english.In(s.verbAt(s.verb), english.Discard+" revoke") }

// prefersText reports whether words that are part of a name are a new string, as
// they are unless the target already has that name.
func (s *sentence) prefersText(f *method, param int, m *mention) bool {
	if !slices.ContainsFunc(m.senses, func(sn sense) bool { return sn.kind == textSense }) {
		return false
	}
	return m.kind() == textSense || !s.isKnownValue(f, param, m.senses[0].values)
}

// direction returns +1 or -1 if the words ask for more or for less, and else 0.
func (s *sentence) direction(f *method, t target) float64 {
	more, less := false, false
	for i := range s.tokens {
		d := s.directionAt(i)
		if i == s.verb && s.is(i, "give award") && !s.has("off less fewer") && s.propertyWords[t.property].within("point credit stock quantity balance") {
			d = 1 // what is counted is given on top
		}
		if !s.propertyWords[t.property].has(s.tokens[i].Lemma) && (!s.is(i, "off") || !s.methodWords[f.number].has("discount") || t.replaces && !s.onScale(t.property, english.Percent)) {
			more, less = more || d > 0, less || d < 0
		}
	}
	switch {
	case more == less:
		return 0
	case more:
		return 1
	}
	return -1
}

func (s *sentence) directionAt(i int) float64 {
	if s.idle[i] != 0 || s.owner[i] != nil && s.kind(i) != textSense && s.kind(i) != truthSense || s.isMerePreposition(i) {
		return 0
	}
	verb := s.verbAt(i)
	degrees, graded := english.Degrees(s.tokens[i].Text)
	graded = graded && len(degrees) > 0 && !s.is(i+1, "than") && !s.is(i+2, "than")
	switch {
	case s.is(i, "more") && s.is(i+1, "expensive"), s.is(i, "extra another additional plus bonus"):
		return 1
	case s.is(i, "off down minus") || english.In(verb, english.Lower) && !graded || i == s.verb && (english.In(verb, "remove lower sell use lose spend") || verb == "take" && s.has("from")):
		return -1
	case english.In(verb, english.Raise+" gain receive award") && (verb != "bump" || !s.has("down")), graded && degrees[0].More:
		return 1
	case graded:
		return -1
	}
	return 0
}

// isAmount tells "by 5" and "5 more" from "to 5".
func (s *sentence) isAmount(m *mention, direction float64) bool {
	hasGoal := slices.ContainsFunc(s.mentions, func(other *mention) bool {
		return family(other.kind()) == cardinalSense && s.is(other.start-1, "to $ € £") && other.preposition == "to"
	})
	return m.preposition == "by" || direction != 0 && !hasGoal && (m.preposition == "none" || !s.is(s.verb, "add") && english.In(m.preposition, "of with"))
}

// isDelay recognises "in 5 minutes".
func (s *sentence) isDelay(m *mention) bool {
	return m.unit.Scale == english.Duration && s.is(m.start-1, "in after within")
}

// inUnits converts a number to the unit among some names. It fails if they
// speak of another kind of quantity.
func (s *sentence) inUnits(number float64, unit english.Unit, names words) (float64, bool) {
	for _, word := range names {
		if own := english.UnitOf(word); own.Scale == unit.Scale && unit.Scale != "" {
			return number * unit.Size / own.Size, true
		}
	}
	switch unit.Scale {
	case "", english.Percent:
		return number, true
	case english.Money:
		number *= unit.Size / english.UnitOf("$").Size
	case english.Duration: // unlike minutes and days, hours and weeks are seldom what a program counts in
		return number, names.within(unit.Scale) && unit != english.UnitOf("hour") && unit != english.UnitOf("week")
	}
	isOfAnother := slices.ContainsFunc(s.Relations, func(r *kb.Relation) bool { return r.Range == kb.Number && s.onScale(r.Property, unit.Scale) })
	return number, names.within(unit.Scale) || names.has("rate") && unit.Scale == english.Money || !isOfAnother && !names.within(english.Measures+" "+english.Percent)
}

func (s *sentence) asNumber(f *method, param int, m *mention, sn *sense) bool {
	t := f.targets[param]
	limits, limited := s.limits(f, t)
	switch sn.kind {
	case limitSense:
		*sn = s.constant(limitSense, kb.NumberNode(limits[int(sn.node.Number)]))
		return limited && t.replaces
	case factorSense:
		sn.update = s.arithmetic(f, param, sn.node.Number, 0)
		return t.replaces
	}
	names := slices.Concat(s.propertyWords[t.property], s.methodWords[f.number])
	if t.property == "" && m.preposition == "for" { // "for two weeks" is in the unit that the application uses elsewhere
		names = slices.Concat(names, s.vocabulary, words{"duration"})
	}
	number, ok := s.inUnits(sn.node.Number, m.unit, names)
	if noun := s.at(m.start - 1).Lemma; s.isTypeWord(noun) && m.preposition == "to" && !isPlural(s.at(m.start-1)) && m.unit.Scale == "" && !s.propertyWords[t.property].has(noun) {
		return false // "to table 8" names an entity
	}
	if !ok || sn.node.Sort != kb.Number || sn.kind == ordinalSense && m.preposition == "by" || m.compared || s.isDelay(m) {
		return false
	}
	direction, isPercent := s.direction(f, t), m.unit.Scale == english.Percent
	inPercent := names.within(english.Percent) && (!t.replaces || s.onScale(t.property, english.Percent)) || limited && limits == [2]float64{0, 100}
	sn.node = kb.NumberNode(number)
	sn.values = s.Constant(sn.node)
	takesAmount := !t.replaces && nameWords(s.methodName(f)).within(relativeVerbs)
	switch {
	case !s.isAmount(m, direction):
		return (!takesAmount || m.preposition != "to") && (!isPercent || inPercent || !names.within(english.Money+" "+english.Measures))
	case !t.replaces: // the method does the arithmetic, if it is the right way
		own := nameWords(s.methodName(f))
		return (!isPercent || inPercent) && (direction >= 0 && own.within(english.Raise+" deposit receive top") || direction <= 0 && own.within(english.Lower+" withdraw remove sell use") ||
			!takesAmount && !own.within(english.Change) && !s.is(s.verb, "raise lower increase decrease reduce"))
	case isPercent && !inPercent:
		sn.update = s.arithmetic(f, param, 1+direction*number/100, 0)
	default:
		sn.update = s.arithmetic(f, param, 1, direction*number)
	}
	return direction != 0
}

// arithmetic rounds to a whole number for an int, and to hundredths for money.
func (s *sentence) arithmetic(f *method, param int, factor, offset float64) *update {
	property, steps := f.targets[param].property, 1e6
	if f.params[param] == world.Int {
		steps = 1
	} else if s.onScale(property, english.Money) {
		steps = 100
	}
	form := fmt.Sprintf("%s %+g", property, offset)
	if factor != 1 {
		form = fmt.Sprintf("%s × %.6g", property, factor)
	}
	return &update{form, func(old any) (any, bool) {
		number := numberOf(old)
		value := math.Round(math.Round((number*factor+offset)*steps*1e4)/1e4) / steps
		return value, !math.IsNaN(value) && (value >= 0 || number < 0 || s.onScale(property, english.Heat+" balance"))
	}}
}

func (s *sentence) asTime(f *method, param int, m *mention, sn *sense) bool {
	if stated := sn.moment; stated != (moment{}) {
		form := s.completeMoment(stated, nil).Format(map[[2]bool]string{{true, true}: "15:04", {false, true}: "2006-01-02T15:04", {false, false}: time.DateOnly}[[2]bool{stated.day.IsZero(), stated.hasClock}])
		sn.update = &update{form, func(old any) (any, bool) { return s.completeMoment(stated, old), true }}
		return !m.compared || s.is(m.start-1, "until till")
	}
	later := english.In(s.verbAt(s.verb), english.Postpone) || s.has("later")
	earlier := s.has("earlier sooner") || s.is(s.verb, "bring pull") && s.has("forward") || s.is(s.verb, "move") && s.is(s.particle, "up")
	if m.unit.Scale != english.Duration || sn.node.Sort != kb.Number || later == earlier || math.Abs(sn.node.Number*m.unit.Size) > 3e9 {
		return false
	}
	count := sn.node.Number
	if earlier {
		count = -count
	}
	shift := time.Duration(count * m.unit.Size * float64(time.Second))
	sn.update = &update{fmt.Sprintf("%s + %v", f.targets[param].property, shift), func(old any) (any, bool) {
		at, isTime := old.(time.Time)
		const day, month = 24 * time.Hour, 30 * 24 * time.Hour
		switch {
		case m.unit.Size >= month.Seconds() && shift%month == 0:
			return at.AddDate(0, int(shift/month), 0), isTime
		case shift%day == 0:
			return at.AddDate(0, 0, int(shift/day)), isTime
		}
		return at.Add(shift), isTime
	}}
	return true
}

// impliedValue returns the argument that needs no mention of its own: that of the
// call which is repeated, or the truth that "unlock" gives setLocked.
func (s *sentence) impliedValue(f *method, param int) kb.Set {
	if f.repeats && !s.Continues {
		return s.setOf(s.Previous[len(s.Previous)-1].Args[param], f.params[param])
	}
	flag := s.propertyWords[f.targets[param].property]
	if verb := s.at(s.verb).Lemma; f.params[param] == world.Bool && len(flag) == 1 && (verb == flag[0] || english.Reverses(verb, flag[0])) {
		return s.Constant(truth(verb == flag[0]))
	}
	return kb.Empty
}
