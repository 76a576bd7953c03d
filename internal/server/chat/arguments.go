package chat

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/language/text"
)

// complete writes null for each required argument that a call lacks and that takes null,
// which is how a strict tool has an optional one. It returns those still lacking.
func complete(t *schema.Tool, call data.Call) (_ data.Call, lacking []string) {
	decoded, _ := schema.Decode(call.Arguments) // the parser wrote them
	arguments, _ := decoded.(map[string]any)
	for _, name := range t.Missing(arguments) {
		holder, key := holderOf(arguments, name)
		if holder != nil {
			if holder[key] = nil; t.Check(arguments) == nil {
				continue
			}
			delete(holder, key)
		}
		lacking = append(lacking, name)
	}
	return calls.Public([]calls.Call{{Name: call.Name, Arguments: arguments}})[0], lacking
}

// holderOf returns the object that would hold a missing argument, or nil, and its key there.
func holderOf(at any, name string) (map[string]any, string) {
	keys := strings.Split(name, ".")
	for _, key := range keys[:len(keys)-1] {
		list, _ := at.([]any)
		holder, _ := at.(map[string]any)
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(list) {
			at = list[i]
		} else {
			at = holder[key]
		}
	}
	holder, _ := at.(map[string]any)
	return holder, keys[len(keys)-1]
}

// questionStart is how a history shows that a question may be this server's.
const questionStart = "What should I use for "

// question asks for a missing argument, with its values or its description if they are short.
func question(t *schema.Tool, argument string) string {
	const mostValues, mostBytes = 8, 100
	name := strings.Join(slices.DeleteFunc(strings.Split(argument, "."), func(key string) bool {
		_, err := strconv.Atoi(key)
		return err == nil
	}), ".")
	hint := ""
	if slot := t.Slot(name); slot != nil {
		hint = strings.TrimRight(strings.Join(strings.Fields(slot.Description), " "), ".?")
		if n := len(slot.Values); slot.Type == schema.Choice && n > 1 && n <= mostValues {
			values := make([]string, n)
			for i, value := range slot.Values {
				values[i] = calls.InWords(value)
			}
			hint = strings.Join(values[:n-1], ", ") + " or " + values[n-1]
		}
	}
	if hint == "" || len(hint) > mostBytes {
		return fmt.Sprintf("%s%q?", questionStart, text.InWords(name))
	}
	return fmt.Sprintf("%s%q (%s)?", questionStart, text.InWords(name), hint)
}

// onlyValues reports whether a sentence has its calls' arguments and no word for what to do
// with them, as an answer to a question has.
func (t *toolSet) onlyValues(sentence string, made []data.Call) bool {
	s := calls.NewSentence(sentence, nil)
	given := map[string]bool{}
	for _, c := range made {
		tool := t.byName[c.Name]
		decoded, _ := schema.Decode(c.Arguments)
		arguments, _ := decoded.(map[string]any)
		for _, v := range tool.Flatten(arguments) {
			words := text.Words(calls.InWords(v.Value))
			for _, m := range s.Mentions(v.Slot) {
				words = append(words, text.Words(s.Typed(m.From, m.To))...)
			}
			for _, word := range words {
				given[word] = true
			}
		}
	}
	return !slices.ContainsFunc(s.Tokens, func(token text.Token) bool { return !given[token.Word] && !calls.IsFunctionWord(token.Word) })
}
