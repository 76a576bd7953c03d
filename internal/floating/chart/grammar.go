package chart

import (
	"hash/fnv"
	"slices"

	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
)

type ruleKind byte

const (
	constantRule ruleKind = iota
	typeRule
	unionRule
	intersectRule
	joinRule
	projectRule
	compareRule
	argmaxRule
	argminRule
	callRule
	answerRule
	countRule
	sumRule
)

// treeNodes is what each kind of rule adds to the size of the formula's tree.
var treeNodes = [...]uint8{
	constantRule: 1, typeRule: 3, unionRule: 1, intersectRule: 1, joinRule: 3, projectRule: 2, compareRule: 5,
	argmaxRule: 5, argminRule: 5, callRule: 3, answerRule: 0, countRule: 1, sumRule: 1,
}

// rule is a rule of the grammar with its floating leaf or its constant filled in.
type rule struct {
	kind       ruleKind
	text       string // how it is written in a form
	relation   *kb.Relation
	comparator kb.Comparator
	constant   kb.Node
	method     int32
	tokens     uint64 // a bit for each token of its anchor

	number     int
	hash       uint64
	predicates []*predicate
	mentioned  uint64 // the bits of its predicates that the sentence names
}

// grammar holds the rules that a sentence and a graph allow, and their features.
type grammar struct {
	featurizer
	rules []*rule

	constants, types, calls []*rule
	union, intersect        *rule
	valueJoins, comparisons []*rule // from values to a set
	projections             []*rule // from a set to values
	steps                   []*rule // from a set to a set
	superlatives, answers   []*rule
}

func newGrammar(tokens []english.Token, graph *kb.Graph, v *learn.Vocabulary, options Options, isQuestion bool) *grammar {
	g := &grammar{featurizer: newFeaturizer(tokens, v, options)}
	g.addConstants(tokens, graph)
	for _, t := range graph.Types {
		g.types = append(g.types, g.add(rule{kind: typeRule, text: string(t)},
			g.predicate(typeKind, string(t), english.Identifier(string(t))), g.predicate(relationKind, "type")))
	}
	g.union = g.add(rule{kind: unionRule, text: "∪"}, g.keyword("or"))
	g.intersect = g.add(rule{kind: intersectRule, text: "∩"}, g.keyword("and"))
	for _, r := range graph.Relations {
		if r.Facet == "" {
			g.addRelation(r)
		}
	}
	if isQuestion {
		g.answers = []*rule{
			g.add(rule{kind: answerRule}),
			g.add(rule{kind: countRule, text: "count"}, g.keyword("count")),
			g.add(rule{kind: sumRule, text: "sum"}, g.keyword("sum")),
		}
	}
	for i, method := range graph.App.Methods {
		names := [][]english.Token{english.Identifier(method.Name)}
		for _, phrase := range method.Phrases {
			if !options.Plain {
				names = append(names, english.Tokenize(phrase))
			}
		}
		g.calls = append(g.calls, g.add(rule{kind: callRule, text: method.Name, method: int32(i)},
			g.predicate(methodKind, graph.App.Name+"."+method.Name, names...), g.keyword("call")))
	}
	return g
}

func (g *grammar) add(r rule, predicates ...*predicate) *rule {
	hash := fnv.New64a()
	_, _ = hash.Write(append([]byte(r.text), byte(r.kind), byte(r.comparator)))
	r.number, r.hash, r.predicates = len(g.rules), hash.Sum64()+r.tokens, predicates
	for _, p := range predicates {
		r.mentioned |= p.bit
	}
	g.rules = append(g.rules, &r)
	return &r
}

// addConstants takes the anchors within the first 64 tokens that have one.
func (g *grammar) addConstants(tokens []english.Token, graph *kb.Graph) {
	var anchored []int
	for _, a := range findAnchors(tokens, graph) {
		r := rule{kind: constantRule, text: a.node.String(), constant: a.node}
		for i := a.start; i < a.end; i++ {
			if !slices.Contains(anchored, i) {
				anchored = append(anchored, i)
			}
			r.tokens |= 1 << slices.Index(anchored, i)
		}
		if len(anchored) > 64 {
			return
		}
		predicates := []*predicate{g.predicate(valueKind, r.text, tokens[a.start:a.end])}
		if kb.Ordered(a.node.Sort) {
			predicates = append(predicates, g.keyword(string(a.node.Sort)))
		}
		g.constants = append(g.constants, g.add(r, predicates...))
	}
}

func (g *grammar) addRelation(r *kb.Relation) {
	var names [][]english.Token
	if r.Owner != "" {
		names = append(names, english.Identifier(r.Property))
	}
	forward := g.predicate(relationKind, r.Name, names...)
	// Every rule but projection uses R[r], which counts in both directions.
	inverted := []*predicate{forward, g.predicate(relationKind, "!"+r.Name, names...), g.keyword("inverse")}
	with := func(kind ruleKind, c kb.Comparator, more ...*predicate) *rule {
		return g.add(rule{kind: kind, text: r.Name, relation: r, comparator: c}, append(more, inverted...)...)
	}
	join, project := with(joinRule, 0), g.add(rule{kind: projectRule, text: r.Name, relation: r}, forward)
	if r.ToEntities {
		g.steps = append(g.steps, join, project)
		return
	}
	g.valueJoins, g.projections = append(g.valueJoins, join), append(g.projections, project)
	for c := kb.Less; c <= kb.Unequal; c++ {
		if c == kb.Unequal || kb.Ordered(r.Range) {
			g.comparisons = append(g.comparisons, with(compareRule, c, g.predicate(relationKind, c.String())))
		}
	}
	if kb.Ordered(r.Range) {
		g.superlatives = append(g.superlatives, with(argmaxRule, 0, g.keyword("argmax")), with(argminRule, 0, g.keyword("argmin")))
	}
}
