package floating

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
	"github.com/purport/purport/internal/floating/phrasal"
	"github.com/purport/purport/internal/language/doubt"
)

const (
	// maxCandidates is the most readings that a doubt lists.
	maxCandidates = 3
	// maxClauses is the most instructions that "and" and "then" may join.
	maxClauses = 8
)

// turn is an instruction with all that it is read against.
type turn struct {
	app      *world.Application
	state    world.State
	tokens   []english.Token
	occasion phrasal.Occasion
	desired  [32]byte // the fingerprint of the right outcome, if that is known
}

// understanding is what a model makes of a turn.
type understanding struct {
	calls      []Call // the best reading, even if it is doubted
	confidence float64
	unused     []string
	doubts     []doubt.Doubt
	candidates []Call // the first call of each of the best readings
	credit     float64
	reachable  bool
	problem    learn.Problem
}

func (m *Model) understand(ctx context.Context, t turn) (understanding, error) {
	var embedErr error
	if m.vectors != nil {
		t.occasion.Embed = func(texts []string) (vectors [][]float32) {
			if embedErr == nil {
				vectors, embedErr = m.vectors.of(ctx, texts)
			}
			return vectors
		}
	}
	if t.occasion.Now.IsZero() {
		t.occasion.Now = time.Now()
	}
	whole, err := m.understandClause(t)
	if p, isPhrasal := whole.problem.(*phrasal.Problem); err == nil && isPhrasal && whole.doubts != nil {
		whole, err = m.understandParts(ctx, t, p, whole)
	}
	if embedErr != nil {
		return understanding{}, fmt.Errorf("the encoder failed: %w", embedErr)
	}
	return whole, err
}

// understandParts tries an instruction that is doubted as a whole as several.
func (m *Model) understandParts(ctx context.Context, t turn, p *phrasal.Problem, whole understanding) (understanding, error) {
	for i, clauses := range p.Splits() {
		if len(clauses) < 2 || len(clauses) > maxClauses {
			continue
		}
		parts, err := m.understandClauses(ctx, t, clauses)
		switch {
		case err != nil:
			return understanding{}, err
		case parts.doubts == nil && parts.calls != nil:
			return parts, nil
		case i == 0: // its clauses have verbs of their own, so their doubts say more
			whole.doubts = parts.doubts
		}
	}
	return whole, nil
}

// understandClauses reads each clause against the state that those before it leave.
func (m *Model) understandClauses(ctx context.Context, t turn, clauses []phrasal.Clause) (understanding, error) {
	all, initial := understanding{confidence: 1}, t.state
	for _, clause := range clauses {
		if err := ctx.Err(); err != nil {
			return understanding{}, err
		}
		t.tokens, t.occasion.Continues = clause.Tokens, clause.BorrowsVerb
		u, err := m.understandClause(t)
		if err != nil || u.doubts != nil {
			return u, err
		}
		if n := len(all.calls); clause.BorrowsVerb && !isParallel(all.calls[n-1], u.calls[0]) {
			return understanding{}, nil // "the big and red ones" is no two instructions
		}
		steps := stepsOf(t.app, u.calls)
		if after, _, _ := kb.Run(t.state, steps); after.Root != nil {
			if err := t.app.Check(after); err != nil {
				return understanding{}, fmt.Errorf("%s leaves no valid state: %w", u.calls[0], err)
			}
			t.state = after
		}
		for _, call := range u.calls {
			call.Args = kb.Rebind(call.Args, initial)
			all.calls = append(all.calls, call)
		}
		t.occasion.Previous, all.confidence, all.unused = steps, min(all.confidence, u.confidence), append(all.unused, u.unused...)
	}
	if _, fingerprint, _ := kb.Run(initial, stepsOf(t.app, all.calls)); fingerprint == t.desired {
		all.credit, all.reachable = 1, true
	}
	return all, nil
}

// isParallel reports whether two calls differ as those that share a verb do: in
// their values, or as "on" does from "off".
func isParallel(a, b Call) bool {
	if a.Method != b.Method {
		return len(a.Args) == 1 && len(b.Args) == 1
	}
	subject := slices.IndexFunc(a.Args, func(arg any) bool { return kb.Entities(arg) != nil })
	return !reflect.DeepEqual(a.Args[subject+1:], b.Args[subject+1:])
}

// stepsOf takes calls whose methods the application is known to have.
func stepsOf(app *world.Application, calls []Call) []kb.Step {
	steps := make([]kb.Step, len(calls))
	for i, call := range calls {
		method, _ := app.MethodNamed(call.Method)
		steps[i] = kb.Step{Method: &app.Methods[method], Args: call.Args}
	}
	return steps
}

func (m *Model) understandClause(t turn) (understanding, error) {
	p, caller := m.file.Options.problem(t, m.vocabulary)
	u := understanding{problem: p}
	p.Search(m.weights, func(ranking learn.Ranking) {
		u.credit, u.reachable = ranking.Credit(), ranking.Reachable()
		choices := ranking.Choices()
		if len(choices) > 1 { // the rivals that fit come first
			slices.SortStableFunc(choices[1:], func(a, b learn.Choice) int { return cmp.Compare(b.Confidence, a.Confidence) })
		}
		for i, choice := range choices[:min(len(choices), maxCandidates)] {
			reading := ranking.Read(choice.Candidate)
			var calls []Call
			for _, step := range caller.Steps(reading.Calls...) {
				calls = append(calls, Call{step.Method.Name, step.Args, reading.Form, min(1, choice.Confidence)})
			}
			if u.candidates = append(u.candidates, calls[0]); i == 0 {
				u.calls, u.confidence, u.unused, u.doubts = calls, calls[0].Confidence, reading.Unused, reading.Doubts
			}
			if u.doubts == nil && u.confidence >= doubt.ActsAt {
				return
			}
		}
	})
	switch explainer, explains := p.(*phrasal.Problem); {
	case u.calls == nil && explains:
		u.doubts = explainer.Unfit(m.weights)
	case u.calls == nil:
		u.doubts = kb.Doubt(kb.NothingToDo, "every call that its words allow fails or changes nothing")
	case u.doubts == nil && u.confidence < doubt.ActsAt:
		best, next := u.candidates[0], u.candidates[1]
		u.doubts = kb.Doubt(doubt.Ambiguous, "%s (%.2f) or %s (%.2f)", best.Form, best.Confidence, next.Form, next.Confidence)
	}
	return u, caller.Panic
}
