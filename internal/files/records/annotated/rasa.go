package annotated

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purport/purport/internal/files/records"
)

// Rasa is what a file of Rasa's training data says of intents and entities.
type Rasa struct {
	name       string
	utterances []utterance
	synonyms   []Name // with no entity
	lookups    []Name // with no value
	spent      int    // bytes, which aliases can make more than the file has
}

// utterance is an example without its markup.
type utterance struct {
	intent, sentence string
	line             int
	entities         []entity
}

var (
	nluKey    = regexp.MustCompile(`^ *["']?nlu["']? *:([ \t]*(#.*|[&!]\S+ *)?| +\[[^\t]*)\n?$`)
	anyKey    = regexp.MustCompile(`(?m)^\w+: *$|^ *- intent: |[{,]\s*"?nlu"? *:`)
	fence     = regexp.MustCompile("(?m)^```\\w*$") // Markdown's
	yamlPlace = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
)

// IsRasa reports whether a text is YAML with an nlu section, or is named and looks like YAML.
func IsRasa(name, content string) bool {
	for line := range strings.Lines(content) {
		if strings.HasPrefix(strings.TrimLeft(line, ` "'`), "nlu") && nluKey.MatchString(line) {
			return true
		}
	}
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	return (extension == ".yml" || extension == ".yaml") && anyKey.MatchString(content)
}

// ParseRasa reads the intents, synonyms and lookup tables of every nlu section.
func ParseRasa(name, content string) (*Rasa, error) {
	r, found := &Rasa{name: name}, false
	content = fence.ReplaceAllString(content, "")
	for decoder := yaml.NewDecoder(strings.NewReader(content)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, r.notYAML(err)
		}
		for _, root := range document.Content {
			for _, section := range values(root, "nlu") {
				found = true
				if err := r.readSection(section); err != nil {
					return nil, err
				}
			}
		}
	}
	if !found {
		return nil, fmt.Errorf(`%s: the YAML has no "nlu:" section; name Rasa's training data, which is usually data/nlu.yml`, name)
	}
	return r, nil
}

func (r *Rasa) notYAML(err error) error {
	line, cause := 1, err.Error()
	if place := yamlPlace.FindStringSubmatch(cause); place != nil {
		line, _ = strconv.Atoi(place[1])
		cause = place[2]
	}
	return errorAt(r.name, max(line, 1), `the YAML is broken here or just below (%.200s); indent with spaces, and write examples under "examples: |"`, cause)
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// values returns what a mapping has under a key. Joined files repeat keys.
func values(mapping *yaml.Node, key string) (found []*yaml.Node) {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if strings.EqualFold(mapping.Content[i].Value, key) {
			found = append(found, resolve(mapping.Content[i+1]))
		}
	}
	return found
}

// spend counts the reading of a node against the limit on a file.
func (r *Rasa) spend(node *yaml.Node) error {
	const overhead = 32 // of a line or a child
	if r.spent += len(node.Value) + overhead*(1+len(node.Content)+strings.Count(node.Value, "\n")); r.spent > records.MaxFileBytes {
		return errorAt(r.name, node.Line, "with its aliases written out, the file needs more than %d MiB, which is the limit; split it", records.MaxFileBytes>>20)
	}
	return nil
}

func (r *Rasa) readSection(section *yaml.Node) error {
	if section.Kind != yaml.SequenceNode && !isNull(section) {
		return errorAt(r.name, section.Line, `the nlu section is no list; start each item with "- intent: NAME"`)
	}
	err := r.spend(section)
	for i := 0; err == nil && i < len(section.Content); i++ {
		err = r.readItem(resolve(section.Content[i]))
	}
	return err
}

func (r *Rasa) readItem(item *yaml.Node) error {
	if err := r.spend(item); err != nil || isNull(item) {
		return err
	}
	var kind string
	var titles []*yaml.Node
	for _, key := range []string{"intent", "synonym", "lookup"} {
		if found := values(item, key); found != nil {
			kind, titles = key, append(titles, found...)
		}
	}
	lists := values(item, "examples")
	switch {
	case item.Kind != yaml.MappingNode, titles == nil && len(item.Content) == 2*len(lists):
		return errorAt(r.name, item.Line, `this belongs to no intent; indent it below "- intent: NAME" and "examples: |"`)
	case titles == nil:
		return nil // a regex, or the like
	case len(titles) > 1:
		return errorAt(r.name, titles[1].Line, `two items run together; start each with "- "`)
	case strings.TrimSpace(titles[0].Value) == "":
		return errorAt(r.name, item.Line, "the %s has no name; write one after the colon", kind)
	case lists == nil:
		return errorAt(r.name, item.Line, `the %s %.40q has no "examples:"; add them, or remove it`, kind, titles[0].Value)
	}
	title := strings.TrimSpace(titles[0].Value)
	for _, list := range lists {
		lines, err := r.examplesOf(list)
		if err != nil {
			return err
		}
		for _, line := range lines {
			if err := r.add(kind, title, line); err != nil {
				return errorAt(r.name, line.number, "%w", err)
			}
		}
	}
	return nil
}

func (r *Rasa) add(kind, title string, line numberedLine) error {
	if r.spent += len(title); len(line.text) > records.MaxLineBytes || r.spent > records.MaxFileBytes {
		return fmt.Errorf("the limits are %d KiB for an example and %d MiB for all; shorten it or split the file", records.MaxLineBytes>>10, records.MaxFileBytes>>20)
	}
	switch kind {
	case "synonym":
		r.synonyms = append(r.synonyms, Name{Phrase: line.text, Value: title})
	case "lookup":
		r.lookups = append(r.lookups, Name{Phrase: line.text, Entity: title})
	default:
		sentence, entities, err := parseMarkup(line.text)
		r.utterances = append(r.utterances, utterance{title, sentence, line.number, entities})
		return err
	}
	return nil
}

// examplesOf reads a block of "- " lines, or a list of texts with or without metadata.
func (r *Rasa) examplesOf(list *yaml.Node) (lines []numberedLine, err error) {
	if err := r.spend(list); err != nil || isNull(list) {
		return nil, err
	}
	switch list.Kind {
	case yaml.ScalarNode:
		lines, err = r.blockLines(list)
	case yaml.SequenceNode:
		lines, err = r.listLines(list)
	default:
		err = errorAt(r.name, list.Line, `the examples are no list; write "examples: |", and below it "- " before each`)
	}
	return slices.DeleteFunc(lines, func(line numberedLine) bool { return line.text == "" }), err
}

func (r *Rasa) blockLines(block *yaml.Node) (lines []numberedLine, err error) {
	if block.Style&yaml.FoldedStyle != 0 && strings.Contains(block.Value, " - ") {
		return nil, errorAt(r.name, block.Line, `">" joins the examples into one line; write "examples: |"`)
	}
	number := block.Line
	for line := range strings.Lines(block.Value) {
		if block.Style&yaml.LiteralStyle != 0 {
			number++
		}
		line = strings.TrimSpace(line)
		if text, ok := strings.CutPrefix(line, "-"); ok {
			lines = append(lines, numberedLine{number, strings.TrimSpace(text)})
		} else if line != "" && line[0] != '#' {
			return nil, errorAt(r.name, number, `%.40q does not start with "- "; put that before each example`, line)
		}
	}
	return lines, nil
}

func (r *Rasa) listLines(list *yaml.Node) (lines []numberedLine, err error) {
	for _, item := range list.Content {
		text := resolve(item)
		if err := r.spend(text); err != nil {
			return nil, err
		}
		if texts := values(text, "text"); len(texts) == 1 {
			text = texts[0]
			if err := r.spend(text); err != nil {
				return nil, err
			}
		}
		if text.Kind != yaml.ScalarNode {
			return nil, errorAt(r.name, item.Line, `YAML does not take this example for text; quote it, or write "examples: |" above`)
		}
		number := text.Line
		if text.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			number++
		}
		lines = append(lines, numberedLine{number, strings.ReplaceAll(strings.TrimSpace(text.Value), "\n", " ")})
	}
	return lines, nil
}
