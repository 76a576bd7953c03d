package phrasal

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
)

// specific starts the name of each feature that speaks of one application.
// Every other name starts with that of its group: method, skip, role, read,
// fit, link, size or effect.
const specific = "app"

// featureList collects features by the parts of their names.
type featureList struct {
	*Problem
	list learn.Features
}

func (l *featureList) add(parts ...string) { l.list = l.features.Add(l.list, parts...) }

func (l *featureList) addIf(holds bool, parts ...string) {
	if holds {
		l.add(parts...)
	}
}

func (l *featureList) addSpecific(parts ...string) {
	l.add(append([]string{specific, l.App.Name}, parts...)...)
}

func (s *sentence) methodName(f *method) string { return s.App.Methods[f.number].Name }

// describeMethod compares the words of the instruction with those of a method.
func (p *Problem) describeMethod(f *method) {
	l := featureList{Problem: p}
	var seen words
	for i, token := range p.tokens {
		isName := p.owner[i] != nil && family(p.owner[i].kind()) == nameSense
		if seen.has(token.Lemma) || token.Part == english.Punctuation && p.kin[f.number][i] == "" || isName || p.isMerePreposition(i) || p.idle[i] != 0 {
			continue
		}
		seen = append(seen, token.Lemma)
		l.addSpecific("word", token.Lemma, p.methodName(f))
		kinship, part := p.kin[f.number][i], p.partOfSentence(i)
		if part == "type" && p.typeWords[f.subjectType()].has(token.Lemma) && !p.hasWithin(i-2, i, "from to") {
			kinship = same
		}
		if kinship == "" {
			continue
		}
		if part != "type" {
			l.add("method", "word")
			l.add("method", kinship)
		}
		l.add("method", kinship, part)
	}
	if f.repeats {
		l.add("method", "word")
		l.add("method", same)
		l.add("method", same, "verb")
	}
	if p.verb >= 0 {
		l.addSpecific("verb", p.tokens[p.verb].Lemma, p.methodName(f))
		for _, sense := range english.Senses(p.tokens[p.verb]) {
			l.add("method", "verb", english.SenseName(sense), "params", strconv.Itoa(len(f.params)))
		}
	}
	l.addSpecific("method", p.methodName(f))
	f.features = l.list
}

func (s *sentence) partOfSentence(i int) string {
	if i == s.verb || s.isParticle(i) {
		return "verb"
	}
	if s.owner[i] != nil {
		return "mention"
	}
	if s.isTypeWord(s.tokens[i].Lemma) {
		return "type"
	}
	return "other"
}

// explains reports whether a method's own words account for a mention, as
// moveToEnd does for "to the bottom".
func (s *sentence) explains(f *method, m *mention) bool {
	if s.describes(m) && (m.kind() == flagSense || m.kind() == constantSense) {
		return false
	}
	for _, sn := range m.senses {
		isValue := sn.kind == flagSense && sn.property == f.presumed.property || sn.kind == constantSense && s.fields(f)[f.presumed.property] == sn.node.Sort
		if isValue {
			return sn.node.Text == fmt.Sprint(f.presumed.value) && !m.negated
		}
	}
	kin := s.kin[f.number]
	return family(m.kind()) != nameSense && !m.negated && m.kind() != textSense && m.kind() != absenceSense && (kin[m.start] != "" || kin[m.end-1] != "" && s.denial(m.start) == 0)
}

// describes reports whether a mention says which entities are meant, by standing
// before their noun or in a relative clause.
func (s *sentence) describes(m *mention) bool {
	start := m.start - 1
	if s.is(start, "on in") {
		start--
	}
	noun := m.end
	if s.isFree(noun) && s.isNoun(s.tokens[noun].Lemma) && !s.isTypeWord(s.tokens[noun].Lemma) {
		noun++ // "high priority tickets"
	}
	return s.is(start-1, "that which who") && s.is(start, "is are 's") ||
		s.isFree(noun) && (s.isTypeWord(s.tokens[noun].Lemma) || s.is(noun, "ones")) && m.preposition != "to" && !s.is(m.start-1, "a an")
}

// counts reports whether a number says how many entities are meant.
func (s *sentence) counts(m *mention) bool {
	return family(m.kind()) == cardinalSense && (len(m.before) == 0 || m.before.has("follow")) && !m.compared && !m.senses[0].isRange && m.unit.Scale == "" &&
		(s.is(s.skip(m.end, "out"), "of") && m.kind() == cardinalSense || isPlural(s.at(m.end)) || isPlural(s.at(m.end+1)) && s.at(m.end).Part == english.Content)
}

func (p *Problem) skipFeatures(f *method, m *mention) learn.Features {
	l := featureList{Problem: p}
	if p.explains(f, m) {
		l.add("skip", "explained")
		l.add("skip", "explained", m.preposition)
		l.addIf(m.preposition == "to", "fit", "1")
	} else {
		l.add("skip")
		l.add("skip", m.kind())
		l.addIf(m.fitting, "skip", "fitting")
		l.add("skip", "after", m.preposition)
		l.addIf(p.counts(m), "skip", "count")
		l.addIf(m.excepted, "skip", "excepted")
	}
	l.addSpecific("skip", m.kind(), m.preposition, p.methodName(f))
	return l.list
}

// addRole relates the words around a mention to the parameter that it fills.
func (l *featureList) addRole(f *method, m *mention, role, detail, preposition string) {
	l.add("role", role, preposition)
	l.add("role", role, detail, preposition)
	switch {
	case role == "goal" && preposition == "to":
		l.add("fit", "1")
	case role == "goal" && (m.possessive || english.In(preposition, "from of for")), role == "subject" && preposition == "to":
		l.add("fit", "-1")
	}
	l.addIf(m.possessive, "role", role, "possessive")
	l.addIf(m.number == len(l.mentions)-1 && len(f.params) > 1, "role", role, "last")
	l.addIf(l.explains(f, m), "role", role, "explained")
	l.addSpecific("role", role, detail, preposition, l.methodName(f))
}

func (p *Problem) valueFeatures(f *method, m *mention, value *sense) learn.Features {
	l := featureList{Problem: p}
	preposition := m.preposition
	if value.update != nil && value.kind != timeSense || family(value.kind) == cardinalSense && english.In(preposition, "by for") || preposition == "than" {
		preposition = "to" // an amount is as surely meant for the call
	}
	l.addRole(f, m, "goal", "value", preposition)
	l.add("fit", "1")
	l.addIf(p.describes(m) && value.kind == constantSense, "fit", "-1")
	l.add("read", "argument", value.kind)
	l.addIf(p.is(m.start-1, namingWords) || isQuote(p.at(m.start-1)), "read", "argument", "introduced")
	return l.list
}

func (p *Problem) conditionFeatures(f *method, m *mention, o option) learn.Features {
	l := featureList{Problem: p}
	c, kind := o.condition, o.condition.sense.kind
	role, route, relation := "subject", "direct", c.relation.Name
	if o.param != f.subject {
		role = "goal"
	}
	if c.step != nil {
		relation = c.step.Name + "/" + relation
	}
	if c.detour {
		route = "detour"
	}
	naming := p.naming(m, c.path)
	l.addRole(f, m, role, route, p.prepositionFor(f, m, o))
	fit := c.fit
	if p.isRoundabout(m, c, role == "goal") {
		fit = -1
	}
	l.addIf(fit != 0, "fit", strconv.Itoa(fit))
	l.add("read", route)
	l.add("read", kind, c.manner)
	l.addIf(route == "detour" || c.relation.Range == kb.Number && c.manner == "value", "read", route, naming)
	l.addIf(route == "detour" && c.backward, "read", "backward")
	l.addIf(c.exclusive, "read", "exclusive", strconv.FormatBool(p.has(exclusives)))
	l.addIf(m.excepted, "read", "excepted", strconv.FormatBool(o.excepted))
	l.addIf(p.counts(m) && naming != "labelled", "read", "count")
	l.addSpecific("read", kind, c.manner, relation)
	for _, label := range m.labels() {
		l.addSpecific("label", label, kind, relation)
	}
	if kind == degreeSense {
		l.addSpecific("degree", p.tokens[m.end-1].Lemma, relation, strconv.FormatBool(c.ranks.Descending))
	}
	return l.list
}

// prepositionFor drops a preposition that cannot be there to tell parameters
// apart: the "to" of "add Ana to the class" and of "add 5 to the stock".
func (p *Problem) prepositionFor(f *method, m *mention, o option) string {
	c, isSubject := o.condition, o.param == f.subject
	for i, param := range f.params {
		element, _ := param.Element()
		if i != o.param && (element == c.start || c.step != nil && element == c.owner || !p.isEntity(element) && element != world.String && len(p.values(f, i, m)) > 0) {
			return m.preposition
		}
	}
	switch {
	case isSubject && m.preposition == "to" && (len(f.params) > 1 || family(m.kind()) == nameSense) &&
		(m.number == 0 || !slices.ContainsFunc(f.params, func(t world.Type) bool { return p.App.Enums[t] != nil })):
		return "none"
	case !isSubject && c.step == nil && (english.In(m.preposition, "for from") || m.preposition == "in" && family(m.kind()) == nameSense && m.number > 0) && !p.hasRival(m):
		return "to"
	}
	return m.preposition
}

// hasRival reports whether another mention follows "to".
func (s *sentence) hasRival(m *mention) bool {
	return slices.ContainsFunc(s.mentions, func(other *mention) bool { return other != m && other.preposition == "to" })
}

// linkKey is the way in which one mention's condition follows another's.
type linkKey struct {
	from, to *mention
	link     string
}

func (p *Problem) linkFeatures(key linkKey) learn.Features {
	if _, found := p.links[key]; !found {
		l := featureList{Problem: p}
		gap, alike := p.gap(key.from, key.to), strconv.FormatBool(family(key.from.kind()) == family(key.to.kind()))
		l.add("link", key.link)
		l.add("link", key.link, gap)
		l.add("link", key.link, gap, "alike", alike)
		l.addIf(key.link == "rejoin", "fit", "-1") // it would cross two clauses' lists
		l.addSpecific("link", key.link, gap, alike)
		p.links[key] = l.list
	}
	return p.links[key]
}

// grammaticalNumber says whether the instruction speaks of "every" entity, of
// "several" or of "one".
func (s *sentence) grammaticalNumber() string {
	if s.has(english.Universals + " rest others anything anyone whatever whoever") {
		return "every"
	}
	for i, token := range s.tokens {
		m := s.owner[i]
		isNoun := s.isFree(i) && i != s.verb && !s.is(i-1, "who that which") || m != nil && m.end == i+1 && m.senses[0].values != kb.Empty && !m.possessive && !s.spellsValue(m)
		if isNoun && isPlural(token) && (family(s.kind(i-1)) != cardinalSense || s.isTypeWord(token.Lemma)) || s.idle[i] == 0 && s.is(i, "them those these ones") {
			return "several"
		}
	}
	return "one"
}

// sizeFeatures count the words left over, and compare the number of entities
// selected with the words.
func (p *Problem) sizeFeatures(c *call) learn.Features {
	subject := c.method.subject
	l := featureList{Problem: p}
	for _, i := range p.leftovers(c) {
		l.add("size", "leftover")
		l.addIf(p.isTypeWord(p.tokens[i].Lemma), "fit", "-1")
	}
	if subject < 0 {
		return l.list
	}
	arg, size := c.args[subject], p.Size(c.Args[subject])
	part := "more"
	switch {
	case arg.kept == nil && arg.excepted == nil:
		part = "all"
	case arg.kept == nil:
		part = "rest"
	case size == 1:
		part = "one"
	case size <= arg.kept.length():
		part = "listed"
	}
	l.add("size", part, p.number)
	for _, m := range p.mentions {
		l.addIf(c.used>>m.number&1 == 0 && p.counts(m) && m.senses[0].node.Number == float64(size), "size", "counted")
	}
	for i := range c.method.params {
		l.addIf(i != subject && p.Intersect(c.Args[i], c.Args[subject]) != kb.Empty, "size", "overlap")
	}
	return l.list
}

// effectFeatures compare what a call does with the words.
func (p *Problem) effectFeatures(c *call) learn.Features {
	l := featureList{Problem: p}
	effect := c.outcome.Effect
	if effect.Kind == kb.Unknown {
		return nil
	}
	if p.verb >= 0 {
		l.add("effect", string(effect.Kind), "verb", p.tokens[p.verb].Lemma)
		l.addIf(p.verbMeans(effect.Kind), "effect", "meant")
	}
	l.addIf(effect.Kind == kb.Sets && p.says(p.propertyWords[effect.Property]), "effect", "property named")
	if subject := c.method.subject; subject >= 0 && effect.Kind != kb.Creates {
		l.addIf(effect.Touched < p.Size(c.Args[subject]), "effect", "partial", p.number)
	}
	return l.list
}

// verbMeans reports whether the main verb is a common word for a change.
func (s *sentence) verbMeans(change kb.Change) bool {
	sense := english.Move
	switch change {
	case kb.Removes:
		sense = english.Remove
	case kb.Creates:
		sense = english.Create
	case kb.Sets:
		sense = english.Change
	case kb.Unknown, kb.Nothing:
		return false
	}
	return english.In(s.at(s.verb).Lemma, sense)
}
