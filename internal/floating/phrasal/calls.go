package phrasal

import (
	"slices"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
)

// maxCalls is the most calls that one reading makes, with one for each entity.
const maxCalls = 100

// call is a complete hypothesis whose arguments fit.
type call struct {
	*hypothesis
	kb.Call                  // with every subject, and without the arguments that depend on them
	calls          []kb.Call // as they are made
	score          float64   // all but that of its effect
	outcome        *kb.Outcome
	sizeFeatures   learn.Features
	effectFeatures learn.Features
}

// complete tries the calls that the hypotheses make.
func (p *Problem) complete(beam []*hypothesis, w *learn.Weights) []*call {
	var calls []*call
	for _, h := range beam {
		c := &call{hypothesis: h, Call: kb.Call{Method: int32(h.method.number)}}
		if !p.fillArguments(c) || !p.distribute(c) {
			continue
		}
		if c.outcome = p.Try(c.calls...); c.outcome.Effect.Kind == kb.Unknown && p.isDone(c) {
			c.outcome = &kb.Outcome{Fingerprint: c.outcome.Fingerprint}
		}
		c.sizeFeatures = p.sizeFeatures(c)
		if c.score = h.score + w.Score(c.sizeFeatures); c.outcome.Useful() {
			c.effectFeatures = p.effectFeatures(c)
		}
		calls = append(calls, c)
	}
	return calls
}

func (p *Problem) fillArguments(c *call) bool {
	f := c.method
	for i, param := range f.params {
		arg := c.args[i]
		switch {
		case arg.value != nil && arg.value.update != nil:
			continue
		case arg.value != nil:
			c.Args[i] = arg.value.values
		case arg.kept == nil && f.implied[i] != kb.Empty:
			c.Args[i] = f.implied[i]
		case arg.excepted != nil:
			c.Args[i] = p.Minus(arg.kept.within(f.all[i]), arg.excepted.total)
		default:
			c.Args[i] = arg.kept.within(f.all[i])
		}
		if i == f.subject && p.Size(c.Args[i]) > 1 && (p.number != "one" || p.Size(c.Args[i]) <= arg.kept.named()) {
			continue // distribute will see to it
		}
		if !p.Fits(c.Args[i], param) {
			return false
		}
	}
	return true
}

// distribute makes a call for each subject where the method takes only one, or
// where their arguments differ, as after "raise them by 10%".
func (p *Problem) distribute(c *call) bool {
	f := c.method
	updates := slices.ContainsFunc(c.args[:], func(a argument) bool { return a.value != nil && a.value.update != nil })
	if f.subject < 0 {
		made, ok := p.updated(c, c.Call, p.State.Root)
		c.calls = []kb.Call{made}
		return ok
	}
	if !updates && p.Fits(c.Args[f.subject], f.params[f.subject]) {
		c.calls = []kb.Call{c.Call}
		return true
	}
	_, takesSet := f.params[f.subject].Element()
	for member := range p.Members(c.Args[f.subject]) {
		made, ok := p.updated(c, c.Call, p.Entities[member].Props)
		made.Args[f.subject] = p.Constant(p.Node(member))
		i := slices.IndexFunc(c.calls, func(other kb.Call) bool {
			other.Args[f.subject] = made.Args[f.subject]
			return takesSet && other == made
		})
		if i >= 0 {
			c.calls[i].Args[f.subject] = p.Union(c.calls[i].Args[f.subject], made.Args[f.subject])
		} else if c.calls = append(c.calls, made); !ok || len(c.calls) > maxCalls {
			return false
		}
	}
	return true
}

// updated fills in the arguments that depend on the properties of a subject.
func (p *Problem) updated(c *call, made kb.Call, props world.Props) (kb.Call, bool) {
	for i, param := range c.method.params {
		if sn := c.args[i].value; sn != nil && sn.update != nil {
			value, ok := sn.update.apply(props[c.method.targets[i].property])
			if !ok {
				return made, false
			}
			if made.Args[i] = p.Constant(kb.NodeOf(value, param)); !p.Fits(made.Args[i], param) {
				return made, false
			}
		}
	}
	return made, true
}
