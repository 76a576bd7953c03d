package phrasal

import (
	"iter"
	"slices"
	"strings"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// Content words that neither select nor act.
const (
	// plainNouns stand for any entity, or for all of them.
	plainNouns = "one ones thing item entry record row line number list table cell information data detail account profile " +
		"database system app collection house home schedule agenda roster queue catalog catalogue menu board column building company fleet range lineup inventory library " +
		"person someone anything anyone anybody whoever whatever whichever rest other others else"
	plainWords = namingWords + " " + english.Universals + " " + exclusives + " same likewise also both either very single following new current " +
		"need want like let get contain include consist comprise belong whose locate position place slot spot value level set around per apiece alone square x " +
		"scheduled listed booked existing total"
)

func (s *sentence) isPlain(i int) bool {
	token := s.at(i)
	return english.In(token.Lemma, plainNouns) || english.In(token.Text, plainNouns) || english.In(token.Lemma, plainWords) || english.In(token.Text, plainWords)
}

// terms yields the conditions of a call, and whether each is an exception.
func (c *call) terms() iter.Seq2[*term, bool] {
	return func(yield func(*term, bool) bool) {
		for _, arg := range c.args {
			for side, t := range [...]*term{arg.kept, arg.excepted} {
				for ; t != nil; t = t.previous {
					if !yield(t, side == 1) {
						return
					}
				}
			}
		}
	}
}

func (c *call) uses(m *mention) bool { return c.used>>m.number&1 == 1 }

// isUsed reports whether token i is in a mention that the call uses.
func (p *Problem) isUsed(c *call, i int) bool {
	return slices.ContainsFunc(p.mentions, func(m *mention) bool { return m.start <= i && i < m.end && c.uses(m) })
}

// ownWords returns the application's words that a call accounts for.
func (p *Problem) ownWords(c *call) words {
	f := c.method
	own := slices.Concat(p.propertyWords[f.presumed.property], p.propertyWords[c.outcome.Effect.Property])
	for i, param := range f.params {
		t, _ := param.Element()
		own = append(append(own, p.typeWords[t]...), p.propertyWords[f.targets[i].property]...)
		if _, isEnum := p.App.Enums[t]; isEnum {
			own = append(own, nameWords(string(t))...)
		}
	}
	for t, name := range p.typeWords { // what is created may be described
		for property := range p.App.Entities[t] {
			if p.creates(f) && p.methodWords[f.number].meets(name) {
				own = append(own, p.propertyWords[property]...)
			}
		}
	}
	for t := range c.terms() {
		own = append(own, p.pathWords(t.path)...)
	}
	for _, m := range p.mentions {
		if agreeing := p.agreeing(c, m); !c.uses(m) && agreeing != nil {
			own = append(own, p.pathWords(agreeing.path)...)
		}
	}
	return own
}

func (s *sentence) creates(f *method) bool {
	return len(s.methodWords[f.number]) > 0 && english.In(s.methodWords[f.number][0], "create add new")
}

// leftovers returns the places of the content words, outside mentions, that a
// call does not account for.
func (p *Problem) leftovers(c *call) (left []int) {
	var own words
	for i, token := range p.tokens {
		isUnusedText := p.kind(i) == textSense && token.Part == english.Content
		if !p.isFree(i) && !isUnusedText || p.isUsed(c, i) || p.kin[c.method.number][i] != "" || p.isPlain(i) && !p.vocabulary.has(token.Lemma) && !p.isProper(i) {
			continue
		}
		if own == nil {
			own = p.ownWords(c)
		}
		isWhole := p.wholeWords.has(token.Lemma) && !p.isTypeWord(token.Lemma)
		isStem := func(word string) bool {
			stem, isParticiple := strings.CutSuffix(token.Text, "ed")
			return isParticiple && len(stem) > 2 && strings.HasPrefix(word, stem)
		}
		if !own.has(token.Lemma) && (!isAlike(token.Lemma, own) || p.isQuantity(token.Lemma)) && !slices.ContainsFunc(own, isStem) && !isWhole && !p.serves(c, i) {
			left = append(left, i)
		}
	}
	return left
}

// serves reports whether token i is part of a construction that the call uses.
func (p *Problem) serves(c *call, i int) bool {
	lemma := p.tokens[i].Lemma
	if p.marksException(i) || p.is(i, english.Exceptions+" exceeding since until till thru") || p.is(i, particles) {
		return true // judged with the function words
	}
	if p.is(i, "mr mrs ms dr") || p.is(i-1, "per a an") && english.UnitOf(lemma).Scale == english.Duration && !p.is(i-2, english.Prepositions) && c.hasValue() {
		return true
	}
	if p.is(i-1, "all every each any") && p.is(i-2, "in on at of from") && p.isNoun(lemma) {
		return true // "on all floors"
	}
	if i == p.verb && english.In(lemma, english.Light) && p.verbAt(i) == lemma || english.In(lemma, "number name") && p.is(i+1, "of") || i == p.verb && p.verbMeans(c.outcome.Effect.Kind) {
		return true
	}
	for _, arg := range c.args {
		if arg.value != nil && (family(arg.value.kind) == cardinalSense || arg.value.kind == factorSense) && (p.directionAt(i) != 0 || p.is(i, "later earlier sooner forward push bring take go expensive")) {
			return true
		}
		if arg.value != nil && arg.value.kind == flagSense && i == p.verb && p.revokes() {
			return true
		}
		if arg.value != nil && arg.value.kind == constantSense && i == p.verb && p.directionAt(i) != 0 && p.has("to") {
			return true // "drop it to low"
		}
		if arg.value != nil && arg.value.update != nil && (english.In(p.verbAt(i), english.Postpone) || p.is(i, "push")) {
			return true
		}
	}
	for _, m := range p.mentions {
		isUnit := m.unit.Scale != "" && i >= m.end && i <= m.end+1 && (english.UnitOf(lemma).Scale != "" || p.is(i, "long old"))
		if c.uses(m) && (isUnit || m.compared && (p.is(i+1, "than") || p.is(i+2, "than") && p.is(i, "more less fewer") || p.is(i, "least most") || i == p.openEnd(m))) {
			return len(m.degrees) > 0 || !p.is(i+1, "than")
		}
	}
	return false
}

// agreeing returns a condition of an unused mention that holds of every subject
// anyway, as "from red" does in "change it from red to blue", or nil.
func (p *Problem) agreeing(c *call, m *mention) *condition {
	f := c.method
	for _, o := range f.options[m.number] {
		if o.condition == nil || o.excepted || m.preposition == "to" || o.condition.fit < 0 && !o.condition.detour || p.isRoundabout(m, o.condition, o.param != f.subject) {
			continue
		}
		members := o.condition.members
		if o.condition.ranked {
			members = p.sets.rank(f.all[o.param], o.condition)
		}
		if p.Minus(c.Args[o.param], members) == kb.Empty && o.condition.compared == m.compared {
			return o.condition
		}
	}
	return nil
}

// ignores reports whether a call leaves a mention unaccounted for.
func (p *Problem) ignores(c *call, m *mention) bool {
	if c.uses(m) || m.kind() == textSense || m.kind() == truthSense && p.is(m.start, particles) || p.explains(c.method, m) || p.agreeing(c, m) != nil || p.endsBeside(c, m) {
		return false
	}
	if m.kind() == looseSense && p.idle[m.start] == aside {
		return false
	}
	if m.negated && m.kind() == constantSense { // "red, not blue"
		return slices.ContainsFunc(c.method.options[m.number], func(o option) bool { return o.excepted }) && !c.hasValue()
	}
	if !p.counts(m) || c.method.subject < 0 {
		return true
	}
	number := int(m.senses[0].node.Number)
	return number != p.Size(c.Args[c.method.subject]) && (m.preposition != "of" || number > p.Size(c.method.all[c.method.subject]))
}

func (c *call) hasValue() bool {
	return slices.ContainsFunc(c.args[:], func(a argument) bool { return a.value != nil })
}

// endsBeside reports whether a call that reorders a list leaves its subject where
// a mention says: just above or below the entity that it names, or so many places on.
func (p *Problem) endsBeside(c *call, m *mention) bool {
	f := c.method
	index := p.findRelation(func(r *kb.Relation) bool { return r.Name == kb.Index })
	if f.subject < 0 || index == nil || !p.methodWords[f.number].within(english.Move) {
		return false
	}
	last := p.hasWithin(m.start-3, m.start, "below under after down")
	if p.methodWords[f.number].within(english.End) != last {
		return false
	}
	if !m.compared { // "up two places"
		return p.hasWithin(m.start-2, m.start, "up down") && family(m.kind()) == cardinalSense && m.senses[0].node.Number >= 1 &&
			p.Rank(f.all[f.subject], index, kb.Ranks{Descending: last, From: 1 + int(min(m.senses[0].node.Number, 1e9)), Count: 1}) == c.Args[f.subject]
	}
	others := p.Minus(f.all[f.subject], c.Args[f.subject])
	neighbour := p.Rank(others, index, kb.Ranks{Descending: last, From: 1, Count: 1})
	return slices.ContainsFunc(f.options[m.number], func(o option) bool {
		return o.condition != nil && !o.condition.compared && (o.condition.members == neighbour || o.condition.ranked && p.sets.rank(others, o.condition) == neighbour)
	})
}

// isHarmless reports whether an unknown word can hardly change what is meant.
// It is then listed as unused, but draws no doubt.
func (p *Problem) isHarmless(c *call, i int) bool {
	lemma, f := p.tokens[i].Lemma, c.method
	if p.isProper(i) && p.kind(i+1) == "" && p.kind(i-1) == "" || p.vocabulary.has(lemma) && !p.isPlain(i) && (i != p.verb || p.namesAny(i)) {
		return false
	}
	isSuffix := p.is(i-1, ".") && !p.tokens[i].Spaced && p.kind(i-2) == nameSense // "notes.txt"
	if isSuffix || p.isPlain(i) && !p.isProper(i) && !p.isTypeWord(lemma) {
		return true
	}
	for _, m := range p.mentions {
		if family(m.kind()) != cardinalSense && family(m.kind()) != placeSense || m.compared || !m.labels().has(lemma) || p.ignores(c, m) {
			continue
		}
		isBeside := i == m.start-1 || i == m.start-2 && p.is(i+1, "# number") || i == m.end || p.is(m.end, "-") && i == m.end+1
		isValue := slices.ContainsFunc(c.args[:], func(a argument) bool { return a.value != nil && a.value.node == m.senses[0].node })
		if isBeside && (!isValue || i >= m.end) && (len(p.typeWords) == 1 || isValue || p.says(p.typeWords[f.subjectType()])) && english.UnitOf(lemma).Scale == "" {
			return true // "in bay two", "the top bar", "5 stars"
		}
	}
	if p.introducesName(c, i) || i == len(p.tokens)-1 && p.is(i-2, "a an") && p.kind(i-1) == constantSense && c.hasValue() { // "a gold member"
		return true
	}
	if i == p.verb { // "promote her to manager": the value says what to do
		return i == 0 && len(p.classes[i]) == 0 && len(english.Senses(p.tokens[i])) == 0 && !p.is(i, "show tell find check compare remind ask explain") &&
			slices.ContainsFunc(p.mentions, func(m *mention) bool {
				isAmount := family(m.kind()) == cardinalSense && slices.ContainsFunc(p.matches(f), func(j int) bool { return p.isTelling(f, j) })
				return (m.preposition == "to" || isAmount) && slices.ContainsFunc(c.args[:], func(a argument) bool {
					return a.value != nil && a.value.node == m.senses[0].node && a.value.node.Sort != world.String
				})
			})
	}
	// The noun of "the longest bar" can only be the one type that there is.
	ranks := false
	for t := range c.terms() {
		ranks = ranks || t.ranked || t.relation.Range == kb.Clock
	}
	isPlaced := p.is(i-1, "the") && p.is(i+1, "at on in") && anyWithin(i+2, i+5, func(j int) bool { return p.kind(j) == placeSense })
	return ranks && len(p.typeWords) == 1 && (p.kind(i-1) != "" || isPlaced) && (!p.isFree(i+1) || p.kin[f.number][i+1] == same) && p.kind(i+1) == ""
}

// introducesName reports whether token i only leads to a name that the call uses,
// as in "written by Austen", or is a noun for what that names: "the Emma paperback".
func (p *Problem) introducesName(c *call, i int) bool {
	token := p.tokens[i]
	for t := range c.terms() {
		m := t.mention
		if p.is(i, "built made created released published produced issued dated") && p.isTime(t.relation) && m.start > i && m.start <= i+3 {
			return true
		}
		if p.isHeadOf(i, t) {
			return true
		}
		if family(t.sense.kind) != nameSense || i == p.verb {
			continue
		}
		isParticiple := token.Text != token.Lemma && !isPlural(token) && p.is(i+1, "by in on at to for with") && p.skip(i+2, "the a") == m.start
		isClauseVerb := p.is(i-1, "who that which whoever") && p.skip(p.skip(i+1, "by in on at to for with"), "the a") == m.start
		head := p.at(i - 1).Lemma
		if isClauseVerb {
			head = p.at(i - 2).Lemma
		}
		if (isParticiple || isClauseVerb) && (!p.isTypeWord(head) || p.typeWords[t.start].has(head) || t.far != nil) && (t.step != nil || !p.identifies(t.owner, t.relation.Property)) {
			return true
		}
	}
	return false
}

// isHeadOf reports whether token i is the noun that a term describes, and like
// enough to the term's type. A noun after a name or a place could be a part or a
// neighbour, so it must be more alike.
func (p *Problem) isHeadOf(i int, t *term) bool {
	precedes := p.is(i+1, english.Prepositions) && p.skip(i+2, "the") == t.mention.start
	if p.skip(t.mention.end, "'s") != i && !precedes || p.isFree(i+1) {
		return false
	}
	isOwn := t.mention.end == i && t.step == nil && !p.pathWords(t.path).within(placeNouns) && !p.identifies(t.owner, t.relation.Property)
	return p.akin[i][t.start] >= nearKind || isOwn && p.akin[i][t.start] >= nearHead
}
