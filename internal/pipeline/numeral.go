package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/purport/purport/internal/number"
	"github.com/purport/purport/internal/text"
)

// numeral is one way in which forms write a number or a time of the sentence.
type numeral struct {
	writing
	Type string `json:"type"`
	// Ordinals says that "third" is written so too.
	Ordinals bool `json:"ordinals,omitempty"`
	// Slots lists where it may stand, sorted. A typed numeral may stand anywhere.
	Slots []string `json:"slots,omitempty"`
}

// writing is a format between a prefix and a suffix, as in 1730:time.
type writing struct {
	Format string `json:"format"`
	Prefix string `json:"prefix,omitempty"`
	Suffix string `json:"suffix,omitempty"`
}

// The formats, each named by how it writes 3 or five past nine in the morning.
// Those that end in a bar use a twelve-hour clock, and leave "am" and "pm" to the
// model, as (pm 9 5) needs. Of formats that fit equally well, the first is taken.
var (
	numberFormats = [...]string{"3", "3.0"}
	clockFormats  = [...]string{"9 5", "09:05", "9:05", "09:05:00", "905", "0905", "09_05", "9:05am", "9", "9 5|", "9:05|"}
)

func (w writing) isClock() bool { return slices.Contains(clockFormats[:], w.Format) }

func (w writing) isTyped() bool { return strings.ContainsFunc(w.Prefix+w.Suffix, unicode.IsLetter) }

func (n *numeral) validate() error {
	if !n.isClock() && !slices.Contains(numberFormats[:], n.Format) {
		return fmt.Errorf("unknown format of numbers %q", n.Format)
	}
	return nil
}

// allows reports whether a constant may stand in a slot. Without a numeral it
// is a name, which may stand anywhere.
func (n *numeral) allows(at slot) bool {
	return n == nil || len(n.Slots) == 0 || slices.Contains(n.Slots, at.name())
}

func formatNumber(format, value string) string {
	if format == "3.0" && !strings.Contains(value, ".") {
		return value + ".0"
	}
	return value
}

// formatClock returns "" for a time that the format cannot write.
func formatClock(format string, hour, minute int) string {
	format, twelveHours := strings.CutSuffix(format, "|")
	if twelveHours {
		hour = (hour+11)%12 + 1
	}
	switch format {
	case "9 5":
		return fmt.Sprintf("%d %d", hour, minute)
	case "09:05":
		return fmt.Sprintf("%02d:%02d", hour, minute)
	case "9:05":
		return fmt.Sprintf("%d:%02d", hour, minute)
	case "09:05:00":
		return fmt.Sprintf("%02d:%02d:00", hour, minute)
	case "905":
		return strconv.Itoa(100*hour + minute)
	case "0905":
		return fmt.Sprintf("%02d%02d", hour, minute)
	case "09_05":
		return fmt.Sprintf("%02d_%02d", hour, minute)
	case "9:05am":
		written := fmt.Sprintf("%d:%02d%s", (hour+11)%12+1, minute, [2]string{"am", "pm"}[hour/12])
		return strings.Replace(written, ":00", "", 1)
	}
	if minute != 0 {
		return ""
	}
	return strconv.Itoa(hour)
}

// appendNumbers appends the numbers and times that begin at a token, once for
// each way of writing them.
func (p *Pipeline) appendNumbers(mentions []mention, tokens []text.Token, start int) []mention {
	value, isNumber := number.At(tokens[start:])
	clock, isClock := number.ClockAt(tokens[start:])
	if !isNumber && !isClock {
		return mentions
	}
	for i := range p.Numerals {
		n := &p.Numerals[i]
		add := func(m mention, length int, written string) {
			if m.start, m.end, m.kind, m.numeral = start, start+length, n.Type, n; written != "" {
				m.constant = n.Prefix + written + n.Suffix
				mentions = append(mentions, m)
			}
		}
		switch {
		case !n.isClock():
			if isNumber && (n.Ordinals || !value.Ordinal) {
				add(mention{shape: shapeOf(value), rest: value.Unit}, value.Tokens, formatNumber(n.Format, value.Value))
			}
		case isClock:
			shape := "time"
			if clock.Bare {
				shape = "bare time " + shapeOf(value)
			}
			if strings.HasSuffix(n.Format, "|") {
				m, length := mention{shape: shape}, clock.Tokens
				if clock.Attached {
					m.rest = clock.Half
				} else if clock.Half != "" {
					length--
				}
				add(m, length, formatClock(n.Format, clock.Hour, clock.Minute))
				continue
			}
			if !clock.EitherHalf {
				add(mention{shape: shape}, clock.Tokens, formatClock(n.Format, clock.Hour, clock.Minute))
				continue
			}
			// Until the data shows otherwise, people mean the waking hours.
			early := 0
			if clock.Hour < 7 {
				early = 1
			}
			add(mention{shape: shape + " as said", rank: early}, clock.Tokens, formatClock(n.Format, clock.Hour, clock.Minute))
			add(mention{shape: shape + " later", rank: 1 - early}, clock.Tokens, formatClock(n.Format, (clock.Hour+12)%24, clock.Minute))
		}
	}
	return mentions
}

// shapeOf sorts numbers into the few kinds that the prior tells apart.
func shapeOf(n number.Number) string {
	switch {
	case n.Ordinal:
		return "ordinal"
	case n.Spelt:
		return "spelt"
	case n.Unit != "":
		return "with unit"
	case strings.Contains(n.Value, "."):
		return "decimal"
	}
	return "######"[:min(len(n.Value), 6)]
}

// evidence counts how often one writing in one slot repeats the sentence.
type evidence struct {
	matches  int
	values   map[string]int
	ordinals bool
}

type placedWriting struct {
	writing
	slot string
}

// learnNumerals finds the ways in which the forms write the sentences' numbers.
// Data with only a few different numbers gets none: they serve better as words.
func (p *Pipeline) learnNumerals(samples []sample) []numeral {
	found := map[placedWriting]*evidence{}
	for _, s := range samples {
		s.gatherNumbers(found)
	}
	reliable := map[writing]*numeral{}
	support := map[writing]*evidence{}
	for placed, e := range found {
		if len(e.values) < 2 && e.matches < 2 || !isReliable(placed, e, samples) {
			continue
		}
		w := placed.writing
		// The 10 of (time 10 0) is no plain number, if 3 pm is (time 15 0).
		hours := placedWriting{writing{"9", w.Prefix, w.Suffix}, placed.slot}
		if !w.isClock() && found[hours] != nil && !isPlainHours(hours.writing, found[hours]) {
			continue
		}
		if reliable[w] == nil {
			reliable[w], support[w] = &numeral{writing: w}, &evidence{values: map[string]int{}}
		}
		if placed.slot != "" {
			reliable[w].Slots = append(reliable[w].Slots, placed.slot)
		}
		reliable[w].Ordinals = reliable[w].Ordinals || e.ordinals
		support[w].matches += e.matches
		maps.Copy(support[w].values, e.values)
	}
	formats := slices.Concat(numberFormats[:], clockFormats[:])
	var numerals []numeral
	for _, w := range slices.SortedFunc(maps.Keys(reliable), func(a, b writing) int {
		return cmp.Or(support[b].matches-support[a].matches, slices.Index(formats, a.Format)-slices.Index(formats, b.Format),
			strings.Compare(a.Prefix, b.Prefix), strings.Compare(a.Suffix, b.Suffix))
	}) {
		minValues := 4
		if w.isTyped() {
			minValues = 2
		}
		outdone := slices.ContainsFunc(numerals, func(n numeral) bool {
			return n.Prefix == w.Prefix && n.Suffix == w.Suffix && n.isClock() == w.isClock()
		}) || isPlainHours(w, support[w])
		if n := reliable[w]; len(support[w].values) >= minValues && !outdone {
			slices.Sort(n.Slots)
			n.Type = p.numeralType(w)
			numerals = append(numerals, *n)
		}
	}
	return numerals
}

// isPlainHours reports whether a writing of whole hours shows no sign of a
// 24-hour clock. Then the hours are plain numbers.
func isPlainHours(w writing, e *evidence) bool {
	for atom := range e.values {
		if hour, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(atom, w.Prefix), w.Suffix)); hour > 12 {
			return false
		}
	}
	return w.Format == "9"
}

// gatherNumbers records each leaf that writes a number or a plain time of the sentence.
func (s sample) gatherNumbers(found map[placedWriting]*evidence) {
	counted := map[placedWriting][]int{}
	record := func(format, written string, ordinal bool) {
		first, second, _ := strings.Cut(written, " ")
		for i, atom := range s.symbols {
			prefix, suffix, ok := strings.Cut(atom, first)
			if !ok || first == "" || !s.isLeaf(i) || !areAffixes(prefix, suffix) {
				continue
			}
			if second != "" && (atom != first || i+1 == len(s.symbols) || s.symbols[i+1] != second) {
				continue
			}
			placed := placedWriting{writing: writing{format, prefix, suffix}}
			if !placed.isTyped() {
				placed.slot = s.slots[i].name()
			}
			if slices.Contains(counted[placed], i) {
				continue
			}
			counted[placed] = append(counted[placed], i)
			if found[placed] == nil {
				found[placed] = &evidence{values: map[string]int{}}
			}
			e := found[placed]
			e.matches, e.ordinals = e.matches+1, e.ordinals || ordinal
			e.values[atom]++
		}
	}
	for start := 0; start < len(s.tokens); start++ {
		if c, ok := number.ClockAt(s.tokens[start:]); ok && !c.Bare {
			// In (pm 7), the time is only a number.
			if n, ok := number.At(s.tokens[start:]); ok && c.Minute == 0 {
				record(numberFormats[0], n.Value, false)
			}
			for _, format := range clockFormats {
				record(format, formatClock(format, c.Hour, c.Minute), false)
				if c.EitherHalf {
					record(format, formatClock(format, (c.Hour+12)%24, c.Minute), false)
				}
			}
			start += c.Tokens - 1
		} else if n, ok := number.At(s.tokens[start:]); ok {
			for _, format := range numberFormats {
				record(format, formatNumber(format, n.Value), n.Ordinal)
			}
			start += n.Tokens - 1
		}
	}
}

// areAffixes reports whether text around a number is a type, a unit or quotes,
// and not more of the number or the sign of a variable.
func areAffixes(prefix, suffix string) bool {
	if prefix == suffix && (prefix == "'" || prefix == `"`) {
		return true
	}
	if strings.ContainsAny(prefix+suffix, digits+`'"`) || suffix == "am" || suffix == "pm" {
		return false
	}
	return prefix == "" || len(prefix) > 1 && strings.ContainsAny(prefix[len(prefix)-1:], "._:")
}

// isReliable reports whether the sentences explain a fair share of the numbers
// written in one way and place, or else most uses of several of them.
func isReliable(placed placedWriting, e *evidence, samples []sample) bool {
	uses, total := map[string]int{}, 0
	for _, s := range samples {
		for i, atom := range s.symbols {
			body, ok := strings.CutPrefix(atom, placed.Prefix)
			if !ok || body == "" || body[0]-'0' > 9 && body[0] != '-' || !strings.HasSuffix(body, placed.Suffix) {
				continue
			}
			if placed.slot == "" || s.slots[i].name() == placed.slot {
				uses[atom]++
				total++
			}
		}
	}
	explained := 0
	for atom, matches := range e.values {
		if 2*matches > uses[atom] {
			explained++
		}
	}
	return 5*e.matches >= 2*total || explained >= 2 && 2*explained >= len(uses)
}

// numeralType returns the type that the lexicon gives to numbers written so, or
// else makes one up.
func (p *Pipeline) numeralType(w writing) string {
	for name := range p.names.All() {
		constant := name.Constant
		if p.Wrappers[name.Type] != "" {
			constant = p.constantSymbols(name.Type, constant)[0]
		}
		body, hasPrefix := strings.CutPrefix(constant, w.Prefix)
		body, hasSuffix := strings.CutSuffix(body, w.Suffix)
		sameSort := w.isTyped() || w.isClock() == strings.Contains(body, ":")
		if hasPrefix && hasSuffix && sameSort && body != "" && strings.Trim(body, digits+".:") == "" {
			return name.Type
		}
	}
	switch {
	case w.isTyped():
		return text.Fold(strings.Trim(w.Prefix+w.Suffix, "._:"))
	case w.isClock():
		return "time"
	}
	return "number"
}
