package phrasal

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// target is the property that a parameter speaks of.
type target struct {
	property string // of the subject, or else of the root; empty if unknown
	replaces bool   // the argument is its new value, and not an amount to add
}

// subjectType returns the type of a method's subject, or "" if it has none.
func (f *method) subjectType() world.Type {
	if f.subject < 0 {
		return ""
	}
	t, _ := f.params[f.subject].Element()
	return t
}

func (s *sentence) fields(f *method) world.Fields {
	if f.subject < 0 {
		return s.App.Root
	}
	return s.App.Entities[f.subjectType()]
}

func isNumeric(t world.Type) bool { return t == world.Int || t == world.Float }

// relativeVerbs name the methods whose number is an amount.
const relativeVerbs = english.Raise + " " + english.Lower + " adjust deposit withdraw sell use consume receive refund pay order top take remove"

// findTarget goes by the method's name and phrases, unless running it tells more.
func (s *sentence) findTarget(f *method, param int) target {
	want, fields := f.params[param], s.fields(f)
	var candidates []string
	for _, property := range slices.Sorted(maps.Keys(fields)) {
		if element, _ := fields[property].Element(); fields[property] == want || element == want || isNumeric(want) && isNumeric(fields[property]) {
			candidates = append(candidates, property)
		}
	}
	if isNumeric(want) && s.isNamed(f.number) {
		if t := s.probe(f, param, candidates); t.property != "" {
			return t
		}
	}
	name := nameWords(s.methodName(f))
	var t target
	best := 0
	for _, property := range candidates {
		matches := 0
		for _, word := range s.propertyWords[property].without(s.typeWords[f.subjectType()]) {
			if name.has(word) || name.has("re"+word) || word == "rating" && name.has("rate") {
				matches += 10
			} else if s.methodWords[f.number].has(word) {
				matches++
			}
		}
		if matches > best {
			t.property, best = property, matches
		}
	}
	head := name[:min(1, len(name))]
	if best == 0 && len(candidates) == 1 && (!isNumeric(want) && want != world.String || head.within("set change update")) {
		t.property = candidates[0]
	}
	t.replaces = t.property != "" && (!isNumeric(want) || !head.within(relativeVerbs))
	return t
}

// probe runs a method that takes a subject and a number, and sees where the number goes.
func (s *sentence) probe(f *method, param int, candidates []string) target {
	declared := &s.App.Methods[f.number]
	if declared.Run == nil || f.subject < 0 || len(f.params) != 2 || f.all[f.subject] == kb.Empty {
		return target{}
	}
	const number = 37
	call := kb.Call{Method: int32(f.number)}
	call.Args[f.subject], call.Args[param] = s.Constant(s.First(f.all[f.subject])), s.Constant(kb.NumberNode(number))
	args := s.Arguments(call)
	after, err := declared.Call(s.State, args...)
	if err != nil {
		return target{}
	}
	before, changed := kb.Entities(args[f.subject])[0], kb.Entities(kb.Rebind(args, after)[f.subject])[0]
	for _, property := range candidates {
		old, now := numberOf(before.Props[property]), numberOf(changed.Props[property])
		if changed.Props[property] != before.Props[property] && old != 0 {
			return target{property, now == number}
		}
	}
	return target{}
}

// numberOf returns NaN for what is not a number.
func numberOf(value any) float64 {
	if n := kb.NodeOf(value, ""); n.Sort == kb.Number {
		return n.Number
	}
	return math.NaN()
}

// limits returns the least and greatest value of a target, if the application gives them.
func (s *sentence) limits(f *method, t target) (limits [2]float64, known bool) {
	limits, known = s.App.Limits[strings.TrimPrefix(string(f.subjectType())+"."+t.property, ".")]
	if !known && s.propertyWords[t.property].within("percent percentage pct") {
		return [2]float64{0, 100}, true
	}
	return limits, known
}

// presumption is the value that a method's name says it gives a property: PAID
// for markPaid, or false for unlock.
type presumption struct {
	property string
	value    any
}

func (s *sentence) presume(f *method) presumption {
	if f.subject < 0 || len(f.params) > 1 {
		return presumption{}
	}
	name := nameWords(s.methodName(f)).without(s.typeWords[f.subjectType()])
	if len(name) > 1 && !english.In(name[0], "mark set make turn switch put flag report") && !english.In(name[1], particles) {
		return presumption{} // "clearCompleted" does not complete
	}
	var found []presumption
	for property, t := range s.fields(f) {
		says := func(value words) bool { return len(value) > 0 && len(value.without(name)) == 0 }
		for _, constant := range s.App.Enums[t] {
			if says(nameWords(constant)) {
				found = append(found, presumption{property, world.Enum(constant)})
			}
		}
		flag := s.propertyWords[property]
		if t == world.Bool && says(flag) {
			found = append(found, presumption{property, true})
		} else if t == world.Bool && len(flag) == 1 && (name.has("un"+flag[0]) || flag[0] == "on" && name.has("off")) {
			found = append(found, presumption{property, false})
		}
	}
	// Where markPlayed is there to set it, playing is something that can be done again.
	isRepeatable := len(name) == 1 && slices.ContainsFunc(s.methodPhrases, func(other []words) bool {
		return len(other) > 0 && len(other[0]) > 1 && other[0][0] == "mark" && other[0].has(name[0])
	})
	if len(found) != 1 || isRepeatable {
		return presumption{}
	}
	return found[0]
}

// isDone reports whether a call of a method that does not say what it does
// would, by its name, leave everything as it is.
func (p *Problem) isDone(c *call) bool {
	f, done := c.method, c.method.presumed
	for _, step := range p.Steps(c.calls...) {
		if len(f.params) == 2 && f.subject == 0 && f.targets[1].replaces && p.fields(f)[f.targets[1].property] == f.params[1] &&
			nameWords(p.methodName(f)).within("set change update assign move rename mark") {
			done = presumption{f.targets[1].property, step.Args[1]}
		}
		if _, isList := p.fields(f)[done.property].Element(); done.property == "" || isList {
			return false
		}
		if slices.ContainsFunc(kb.Entities(step.Args[f.subject]), func(e *world.Entity) bool { return e.Props[done.property] != done.value }) {
			return false
		}
	}
	return true
}
