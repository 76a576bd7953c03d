package world

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purport/purport/internal/files/records"
)

const (
	descriptionVersion  = 1
	maxDescriptionBytes = 1 << 20
	maxMembers          = 256 // of any list or object in a description
)

// ReadApplication reads the description of an application from a JSON or YAML
// file of up to 1 MiB. Its keys are the fields of [Application] and [Method] in
// lower case. In place of Run, a method may have "requires", "sets", "adds" and
// "removes"; docs/instructions.md describes them.
func ReadApplication(path string) (*Application, error) {
	return records.ReadFile(path, DecodeApplication)
}

// DecodeApplication is [ReadApplication] for a stream, whose name is for errors.
func DecodeApplication(name string, r io.Reader) (*Application, error) {
	text, err := records.ReadText(name, r)
	if err != nil {
		return nil, err
	}
	if len(text) > maxDescriptionBytes {
		return nil, fmt.Errorf("%s has %d bytes, and the limit is %d; leave the state out of the description", name, len(text), maxDescriptionBytes)
	}
	var top, next yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(joinSurrogates(text)))
	if err := decoder.Decode(&top); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s describes nothing; give the application's name, root, entities and methods", name)
	} else if err != nil {
		return nil, fmt.Errorf(`%s: %s; check the brackets, commas and indentation, and quote list types, as in "[]Book"`, name, strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if err := decoder.Decode(&next); !errors.Is(err, io.EOF) && (err != nil || next.Content[0].Tag != "!!null") {
		return nil, fmt.Errorf("%s: more text follows the description; give one application in each file", name)
	}
	d := &description{file: name, app: &Application{Entities: map[Type]Fields{}, Enums: map[Type][]string{}, Limits: map[string][2]float64{}}}
	if d.read(top.Content[0]); d.err != nil {
		return nil, d.err
	}
	return d.app, nil
}

// escapes matches a pair of surrogates, or an escaped backslash that could be taken for the start of one.
var escapes = regexp.MustCompile(`\\\\|(?i:\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})`)

// joinSurrogates rewrites the one thing in JSON that is not YAML: an emoji as two escapes.
func joinSurrogates(text string) string {
	return escapes.ReplaceAllStringFunc(text, func(escape string) string {
		var joined string
		if len(escape) == 2 || json.Unmarshal([]byte(`"`+escape+`"`), &joined) != nil {
			return escape
		}
		return joined
	})
}

// description reads a file's nodes into an application. It keeps the first
// mistake, and reads nothing after it.
type description struct {
	file string
	app  *Application
	err  error
}

func (d *description) fail(n *yaml.Node, format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("%s:%d:%d: %s", d.file, n.Line, n.Column, fmt.Sprintf(format, args...))
	}
}

func (d *description) check(n *yaml.Node, err error) {
	if err != nil {
		d.fail(n, "%v", err)
	}
}

func followAlias(n *yaml.Node) *yaml.Node {
	if n != nil && n.Alias != nil {
		return n.Alias
	}
	return n
}

// members returns the children of a list or object. An absent or null one has none.
func (d *description) members(n *yaml.Node, kind yaml.Kind, want string) []*yaml.Node {
	switch n = followAlias(n); {
	case d.err != nil || n == nil || n.Tag == "!!null":
	case n.Kind != kind:
		d.fail(n, "want %s here", want)
	case len(n.Content) > 2*maxMembers || kind == yaml.SequenceNode && len(n.Content) > maxMembers:
		d.fail(n, "this has more than %d members, which is the limit; describe a part of the application", maxMembers)
	default:
		return n.Content
	}
	return nil
}

func (d *description) text(n *yaml.Node, want string) string {
	if n = followAlias(n); n.Kind != yaml.ScalarNode || n.Tag == "!!null" || strings.TrimSpace(n.Value) == "" {
		d.fail(n, "want %s here, as a string", want)
	}
	return strings.TrimSpace(n.Value)
}

// pairs visits the entries of an object in the file's order.
func (d *description) pairs(n *yaml.Node, want string, visit func(name string, key, value *yaml.Node)) {
	var seen []string
	for pair := range slices.Chunk(d.members(n, yaml.MappingNode, "an object of "+want), 2) {
		name := d.text(pair[0], "a name")
		if slices.Contains(seen, name) {
			d.fail(pair[0], "%q is given twice; remove one", name)
		}
		if seen = append(seen, name); d.err == nil {
			visit(name, pair[0], followAlias(pair[1]))
		}
	}
}

// keys returns an object's values, if it has a name and no keys but those listed.
// A "description" is for people, and is ignored.
func (d *description) keys(n *yaml.Node, known ...string) (name string, values map[string]*yaml.Node) {
	values = map[string]*yaml.Node{}
	d.pairs(n, strings.Join(known, ", "), func(name string, key, value *yaml.Node) {
		if name = strings.ToLower(name); !slices.Contains(known, name) && name != "description" {
			d.fail(key, "there is no key %q; use %s", key.Value, strings.Join(known, ", "))
		}
		values[name] = value
	})
	if values["name"] == nil {
		d.fail(n, `this needs a "name"`)
		return "", values
	}
	return d.text(values["name"], "a name"), values
}

// checkVersion comes first, since a newer file may have keys that are unknown here.
func (d *description) checkVersion(top *yaml.Node) {
	d.pairs(top, "name, root, entities, enums and methods", func(name string, _, value *yaml.Node) {
		var version int
		switch {
		case !strings.EqualFold(name, "version"):
		case value.Decode(&version) != nil || version < 1:
			d.fail(value, "the version is that of the file's format; write %d or leave it out", descriptionVersion)
		case version > descriptionVersion:
			d.fail(value, "the file has format version %d, and this purport reads up to %d; upgrade purport", version, descriptionVersion)
		}
	})
}

func (d *description) read(top *yaml.Node) {
	d.checkVersion(top)
	a := d.app
	var values map[string]*yaml.Node
	a.Name, values = d.keys(top, "name", "root", "entities", "enums", "methods", "limits", "version")
	d.pairs(values["enums"], "enumerations", func(name string, key, constants *yaml.Node) {
		d.check(key, a.validateTypeName(Type(name)))
		a.Enums[Type(name)] = d.texts(constants, "constants")
	})
	d.pairs(values["entities"], "entity types", func(name string, key, _ *yaml.Node) {
		d.check(key, a.validateTypeName(Type(name)))
		a.Entities[Type(name)] = nil
	})
	d.pairs(values["entities"], "entity types", func(name string, _, fields *yaml.Node) { a.Entities[Type(name)] = d.fields(fields) })
	a.Root = d.fields(values["root"])
	d.pairs(values["limits"], "limits", func(name string, key, value *yaml.Node) {
		var limits [2]float64
		if value.Decode(&limits) != nil {
			d.fail(value, "want the least and the greatest value here, as in [0, 100]")
		}
		a.Limits[name] = limits
		d.check(key, a.validateLimits(name))
	})
	for _, n := range d.members(values["methods"], yaml.SequenceNode, "a list of methods") {
		a.Methods = append(a.Methods, d.method(n))
	}
	if len(a.Methods) == 0 {
		d.fail(top, `the application has no "methods"; list at least one`)
	}
}

func (d *description) texts(n *yaml.Node, want string) (texts []string) {
	for _, member := range d.members(n, yaml.SequenceNode, "a list of "+want) {
		texts = append(texts, d.text(member, "one of the "+want))
	}
	return texts
}

func (d *description) fields(n *yaml.Node) Fields {
	fields := Fields{}
	d.pairs(n, "properties and their types", func(name string, _, value *yaml.Node) { fields[name] = d.typeOf(value) })
	return fields
}

func (d *description) typeOf(n *yaml.Node) Type {
	t := Type(d.text(n, `a type such as "int" or "[]Book"`))
	if element, _ := t.Element(); !d.app.declares(element) {
		d.fail(n, "the type %q is unknown; use string, int, float, bool or time, or declare it under entities or enums", t)
	}
	return t
}

func (d *description) method(n *yaml.Node) Method {
	name, values := d.keys(n, "name", "phrases", "params", "requires", "sets", "adds", "removes")
	if _, err := d.app.MethodNamed(name); err == nil {
		d.fail(n, "two methods are named %s; rename one", name)
	}
	method := Method{Name: name, Phrases: d.texts(values["phrases"], "phrases")}
	for _, param := range d.members(values["params"], yaml.SequenceNode, "a list of types") {
		method.Params = append(method.Params, d.typeOf(param))
		d.check(param, d.app.validateMethod(method))
	}
	d.readEffects(&method, values)
	return method
}
