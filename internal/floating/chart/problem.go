// Package chart is the floating parser of Pasupat and Liang (2015) as Givoli
// and Reichart (2019) adapted it to instructions: a beam search over lambda-DCS
// forms of growing size, in which only constants are tied to words.
package chart

import (
	"encoding/binary"
	"sync"

	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
)

// Options choose a variant of the parser.
type Options struct {
	Beam int // derivations kept in each cell
	// Plain drops the size features and the methods' description phrases: the
	// paper's variants -F.
	Plain bool
	// Unfiltered keeps calls that fail or change nothing: the variants -A.
	Unfiltered bool
}

// Problem is a sentence and a knowledge graph, with all that does not depend
// on the weights worked out.
type Problem struct {
	options Options
	grammar *grammar
	graph   *kb.Graph

	// Of an instruction. The caller remembers denotations and calls from one
	// search to the next.
	mutex   sync.Mutex
	caller  *kb.Caller
	desired [32]byte

	// Of a question.
	isAnswer func([]kb.Node) bool
}

// Instruction prepares the search for a call, which is correct if it leads to
// the state with the desired fingerprint.
func Instruction(tokens []english.Token, caller *kb.Caller, desired [32]byte, v *learn.Vocabulary, options Options) *Problem {
	return &Problem{
		options: options, grammar: newGrammar(tokens, caller.Graph, v, options, false),
		graph: caller.Graph, caller: caller, desired: desired,
	}
}

// Question prepares the search for a set, its size or its sum, which is
// correct if it passes isAnswer. Here a superlative is a set like any other,
// since questions ask about its members.
func Question(tokens []english.Token, graph *kb.Graph, isAnswer func([]kb.Node) bool, v *learn.Vocabulary, options Options) *Problem {
	return &Problem{options: options, grammar: newGrammar(tokens, graph, v, options, true), graph: graph, isAnswer: isAnswer}
}

// Search implements learn.Problem.
func (p *Problem) Search(w *learn.Weights, use func(learn.Ranking)) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	s := newSearch(p, w)
	defer cellPool.Put(s.cells)
	roots := s.run()
	candidates := make([]learn.Candidate, len(roots))
	verdicts := map[kb.Set]bool{}
	for i, root := range roots {
		if p.caller == nil {
			candidates[i] = s.judgeAnswer(root, verdicts)
		} else {
			candidates[i] = s.judgeCall(root)
		}
	}
	use(learn.Ranking{
		Candidates: candidates,
		Features:   func(factors []float64, add func(learn.Features, float64)) { s.features(roots, factors, add) },
		Read:       func(i int) kb.Reading { return kb.Reading{Calls: []kb.Call{roots[i].call()}, Form: roots[i].String()} },
	})
}

func (s *search) judgeCall(root *derivation) learn.Candidate {
	outcome := s.caller.Try(root.call())
	return learn.Candidate{
		Score:   root.score,
		Result:  binary.LittleEndian.Uint64(outcome.Fingerprint[:]),
		Correct: outcome.Err == nil && outcome.Fingerprint == s.desired,
	}
}

func (s *search) judgeAnswer(root *derivation, verdicts map[kb.Set]bool) learn.Candidate {
	correct, judged := verdicts[root.set]
	if !judged {
		answer := make([]kb.Node, 0, s.x.Size(root.set))
		for member := range s.x.Members(root.set) {
			answer = append(answer, s.x.Node(member))
		}
		correct = s.isAnswer(answer)
		verdicts[root.set] = correct
	}
	return learn.Candidate{Score: root.score, Result: uint64(root.set), Correct: correct}
}
