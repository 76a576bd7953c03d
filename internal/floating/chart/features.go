package chart

import (
	"slices"
	"strconv"
	"strings"

	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/learn"
)

// The kinds of predicates.
const (
	methodKind   = "method"
	relationKind = "relation"
	typeKind     = "type"
	valueKind    = "value"
	keywordKind  = "keyword"
)

// maxTreeNodes is above the size of any formula's tree.
const maxTreeNodes = 32

// predicate is a symbol of logical forms. All features but those of size
// depend only on how often each predicate occurs in a form.
type predicate struct {
	number  int
	present learn.Features // for each occurrence
	missing learn.Features // for a root that lacks it
	bit     uint64         // set if it has the latter
}

// phrase is a span of one to three tokens.
type phrase struct {
	lemmas, normal, parts string
}

type featurizer struct {
	vocabulary *learn.Vocabulary
	phrases    []phrase
	predicates []*predicate
	byName     map[string]*predicate
	missable   []*predicate   // the owners of the bits, in order
	sizes      learn.Features // the features "size > 2", "size > 3" and so on
	sizeEnds   [maxTreeNodes]int
}

func newFeaturizer(tokens []english.Token, v *learn.Vocabulary, options Options) featurizer {
	f := featurizer{vocabulary: v, byName: map[string]*predicate{}}
	for start := range tokens {
		var lemmas []string
		var parts []byte
		for end := start + 1; end <= min(len(tokens), start+3); end++ {
			lemmas, parts = append(lemmas, tokens[end-1].Lemma), append(parts, byte(tokens[end-1].Part))
			p := phrase{strings.Join(lemmas, "_"), english.Normal(tokens[start:end]), string(parts)}
			if p.normal != "" && !slices.ContainsFunc(f.phrases, func(q phrase) bool { return q.normal == p.normal }) {
				f.phrases = append(f.phrases, p)
			}
		}
	}
	for size := 3; size < maxTreeNodes && !options.Plain; size++ {
		f.sizes = v.Add(f.sizes, "size >", strconv.Itoa(size-1))
		f.sizeEnds[size] = len(f.sizes)
	}
	return f
}

// sizeFeatures returns the features of a formula whose tree has so many nodes.
func (f *featurizer) sizeFeatures(nodes uint8) learn.Features { return f.sizes[:f.sizeEnds[nodes]] }

func (f *featurizer) keyword(name string) *predicate { return f.predicate(keywordKind, name) }

// predicate returns the predicate with an identifier, which phrases can match
// by any of its names.
func (f *featurizer) predicate(kind, identifier string, names ...[]english.Token) *predicate {
	key := kind + ":" + identifier
	if p := f.byName[key]; p != nil {
		return p
	}
	p := &predicate{number: len(f.predicates)}
	f.predicates, f.byName[key] = append(f.predicates, p), p
	var normals []string
	for _, name := range names {
		normals = append(normals, english.Normal(name))
	}
	slices.Sort(normals)
	normals = slices.Compact(normals)
	v := f.vocabulary
	for _, phrase := range f.phrases {
		if len(phrase.parts) <= 2 {
			p.present = v.Add(p.present, "lexical", phrase.lemmas, key)
			if kind != keywordKind {
				p.present = v.Add(p.present, "lexical", phrase.lemmas, kind)
			}
		}
		for _, name := range normals {
			if m := match(phrase.normal, name); m != "" {
				p.present = v.Add(v.Add(p.present, "match", m), "match", m, kind)
				p.present = v.Add(v.Add(p.present, "match", m, phrase.parts), "match", m, phrase.parts, kind)
			}
		}
		if kind != typeKind && !strings.HasPrefix(identifier, "!") && slices.Contains(normals, phrase.normal) {
			p.missing = v.Add(p.missing, "missing", kind)
		}
	}
	if len(p.missing) > 0 && len(f.missable) < 64 {
		p.bit = 1 << len(f.missable)
		f.missable = append(f.missable, p)
	}
	return p
}

// match names the first way in which a phrase matches a name, if any.
func match(phrase, name string) string {
	switch {
	case name == "":
		return ""
	case phrase == name:
		return "equal"
	case strings.HasPrefix(name, phrase):
		return "phrase-begins"
	case strings.HasSuffix(name, phrase):
		return "phrase-ends"
	case strings.HasPrefix(phrase, name):
		return "name-begins"
	case strings.HasSuffix(phrase, name):
		return "name-ends"
	}
	return ""
}

// scores holds the sums of weights that a search adds up.
type scores struct {
	rule    []float64
	missing []float64 // by the place of a predicate's bit
	size    [maxTreeNodes]float64
}

func (g *grammar) score(w *learn.Weights) scores {
	s := scores{rule: make([]float64, len(g.rules))}
	present := make([]float64, len(g.predicates))
	for i, p := range g.predicates {
		present[i] = w.Score(p.present)
	}
	for i, r := range g.rules {
		for _, p := range r.predicates {
			s.rule[i] += present[p.number]
		}
	}
	for _, p := range g.missable {
		s.missing = append(s.missing, w.Score(p.missing))
	}
	for nodes := range s.size {
		s.size[nodes] = w.Score(g.sizeFeatures(uint8(nodes)))
	}
	return s
}

// ofRoot scores the features that only a whole form has.
func (s *scores) ofRoot(d *derivation) float64 {
	score := s.size[d.nodes]
	for i, missing := range s.missing {
		if d.mentioned>>i&1 == 0 {
			score += missing
		}
	}
	return score
}

// features implements learn.Ranking.Features.
func (g *grammar) features(roots []*derivation, factors []float64, add func(learn.Features, float64)) {
	present, missing := make([]float64, len(g.predicates)), make([]float64, len(g.missable))
	var sizes [maxTreeNodes]float64
	for i, root := range roots {
		root.count(present, factors[i])
		sizes[root.nodes] += factors[i]
		for bit := range missing {
			if root.mentioned>>bit&1 == 0 {
				missing[bit] += factors[i]
			}
		}
	}
	for i, p := range g.predicates {
		add(p.present, present[i])
	}
	for i, p := range g.missable {
		add(p.missing, missing[i])
	}
	for nodes, factor := range sizes {
		add(g.sizeFeatures(uint8(nodes)), factor)
	}
}
