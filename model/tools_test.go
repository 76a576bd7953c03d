package model_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/internal/testkit"
	"github.com/purport/purport/internal/transformer/transformertest"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

var monday = time.Date(2027, 1, 4, 9, 0, 0, 0, dates.NoZone)

func trained(t *testing.T, examples []data.Example, o train.Options) *model.Model {
	t.Helper()
	m, _, err := train.Train(t.Context(), examples, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

// brief returns a result's calls as name{arguments}, and then what is missing.
func brief(t *testing.T, m *model.Model, sentence string, turn data.Turn) string {
	t.Helper()
	turn.Now = monday
	r, err := m.ParseWith(sentence, model.Options{Turn: &turn, Explain: true, NBest: 2})
	if err != nil {
		t.Fatal(err)
	}
	var parts []string
	for _, c := range r.Calls {
		parts = append(parts, c.Name+strings.ReplaceAll(string(c.Arguments), `"`, ""))
	}
	for _, missing := range r.Missing {
		parts = append(parts, fmt.Sprint(missing.Call, "?", missing.Argument))
	}
	return strings.Join(parts, " ")
}

func goldenTools(t testing.TB) string {
	return testkit.Golden(t, "v2-tools.safetensors", func(path string) error {
		m, _, err := train.Train(t.Context(), sample.Calls(), train.Options{Tools: sample.Tools(), Encoder: transformertest.Folder(t, "bert")})
		if err != nil {
			return err
		}
		return m.Save(path)
	})
}

func TestGoldenModelOfToolCallsOpensWhole(t *testing.T) {
	m, copied := mustLoad(t, goldenTools(t)), filepath.Join(t.TempDir(), "copy")
	score, err := m.Evaluate(t.Context(), sample.Calls(), model.Options{})
	if err != nil || score.Accuracy < 0.8 || len(score.Calls.Tools) != 4 {
		t.Errorf("it has %v of its own examples right (%v)", score.Accuracy, err)
	}
	if err := m.Save(copied); err != nil || mustLoad(t, copied).Hash() != m.Hash() {
		t.Errorf("saving it again changed it (%v)", err)
	}
}

func TestToolCalls(t *testing.T) {
	m := trained(t, sample.Calls(), train.Options{Tools: sample.Tools(), Decoder: "memory"})
	for sentence, want := range map[string]string{
		"wake me on Friday at half past six am":         "set_alarm{at:2027-01-08T06:30:00}",
		"dim the hall and play some jazz":               "dim{room:hall} play{music:jazz}",
		"play rock and roll":                            "play{music:rock and roll}",
		"dim the hall, study and garage lights":         "dim{room:hall} dim{room:study} dim{room:garage}",
		"dim the hall to 20% and dim the study to 40%":  "dim{percent:20,room:hall} dim{percent:40,room:study}",
		"book a table":                                  "book_table{} 0?city 0?people",
		"play some jazz and then book a table in Paris": "play{music:jazz} book_table{city:Paris} 1?people",
		"dim the living room to 300 percent":            "dim{room:living_room}",
		"thank you":                                     "",
	} {
		if got := brief(t, m, sentence, data.Turn{}); got != want {
			t.Errorf("%q gives %s, not %s", sentence, got, want)
		}
	}
	confidence := func(sentence string) float64 { r, _ := m.Parse(sentence); return r.Confidence }
	if sure := confidence("dim the kitchen lights to 30 percent"); sure < 0.7 || max(confidence("dim the kitchen lights to 300 percent"), confidence("wake me at 7 tomorrow")) >= 0.7 {
		t.Errorf("a value that is out of bounds or ambiguous is acted on, or a plain one has only %v", sure)
	}
	if r, _ := m.ParseWith("thank you", model.Options{}); r.Form != "[]" || r.Calls == nil {
		t.Errorf("for no tool, got %+v", r)
	}
}

func TestTheNextTurn(t *testing.T) {
	m := trained(t, sample.Calls(), train.Options{Tools: sample.Tools(), Decoder: "memory"})
	booking := func(arguments string, asked ...string) data.Turn {
		return data.Turn{Pending: []data.Call{{Name: "play"}, {Name: "book_table", Arguments: json.RawMessage(arguments)}}, Asked: asked}
	}
	for _, c := range []struct {
		turn           data.Turn
		sentence, want string
	}{
		{booking(`{}`, "city", "people"), "in Fresno, for two", "play{} book_table{city:Fresno,people:2}"},
		{booking(`{"people":2}`, "city"), "fresno", "play{} book_table{city:fresno,people:2}"},
		{booking(`{"city":"Fresno","people":2}`), "no, make it three", "play{} book_table{city:Fresno,people:3}"},
		{booking(`{}`, "city"), "dim the hall", "dim{room:hall}"},
	} {
		if got := brief(t, m, c.sentence, c.turn); got != c.want {
			t.Errorf("%q gives %s, not %s", c.sentence, got, c.want)
		}
	}
	if _, err := m.ParseWith("two", model.Options{Turn: new(booking(`{"people":99}`))}); err == nil || !strings.Contains(err.Error(), "maximum") {
		t.Errorf("for a pending call that breaks its schema, got error %v", err)
	}
}

func TestEveryDecoderCallsTools(t *testing.T) {
	for _, o := range []train.Options{{Decoder: "seq"}, {Decoder: "tree"}, {Decoder: "both", Encoder: transformertest.Folder(t, "mpnet")}} {
		o.Hidden, o.Members, o.Epochs, o.Threads = 32, 1, 120, 1 // the schemas are inferred
		if score, err := trained(t, sample.Calls(), o).Evaluate(t.Context(), sample.Calls(), model.Options{}); err != nil || score.Accuracy < 0.8 {
			t.Errorf("%s has %v of its examples right (%v)", o.Decoder, score.Accuracy, err)
		}
	}
}

func TestExamplesOfSeveralCommandsAndListsOfObjects(t *testing.T) {
	order := func(sentence string, items ...string) data.Example {
		return data.Example{Sentence: sentence, Form: `{"name":"order","arguments":{"items":[` + strings.Join(items, ",") + `]}}`}
	}
	m := trained(t, []data.Example{
		order("get me two teas and one mocha", `{"n":2,"drink":"teas"}`, `{"n":1,"drink":"mocha"}`),
		order("get me tea and three lattes", `{"drink":"tea"}`, `{"n":3,"drink":"lattes"}`),
		order("get me four mochas", `{"n":4,"drink":"mochas"}`),
		{Sentence: "get me tea and then call Ann", Form: `[{"name":"order","arguments":{"items":[{"drink":"tea"}]}},{"name":"call","arguments":{"who":"Ann"}}]`},
	}, train.Options{Decoder: "memory"})
	for sentence, want := range map[string]string{
		"get me tea and five mochas": "order{items:[{drink:tea},{drink:mochas,n:5}]}",
		"call Bob":                   "call{who:Bob}",
	} {
		if got := brief(t, m, sentence, data.Turn{}); got != want {
			t.Errorf("%q gives %s, not %s", sentence, got, want)
		}
	}
}

func TestAnExampleThatBreaksItsSchemaIsNamed(t *testing.T) {
	for form, want := range map[string]string{
		`{"name":"dim","arguments":{"room":"attic"}}`: "/room", `{"name":"hail","arguments":{}}`: `no tool "hail"`, `(dim hall)`: "no tool call",
	} {
		examples := append(sample.Calls(), data.Example{Sentence: "dim it", Form: form, File: "own.jsonl", Line: 7})
		if _, _, err := train.Train(t.Context(), examples, train.Options{Tools: sample.Tools()}); err == nil || !strings.HasPrefix(err.Error(), "own.jsonl:7: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v", form, err)
		}
	}
}

func TestADateInAnotherNotationIsNoEnumeration(t *testing.T) {
	var warnings string
	visit := data.Example{Sentence: "visit tomorrow", Form: `{"name":"visit","arguments":{"day":"05.01.2027"}}`, File: "own.jsonl", Line: 7}
	m := trained(t, []data.Example{visit}, train.Options{Decoder: "memory", Warn: func(w string) { warnings += w }})
	if got := brief(t, m, "visit tomorrow", data.Turn{}); got != "visit{}" || !strings.Contains(warnings, "own.jsonl:7: a value is not found") {
		t.Errorf("got %s, and the warnings %q", got, warnings)
	}
}

func TestDescriptionsAloneCallTools(t *testing.T) {
	encoder := transformertest.Pretrained(t, "minilm")
	fan := data.Tool{Name: "set_fan", Description: "Change how fast the fan blows", Parameters: json.RawMessage(`{"properties":{"speed":{"enum":["slow","fast"]}}}`)}
	m, err := trained(t, nil, train.Options{Tools: sample.Tools(), Encoder: encoder}).WithTools([]data.Tool{fan})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	for sentence, want := range map[string]string{
		"I need a dinner reservation in Lisbon for 3": "book_table{city:Lisbon,people:3}",
		"get me up at 6 am tomorrow":                  "set_alarm{at:2027-01-05T06:00:00}",
		"make the ventilator rapid":                   "set_fan{speed:fast}",
	} {
		if got := brief(t, m, sentence, data.Turn{}); got != want {
			t.Errorf("%q gives %s, not %s", sentence, got, want)
		}
	}
}

// randomSchema returns one that requires nothing, so that any validator can judge an answer.
func randomSchema(random *rand.Rand, depth int) string {
	leaves := []string{
		`{"type":"string"}`, `{"type":"string","maxLength":4}`, `{"type":"string","pattern":"^[A-Z]+$"}`, `{"type":"string","format":"email"}`,
		`{"type":"integer","minimum":2,"maximum":9}`, `{"type":"number","multipleOf":0.5}`, `{"type":"boolean"}`, `{"enum":["red","blue",3]}`,
		`{"type":"string","format":"date"}`, `{"type":"string","format":"date-time"}`, `{"type":"string","format":"duration"}`, `{"const":"red"}`,
	}
	switch kind := random.IntN(8); {
	case depth == 0 || kind == 0 && depth < 3:
		var properties []string
		for _, i := range random.Perm(5)[:1+random.IntN(4)] {
			properties = append(properties, fmt.Sprintf(`%q:%s`, []string{"colour", "count", "city", "hot", "day"}[i], randomSchema(random, depth+1)))
		}
		return fmt.Sprintf(`{"type":"object","additionalProperties":false,"maxProperties":%d,"properties":{%s}}`, 1+random.IntN(4), strings.Join(properties, ","))
	case kind == 1:
		return fmt.Sprintf(`{"type":"array","uniqueItems":true,"minItems":%d,"maxItems":2,"items":%s}`, random.IntN(3), randomSchema(random, depth+1))
	case kind == 2:
		return fmt.Sprintf(`{%q:[%s,%s,{"type":"null"}]}`, []string{"anyOf", "oneOf"}[random.IntN(2)], randomSchema(random, depth+1), randomSchema(random, depth+1))
	}
	return leaves[random.IntN(len(leaves))]
}

func TestNoAnswerBreaksARandomSchema(t *testing.T) {
	random, filled := rand.New(rand.NewPCG(1, 2)), 0
	words := strings.Split(`in Ely|to Rome|red|blue|and|,|not|hot|3|7|250|2.5|tomorrow|at 5 pm|for two hours|from a@b.org|"|{|é`, "|")
	for range 150 {
		text, compiler := randomSchema(random, 0), jsonschema.NewCompiler()
		document, _ := jsonschema.UnmarshalJSON(strings.NewReader(text))
		compiler.AssertFormat()
		if err := compiler.AddResource("random", document); err != nil {
			t.Fatal(err)
		}
		judge := compiler.MustCompile("random")
		m := trained(t, nil, train.Options{Tools: []data.Tool{{Name: "do", Parameters: json.RawMessage(text)}}, Threads: 1})
		turn := data.Turn{Now: monday.UTC()}
		for range 10 {
			sentence := "do"
			for range random.IntN(9) {
				sentence += " " + words[random.IntN(len(words))]
			}
			r, err := m.ParseWith(sentence, model.Options{Turn: &turn})
			var printed []data.Call
			if err != nil || json.Unmarshal([]byte(r.Form), &printed) != nil || !reflect.DeepEqual(printed, r.Calls) {
				t.Fatalf("%q under %s gives %+v (%v)", sentence, text, r, err)
			}
			for _, c := range r.Calls {
				arguments, _ := jsonschema.UnmarshalJSON(strings.NewReader(string(c.Arguments)))
				if filled += min(1, len(c.Arguments)-2); judge.Validate(arguments) != nil {
					t.Fatalf("%q gives %s, which breaks %s", sentence, c.Arguments, text)
				}
			}
			if turn.Pending, turn.Asked = nil, nil; random.IntN(2) == 0 {
				turn.Pending, turn.Asked = r.Calls, []string{"city"}
			}
		}
	}
	if filled < 300 {
		t.Errorf("only %d calls had arguments", filled)
	}
}

func TestOtherJSONAndDatesInOtherNotations(t *testing.T) {
	for _, format := range []string{`{"text": %q, "since": %q}`, `(search %q %s)`} {
		var examples []data.Example
		for i, topic := range strings.Fields("tax rent boats chess maps bees soup lamps rain jazz owls glass tea ants rugs fog kilns oats pens wool") {
			now, phrase := monday.AddDate(0, 0, 3*i), []string{"yesterday", "today", "tomorrow"}[i%3]
			form := fmt.Sprintf(format, topic, now.AddDate(0, 0, i%3-1).Format(time.DateOnly))
			examples = append(examples, data.Example{Sentence: "notes on " + topic + " from " + phrase, Form: form, Turn: &data.Turn{Now: now}})
		}
		m := trained(t, examples, train.Options{Hidden: 32, Members: 1, Epochs: 80, NoInducedNames: true})
		r, err := m.ParseWith("notes on moths from the 3rd of March", model.Options{Turn: &data.Turn{Now: monday}})
		if want := fmt.Sprintf(format, "moths", "2027-03-03"); err != nil || r.Form != want || r.Calls != nil {
			t.Errorf("got %+v, not %s (%v)", r, want, err)
		}
	}
}

func FuzzLoadTools(f *testing.F) {
	for key := range uint8(12) {
		for i, text := range []string{"-1", "0", `""`, "null"} {
			f.Add(key, uint16(40+170*i), uint8(1), text)
		}
	}
	golden := goldenTools(f)
	f.Fuzz(func(t *testing.T, key uint8, at uint16, length uint8, text string) {
		_ = loadChanged(t, golden, func(file *tensorfile.File) { // a refusal is as good
			keys := slices.Sorted(maps.Keys(file.Metadata))
			name := keys[int(key)%len(keys)]
			file.Metadata[name] = testkit.Splice(file.Metadata[name], int(at), int(length), text)
		})
	})
}
