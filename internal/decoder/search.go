package decoder

import (
	"math"
	"slices"

	"github.com/purport/purport/internal/vocab"
)

// A Search finds a sentence's likeliest forms by beam search, which with a beam
// of one is greedy. Every form that it returns is well formed.
type Search struct {
	Decoder Decoder
	Beam    int
	// Margin keeps the search going for forms within that many nats of the best.
	Margin float64
	// MaxSteps is about the longest that a form may grow. From there on, the only
	// choices are those that finish it.
	MaxSteps int
	// Allowed says which symbols, the pointer's included, this sentence may yield.
	// Brackets and reserved symbols are the search's own business.
	Allowed []bool
	Copies  []int32 // the symbol of each word, if there is a pointer
	Grammar Grammar
	// Score returns a row of len(Allowed) probabilities for each hypothesis.
	Score func(*Step) []float32

	step       Step
	moves      []move // of all hypotheses
	live, next []hypothesis
	candidates []candidate
}

// A Grammar is what all training forms had in common. The zero value forbids nothing.
type Grammar struct {
	// OneRoot says that a form is one atom or one bracket.
	OneRoot bool `json:"one_root,omitempty"`
	// Flat says that no form has a bracket.
	Flat bool `json:"flat,omitempty"`
	// KnownHeads says that a bracket starts with a symbol of the vocabulary, so that
	// the pointer cannot make a new operator of a word.
	KnownHeads bool `json:"known_heads,omitempty"`
}

// A Form is one result of a search.
type Form struct {
	Symbols []int32
	// For each symbol: the word that it repeats, or -1; the state that predicted
	// it; and its probability.
	Sources        []int
	States         []int32
	Probabilities  []float32
	LogProbability float64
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
	depth          int     // sequence: brackets that are open
	parent         int32   // tree: the state that the node started from
	waiting        []int32 // tree: those of the nodes yet to be decoded
}

type candidate struct {
	from           int
	symbol         int32
	probability    float32
	logProbability float64
}

// Run returns up to Beam forms, likeliest first, and none only if the grammar
// permits none. It drops a hypothesis
// that can neither enter the best wanted nor end within the margin.
func (s *Search) Run(wanted int) []Form {
	s.moves = s.moves[:0]
	s.live = append(s.live[:0], hypothesis{last: -1, input: vocab.Start, position: -1})
	var done []hypothesis
	for steps, states := 0, int32(1); len(s.live) > 0; steps++ {
		s.choose(s.Score(s.nextStep()), steps)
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
		for len(s.live) > 0 && s.hopeless(len(s.live)-1, done, wanted) {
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
func (s *Search) hopeless(i int, done []hypothesis, wanted int) bool {
	score := s.live[i].logProbability
	if len(done) >= wanted && !(score > min(done[wanted-1].logProbability, done[0].logProbability-s.Margin)) {
		return true
	}
	return s.Margin > 0 && i+len(done) >= wanted && score < s.live[0].logProbability-s.Margin
}

func (s *Search) nextStep() *Step {
	step := &s.step
	step.Inputs, step.States, step.Parents, step.Positions = step.Inputs[:0], step.States[:0], step.Parents[:0], step.Positions[:0]
	for i := range s.live {
		h := &s.live[i]
		step.Inputs, step.States = append(step.Inputs, s.Decoder.embeddable(h.input)), append(step.States, h.state)
		step.Parents, step.Positions = append(step.Parents, h.parent), append(step.Positions, h.position)
	}
	return step
}

// choose keeps the Beam best continuations that the grammar permits, in order.
func (s *Search) choose(probabilities []float32, steps int) {
	s.candidates = s.candidates[:0]
	for from := range s.live {
		h := &s.live[from]
		floor := s.floor(h)
		for symbol, p := range probabilities[from*len(s.Allowed):][:len(s.Allowed)] {
			if p <= floor || !s.permits(h, int32(symbol), steps) {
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
func (s *Search) floor(h *hypothesis) float32 {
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

// permits is the grammar: no empty form, balanced brackets, and an end in sight.
func (s *Search) permits(h *hypothesis, symbol int32, steps int) bool {
	growing := steps+h.depth+len(h.waiting) < max(s.MaxSteps, 1)
	nesting := growing && !s.Grammar.Flat
	complete := s.Grammar.OneRoot && steps > 0 && h.depth == 0 && h.parent == 0
	fitHead := func(head int32) bool { return !s.Grammar.KnownHeads || int(head) < s.Decoder.Symbols }
	switch tree := s.Decoder.Tree; {
	case tree && h.input == vocab.Close:
		return symbol == vocab.Nonterminal
	case symbol == vocab.Nonterminal:
		return tree && nesting && h.input > vocab.Close && fitHead(h.input)
	case symbol == vocab.End:
		return h.depth == 0 && steps > 0
	case complete || symbol < vocab.Reserved:
		return false
	case symbol == vocab.Open:
		return !tree && nesting
	case symbol == vocab.Close:
		return h.depth > 0 || tree && nesting
	default:
		return growing && s.Allowed[symbol] && (tree || h.input != vocab.Open || fitHead(symbol))
	}
}

// extend applies a candidate, whose step yielded the given state.
func (s *Search) extend(c candidate, state int32) (h hypothesis, finished bool) {
	h = s.live[c.from]
	source := -1
	if s.Decoder.Copy {
		if source = locate(s.Copies, c.symbol, h.position); source >= 0 {
			h.position = source
		}
	}
	s.moves = append(s.moves, move{h.last, c.symbol, state, source, c.probability})
	h.last, h.logProbability, h.input, h.state = int32(len(s.moves)-1), c.logProbability, c.symbol, state
	switch {
	case !s.Decoder.Tree && c.symbol != vocab.End:
		h.depth += depthChange(c.symbol)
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
func (s *Search) form(h hypothesis) Form {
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
	f := Form{make([]int32, 0, n), make([]int, 0, n), make([]int32, 0, n), make([]float32, 0, n), h.logProbability}
	write := func(symbol int32, m move) {
		f.Symbols, f.Sources = append(f.Symbols, symbol), append(f.Sources, m.source)
		f.States, f.Probabilities = append(f.States, m.state), append(f.Probabilities, m.probability)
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
