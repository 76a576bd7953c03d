package numeral

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/number"
	"github.com/purport/purport/internal/language/text"
)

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

// Learn finds the ways in which the forms write the sentences' numbers.
// Data with only a few different numbers gets none: they serve better as words.
func Learn(samples []corpus.Sample) []Numeral {
	found := map[placedWriting]*evidence{}
	for _, s := range samples {
		gatherNumbers(s, found)
	}
	reliable := map[writing]*Numeral{}
	support := map[writing]*evidence{}
	for placed, e := range found {
		if len(e.values) < 2 && e.matches < 2 || !isReliable(placed, e, samples) {
			continue
		}
		w := placed.writing
		// The 10 of (time 10 0) is no plain number, if 3 pm is (time 15 0).
		hours := placedWriting{writing{"9", w.Prefix, w.Suffix}, placed.slot}
		if !w.IsClock() && found[hours] != nil && !isPlainHours(hours.writing, found[hours]) {
			continue
		}
		if reliable[w] == nil {
			reliable[w], support[w] = &Numeral{writing: w}, &evidence{values: map[string]int{}}
		}
		if placed.slot != "" {
			reliable[w].Slots = append(reliable[w].Slots, placed.slot)
		}
		reliable[w].Ordinals = reliable[w].Ordinals || e.ordinals
		support[w].matches += e.matches
		maps.Copy(support[w].values, e.values)
	}
	formats := slices.Concat(numberFormats[:], clockFormats[:])
	var numerals []Numeral
	for _, w := range slices.SortedFunc(maps.Keys(reliable), func(a, b writing) int {
		return cmp.Or(support[b].matches-support[a].matches, slices.Index(formats, a.Format)-slices.Index(formats, b.Format),
			strings.Compare(a.Prefix, b.Prefix), strings.Compare(a.Suffix, b.Suffix))
	}) {
		minValues := 4
		if w.isTyped() {
			minValues = 2
		}
		outdone := slices.ContainsFunc(numerals, func(n Numeral) bool {
			return n.Prefix == w.Prefix && n.Suffix == w.Suffix && n.IsClock() == w.IsClock()
		}) || isPlainHours(w, support[w])
		if n := reliable[w]; len(support[w].values) >= minValues && !outdone {
			slices.Sort(n.Slots)
			n.Type = w.defaultType()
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
func gatherNumbers(s corpus.Sample, found map[placedWriting]*evidence) {
	counted := map[placedWriting][]int{}
	record := func(format, written string, ordinal bool) {
		first, second, _ := strings.Cut(written, " ")
		for i, atom := range notation.Leaves(s.Symbols) {
			prefix, suffix, ok := strings.Cut(atom, first)
			if !ok || first == "" || !areAffixes(prefix, suffix) {
				continue
			}
			if second != "" && (atom != first || i+1 == len(s.Symbols) || s.Symbols[i+1] != second) {
				continue
			}
			placed := placedWriting{writing: writing{format, prefix, suffix}}
			if !placed.isTyped() {
				placed.slot = s.Slot(i).Name()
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
	for start := 0; start < len(s.Tokens); start++ {
		if c, ok := number.ClockAt(s.Tokens[start:]); ok && !c.Bare {
			// In (pm 7), the time is only a number.
			if n, ok := number.At(s.Tokens[start:]); ok && c.Minute == 0 {
				record(numberFormats[0], n.Value, false)
			}
			for _, format := range clockFormats {
				record(format, FormatClock(format, c.Hour, c.Minute), false)
				if c.EitherHalf {
					record(format, FormatClock(format, (c.Hour+12)%24, c.Minute), false)
				}
			}
			start += c.Tokens - 1
		} else if n, ok := number.At(s.Tokens[start:]); ok {
			for _, format := range numberFormats {
				record(format, FormatNumber(format, n.Value), n.Ordinal)
			}
			record(numberFormats[0], n.Padded, false)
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
	if strings.ContainsAny(prefix+suffix, text.Digits+`'"`) || suffix == "am" || suffix == "pm" {
		return false
	}
	return prefix == "" || len(prefix) > 1 && strings.ContainsAny(prefix[len(prefix)-1:], "._:")
}

// isReliable reports whether the sentences explain a fair share of the numbers
// written in one way and place, or else most uses of several of them.
func isReliable(placed placedWriting, e *evidence, samples []corpus.Sample) bool {
	uses, total := map[string]int{}, 0
	for _, s := range samples {
		for i, atom := range s.Symbols {
			body, ok := strings.CutPrefix(atom, placed.Prefix)
			if !ok || body == "" || body[0]-'0' > 9 && body[0] != '-' || !strings.HasSuffix(body, placed.Suffix) {
				continue
			}
			if placed.slot == "" || s.Slot(i).Name() == placed.slot {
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
