package chart

import (
	"slices"
	"sync"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
)

// maxSize is the most rule applications in a derivation. A constant has size 0
// and a floating leaf 1, and a rule with k children adds k to their sum. So
// every set or list of values has size 1, 4, 7 and so on: 3·depth + 1, where
// depth counts its rules that have children.
const (
	maxSize  = 15
	maxDepth = (maxSize - 2) / 3
)

// cells is the chart: sets and values by depth, and roots by size.
type cells struct {
	sets, values [maxDepth + 1]cell
	roots        [maxSize + 1]cell
}

var cellPool = sync.Pool{New: func() any { return new(cells) }}

// search fills one chart.
type search struct {
	*Problem
	*grammar
	*cells
	x      *kb.Executor
	scores scores
}

func newSearch(p *Problem, w *learn.Weights) *search {
	s := &search{Problem: p, grammar: p.grammar, cells: cellPool.Get().(*cells), scores: p.grammar.score(w)}
	if p.caller != nil {
		s.x = p.caller.Executor
	} else {
		s.x = kb.NewExecutor(p.graph) // a large graph's denotations are too many to keep
	}
	for _, row := range [][]cell{s.sets[:], s.values[:], s.roots[:]} {
		for i := range row {
			row[i].reset(p.options.Beam)
		}
	}
	return s
}

// run returns the roots of every size.
func (s *search) run() []*derivation {
	deepest := maxDepth
	if s.caller != nil {
		deepest-- // a call adds 4 to the size of its one argument
	}
	var arguments [][]*derivation
	for depth := 0; depth <= deepest; depth++ {
		s.fill(depth)
		merged := slices.Concat(s.sets[depth].best, s.values[depth].best)
		slices.SortFunc(merged, bestFirst)
		arguments = append(arguments, merged[:min(len(merged), s.options.Beam)])
	}
	for _, r := range s.answers {
		for depth, candidates := range arguments {
			for _, d := range candidates {
				s.offer(&s.roots[3*depth+2], r, d, nil)
			}
		}
	}
	for _, r := range s.calls {
		s.offerCalls(r, arguments)
	}
	var roots []*derivation
	for i := range s.roots {
		roots = append(roots, s.roots[i].best...)
	}
	return roots
}

func (s *search) fill(depth int) {
	sets, values := &s.sets[depth], &s.values[depth]
	defer sets.close()
	defer values.close()
	if depth == 0 {
		for _, r := range s.constants {
			s.offer(values, r, nil, nil)
		}
		for _, r := range s.types {
			s.offer(sets, r, nil, nil)
		}
		return
	}
	smallerSets, smallerValues := s.sets[depth-1].best, s.values[depth-1].best
	s.extend(sets, s.valueJoins, smallerValues)
	s.extend(sets, s.comparisons, smallerValues)
	s.extend(sets, s.steps, smallerSets)
	s.extend(values, s.projections, smallerSets)
	if s.caller != nil {
		s.extend(values, s.superlatives, smallerSets)
	} else {
		s.extend(sets, s.superlatives, smallerSets)
	}
	for left, right := 0, depth-1; left <= right; left, right = left+1, right-1 {
		s.merge(sets, s.intersect, &s.sets[left], &s.sets[right])
		s.merge(sets, s.union, &s.sets[left], &s.sets[right])
		s.merge(values, s.union, &s.values[left], &s.values[right])
	}
}

// extend applies rules of one child. As children come best first, it stops at
// the first that is too poor.
func (s *search) extend(c *cell, rules []*rule, children []*derivation) {
	for _, r := range rules {
		for _, child := range children {
			if c.excludes(s.scores.rule[r.number] + child.score) {
				break
			}
			if !s.prunes(r, child) {
				s.offer(c, r, child, nil)
			}
		}
	}
}

func (s *search) prunes(r *rule, child *derivation) bool {
	if r.kind == argmaxRule || r.kind == argminRule {
		return child.superlative || s.x.Size(child.set) < 2
	}
	if r.relation.Name == kb.Next && (child.rule.relation == r.relation || s.x.Size(child.set) > 1) {
		return true
	}
	inner := child.rule.kind
	return child.rule.relation == r.relation && (r.kind == joinRule && inner == projectRule || r.kind == projectRule && inner == joinRule)
}

// merge unites or intersects each pair of derivations, in one order only.
func (s *search) merge(c *cell, r *rule, lefts, rights *cell) {
	for i, left := range lefts.best {
		partners := rights.best
		if lefts == rights {
			partners = partners[i+1:]
		}
		for _, right := range partners {
			if c.excludes(s.scores.rule[r.number] + left.score + right.score) {
				break
			}
			if compatible(left, right) && s.x.Sort(left.set) == s.x.Sort(right.set) && !sameConstant(left, right) {
				s.offer(c, r, left, right)
			}
		}
	}
}

func compatible(a, b *derivation) bool {
	return a.tokens&b.tokens == 0 && (!a.superlative || !b.superlative)
}

// sameConstant reports whether two derivations are one form that two spans of
// the sentence anchor.
func sameConstant(a, b *derivation) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.set == b.set && a.rule.kind == b.rule.kind && a.rule.comparator == b.rule.comparator &&
		a.rule.text == b.rule.text && sameConstant(a.left, b.left) && sameConstant(a.right, b.right)
}

// offerCalls applies a method of up to two parameters to all arguments that fit.
func (s *search) offerCalls(r *rule, arguments [][]*derivation) {
	fitting := func(depth int, param world.Type) []*derivation {
		return slices.DeleteFunc(slices.Clone(arguments[depth]), func(d *derivation) bool { return !s.x.Fits(d.set, param) })
	}
	switch params := s.graph.App.Methods[r.method].Params; len(params) {
	case 0:
		s.offer(&s.roots[2], r, nil, nil)
	case 1:
		for depth := range arguments {
			for _, d := range fitting(depth, params[0]) {
				s.offer(&s.roots[3*depth+5], r, d, nil)
			}
		}
	case 2:
		for first := range arguments {
			for second := 0; 3*(first+second)+8 <= maxSize; second++ {
				s.offerPairs(&s.roots[3*(first+second)+8], r, fitting(first, params[0]), fitting(second, params[1]))
			}
		}
	}
}

func (s *search) offerPairs(c *cell, r *rule, lefts, rights []*derivation) {
	for _, left := range lefts {
		for _, right := range rights {
			if compatible(left, right) {
				s.offer(c, r, left, right)
			}
		}
	}
}

// offer builds a derivation and adds it to a cell. It executes only those that
// score high enough to enter, which keeps the same ones as executing all.
func (s *search) offer(c *cell, r *rule, left, right *derivation) {
	d := derivation{
		score: s.scores.rule[r.number], hash: r.hash, tokens: r.tokens, mentioned: r.mentioned, rule: r,
		left: left, right: right, nodes: treeNodes[r.kind], superlative: r.kind == argmaxRule || r.kind == argminRule,
	}
	d.absorb(left)
	d.absorb(right)
	if r.kind >= callRule {
		d.score += s.scores.ofRoot(&d)
	}
	if !c.admits(&d) {
		return
	}
	if r.kind == callRule {
		if s.options.Unfiltered || s.caller.Try(d.call()).Useful() {
			c.add(&d)
		}
	} else if d.set = s.execute(&d); d.set != kb.Empty {
		c.add(&d)
	}
}

func (s *search) execute(d *derivation) kb.Set {
	switch x, r := s.x, d.rule; r.kind {
	case constantRule:
		return x.Constant(r.constant)
	case typeRule:
		return x.All(world.Type(r.text))
	case unionRule:
		return x.Union(d.left.set, d.right.set)
	case intersectRule:
		return x.Intersect(d.left.set, d.right.set)
	case joinRule:
		return x.Join(r.relation, d.left.set)
	case projectRule:
		return x.Project(r.relation, d.left.set)
	case compareRule:
		return x.Compare(r.relation, r.comparator, d.left.set)
	case argmaxRule, argminRule:
		return x.Superlative(d.left.set, r.relation, r.kind == argmaxRule)
	case countRule:
		return x.Count(d.left.set)
	case sumRule:
		return x.Sum(d.left.set)
	default:
		return d.left.set
	}
}
