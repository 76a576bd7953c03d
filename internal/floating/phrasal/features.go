package phrasal

import (
	"slices"
	"strconv"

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

// kinship says how token i relates to the words of a method: it is the "same",
// a "synonym" or a "typo". It is empty if they are unrelated.
func (s *sentence) kinship(i int, f *method) string {
	token, own := s.tokens[i], s.methodWords[f.number]
	if s.isMerePreposition(i) {
		return ""
	}
	if own.has(token.Lemma) {
		return "same"
	}
	if slices.ContainsFunc(english.Senses(token), own.within) {
		return "synonym"
	}
	misspells := func(word string) bool { return len(word) > 4 && english.OneTypoApart(word, token.Lemma) }
	if !s.vocabulary.has(token.Lemma) && slices.ContainsFunc(own, misspells) {
		return "typo"
	}
	return ""
}

// describeMethod compares the words of the instruction with those of a method.
func (p *Problem) describeMethod(f *method) {
	l := featureList{Problem: p}
	var seen words
	for i, token := range p.tokens {
		isName := p.owner[i] != nil && family(p.owner[i].kind()) == nameSense
		if seen.has(token.Lemma) || token.Part == english.Punctuation || isName || p.isMerePreposition(i) {
			continue
		}
		seen = append(seen, token.Lemma)
		l.addSpecific("word", token.Lemma, p.methodName(f))
		kinship, part := p.kinship(i, f), p.partOfSentence(i)
		if kinship == "" {
			continue
		}
		if part != "type" {
			f.named = true
			l.add("method", "word")
			l.add("method", kinship)
		}
		l.add("method", kinship, part)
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
	for _, name := range s.typeWords {
		if name.has(s.tokens[i].Lemma) {
			return "type"
		}
	}
	return "other"
}

// explains reports whether a method's own words account for a mention, as
// moveToEnd does for "to the bottom".
func (s *sentence) explains(f *method, m *mention) bool {
	return family(m.kind()) != nameSense && (s.kinship(m.start, f) != "" || s.kinship(m.end-1, f) != "")
}

// counts reports whether a number says how many entities are meant.
func (s *sentence) counts(m *mention) bool {
	return family(m.kind()) == cardinalSense && len(m.before) == 0 &&
		(isPlural(s.at(m.end)) || isPlural(s.at(m.end+1)) && s.at(m.end).Part == english.Content)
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
func (l *featureList) addRole(f *method, m *mention, role, detail string) {
	l.add("role", role, m.preposition)
	l.add("role", role, detail, m.preposition)
	switch {
	case role == "goal" && m.preposition == "to":
		l.add("fit", "1")
	case role == "goal" && (m.possessive || english.In(m.preposition, "from of for")), role == "subject" && m.preposition == "to":
		l.add("fit", "-1")
	}
	l.addIf(m.possessive, "role", role, "possessive")
	l.addIf(m.number == len(l.mentions)-1 && len(f.params) > 1, "role", role, "last")
	l.addIf(l.explains(f, m), "role", role, "explained")
	l.addSpecific("role", role, detail, m.preposition, l.methodName(f))
}

func (p *Problem) valueFeatures(f *method, m *mention, value *sense) learn.Features {
	l := featureList{Problem: p}
	l.addRole(f, m, "goal", "value")
	l.add("fit", "1")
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
	l.addRole(f, m, role, route)
	l.addIf(c.fit != 0, "fit", strconv.Itoa(c.fit))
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
	if s.has(english.Universals) {
		return "every"
	}
	for i, token := range s.tokens {
		if s.isFree(i) && isPlural(token) && (i == 0 || s.owner[i-1] == nil || family(s.owner[i-1].kind()) != cardinalSense) {
			return "several"
		}
	}
	return "one"
}

// sizeFeatures compare the number of entities selected with the words.
func (p *Problem) sizeFeatures(c *call) learn.Features {
	subject := c.method.subject
	if subject < 0 {
		return nil
	}
	l := featureList{Problem: p}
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
	}
	return english.In(s.at(s.verb).Lemma, sense)
}
