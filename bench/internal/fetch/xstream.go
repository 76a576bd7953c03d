package fetch

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// element is a Java object or field as XStream writes it. An object is written
// out once; elsewhere Reference holds the path to that place.
type element struct {
	XMLName   xml.Name
	Reference string     `xml:"reference,attr"`
	Text      string     `xml:",chardata"`
	Children  []*element `xml:",any"`
}

// child follows one step of a path: "name", or "name[2]" for the second.
func (e *element) child(step string) *element {
	name, index, _ := strings.Cut(strings.TrimSuffix(step, "]"), "[")
	n, _ := strconv.Atoi(cmp.Or(index, "1"))
	for _, c := range e.Children {
		if c.XMLName.Local == name {
			if n--; n == 0 {
				return c
			}
		}
	}
	return &element{}
}

// stateConverter writes one state as JSON, keeping the order of its fields.
type stateConverter struct {
	document  *element
	published map[*element]string // the authors' id of each entity
	types     map[*element]string
	ids       map[string]int // ours, by theirs
	queue     []*element
	err       error
}

func convertState(text []byte, ids map[string]int) (string, error) {
	c := stateConverter{document: &element{}, published: map[*element]string{}, types: map[*element]string{}, ids: ids}
	if err := xml.Unmarshal(text, c.document); err != nil {
		return "", err
	}
	entries := c.document.child("entityIdToEntity").child("map").Children
	for i, entry := range entries {
		if name := entry.XMLName.Local; i > 0 && entry.Reference != "" {
			e := c.resolve(entry)
			c.published[e], c.types[e] = entries[i-1].Text, name[strings.LastIndex(name, ".")+1:]
		}
	}
	root := c.fields(c.document.child("rootEntity"))
	var entities []string
	for i := 0; i < len(c.queue); i++ {
		e := c.queue[i]
		entities = append(entities, fmt.Sprintf(`{"id":"e%d","type":%s,"props":%s}`, ids[c.published[e]], quote(c.types[e]), c.fields(e)))
	}
	return fmt.Sprintf(`{"root":%s,"entities":[%s]}`, root, strings.Join(entities, ",")), c.err
}

func (c *stateConverter) resolve(e *element) *element {
	if e.Reference == "" {
		return e
	}
	steps := strings.Split(e.Reference, "/")
	target := c.document
	for _, step := range steps[min(2, len(steps)):] {
		target = target.child(step)
	}
	return target
}

func (c *stateConverter) fields(e *element) string {
	var fields []string
	for _, field := range e.Children {
		fields = append(fields, quote(field.XMLName.Local)+":"+c.value(field))
	}
	// XStream leaves out a null, and only this field is ever null.
	if c.types[e] == "Employee" && len(fields) == 3 {
		fields = slices.Insert(fields, 2, `"manager":null`)
	}
	return "{" + strings.Join(fields, ",") + "}"
}

// value goes by the field's name, since the XML gives no types.
func (c *stateConverter) value(e *element) string {
	switch name := e.XMLName.Local; name {
	case "string", "title", "location", "name", "type", "roomName", "firstName":
		return quote(e.Text)
	case "length", "floor", "value", "sizeInBytes", "participantsNumber", "salary", "muted":
		return e.Text
	case "color", "contentState", "lightMode", "position":
		return `{"enum":` + quote(e.Text) + "}"
	case "startTime":
		return `{"time":` + quote(strings.TrimSuffix(e.Text, "[UTC]")) + "}"
	case "cwd", "firstElement", "lastElement", "manager":
		return c.entity(e)
	default:
		if strings.Contains(name, ".") {
			return c.entity(e)
		}
	}
	var members []string
	for _, member := range e.Children {
		members = append(members, c.value(member))
	}
	return "[" + strings.Join(members, ",") + "]"
}

// entity numbers entities as they are first met, breadth first.
func (c *stateConverter) entity(e *element) string {
	e = c.resolve(e)
	id, found := c.published[e]
	if !found {
		c.err = errors.New("it refers to an entity that it does not list")
	} else if !slices.Contains(c.queue, e) {
		c.queue = append(c.queue, e)
	}
	if c.ids[id] == 0 {
		c.ids[id] = len(c.ids) + 1
	}
	return fmt.Sprintf(`{"ref":"e%d"}`, c.ids[id])
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSpace(quoted.String())
}
