package induce

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/internal/lesson/rewrite"
)

// A slot is a part that a pair's two sides share, and that a template leaves open.
type slot struct {
	Link
	kind string
}

// template returns the pair as a rule with the given slots, in the new side's order.
func template(p *analysis, slots []slot) finding {
	f := finding{Rule: rewrite.Rule{Whole: true}}
	var from, to strings.Builder
	label := func(number int, s slot) string {
		if s.kind != "" && s.kind != rewrite.AnyName {
			return fmt.Sprintf("{%s %d}", s.kind, number)
		}
		return fmt.Sprintf("{%d}", number)
	}
	number := func(s slot) int { return 1 + slices.IndexFunc(slots, func(t slot) bool { return t.Known == s.Known }) }
	done := 0
	words := func(end int) {
		if between := (span{From: done, To: end}); between.Len() > 0 {
			f.From = append(f.From, rewrite.Part{Text: p.New.Key(between)})
			from.WriteString(p.New.Typed(between) + " ")
		}
	}
	for _, s := range slots {
		words(s.New.From)
		f.From, done = append(f.From, rewrite.Part{Slot: number(s), Kind: s.kind}), s.New.To
		from.WriteString(label(number(s), s) + " ")
	}
	words(len(p.New.Units))

	done = 0 // now in bytes of the known side, whose punctuation is kept
	text := func(end int) {
		if done < end {
			f.To = append(f.To, rewrite.Part{Text: p.Known.Text[done:end]})
			to.WriteString(p.Known.Text[done:end])
		}
	}
	for i := 0; i < len(p.Known.Units); i++ {
		at := slices.IndexFunc(slots, func(s slot) bool {
			return s.Known.From == i || s.kind != "" && p.Known.Units[s.Known.From].Same(p.Known.Units[i])
		})
		if at >= 0 {
			s := slots[at]
			text(p.Known.Units[i].Start)
			i += s.Known.Len() - 1
			f.To, done = append(f.To, rewrite.Part{Slot: number(s)}), p.Known.Units[i].End
			to.WriteString(label(number(s), s))
		}
	}
	text(len(p.Known.Text))
	f.from, f.to = strings.TrimSpace(from.String()), strings.TrimSpace(to.String())
	return f
}

// wholeSentence returns the template that holds the pair itself, for any names.
func wholeSentence(p *analysis) finding {
	var slots []slot
	for i, u := range p.New.Units {
		if j := slices.IndexFunc(p.Known.Units, u.Same); j >= 0 && u.IsName() {
			slots = append(slots, slot{Link{span{From: i, To: i + 1}, span{From: j, To: j + 1}}, u.Names[0].Kind})
		}
	}
	f := template(p, slots)
	f.Final = true
	return f
}

const (
	// maxBlocks is the most shared runs whose ways of being a slot are all tried.
	maxBlocks = 4
	// maxTemplate is the most units of a sentence that is searched for templates.
	maxTemplate = 48
)

// layouts returns ways to make slots of the runs that a pair's sides share, those
// that fix the fewest words first.
func layouts(p *analysis) [][]slot {
	if max(len(p.New.Units), len(p.Known.Units)) > maxTemplate {
		return nil
	}
	shared := blocks(p.New, p.Known)
	worth := func(b Link) int {
		if slices.ContainsFunc(p.New.In(b.New), rewrite.Unit.IsName) {
			return b.New.Len() + len(p.New.Units)
		}
		return b.New.Len()
	}
	ranked := slices.SortedStableFunc(slices.Values(shared), func(a, b Link) int { return worth(b) - worth(a) })
	all := [][]slot{nil}
	for _, block := range shared {
		ways := waysToOpen(p, block)
		if slices.Index(ranked, block) >= maxBlocks {
			ways = ways[:1]
		}
		var longer [][]slot
		for _, layout := range all {
			for _, way := range ways {
				if joined := slices.Concat(layout, way); unambiguous(joined) {
					longer = append(longer, joined)
				}
			}
		}
		all = longer
	}
	open := func(layout []slot) (n int) {
		for _, s := range layout {
			if n += 2 * s.New.Len(); s.kind != "" {
				n--
			}
		}
		return n
	}
	slices.SortStableFunc(all, func(a, b []slot) int { return open(b) - open(a) })
	return all
}

// waysToOpen returns the slots that a block may become: none but its names; all
// of it; or all but its first or last unit.
func waysToOpen(p *analysis, block Link) [][]slot {
	n := block.New.Len()
	part := func(from, to int, kind string) slot {
		return slot{Link{span{From: block.New.From + from, To: block.New.From + to}, span{From: block.Known.From + from, To: block.Known.From + to}}, kind}
	}
	names := func(from, to int) (slots []slot) {
		for i := from; i < to; i++ {
			if p.New.Units[block.New.From+i].IsName() {
				slots = append(slots, part(i, i+1, rewrite.AnyName))
			}
		}
		return slots
	}
	ways := [][]slot{names(0, n), {part(0, n, "")}}
	if n > 1 {
		ways = append(ways, append(names(0, 1), part(1, n, "")), append([]slot{part(0, n-1, "")}, names(n-1, n)...))
	}
	return ways
}

// unambiguous reports whether something fixed stands between any two free slots.
func unambiguous(slots []slot) bool {
	free := 0
	for i, s := range slots {
		if s.kind != "" {
			continue
		}
		if free++; i > 0 && slots[i-1].kind == "" && slots[i-1].New.To == s.New.From {
			return false
		}
	}
	return free <= rewrite.MaxFreeSlots
}

func reorders(slots []slot) bool {
	return !slices.IsSortedFunc(slots, func(a, b slot) int { return cmp.Compare(a.Known.From, b.Known.From) })
}

// fits reports whether a template turns a pair's new side into its known side,
// but for at most slack units.
func fits(f *finding, p *analysis, known rewrite.Sentence, layout []slot, slack int) bool {
	if len(p.New.Units) > maxTemplate {
		return false
	}
	taken, ok := f.Match(p.New)
	if !ok {
		return false
	}
	var units []rewrite.Unit
	for i := 0; i < len(known.Units); i++ {
		if at := slices.IndexFunc(layout, func(s slot) bool { return s.Known.From == i }); at >= 0 {
			units, i = append(units, p.New.In(taken[at+1])...), layout[at].Known.To-1
		} else {
			units = append(units, known.Units[i])
		}
	}
	if len(units) != len(p.Known.Units) {
		return false
	}
	for i, u := range units {
		if !u.Same(p.Known.Units[i]) {
			slack--
		}
	}
	return slack >= 0
}

// bestTemplate returns the most general of the pair's templates that spare the
// training set and fit the most pairs, and those pairs.
func (l *learner) bestTemplate(p *analysis, others []*analysis, wanted func([]slot) bool) (best finding, fitted []*analysis) {
	for _, layout := range layouts(p) {
		if len(fitted) == len(others) {
			break
		}
		if !wanted(layout) {
			continue
		}
		f := template(p, layout)
		if !fits(&f, p, p.Known, layout, 0) {
			continue
		}
		agree := slices.DeleteFunc(slices.Clone(others), func(q *analysis) bool { return !fits(&f, q, p.Known, layout, 1) })
		if len(agree) > len(fitted) && l.Corpus.matchesNone(f.Rule) {
			best, fitted = f, agree
		}
	}
	return best, fitted
}

// learnReorderings keeps the templates that move words and that several pairs
// agree on. It returns the other pairs.
func (l *learner) learnReorderings() (rest []*analysis) {
	for i := range l.pairs {
		rest = append(rest, &l.pairs[i])
	}
	for len(rest) > 1 {
		var (
			best   finding
			fitted []*analysis
		)
		for _, p := range rest[:min(len(rest), maxSources)] {
			if f, agree := l.bestTemplate(p, rest, reorders); len(agree) > len(fitted) {
				best, fitted = f, agree
			}
			if len(fitted) == len(rest) {
				break
			}
		}
		if len(fitted) < 2 || 2*len(fitted) < len(rest) {
			break
		}
		l.templates = append(l.templates, best)
		rest = slices.DeleteFunc(rest, func(p *analysis) bool { return slices.Contains(fitted, p) })
	}
	return rest
}

// maxUnshared is the most words that a known side may have of its own, for one pair
// alone to show a pattern and not just another way of putting the whole sentence.
const maxUnshared = 3

// learnTemplate keeps the most general template of one pair.
func (l *learner) learnTemplate(p *analysis, wanted func([]slot) bool) {
	unshared := len(p.Known.Units)
	for _, block := range blocks(p.New, p.Known) {
		unshared -= block.Known.Len()
	}
	if unshared > min(maxUnshared, 3*len(p.Known.Units)/5) {
		return
	}
	if f, fitted := l.bestTemplate(p, []*analysis{p}, wanted); len(fitted) > 0 {
		l.templates = append(l.templates, f)
	}
}

func hasFreeSlot(layout []slot) bool {
	return slices.ContainsFunc(layout, func(s slot) bool { return s.kind == "" })
}
