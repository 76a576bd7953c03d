// Package calling finds the tool calls that a sentence means. Decoders only vote, on the
// tool and on each word's slot. The schemas add what they say themselves, and one search
// over both writes nothing but valid calls.
package calling

import (
	"cmp"
	"math"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/schema"
)

// A Witness is a model's decoders and encoder, at work on one sentence and its parts.
type Witness interface {
	// Heads returns the votes for each head of each sentence. They add up to about 1 for
	// a sentence that is like the examples.
	Heads(sentences ...*calls.Sentence) []map[string]float32
	// Slots returns the votes on the slots of a sentence that Heads has seen, under a head.
	Slots(s *calls.Sentence, head string) Votes
	// Embed returns a unit vector for each text, or nil if there is no encoder.
	Embed(texts []string) [][]float32
}

// Votes are about 1 for what is certain.
type Votes struct {
	// Words has, for each tag with any, the vote on each word.
	Words map[Tag][]float32
	// Values is for those that the sentence gives as a whole.
	Values map[Constant]float32
}

// A Tag is a word's place: in the node of a slot's symbol, or outside all if that is "".
type Tag struct {
	Symbol string
	Begins bool
}

// A Constant is a slot's name, and a value as JSON.
type Constant struct{ Slot, Value string }

// A Caller never changes, and is safe for concurrent use.
type Caller struct {
	box      *calls.Box
	glossary Glossary
	namesake map[string][]*schema.Slot  // the slots of all tools, by name
	meanings map[*schema.Slot][]float32 // from the glossary
}

// New returns the caller of some tools.
func New(box *calls.Box, glossary Glossary) *Caller {
	c := &Caller{box, glossary, map[string][]*schema.Slot{}, map[*schema.Slot][]float32{}}
	for _, t := range box.Tools {
		for _, slot := range t.Slots {
			c.namesake[slot.Name], c.meanings[slot] = append(c.namesake[slot.Name], slot), glossary[gloss(slot)]
		}
	}
	return c
}

// Having returns the caller with other counts of examples, unless they are nil.
func (c *Caller) Having(seen map[string]calls.Seen) *Caller {
	if seen == nil {
		return c
	}
	having, box := *c, *c.box
	having.box, box.Seen = &box, seen
	return &having
}

// A Command is a draft of some of a sentence's words.
type Command struct {
	calls.Draft
	Sentence *calls.Sentence
	// First is the place of its first word in the whole sentence.
	First int
	Calls []calls.Call
	// Doubtful says that a value is ambiguous or was left out, or that an answer may be none.
	Doubtful bool
	// Familiarity is the vote for the likeliest head, and LogProbability is among the
	// words' other commands.
	Familiarity, LogProbability float64
}

// A Reading is one meaning of a whole sentence.
type Reading []Command

// Call returns up to so many readings of a sentence that has words, the likeliest first.
func (c *Caller) Call(w Witness, s *calls.Sentence, turn *data.Turn, wanted int) ([]Reading, error) {
	pending, err := c.box.Pending(turn)
	if err != nil {
		return nil, err
	}
	var choices [][]Command
	if len(pending) > 0 {
		choices = (&dialogue{c, w, pending, turn.Asked}).goOn(s, wanted)
	}
	if choices == nil {
		choices = c.commands(w, s, wanted)
	}
	// The best of each part, and then that with one part changed.
	var best Reading
	for _, commands := range choices {
		best = append(best, commands[0])
	}
	readings := []Reading{best}
	for i, commands := range choices {
		for _, other := range commands[1:] {
			readings = append(readings, slices.Replace(slices.Clone(best), i, i+1, other))
		}
	}
	slices.SortStableFunc(readings, func(a, b Reading) int { return cmp.Compare(b.LogProbability(), a.LogProbability()) })
	return readings[:min(wanted, len(readings))], nil
}

// LogProbability is the sum of the commands'.
func (r Reading) LogProbability() (sum float64) {
	for _, c := range r {
		sum += c.LogProbability
	}
	return sum
}

// The sharpnesses turn votes into log probabilities.
const headSharpness, slotSharpness = 10, 6

// heads returns those of tools and of no tool, the likeliest first.
func (c *Caller) heads(votes map[string]float32) []string {
	var heads []string
	for _, t := range c.box.Tools {
		heads = append(heads, calls.Head(t))
	}
	if _, learned := votes[calls.NoTool]; learned || heads == nil {
		heads = append(heads, calls.NoTool)
	}
	slices.SortStableFunc(heads, func(a, b string) int { return cmp.Compare(votes[b], votes[a]) })
	return heads
}

// command returns the meanings of words that are one command, in order.
func (c *Caller) command(w Witness, s *calls.Sentence, votes map[string]float32, wanted int) (commands []Command) {
	const mostHeads, margin = 3, 0.3 // each costs a solve
	// Tools with no vote would outweigh the leader by their number, and hide whether it has a rival.
	const mostRivals = 8
	heads, total, phrases := c.heads(votes), 0.0, newPhrases(w, s)
	var leadingFit float32
	for i, head := range heads[:min(len(heads), mostRivals)] {
		score := headSharpness * (votes[head] - votes[heads[0]])
		if i >= mostHeads || i >= wanted && score < -headSharpness*margin {
			total += math.Exp(float64(score))
			continue
		}
		found := []Command{{Draft: calls.Draft{Head: head}, Sentence: s}}
		fit := float32(0)
		if t := c.box.ToolOf(head); t != nil {
			found, fit = (&search{Caller: c, tool: t, sentence: s, votes: w.Slots(s, head), phrases: phrases}).commands()
		}
		if fit = min(fit, 2); i == 0 {
			leadingFit = fit
		}
		score += fit - leadingFit // it counts for a tool that its slots explain the sentence
		total += math.Exp(float64(score))
		for _, command := range found {
			command.Familiarity, command.LogProbability = float64(votes[heads[0]]), command.LogProbability+float64(score)
			commands = append(commands, command)
		}
	}
	for i := range commands {
		commands[i].LogProbability -= math.Log(total)
	}
	slices.SortStableFunc(commands, func(a, b Command) int { return cmp.Compare(b.LogProbability, a.LogProbability) })
	return commands
}
