package annotated

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// entity is a phrase that a Rasa example marks.
type entity struct {
	Name  string          `json:"entity"`
	Role  string          `json:"role"`
	Value json.RawMessage `json:"value"` // if the markup gives one

	phrase string
}

// parseMarkup takes [phrase](entity), [phrase](entity:value), [phrase]{JSON} and
// [phrase][{JSON}, …] out of an example. Other brackets are the sentence's own.
func parseMarkup(example string) (sentence string, entities []entity, err error) {
	var plain strings.Builder
	for {
		before, rest, closed := strings.Cut(example, "]")
		if !closed {
			return strings.TrimSpace(plain.String() + example), entities, nil
		}
		open := strings.LastIndexByte(before, '[')
		isList := strings.HasPrefix(rest, "[") && strings.HasPrefix(strings.TrimSpace(rest[1:]), "{")
		if !isList && !strings.HasPrefix(rest, "(") && !strings.HasPrefix(rest, "{") {
			plain.WriteString(before + "]")
			example = rest
			continue
		}
		marks, length := parseMarks(rest)
		phrase := strings.TrimSpace(before[open+1:])
		if open < 0 || phrase == "" || len(marks) == 0 || slices.ContainsFunc(marks, func(e entity) bool { return e.Name == "" }) {
			return "", nil, fmt.Errorf(`the markup of %.40q is broken; write [text](entity) or [text]{"entity": "name"}`, phrase)
		}
		for _, mark := range marks {
			if mark.phrase = phrase; string(mark.Value) == "null" {
				mark.Value = nil
			}
			entities = append(entities, mark)
		}
		plain.WriteString(before[:open] + before[open+1:])
		example = rest[length:]
	}
}

// parseMarks reads what follows a marked phrase. It returns none if that is broken.
func parseMarks(text string) (marks []entity, length int) {
	if text[0] == '(' {
		inner, _, closed := strings.Cut(text[1:], ")")
		name, value, _ := strings.Cut(inner, ":")
		if !closed || strings.ContainsAny(name, "[(") {
			return nil, 0
		}
		mark := entity{Name: strings.TrimSpace(name)}
		if value = strings.TrimSpace(value); value != "" {
			mark.Value = json.RawMessage(encode(value))
		}
		return []entity{mark}, len(inner) + len("()")
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	var target any = &marks
	if text[0] == '{' {
		marks = make([]entity, 1)
		target = &marks[0]
	}
	if decoder.Decode(target) != nil {
		return nil, 0
	}
	return marks, int(decoder.InputOffset())
}

// HasEntities reports whether any example marks an entity.
func (r *Rasa) HasEntities() bool {
	return slices.ContainsFunc(r.utterances, func(u utterance) bool { return len(u.entities) > 0 })
}

// Examples returns the examples. Their forms are plain labels if none marks an entity. An
// entity with a role is the argument "entity.role".
func (r *Rasa) Examples() ([]Example, error) {
	if len(r.utterances) == 0 {
		return nil, fmt.Errorf(`%s: the file has no examples; add "- intent: NAME" and its "examples: |"`, r.name)
	}
	calls, canon := r.HasEntities(), r.canon()
	examples := make([]Example, len(r.utterances))
	for i, u := range r.utterances {
		examples[i] = Example{u.sentence, u.intent, u.line}
		if !calls {
			continue
		}
		var slots []slot
		for _, e := range u.entities {
			name := e.Name
			if e.Role != "" {
				name += "." + e.Role
			}
			slots = append(slots, slot{name, canon.valueOf(e)})
		}
		examples[i].Form = formOf(u.intent, slots)
	}
	return examples, nil
}

// canon maps an entity and a phrase's key to the JSON of the canonical value. The synonym
// sections hold for every entity, and are filed under "".
type canon map[[2]string]string

func keyOf(phrase string) string { return strings.ToLower(strings.Join(strings.Fields(phrase), " ")) }

func (r *Rasa) canon() canon {
	c := canon{}
	add := func(entity, phrase, value string) {
		key := [2]string{entity, keyOf(phrase)}
		c[key] = cmp.Or(c[key], value)
	}
	for _, s := range r.synonyms {
		add("", s.Phrase, encode(s.Value))
	}
	for _, s := range r.synonyms {
		add("", s.Value, encode(s.Value))
	}
	for e := range r.entities() {
		if e.Value != nil {
			add(e.Name, e.phrase, encode(e.Value))
		}
	}
	return c
}

func (c canon) valueOf(e entity) string {
	if e.Value != nil {
		return encode(e.Value)
	}
	key := keyOf(e.phrase)
	return cmp.Or(c[[2]string{e.Name, key}], c[[2]string{"", key}], encode(e.phrase))
}

// textOf returns a JSON string's text, and any other value as it is.
func textOf(value string) string {
	_ = json.Unmarshal([]byte(value), &value)
	return value
}

func (r *Rasa) entities() iter.Seq[entity] {
	return func(yield func(entity) bool) {
		for _, u := range r.utterances {
			for _, e := range u.entities {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// Name says that a phrase stands for a value of an entity.
type Name struct{ Phrase, Value, Entity string }

// Names returns the synonyms, those of the markup, and the lookup tables, with repeats. A
// synonym has the entities that examples or lookup tables give its value, or else "".
func (r *Rasa) Names() iter.Seq[Name] {
	const mostEntities = 64 // as many meanings as a lexicon keeps for a phrase
	canon, entitiesOf := r.canon(), map[string][]string{}
	var listed []Name
	note := func(e entity, isListed bool) {
		value := textOf(canon.valueOf(e))
		if known := entitiesOf[keyOf(value)]; len(known) < mostEntities && !slices.Contains(known, e.Name) {
			entitiesOf[keyOf(value)] = append(known, e.Name)
		}
		if isListed {
			listed = append(listed, Name{e.phrase, value, e.Name})
		}
	}
	for e := range r.entities() {
		note(e, e.Value != nil)
	}
	for _, l := range r.lookups {
		note(entity{Name: l.Entity, phrase: l.Phrase}, true)
	}
	return func(yield func(Name) bool) {
		for _, s := range r.synonyms {
			entities := entitiesOf[keyOf(s.Value)]
			if entities == nil {
				entities = []string{""}
			}
			for _, entity := range entities {
				if !yield(Name{s.Value, s.Value, entity}) || !yield(Name{s.Phrase, s.Value, entity}) {
					return
				}
			}
		}
		slices.Values(listed)(yield)
	}
}
