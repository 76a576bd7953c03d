package parser

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser/calling"
	"github.com/purport/purport/internal/parser/memory"
)

// A witness turns a session's memory and networks into votes on tool calls.
type witness struct {
	*session
	parser  *Parser
	toolkit *toolkit
	beam    int
	heard   map[*calls.Sentence]*hearing
	err     error
}

// A hearing is what the decoders make of some words as a whole.
type hearing struct {
	reading pipeline.Sentence
	input   *Input
	roots   []memory.RootVote
	forms   []decoder.Form
	// exact is a lesson for just these words, which then has all the votes.
	exact   *exact
	lessons []int
	// recalled is the weight of the memory's votes. The networks' have the rest.
	recalled float32
}

// nearest returns the cosine of the nearest example, or 1 if no memory was asked.
func (h *hearing) nearest() float64 {
	if h == nil || h.roots == nil {
		return 1
	}
	return float64(slices.MaxFunc(h.roots, func(a, b memory.RootVote) int { return cmp.Compare(a.Similarity, b.Similarity) }).Similarity)
}

// Heads implements calling.Witness.
func (w *witness) Heads(sentences ...*calls.Sentence) (votes []map[string]float32) {
	var readings []*pipeline.Sentence
	var fresh []*hearing
	for _, s := range sentences {
		if w.heard[s] == nil {
			h := &hearing{reading: w.Pipeline.Plain(s.Text, s.Tokens)}
			w.heard[s] = h
			if e, ok := w.parser.worded(&h.reading); ok {
				h.exact, h.lessons = &e, []int{e.lesson}
			} else {
				readings, fresh = append(readings, &h.reading), append(fresh, h)
			}
		}
	}
	if err := w.parser.engine.reader.Describe(w.parser.pause, readings...); err != nil {
		w.err, fresh = errors.Join(w.err, err), nil
	}
	for _, h := range fresh {
		if h.input = w.Encode(h.reading); w.Memory != nil {
			h.roots = w.memory.RootVotes(&h.input.Sentence, len(w.toolkit.heads))
			votes := w.memory.LessonVotes()
			if h.lessons, h.recalled = usedLessons(votes), 1; w.networks != nil {
				h.recalled = float32(w.recallShare(votes))
			}
		}
		if w.networks != nil {
			w.begin(h.input)
			h.forms = w.search(h.input, decoder.Options{Beam: w.beam, Wanted: 1})
		}
	}
	for _, s := range sentences {
		heads := map[string]float32{}
		w.eachForm(w.heard[s], func(symbols []string, _ []int, weight float32) { heads[symbols[1]] += weight })
		votes = append(votes, heads)
	}
	return votes
}

// eachForm visits the forms that have a vote. A memory's lack all that lies on words.
func (w *witness) eachForm(h *hearing, visit func(symbols []string, sources []int, weight float32)) {
	if h.exact != nil {
		visit(h.exact.symbols, slices.Repeat([]int{-1}, len(h.exact.symbols)), 1)
	}
	recalled, searched := h.recalled, 1-h.recalled
	for _, vote := range h.roots {
		if symbols := w.symbols(vote.Symbols); len(symbols) > 1 {
			visit(symbols, nil, recalled*vote.Weight)
		}
	}
	total := 0.0
	for _, form := range h.forms {
		total += math.Exp(form.LogProbability)
	}
	for _, form := range h.forms {
		if symbols := h.input.symbols(form.Symbols); len(symbols) > 1 {
			// What the beam lacks of 1 is in part more of the same.
			visit(symbols, form.Sources, searched*float32(math.Exp(form.LogProbability)/math.Sqrt(max(total, 1e-30))))
		}
	}
}

// Slots implements calling.Witness.
func (w *witness) Slots(s *calls.Sentence, head string) calling.Votes {
	h, votes := w.heard[s], calling.Votes{Words: map[calling.Tag][]float32{}, Values: map[calling.Constant]float32{}}
	votesFor := func(tag calling.Tag) []float32 {
		if votes.Words[tag] == nil {
			votes.Words[tag] = make([]float32, len(s.Tokens))
		}
		return votes.Words[tag]
	}
	if t := w.Pipeline.Tools.ToolOf(head); h.roots != nil && len(t.Slots) > 0 {
		id := w.Symbols.ID(head)
		if id == vocab.Unknown {
			id = w.amended.id(head)
		}
		w.memory.Words(&h.input.Sentence, id, func(node int32, begins bool, weights []float32) {
			var tag calling.Tag
			if node >= vocab.Reserved {
				tag = calling.Tag{Symbol: w.symbols([]int32{node})[0], Begins: begins}
			}
			sums := votesFor(tag)
			for word, weight := range weights {
				sums[word] += h.recalled * weight
			}
		})
	}
	total, tags := float32(0), make([]calling.Tag, len(s.Tokens))
	w.eachForm(h, func(symbols []string, sources []int, weight float32) {
		clear(tags)
		node, from := "", 0
		for i := 2; i < len(symbols); i++ {
			slot, _ := calls.SlotOf(node)
			if value, ok := calls.ValueOf(symbols[i]); ok && symbols[1] == head {
				votes.Values[calling.Constant{Slot: slot, Value: value}] += weight
			} else if symbols[i-1] == notation.Open {
				node = symbols[i]
			} else if sources != nil && slot != "" {
				if word := h.reading.Source(symbols[i], sources[i], from); word >= 0 {
					tags[word], from = calling.Tag{Symbol: node, Begins: symbols[i-1] == node}, word+1
				}
			}
		}
		for word := 0; sources != nil && word < len(tags); word++ {
			votesFor(tags[word])[word] += weight
		}
		if symbols[1] == head {
			total += weight
		}
	})
	for constant := range votes.Values {
		votes.Values[constant] /= max(total, 0.5)
	}
	return votes
}

// Embed implements calling.Witness.
func (w *witness) Embed(texts []string) [][]float32 {
	vectors, err := w.parser.engine.reader.Embed(texts)
	w.err = errors.Join(w.err, err)
	return vectors
}

// evidence returns the examples that spoke for a command's tool, the weightiest first.
func (w *witness) evidence(c calling.Command) (examples []decoder.Evidence) {
	for _, vote := range w.heard[c.Sentence].roots {
		if symbols := w.symbols(vote.Symbols); vote.Weight > 0 && vote.Example >= 0 && len(symbols) > 1 && symbols[1] == c.Head {
			examples = append(examples, vote.Evidence)
		}
	}
	slices.SortStableFunc(examples, func(a, b decoder.Evidence) int { return cmp.Compare(b.Weight, a.Weight) })
	return examples
}
