package phrasal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/language/doubt"
)

// quantities counts the numeric properties of a type, other than its identifier.
func (s *sentence) quantities(t world.Type) (n int) {
	for _, r := range s.Relations {
		if r.Owner == t && r.Range == kb.Number && !s.identifies(t, r.Property) {
			n++
		}
	}
	return n
}

// isQuantity reports whether a lemma is in the name of a numeric property.
func (s *sentence) isQuantity(lemma string) bool {
	return s.findRelation(func(r *kb.Relation) bool { return r.Range == kb.Number && s.propertyWords[r.Property].has(lemma) }) != nil
}

// isNumbered reports whether a type's entities are known by a number: they have
// a numeric identifier, or nothing but numbers that are no measures.
func (s *sentence) isNumbered(t world.Type) bool {
	has := func(test func(r *kb.Relation) bool) bool {
		return s.findRelation(func(r *kb.Relation) bool { return r.Owner == t && test(r) }) != nil
	}
	hasDigits := func(pair kb.Pair) bool { return english.IsNumeral(english.Token{Text: s.Node(pair.Object).Text}) }
	return has(func(r *kb.Relation) bool {
		return s.identifies(t, r.Property) && (r.Range == kb.Number || slices.ContainsFunc(r.Pairs, hasDigits))
	}) || !has(func(r *kb.Relation) bool { return r.Range == world.String }) &&
		has(func(r *kb.Relation) bool {
			return r.Range == kb.Number && !s.propertyWords[r.Property].within(english.Measures)
		})
}

// namesSubject reports whether token i is a noun for the entities of a type.
func (s *sentence) namesSubject(i int, t world.Type) bool {
	lemma := s.at(i).Lemma
	return s.isFree(i) && i != s.verb && (s.typeWords[t].has(lemma) || english.In(lemma, "one ones item entry thing"))
}

// wrongObject finds a removal of the whole where a part was named: the group, in
// "remove Ana from the group", or her bookings, in "delete Ana".
func (p *Problem) wrongObject(c *call) []doubt.Doubt {
	f := c.method
	name := nameWords(p.methodName(f)).without(p.typeWords[f.subjectType()])
	if f.subject < 0 || len(f.params) > 1 || c.outcome.Effect.Kind != kb.Removes && (len(name) != 1 || !name.within(english.Discard)) && !p.is(p.verb, "remove delete") {
		return nil
	}
	end := len(p.tokens)
	for i := p.verb + 2; i < end; i++ {
		if p.is(i, "from off out") && p.owner[i] == nil {
			end = i
		}
	}
	wrong := kb.Doubt(doubt.Unsupported, "%s removes a whole %s, and the instruction names something else", p.methodName(f), f.subjectType())
	for _, m := range p.mentions {
		source := p.conditionOf(c, m)
		if source == nil || m.start < end || m.excepted || !p.is(end, "from off") || m.preposition != "from" && m.preposition != "none" {
			continue
		}
		_, inList := p.App.Entities[source.owner][cmp.Or(source.step, source.relation).Property].Element()
		if source.step == nil && p.identifies(source.owner, source.relation.Property) || source.backward && !inList && m.number > 0 {
			return wrong
		}
	}
	if anyWithin(0, end, func(i int) bool { return p.namesSubject(i, f.subjectType()) || p.is(i, english.Universals+" rest") }) {
		return nil
	}
	var indirect *term
	for t := c.args[f.subject].kept; t != nil; t = t.previous {
		if t.mention.start < end && (t.step == nil && p.listRelation(t.path) == nil || t.mention.possessive) {
			return nil
		}
		indirect = t
	}
	if indirect == nil || indirect.step != nil && p.listRelation(indirect.path) == nil && p.is(p.verb, "cancel") {
		return nil
	}
	return wrong
}

// conditionOf returns the condition that a call makes of a mention, or that holds anyway, or nil.
func (p *Problem) conditionOf(c *call, m *mention) *condition {
	for t := range c.terms() {
		if t.mention == m {
			return t.condition
		}
	}
	return p.agreeing(c, m)
}

// placeNouns name the properties whose value stands for all that is there: "turn off the kitchen".
const placeNouns = "room location area zone place floor wing section aisle site group team category"

// tooMany finds a singular, such as "the hall lamp", that fits several entities.
func (p *Problem) tooMany(c *call) []doubt.Doubt {
	f := c.method
	if f.subject < 0 || p.number != "one" {
		return nil
	}
	kept, size := c.args[f.subject].kept, p.Size(c.Args[f.subject])
	if effect := c.outcome.Effect; effect.Kind == kb.Sets {
		size = min(size, effect.Touched)
	}
	if kept == nil || size <= kept.named() || c.outcome.Effect.Kind == kb.Creates {
		return nil
	}
	isSingular := anyWithin(0, len(p.tokens), func(i int) bool { return p.namesSubject(i, f.subjectType()) })
	for t := kept; t != nil; t = t.previous {
		if t.sense.isRange || t.compared {
			return nil
		}
		m := t.mention
		isHead := p.is(m.start-1, "the a an") && m.preposition == "none" && !m.possessive && t.relation.Facet == "" && !p.propertyWords[t.relation.Property].within(placeNouns)
		isSingular = isSingular || t.ranked || t.step == nil && isHead && t.relation.Range != kb.Number || t.step == nil && (t.relation == itself || p.identifies(t.owner, t.relation.Property))
	}
	if !isSingular {
		return nil
	}
	return []doubt.Doubt{p.doubt(doubt.Ambiguous, kept.mention.start, kept.mention.end, `%q fits more than one; say which, or say "all"`)}
}

func (p *Problem) missingSubject(c *call) []doubt.Doubt {
	i := c.method.subject
	if i < 0 || c.args[i].kept != nil || p.Size(c.method.all[i]) == 1 {
		return nil
	}
	nouns := slices.Concat(p.typeWords[c.method.subjectType()], p.methodWords[c.method.number], strings.Fields(plainNouns))
	meansAll := p.number == "every" || p.number == "several" && p.saysPlural(nouns)
	// A noun that is only like the type's may be a kind of it: "the novels" are not all books.
	isGuess := func(j int) bool { return p.guessed[j] && p.isTypeWord(p.tokens[j].Lemma) }
	if meansAll && !anyWithin(0, len(p.tokens), isGuess) && !slices.ContainsFunc(p.mentions, func(m *mention) bool { return p.ignores(c, m) }) {
		return nil
	}
	return kb.Doubt(doubt.UnknownName, "the instruction names nothing in the state to act on")
}

// missingGoal finds a further argument that the call takes only because there is
// no other, or takes whole.
func (p *Problem) missingGoal(c *call) []doubt.Doubt {
	for i, param := range c.method.params {
		element, _ := param.Element()
		isSaid := c.args[i] != argument{} || c.method.implied[i] != kb.Empty
		if i != c.method.subject && !isSaid && (!p.says(p.typeWords[element]) || p.Size(c.Args[i]) > 1 && p.number != "every") {
			return kb.Doubt(doubt.Unsupported, "the instruction names no %s for %s", element, p.methodName(c.method))
		}
	}
	return nil
}
