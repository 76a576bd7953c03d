package decoder

import (
	"math"
	"slices"

	"github.com/purport/purport/internal/engine/layout"
	"github.com/purport/purport/internal/language/vocab"
)

// A search is a beam search, which with a beam of one is greedy.
type search struct {
	// score returns a row of probabilities, one for each symbol, for each hypothesis.
	score func(*step) []float32

	*Input
	Options
	step        step
	moves       []move  // of all hypotheses
	constrained []State // of all hypotheses, one for each constraint
	live, next  []hypothesis
	candidates  []candidate
}

// A move is one predicted symbol. Hypotheses share their earlier moves.
type move struct {
	before      int32
	symbol      int32
	state       int32
	source      int
	probability float32
}

type hypothesis struct {
	logProbability float64
	last           int32 // its latest move, or -1
	input, state   int32
	position       int
	constrained    int     // where its constraints' states start
	parent         int32   // tree: the state that the node started from
	waiting        []int32 // tree: those of the nodes yet to be decoded
}

type candidate struct {
	from           int
	symbol         int32
	probability    float32
	logProbability float64
}

// A network keeps every state of a search. Past wideStates, which the widest beam
// reaches only after 256 symbols, the search goes on with at most narrowBeam.
const wideStates, narrowBeam = 1 << 16, 10

// run is Decoder.Decode. It drops a hypothesis that can
// neither enter the best wanted nor end within the margin.
func (s *search) run(in *Input, o Options) []Form {
	s.Input, s.Options, s.moves, s.constrained = in, o, s.moves[:0], s.constrained[:0]
	for _, c := range in.Constraints {
		s.constrained = append(s.constrained, c.Start())
	}
	s.live = append(s.live[:0], hypothesis{last: -1, input: vocab.Start, position: -1})
	var done []hypothesis
	for states := int32(1); len(s.live) > 0; {
		s.choose(s.score(s.nextStep()))
		if states > wideStates {
			s.candidates = s.candidates[:min(len(s.candidates), narrowBeam)]
		}
		s.next = s.next[:0]
		for _, c := range s.candidates {
			h, finished := s.extend(c, states+int32(c.from))
			if !finished {
				s.next = append(s.next, h)
				continue
			}
			at := len(done)
			for at > 0 && done[at-1].logProbability < h.logProbability {
				at--
			}
			done = slices.Insert(done, at, h)
		}
		states += int32(len(s.live))
		s.live, s.next = s.next, s.live
		for len(s.live) > 0 && s.hopeless(len(s.live)-1, done) {
			s.live = s.live[:len(s.live)-1]
		}
	}
	forms := make([]Form, min(len(done), s.Beam))
	for i := range forms {
		forms[i] = s.form(done[i])
	}
	return forms
}

// hopeless relies on both lists being in order, and on probabilities only falling.
// With a margin it also drops what trails the leader that far, which lets an easy
// sentence go through with one hypothesis.
func (s *search) hopeless(i int, done []hypothesis) bool {
	score := s.live[i].logProbability
	if len(done) >= s.Wanted && !(score > min(done[s.Wanted-1].logProbability, done[0].logProbability-s.Margin)) {
		return true
	}
	return s.Margin > 0 && i+len(done) >= s.Wanted && score < s.live[0].logProbability-s.Margin
}

func (s *search) nextStep() *step {
	step := &s.step
	step.Inputs, step.States, step.Parents, step.Positions = step.Inputs[:0], step.States[:0], step.Parents[:0], step.Positions[:0]
	for i := range s.live {
		h := &s.live[i]
		step.Inputs, step.States = append(step.Inputs, h.input), append(step.States, h.state)
		step.Parents, step.Positions = append(step.Parents, h.parent), append(step.Positions, h.position)
	}
	return step
}

// choose keeps the Beam best continuations that the constraints permit, in order.
func (s *search) choose(probabilities []float32) {
	s.candidates = s.candidates[:0]
	for from := range s.live {
		h := &s.live[from]
		floor := s.floor(h)
		for symbol, p := range probabilities[from*s.Symbols:][:s.Symbols] {
			if p <= floor || !s.permits(h, int32(symbol)) {
				continue
			}
			c := candidate{from, int32(symbol), p, h.logProbability + math.Log(float64(p))}
			at := len(s.candidates)
			for at > 0 && s.candidates[at-1].logProbability < c.logProbability {
				at--
			}
			if at < s.Beam {
				s.candidates = slices.Insert(s.candidates[:min(len(s.candidates), s.Beam-1)], at, c)
				floor = s.floor(h)
			}
		}
	}
}

// floor returns a probability with which no continuation of h can enter the beam.
// It spares most symbols their logarithm.
func (s *search) floor(h *hypothesis) float32 {
	if len(s.candidates) < s.Beam {
		return -1
	}
	const rounding = 0.9999
	last := &s.candidates[s.Beam-1]
	if &s.live[last.from] == h {
		return last.probability
	}
	return float32(rounding * math.Exp(last.logProbability-h.logProbability))
}

func (s *search) permits(h *hypothesis, symbol int32) bool {
	for i, c := range s.Constraints {
		if !c.Permits(s.constrained[h.constrained+i], symbol) {
			return false
		}
	}
	return true
}

// extend applies a candidate, whose step yielded the given state.
func (s *search) extend(c candidate, state int32) (h hypothesis, finished bool) {
	h = s.live[c.from]
	for i, constraint := range s.Constraints {
		s.constrained = append(s.constrained, constraint.Next(s.constrained[h.constrained+i], c.symbol))
	}
	h.constrained = len(s.constrained) - len(s.Constraints)
	source := -1
	if len(s.Copies) > 0 {
		if source = layout.Locate(s.Copies, c.symbol, h.position); source >= 0 {
			h.position = source
		}
	}
	s.moves = append(s.moves, move{h.last, c.symbol, state, source, c.probability})
	h.last, h.logProbability, h.input, h.state = int32(len(s.moves)-1), c.logProbability, c.symbol, state
	switch {
	case c.symbol == vocab.Nonterminal:
		h.waiting = append(slices.Clip(h.waiting), state)
	case c.symbol == vocab.End && len(h.waiting) == 0:
		return h, true
	case c.symbol == vocab.End:
		h.input, h.state, h.parent, h.waiting = vocab.Open, h.waiting[0], h.waiting[0], h.waiting[1:]
	}
	return h, false
}

// form spells a finished hypothesis with brackets. In a tree, a node's <n> becomes
// its opening bracket and its </s> the closing one.
func (s *search) form(h hypothesis) Form {
	var moves []move
	for i := h.last; i >= 0; i = s.moves[i].before {
		moves = append(moves, s.moves[i])
	}
	slices.Reverse(moves)
	starts, children := []int{0}, make([]int, len(moves)) // of each node; of each <n>
	nodes := 0
	for i, m := range moves {
		switch m.symbol {
		case vocab.End:
			starts = append(starts, i+1)
		case vocab.Nonterminal:
			nodes++
			children[i] = nodes
		}
	}
	n := len(moves)
	f := Form{
		Symbols: make([]int32, 0, n), Sources: make([]int, 0, n), Probabilities: make([]float32, 0, n),
		LogProbability: h.logProbability, states: make([]int32, 0, n),
	}
	write := func(symbol int32, m move) {
		f.Symbols, f.Sources = append(f.Symbols, symbol), append(f.Sources, m.source)
		f.states, f.Probabilities = append(f.states, m.state), append(f.Probabilities, m.probability)
	}
	var spell func(node int)
	spell = func(node int) {
		for i := starts[node]; i < starts[node+1]; i++ {
			switch m := moves[i]; {
			case m.symbol != vocab.End && moves[i+1].symbol == vocab.Nonterminal:
				i++
				if write(vocab.Open, moves[i]); m.symbol != vocab.Close {
					write(m.symbol, m)
				}
				spell(children[i])
			case m.symbol != vocab.End:
				write(m.symbol, m)
			case node > 0:
				write(vocab.Close, m)
			}
		}
	}
	spell(0)
	return f
}
