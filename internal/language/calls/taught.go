package calls

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/schema"
)

// Takes reports whether a call is valid, and its tool has a place for each argument.
func (b *Box) Takes(c Call) bool {
	if b.Check(c) != nil {
		return false
	}
	_, lacks := widened(b.Tool(c.Name).Definition, schema.Infer(c.Name, []schema.Sample{{Value: c.Arguments, Says: func(string) bool { return true }}}))
	return !lacks
}

// Infer returns the tool that some examples' calls of it show. Of the box's own, it keeps all
// and adds the arguments that are new.
func (b *Box) Infer(name string, examples []data.Example, names *data.Lexicon) schema.Definition {
	var samples []schema.Sample
	for _, e := range examples {
		parsed, _ := Parse(e.Form) // a form that is no call has none of this tool
		says := func(value string) bool { return NewSentence(e.Sentence, e.Turn, names).says(value) }
		for _, c := range parsed {
			if c.Name == name {
				samples = append(samples, schema.Sample{Value: c.Arguments, Says: says})
			}
		}
	}
	inferred := schema.Infer(name, samples)
	if own := b.Tool(name); own != nil {
		inferred, _ = widened(own.Definition, inferred)
	}
	return inferred
}

// Has reports whether the box has a tool just so.
func (b *Box) Has(d schema.Definition) bool {
	own := b.Tool(d.Name)
	return own != nil && own.Description == d.Description &&
		(bytes.Equal(own.Parameters, d.Parameters) || json.Valid(d.Parameters) && string(own.Parameters) == schema.Print(d.Parameters))
}

// widened returns a tool with the arguments of another that it lacks, if there are any.
func widened(own, other schema.Definition) (_ schema.Definition, changed bool) {
	var parameters, properties map[string]json.RawMessage
	var more struct{ Properties map[string]json.RawMessage }
	// A schema that has compiled is an object or nothing, and so are its properties.
	_, _ = json.Unmarshal(own.Parameters, &parameters), json.Unmarshal(other.Parameters, &more)
	_ = json.Unmarshal(parameters["properties"], &properties)
	all := map[string]json.RawMessage{}
	maps.Copy(all, more.Properties)
	if maps.Copy(all, properties); len(all) == len(properties) || parameters["$ref"] != nil {
		return own, false
	}
	wider := map[string]json.RawMessage{"type": json.RawMessage(`"object"`)}
	maps.Copy(wider, parameters)
	wider["properties"] = json.RawMessage(schema.Print(all))
	own.Parameters = json.RawMessage(schema.Print(wider))
	return own, true
}

// Count adds valid calls to what has been seen, without changing any map that seen holds.
func (b *Box) Count(seen map[string]Seen, calls []Call) {
	for _, c := range calls {
		s := seen[c.Name]
		values := map[string]int{}
		maps.Copy(values, s.Values)
		for _, v := range b.Tool(c.Name).Flatten(c.Arguments) {
			values[v.Slot.Name]++
		}
		seen[c.Name] = Seen{s.Examples + 1, values, s.Common}
	}
}

// Explains reports whether a sentence gives all the values of its valid calls. Unless strict, one
// of the few that a schema lists needs no words of its own.
func (b *Box) Explains(e data.Example, names *data.Lexicon, strict bool) bool {
	commands, leftOut := b.Separate([]data.Example{e}, names)
	for _, command := range commands {
		parsed, _ := Parse(command.Form)
		d, err := b.Align(command, NewSentence(command.Sentence, command.Turn, names))
		for _, c := range parsed {
			for _, v := range b.Tool(c.Name).Flatten(c.Arguments) {
				if err != nil || v.Value != nil && !slices.ContainsFunc(d.Fillings, func(f Filling) bool {
					return f.Slot == v.Slot && plain(f.Value.Value) == plain(v.Value) && (!strict || f.From < f.To)
				}) {
					return false
				}
			}
		}
	}
	return leftOut == 0
}
