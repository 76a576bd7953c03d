package calling

import (
	"slices"
	"strconv"
	"strings"

	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/schema"
)

const (
	// What it counts for going on with a call that the sentence fills a slot which was
	// asked for, or any other.
	answerBonus, correctBonus = 0.6, 0.3
	// leastCommand is the vote from which a sentence may be a new command.
	leastCommand = 0.5
	// mostCorrected is how many of the last calls a correction may be meant for.
	mostCorrected = 4
)

// A dialogue has calls that are pending, and the arguments that were asked for.
type dialogue struct {
	*Caller
	witness Witness
	pending []calls.Call
	asked   []string
}

// goOn returns the meanings of an answer and of any commands after it, or nil if the
// sentence starts with a new command.
func (d *dialogue) goOn(s *calls.Sentence, wanted int) [][]Command {
	cuts := slices.DeleteFunc(s.Cuts(), func(cut calls.Cut) bool { return cut.End == cut.Start || cut.Start == len(s.Tokens)-1 })
	for _, cut := range cuts[:min(len(cuts), mostCuts)] {
		rest := s.Part(cut.Start, len(s.Tokens))
		votes := d.witness.Heads(rest)[0]
		t := d.box.ToolOf(d.heads(votes)[0])
		if t == nil || votes[calls.Head(t)] < leastCommand || slices.ContainsFunc(d.pending, func(c calls.Call) bool { return c.Name == t.Name }) {
			continue
		}
		if answers := d.answer(s.Part(0, cut.End)); answers != nil && answers[0].Fillings != nil {
			choices := d.commands(d.witness, rest, wanted)
			for _, commands := range choices {
				for i := range commands {
					commands[i].First += cut.Start
				}
			}
			return slices.Insert(choices, 0, answers)
		}
	}
	if answers := d.answer(s); answers != nil {
		return [][]Command{answers}
	}
	return nil
}

// answer returns the meanings of words that go on with the pending calls, or nil if they
// are rather a new command.
func (d *dialogue) answer(s *calls.Sentence) []Command {
	votes := d.witness.Heads(s)[0]
	meant, x, answers := d.fill(s)
	own, other, filled := calls.Head(x.tool), d.heads(votes)[0], answers[0].Fillings
	var bonus float32
	for _, f := range filled {
		if bonus = max(bonus, correctBonus); x.expected[f.Slot] == 1 {
			bonus = answerBonus
		}
	}
	familiarity, commanding := votes[own]+votes[calls.Answer], votes[other] > leastCommand
	if s.Withdraws() && !slices.ContainsFunc(filled, func(f calls.Filling) bool { return f.Slot.Values != nil && x.expected[f.Slot] == 1 }) {
		if commanding && other != own && other != calls.NoTool { // a tool that cancels, perhaps
			return nil
		}
		return []Command{{Draft: calls.Draft{Head: calls.NoTool}, Sentence: s, Familiarity: 1}}
	}
	if commanding && len(s.Tokens) > 1 && (other != own && votes[other] > familiarity+bonus || other == own && d.restates(x, filled)) {
		return nil
	}
	for i := range answers {
		a := &answers[i]
		a.Head, a.Calls, a.Familiarity = calls.Answer, slices.Concat(d.pending[:meant], a.Calls, d.pending[meant+1:]), float64(max(familiarity, 0)+bonus)
		switch {
		case a.Fillings == nil && s.Agrees() && len(s.Tokens) <= 2:
			a.Familiarity = 1
		case a.Fillings == nil: // it was not understood
			a.Doubtful = true
		case other != own && commanding: // any words at all may be a text
			a.Doubtful = a.Doubtful || !slices.ContainsFunc(a.Fillings, func(f calls.Filling) bool { return f.Slot.Type != schema.Text })
		}
	}
	return answers
}

// restates reports whether a whole call is followed by all that another of its tool needs.
func (d *dialogue) restates(x *search, filled []calls.Filling) bool {
	return len(d.asked) == 0 && !x.sentence.Objects() && !x.sentence.Adds() && filled != nil &&
		x.tool.Missing(x.earlier) == nil && x.tool.Missing(calls.Draft{Fillings: filled}.Calls(x.tool, nil)[0].Arguments) == nil
}

// fill chooses the call that is meant: the first that lacks what was asked for, or else
// the one that the words suit best.
func (d *dialogue) fill(s *calls.Sentence) (meant int, best *search, answers []Command) {
	last, first := len(d.pending)-1, max(0, len(d.pending)-mostCorrected)
	if lacking := slices.IndexFunc(d.pending, d.lacksAsked); lacking >= 0 {
		last, first = lacking, lacking
	}
	phrases, most := newPhrases(d.witness, s), float32(0)
	for i := last; i >= first; i-- {
		x := d.searchFor(d.pending[i], phrases)
		found, gain := x.commands()
		// "No, the study to 40" names the call that it corrects.
		for _, v := range x.tool.Flatten(x.earlier) {
			if slices.ContainsFunc(found[0].Fillings, func(f calls.Filling) bool {
				return f.Slot == v.Slot && calls.InWords(f.Value.Value) == calls.InWords(v.Value)
			}) {
				gain += correctBonus
			}
		}
		if best == nil || gain > most {
			meant, best, answers, most = i, x, found, gain
		}
	}
	return meant, best, answers
}

func (d *dialogue) searchFor(call calls.Call, p *phrases) *search {
	t, s := d.box.Tool(call.Name), p.sentence
	x := &search{Caller: d.Caller, tool: t, sentence: s, phrases: p, expected: map[*schema.Slot]float32{}, earlier: call.Arguments}
	x.votes.Words = d.witness.Slots(s, calls.Head(t)).Words
	// Unless an object of a list was asked about, it is the last, or one more.
	for _, v := range t.Flatten(call.Arguments) {
		if len(d.asked) == 0 || s.Objects() {
			x.expected[v.Slot] = 0.5
		}
		if v.Slot.Grouped() && s.Adds() {
			x.item = max(x.item, v.Item+1)
		} else {
			x.item = max(x.item, v.Item)
		}
	}
	for _, name := range slices.Backward(d.asked) {
		for _, slot := range t.Slots {
			if item, ok := asks(name, slot); ok {
				if x.expected[slot] = 1; item >= 0 {
					x.item = item
				}
			}
		}
	}
	return x
}

func (d *dialogue) lacksAsked(call calls.Call) bool {
	t := d.box.Tool(call.Name)
	held := t.Flatten(call.Arguments)
	return slices.ContainsFunc(d.asked, func(name string) bool {
		return slices.ContainsFunc(t.Slots, func(slot *schema.Slot) bool {
			item, ok := asks(name, slot)
			return ok && !slices.ContainsFunc(held, func(v schema.Value) bool { return v.Slot == slot && (item < 0 || v.Item == item) })
		})
	})
}

// asks reports whether an argument is a slot, or holds it. Its name may have a place in a
// list, as those of missing arguments do; else that is -1.
func asks(name string, slot *schema.Slot) (item int, ok bool) {
	item = -1
	keys := slices.DeleteFunc(strings.Split(name, "."), func(key string) bool {
		place, err := strconv.ParseUint(key, 10, 16)
		if err == nil {
			item = int(place)
		}
		return err == nil
	})
	return item, slot.Name == name || strings.HasPrefix(slot.Name+".", strings.Join(keys, ".")+".")
}
