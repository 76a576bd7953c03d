// Package phrasal is the default parser of instructions. Methods, types and
// relations float, as in package chart, but it builds a form from left to
// right: each mention of a value, place or degree either joins an argument as
// a condition or is passed over. So a call can have any number of conditions,
// and its features can speak of the words around each, in terms that carry
// over to applications never seen.
package phrasal

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
)

// Problem is an instruction and a state, with all that does not depend on the
// weights remembered from one search to the next.
type Problem struct {
	*sentence
	features *learn.Vocabulary
	beam     int
	desired  [32]byte

	mutex   sync.Mutex
	sets    denotations
	methods []*method
	links   map[linkKey]learn.Features
}

// method holds what each mention can do for one of the application's methods.
type method struct {
	number   int
	params   []world.Type
	all      [world.MaxParams]kb.Set // every entity of each parameter's type
	subject  int                     // the first parameter that takes entities, or -1
	features learn.Features
	targets  [world.MaxParams]target
	implied  [world.MaxParams]kb.Set // see impliedValue
	presumed presumption
	repeats  bool       // the instruction asks for it by "too" or the like
	options  [][]option // by mention; the first passes over it
}

// option is one use of a mention.
type option struct {
	param     int
	value     *sense
	condition *condition
	excepted  bool
	features  learn.Features
}

// Instruction prepares the search for a call, which is correct if it leads to
// the state with the desired fingerprint.
func Instruction(tokens []english.Token, caller *kb.Caller, occasion Occasion, desired [32]byte, v *learn.Vocabulary, beam int) *Problem {
	p := &Problem{
		sentence: newSentence(tokens, caller, occasion), features: v, beam: beam, desired: desired,
		sets: denotations{caller.Executor, map[rankKey]kb.Set{}}, links: map[linkKey]learn.Features{},
	}
	conditions := map[world.Type][][]*condition{}
	for number, declared := range p.App.Methods {
		f := &method{number: number, params: declared.Params, subject: -1}
		for i, param := range f.params {
			t, _ := param.Element()
			if !p.isEntity(t) {
				continue
			}
			if f.all[i] = p.All(t); f.subject < 0 {
				f.subject = i
			}
			if conditions[t] == nil {
				paths := p.paths(t)
				for _, m := range p.mentions {
					conditions[t] = append(conditions[t], p.conditions(m, paths))
				}
			}
		}
		f.repeats, f.presumed = p.repeats(f), p.presume(f)
		for i := range f.params {
			if i != f.subject {
				f.targets[i] = p.findTarget(f, i)
				f.implied[i] = p.impliedValue(f, i)
			}
		}
		p.methods = append(p.methods, f)
	}
	for _, f := range p.methods {
		p.describeMethod(f)
		for _, m := range p.mentions {
			f.options = append(f.options, p.options(f, m, conditions))
		}
	}
	return p
}

func (s *sentence) isEntity(t world.Type) bool {
	_, found := s.App.Entities[t]
	return found
}

func (p *Problem) options(f *method, m *mention, conditions map[world.Type][][]*condition) []option {
	options := []option{{param: -1, features: p.skipFeatures(f, m)}}
	for i, param := range f.params {
		t, _ := param.Element()
		if !p.isEntity(t) {
			for _, value := range p.values(f, i, m) {
				options = append(options, option{param: i, value: value, features: p.valueFeatures(f, m, value)})
			}
			continue
		}
		for _, c := range conditions[t][m.number] {
			o := option{param: i, condition: c}
			if o.features = p.conditionFeatures(f, m, o); !m.negated {
				options = append(options, o)
			}
			if m.excepted {
				o.excepted = true
				o.features = p.conditionFeatures(f, m, o)
				options = append(options, o)
			}
		}
	}
	return options
}

// A candidate that misfits the words loses misfitCost, so that one which fits
// wins a close contest but is never a fallback. Those that trail the best by
// more than farBehind are not worth judging.
const misfitCost, farBehind = 1.5, 7

// Search implements learn.Problem.
func (p *Problem) Search(w *learn.Weights, use func(learn.Ranking)) {
	p.rank(w, isBlocked, func(r learn.Ranking, calls []*call) {
		best := math.Inf(-1)
		for _, c := range r.Candidates {
			best = max(best, c.Score)
		}
		for i := range r.Candidates {
			c := &r.Candidates[i]
			if c.Misfit = c.Score < best-farBehind || p.misfits(calls[i], w) != nil; c.Misfit {
				c.Score -= misfitCost
			}
		}
		use(r)
	})
}

func isBlocked(c *call) bool { return !c.outcome.Useful() }

// exercise is a problem for training, whose candidates are not judged.
type exercise struct {
	*Problem
	drops func(*call) bool
}

func (e exercise) Search(w *learn.Weights, use func(learn.Ranking)) {
	e.rank(w, e.drops, func(r learn.Ranking, _ []*call) { use(r) })
}

func (p *Problem) rank(w *learn.Weights, drops func(*call) bool, use func(learn.Ranking, []*call)) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	all := p.complete(p.search(w), w)
	calls := slices.DeleteFunc(slices.Clone(all), drops)
	ranking := learn.Ranking{Pooled: true}
	ranking.Read = func(i int) kb.Reading { return p.read(calls[i], all, w) }
	for _, c := range calls {
		ranking.Candidates = append(ranking.Candidates, learn.Candidate{
			Score:   c.score + w.Score(c.effectFeatures),
			Result:  binary.LittleEndian.Uint64(c.outcome.Fingerprint[:]),
			Correct: c.outcome.Useful() && c.outcome.Fingerprint == p.desired,
		})
	}
	ranking.Features = func(factors []float64, add func(learn.Features, float64)) {
		for i, c := range calls {
			add(c.effectFeatures, factors[i])
			add(c.sizeFeatures, factors[i])
			for h := c.hypothesis; h != nil; h = h.parent {
				add(h.features, factors[i])
				add(h.linkFeatures, factors[i])
			}
		}
	}
	use(ranking, calls)
}
