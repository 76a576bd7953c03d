package calling

import (
	"cmp"
	"slices"

	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/schema"
)

const (
	longestText = 32 // words
	// Options below leastGain are not tried, nor more than mostOptions for each word.
	leastGain   = -0.7
	mostOptions = 12
)

// Gains are in votes. These weights were chosen on development files.
const (
	// A slot's novelty is a half when it has so many examples. At a novelty of 1, the
	// votes lose the share distrust.
	halfSeen, distrust = 3, 0.6
	// A vote for another tool's slot counts kinBase, and kinNear times their cosine.
	kinBase, kinNear = 0.3, 0.6
	// A mention gains mentionBase, and mentionBonus times its strength.
	mentionBase, mentionBonus = -0.15, 0.8
	// For a slot that was asked for, and for a text that several examples have.
	askedBonus, commonBonus = 0.5, 0.2
	// A vote for any slot counts poolShare against leaving its word out, and a value costs
	// valueCost, as far as the tool is not novel.
	poolShare, valueCost = 0.5, 0.2
)

// options returns the likelier fillings that the schema accepts.
func (x *search) options() (options []option) {
	x.nodes = x.votes.byNode(len(x.sentence.Tokens))
	for _, slot := range x.tool.Slots {
		// What the schema says counts for most where the examples say least.
		novelty := noveltyOf(x.box.Seen[x.tool.Name].Values[slot.Name])
		ballots, trust, expected := x.ballots(slot), 1-distrust*novelty, x.expected[slot]
		add := func(m calls.Mention, gain float32, free bool) {
			if slot.Type != schema.Boolean && x.sentence.Lead(m.From) == "not" { // "Paris, not London"
				return
			}
			f := calls.Filling{Value: schema.Value{Slot: slot, Value: m.Values[0]}, From: m.From, To: m.To, Ambiguous: m.Ambiguous}
			if m.Strength >= 1 && !x.describes(x.sentence.Tokens[m.From].Word) {
				x.meant = append(x.meant, f)
			}
			if gain += askedBonus * expected; gain > leastGain {
				options = append(options, option{f, ballots[m.From].next > ballots[m.From].first/2, free, gain})
			}
		}
		for _, m := range x.mentions(slot, ballots) {
			// "Check my balance" says nothing of a checking account.
			if slot.Type == schema.Choice && m.Strength < 1 && x.describes(x.sentence.Tokens[m.To-1].Word) {
				m.Strength = min(m.Strength, 0)
			}
			own, outside := sum(ballots[m.From:m.To])
			words := float32(m.To - m.From)
			if slot.Type != schema.Text {
				own, outside = own/words, outside/words
			}
			add(m, trust*(own-outside/2)+mentionBase+mentionBonus*m.Strength+novelty*x.cue(slot, m), false)
		}
		if slot.Type != schema.Text {
			continue
		}
		guessed := x.guessTexts(slot)
		for from := range ballots {
			for to := from + 1; to <= min(from+longestText, len(ballots)); to++ {
				own, outside := sum(ballots[from:to])
				m, gain := calls.Mention{From: from, To: to}, trust*(own-outside)
				if guess, ok := guessed[[2]int{from, to}]; ok {
					gain += expected*trust*outside/2 + max(novelty, expected)*guess + novelty*x.cue(slot, m)
				} else if own < 0.1*float32(to-from) {
					continue
				} else {
					gain -= askedBonus * expected / 2
				}
				typed := x.sentence.Typed(from, to)
				if m.Values = []any{typed}; x.box.Seen[x.tool.Name].IsCommon(slot, typed) {
					add(m, gain+commonBonus, false)
				} else {
					add(m, gain, true)
				}
			}
		}
	}
	return x.pooled(x.accepted(options))
}

func (x *search) mentions(slot *schema.Slot, ballots []ballot) []calls.Mention {
	found := x.sentence.Mentions(slot)
	if x.expected[slot] == 1 && (slot.Type != schema.Text || x.alone(slot)) {
		found = append(found, x.sentence.Replies(slot)...)
	}
	if slot.Type == schema.Text && slot.Patterned {
		found = append(found, slices.DeleteFunc(x.sentence.Codes(), func(m calls.Mention) bool { return !x.tool.Accepts(slot, m.Values[0]) })...)
	}
	if slot.Type == schema.DateTime {
		for _, v := range x.tool.Flatten(x.earlier) {
			for i := 0; i < len(found) && v.Slot == slot; i++ {
				found[i] = x.sentence.Amend(found[i], v.Value)
			}
		}
	}
	if slot.Type == schema.Boolean && slices.ContainsFunc(found, func(m calls.Mention) bool { return m.Strength >= 1 }) {
		return found
	}
	return append(found, x.bySense(slot, ballots)...)
}

// alone reports whether no other slot was asked for.
func (x *search) alone(slot *schema.Slot) bool {
	return !slices.ContainsFunc(x.tool.Slots, func(other *schema.Slot) bool { return other != slot && x.expected[other] == 1 })
}

func noveltyOf(examples int) float32 { return halfSeen / (halfSeen + float32(examples)) }

// pooled keeps a word in a value when its votes agree on that, but are split among slots.
// It comes after the options are pruned, since it favours long ones.
func (x *search) pooled(options []option) []option {
	before := make([]float32, len(x.sentence.Tokens)+1) // each word, the votes for any slot
	for word := range x.sentence.Tokens {
		before[word+1] = before[word]
		for _, n := range x.nodes {
			if n.slot != "" {
				before[word+1] += n.begins[word] + n.continues[word]
			}
		}
	}
	known := 1 - noveltyOf(x.box.Seen[x.tool.Name].Examples)
	for i, o := range options {
		options[i].gain += known * (poolShare*(before[o.To]-before[o.From]) - valueCost)
	}
	return options
}

// accepted returns the best few options that end at each word and suit their slots.
func (x *search) accepted(options []option) (kept []option) {
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.gain, a.gain) })
	var refused []calls.Filling
	ending := make([]int, len(x.sentence.Tokens)+1)
	for _, o := range options {
		if ending[o.To] == mostOptions {
			continue
		}
		ending[o.To]++
		spellings := calls.Spellings(o.Value)
		if i := slices.IndexFunc(spellings, func(value any) bool { return x.tool.Accepts(o.Slot, value) }); i >= 0 {
			o.Value.Value = spellings[i]
			kept = append(kept, o)
		} else if o.gain > 0 {
			refused = append(refused, o.Filling)
		}
	}
	x.meant = append(x.meant, refused...)
	// A number that is out of bounds does not become a text instead.
	return slices.DeleteFunc(kept, func(o option) bool {
		return o.free && slices.ContainsFunc(refused, func(r calls.Filling) bool { return r.Slot.Type != schema.Text && r.From <= o.From && o.To <= r.To })
	})
}
