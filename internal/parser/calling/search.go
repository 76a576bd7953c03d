package calling

import (
	"cmp"
	"math"
	"slices"

	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/schema"
)

// A search fills one tool's slots from one command.
type search struct {
	*Caller
	tool     *schema.Tool
	sentence *calls.Sentence
	votes    Votes
	phrases  *phrases
	// expected is 1 for a slot that was asked for, and less for one that may be corrected.
	expected map[*schema.Slot]float32
	// earlier is the arguments that the command goes on with, and item the place in their
	// list of the first object that it speaks of.
	earlier map[string]any
	item    int

	nodes       []nodeVotes
	meant       []calls.Filling // plainly, whether or not the schema accepts them
	taken       []bool          // see typed
	description []string        // see describes
}

// An option is a filling, and how much better it is than leaving its words out.
type option struct {
	calls.Filling
	next bool // whether votes say that it begins an object of a list
	// free says that it is a text that neither the examples nor a lexicon know.
	free bool
	gain float32
}

// A path is some options that do not overlap, in order.
type path struct {
	options []*option
	gain    float32
}

// The costs of filling a slot again, and of that with two texts that nothing knows.
const repeatCost, freeCost = 0.3, 2

// commands returns the best ways to fill the slots, and the gain of the first.
func (x *search) commands() (commands []Command, gain float32) {
	options, paths := x.options(), []path{{}}
	// Paths that end at one word compete; each goes on with any later option.
	slices.SortStableFunc(options, func(a, b option) int { return a.To - b.To })
	var ending []path
	for first := 0; first < len(options); {
		ending = ending[:0]
		for to := options[first].To; first < len(options) && options[first].To == to; first++ {
			for _, p := range paths {
				if cost, ok := x.follows(p, &options[first]); ok {
					ending = keep(ending, p, &options[first], p.gain+options[first].gain-cost)
				}
			}
		}
		paths = append(paths, ending...)
	}
	slices.SortStableFunc(paths, func(a, b path) int { return cmp.Compare(b.gain, a.gain) })
	paths = paths[:min(beam, len(paths))]
	var keys []string
	total, misdated := 0.0, slices.ContainsFunc(x.tool.Slots, x.sentence.Misdates)
	for _, p := range paths {
		d, weight := x.draft(p), float64(slotSharpness*(p.gain-paths[0].gain))
		command := Command{Draft: d, Sentence: x.sentence, Calls: d.Calls(x.tool, x.earlier), LogProbability: weight}
		command.Doubtful, total = misdated || x.doubts(command), total+math.Exp(weight)
		key := calls.Key(command.Calls)
		if same := slices.Index(keys, key); same >= 0 {
			commands[same].LogProbability = math.Log(math.Exp(commands[same].LogProbability) + math.Exp(weight))
		} else {
			commands, keys = append(commands, command), append(keys, key)
		}
	}
	for i := range commands {
		commands[i].LogProbability -= math.Log(total)
	}
	slices.SortStableFunc(commands, func(a, b Command) int { return cmp.Compare(b.LogProbability, a.LogProbability) })
	return commands, paths[0].gain
}

// doubts reports whether a command has an ambiguous value, or lacks one that was meant.
func (x *search) doubts(c Command) bool {
	written := x.tool.Flatten(c.Calls[0].Arguments)
	return slices.ContainsFunc(c.Fillings, func(f calls.Filling) bool {
		return f.Ambiguous || !slices.ContainsFunc(written, func(v schema.Value) bool { return v.Slot == f.Slot })
	}) || slices.ContainsFunc(x.meant, func(m calls.Filling) bool {
		return !slices.ContainsFunc(c.Fillings, func(f calls.Filling) bool {
			return f.From < m.To && m.From < f.To || f.Slot == m.Slot && calls.InWords(f.Value.Value) == calls.InWords(m.Value.Value)
		})
	})
}

const beam = 12

// keep puts a path with one more option in its place among the best, if it has one.
func keep(best []path, p path, o *option, gain float32) []path {
	at := len(best)
	for at > 0 && best[at-1].gain < gain {
		at--
	}
	if at == beam {
		return best
	}
	return slices.Insert(best[:min(len(best), beam-1)], at, path{append(slices.Clip(p.options), o), gain})
}

// follows reports whether an option may come after a path, and at what cost. A slot that
// takes one value may have more only in a row, as in "the hall and the study".
func (x *search) follows(p path, o *option) (cost float32, ok bool) {
	if len(p.options) == 0 {
		return 0, true
	}
	last := p.options[len(p.options)-1]
	repeats := slices.ContainsFunc(p.options, func(other *option) bool { return other.Slot == o.Slot })
	switch listed := last.Slot == o.Slot && last.To <= o.From && x.sentence.Coordinates(last.To, o.From); {
	case last.To > o.From:
		return 0, false
	case !repeats || o.Slot.Grouped() || o.Slot.List && (listed || !o.Slot.Bare):
		return 0, true
	case o.Slot.List || listed && (!o.free || !last.free):
		return repeatCost, true
	case listed && x.sentence.Capitalised(last.From) && x.sentence.Capitalised(o.From):
		return max(repeatCost, min(freeCost, o.gain-0.05, last.gain-0.05)), true // two names, rather than one lost
	case listed:
		return freeCost, true // it is likelier one text, as "rock and roll" is
	}
	return 0, false
}

// draft numbers the objects of lists, and adds the values that lie on no words.
func (x *search) draft(p path) calls.Draft {
	d, item := calls.Draft{Head: calls.Head(x.tool), Adds: x.sentence.Adds()}, x.item
	for _, o := range p.options {
		f := o.Filling
		taken := func(other calls.Filling) bool { return other.Slot == f.Slot && other.Item == item && !f.Slot.List }
		if f.Slot.Grouped() {
			if o.next || slices.ContainsFunc(d.Fillings, taken) {
				item++
			}
			f.Item = item
		}
		d.Fillings = append(d.Fillings, f)
	}
	for _, slot := range x.tool.Slots {
		if slices.ContainsFunc(d.Fillings, func(f calls.Filling) bool { return f.Slot == slot }) {
			continue
		}
		chosen, most := calls.Filling{Value: schema.Value{Slot: slot}}, float32(0.5)
		for _, value := range slot.Values {
			if vote := x.votes.Values[Constant{slot.Name, schema.Print(value)}]; vote > most {
				chosen.Value.Value, most = value, vote
			}
		}
		if chosen.Value.Value != nil {
			d.Fillings = append(d.Fillings, chosen)
		}
	}
	return d
}
