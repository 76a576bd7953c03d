package data_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/testkit"
)

func parse(content string) ([]data.Example, error) {
	return data.ParseExamples("x", strings.NewReader(content), data.ReadOptions{})
}

// listed prints examples a line each, or the error.
func listed(examples []data.Example, err error) string {
	if err != nil {
		return err.Error()
	}
	var all strings.Builder
	for _, e := range examples {
		fmt.Fprintf(&all, "%s → %s\n", e.Sentence, e.Form)
	}
	return all.String()
}

func expectListed(t *testing.T, content, want string) {
	t.Helper()
	if got := listed(parse(content)); got != want {
		t.Errorf("%q gave\n%s\nwant\n%s", content, got, want)
	}
}

func expectErrors(t *testing.T, wants map[string]string) {
	t.Helper()
	for content, want := range wants {
		_, err := parse(content)
		expectError(t, err, want)
	}
}

const rasa = `version: "3.1"
nlu:
- intent: fly
  examples: |
    - from [NYC]{"entity": "city", "role": "from"} to [the smoke](city:London)
    - see [The Smoke](city) and [big apple](city) [sic]
- intent: order
  metadata: {a: b}
  examples:
  - text: |
      [two]{"entity": "count", "value": 2} [r&b café][{"entity": "dish"}]
    metadata:
      sentiment: neutral
  - yes
- regex: zip
  examples: |
    - [0-9]{5}
- synonym: New York
  examples: |
    - nyc
    - big apple
    - ?
- lookup: city
  examples: |
    - Oslo
responses:
  utter_hi:
  - text: hi
`

func TestRasa(t *testing.T) {
	for _, content := range savedVariously(t, rasa) {
		expectListed(t, strings.ReplaceAll(content, " \t\n", "\n"), `from NYC to the smoke → [{"name":"fly","arguments":{"city.from":"New York","city":"London"}}]
see The Smoke and big apple [sic] → [{"name":"fly","arguments":{"city":["London","New York"]}}]
two r&b café → [{"name":"order","arguments":{"count":2,"dish":"r&b café"}}]
yes → [{"name":"order","arguments":{}}]
`)
	}
	examples, _ := parse(rasa)
	for i, want := range []int{5, 6, 11, 14} {
		if examples[i].Line != want {
			t.Errorf("%q is on line %d, not %d", examples[i].Sentence, want, examples[i].Line)
		}
	}
	expectListed(t, "```yaml\nnlu:\n- intent: a\n  examples: &e |\n    - hi\n---\nnlu:\n- intent: b\n  examples: [ho]\n```\n", "hi → a\nho → b\n")
}

func TestRasaAsALexicon(t *testing.T) {
	want := []data.Name{
		{"New York", "New York", "city"}, {"nyc", "New York", "city"}, {"big apple", "New York", "city"},
		{"the smoke", "London", "city"}, {"two", "2", "count"}, {"Oslo", "Oslo", "city"},
	}
	for _, read := range []func(string) (*data.Lexicon, error){data.ReadLexicon, data.EmbeddedLexicon} {
		if l, err := read(testkit.File(t, "nlu.yml", rasa)); err != nil || !slices.Equal(l.Names(), want) {
			t.Errorf("got %v (%v)", l.Names(), err)
		}
	}
	const labels = "nlu:\n- intent: pizza\n  examples: [one pizza]\n"
	paths := []string{t.TempDir()}
	for _, content := range []string{cleanTSV, "PK\x03\x04", labels + "- lookup: dish\n  examples: [pizza]\n"} {
		paths = append(paths, testkit.File(t, "file", content))
	}
	for _, path := range paths {
		if l, err := data.EmbeddedLexicon(path); l != nil || err != nil {
			t.Errorf("%s: got %v (%v)", path, l.Names(), err)
		}
	}
	_, err := data.ParseLexicon("x", strings.NewReader(labels))
	expectError(t, err, "no synonyms or lookup tables")
}

func TestBadRasa(t *testing.T) {
	const start = "nlu:\n- intent: a\n  examples: |\n    - hi\n"
	expectErrors(t, map[string]string{
		start + "    ho\n":                                           `x:5: "ho" does not start with "- "`,
		start + "    - [a](b\n":                                      `x:5: the markup of "a" is broken`,
		start + "    - [a]{'entity': 'b'}\n":                         `x:5: the markup of "a" is broken`,
		start + "    - [a]{\"value\": \"b\"}\n":                      `x:5: the markup of "a" is broken`,
		start + "\t- ho\n":                                           "the YAML is broken",
		start + "- intent: b\n":                                      `x:5: the intent "b" has no "examples:"`,
		start + "- intent:\n  examples: [a]\n":                       "x:5: the intent has no name",
		start + "- ho\n":                                             "x:5: this belongs to no intent",
		start + "  intent: b\n":                                      "x:5: two items run together",
		start + "- intent: b\n  examples:\n  - note: this\n":         "x:7: YAML does not take this example for text",
		start + "- intent: b\n  examples: >\n    - one\n    - two\n": `x:6: ">" joins`,
		"nlu:\n  intent: a\n":                                        "x:2: the nlu section is no list",
		"nlu:\n":                                                     "x: the file has no examples",
		"big: &b {regex: " + strings.Repeat("a, b: ", 5000) + "c}\nnlu:\n" + strings.Repeat("- *b\n", 5000): "which is the limit",
	})
	_, err := data.ReadExamples(testkit.File(t, "domain.yml", "intents:\n- a\n"), data.ReadOptions{})
	expectError(t, err, `has no "nlu:" section`)
}

const conll = "# intent = play\nplay\tO\nla\tB-song\nmer\tI-song\n#1\tB-song\n\n# intent = stop\nstop\tO\nnow\tO\n"

func TestCoNLL(t *testing.T) {
	const want = `play la mer #1 → [{"name":"play","arguments":{"song":["la mer","#1"]}}]` + "\n" + `stop now → [{"name":"stop","arguments":{}}]` + "\n"
	for _, content := range []string{
		conll,
		"Our sentences\n\nO play play\nB-song la play\nI-song mer play\nB-song #1 play\n\nO stop stop\no now stop\n",
		"\"play\"\t\"O\"\tplay\ten\nla\tB-song\tplay\ten\nmer\tI-song\tplay\ten\n#1\tB-song\tplay\ten\n\nstop\tO\tstop\ten\nnow\tO\tstop\ten\n",
		"play O\nla B-song\nmer L-song\n#1 U-song\nplay\n\nstop O\nnow O\nstop\n",
		"play O play\nla I-song play\nmer I-song play\n#1 B-song play\n\n\nstop O stop\nnow O stop",
		"# text = play la mer\n1\tplay\tplay\tO\n2\tla\tplay\tB-song\n3\tmer\tplay\tE-song\n4\t#1\tplay\tS-song\n\n1\tstop\tstop\tO\n2\tnow\tstop\tO\n",
		"word,tag,intent\nplay,O,play\nla,B-song,\nmer,I-song,\n#1,B-song,\n,,\nstop,O,stop\nnow,O,\n",
	} {
		expectListed(t, content, want)
	}
	for _, content := range []string{
		"-DOCSTART- -X- -X- O\n\nsee VB B-VP O\nNew NNP B-NP I-LOC\nYork NNP I-NP I-LOC\n\ngo VB B-VP O\n. . O O\n",
		"s1 see O\ns1 New B-LOC\ns1 York I-LOC\n\ns2 go O\ns2 . O\n",
		"see\tO\nNew\tLOC\nYork\tLOC\n\ngo\tO\n.\tO\n",
	} {
		expectListed(t, content, `see New York → [{"name":"extract","arguments":{"LOC":"New York"}}]`+"\n"+`go . → [{"name":"extract","arguments":{}}]`+"\n")
	}
}

func TestBadCoNLL(t *testing.T) {
	expectErrors(t, map[string]string{
		conll + "then\n":      "x:10: the line lacks a word or its tag",
		conll + "then\tX-a\n": `x:10: "X-a" is no tag`,
		conll + "\nthen\tO\n": "x:11: this sentence has no intent",
		"a O f\nb B-x f\n\nc O g\nd O g\n\ne O f\nf O g\n": "x:8: the intent changes",
		strings.Repeat("a O\n\nb B-x\n\n", 5):              "x:1: each sentence has one word",
		strings.Repeat("the\tDT\ndog\tNN\nran\tVB\n\n", 5): "x:1: this looks like CoNLL",
	})
}

func TestShortExamplesAreNotCoNLL(t *testing.T) {
	expectListed(t, "yes\taffirm\nyep\taffirm\n\nmail\tE-mail\nno\tdeny\n", "yes → affirm\nyep → affirm\nmail → E-mail\nno → deny\n")
	expectListed(t, "text\tlabel\tgroup\ngo on\tgo\tO\nstop it\tstop\tO\n", "go on → go\nstop it → stop\n")
	examples, err := data.ParseExamples("x", strings.NewReader("a\tO\nb\tB-x\n"), data.ReadOptions{FormColumn: "2"})
	if got := listed(examples, err); got != "a → O\nb → B-x\n" {
		t.Error(got)
	}
}

// bioFolder writes seq.in, seq.out and label, or the first of them.
func bioFolder(t testing.TB, contents ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i, content := range contents {
		if err := os.WriteFile(filepath.Join(dir, []string{"seq.in", "seq.out", "label"}[i]), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestBIOFolders(t *testing.T) {
	for want, contents := range map[string][]string{
		`a b → [{"name":"extract","arguments":{"x":"b"}}]`: {"a b\n", "O B-x\n"},
		"seq.out: ": {"a b\n"},
		"seq.out:2: the line has 1 tags, but line 2 of seq.in has 2": {"a\nb c\n", "O\nO\n"},
		`seq.out:1: "x" is no tag`:                                   {"a\n", "x\n"},
		"label:2: the file has 2 lines of text":                      {"a\nb\nc\n", "O\nO\nO\n", "f\n\ng\n"},
	} {
		if got := listed(data.ReadExamples(bioFolder(t, contents...), data.ReadOptions{})); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSNIPSReadsAlikeFromBothLayouts(t *testing.T) {
	var sets [2][]string
	for i, name := range []string{"dev-bio", "dev.jsonl"} {
		examples, err := data.ReadExamples(testkit.Path(t, "assistant/snips/"+name), data.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		sets[i] = slices.Sorted(strings.Lines(listed(examples, nil)))
	}
	if diff := cmp.Diff(sets[0], sets[1]); diff != "" {
		t.Error(diff)
	}
}

const chat = `{"messages":[{"role":"system","content":"Be brief"},{"role":"user","content":"hi"},{"role":"assistant","content":"Hello"},` +
	`{"role":"user","content":[{"type":"text","text":"play"},{"type":"image_url","image_url":{}},{"type":"text","text":"this"}]},` +
	`{"role":"assistant","content":null,"tool_calls":[{"id":"1","type":"function","function":{"name":"play","arguments":"{\"z\": \"r&b :)\", \"a\": 1.0}"}},` +
	`{"function":{"name":"dim","arguments":""}}]},{"role":"tool","content":"ok"},{"role":"assistant","tool_calls":[{"function":{"name":"log"}}]},` +
	`{"role":"user","content":"bye"}],"tools":[]}` + "\n" +
	`{"messages":[{"role":"user","content":"no"},{"role":"assistant","content":"?","weight":0},` +
	`{"role":"user","content":"café"},{"role":"assistant","function_call":{"name":"brew","arguments":{"n":2}}}]}` + "\n"

func TestChats(t *testing.T) {
	for _, content := range savedVariously(t, chat) {
		expectListed(t, content, `hi → []
play this → [{"name":"play","arguments":{"z":"r&b :)","a":1.0}},{"name":"dim","arguments":{}}]
café → [{"name":"brew","arguments":{"n":2}}]
`)
	}
	expectListed(t, `{"text":"hi","intent":"greet","messages":[]}`, "hi → greet\n")
	const question = chat + `{"messages":[{"role":"user","content":"a"},{"role":"assistant","function_call":`
	expectErrors(t, map[string]string{
		question + `{"name":"f","arguments":"{\"a\":"}}]}`: `x:3: message 2: the arguments of "f" are not valid JSON`,
		question + `{"name":"f","arguments":"[]"}}]}`:      "x:3: message 2: the arguments of \"f\" are no JSON object",
		question + `{}}]}`:                             "x:3: message 2: a call names no tool",
		question:                                       "x:3: not a valid JSON object",
		chat + `{"messages":[{"role":"human"}]}`:       `x:3: message 1 has the role "human"`,
		chat + `{"messages":"hi"}`:                     `x:3: "messages" is no list`,
		`{"messages":[{"role":"user","content":"a"}]}`: "x: no message",
	})
}

func TestJSONForms(t *testing.T) {
	expectListed(t, `{"sentence":"a","form": [ {"name": "f", "arguments": {"z": ":) ]", "a": 1}} ]}`+"\n"+`{"sentence":"b","form":[ ]}`+"\n"+`{"sentence":["c","d"],"form":["f","x"]}`,
		`a → [{"name":"f","arguments":{"z":":) ]","a":1}}]`+"\nb → []\nc d → f x\n")
	expectErrors(t, map[string]string{"a\t{\"x\":\"(\"}\nb\t{\"x\":1,}\nc\t[]\n": "x:2: the form is not valid JSON"})
}

func TestTurns(t *testing.T) {
	show := func(content string) (all string) {
		examples, err := parse(content)
		if err != nil {
			return err.Error()
		}
		for _, e := range examples {
			if all += e.Sentence + ":"; e.Turn != nil {
				all += fmt.Sprintf("%d %s %q", e.Turn.Now.Year(), e.Turn.Pending, e.Turn.Asked)
			}
		}
		return all
	}
	const full = `a:2027 [{f {"x":1}}] ["the city" "day"]b:`
	for content, want := range map[string]string{
		`{"opening":"o","pending":[{"name":"f","arguments":{"x": 1}}],"asked":["the city","day"],"sentence":"a","now":"2027-01-04T09:30:00","form":[]}` +
			`{"sentence":"b","form":[],"pending":[],"asked":[],"now":null}`: full,
		"Now\ttext\tform\tpending\tasked\n2027-01-04 09:30:00\ta\tf\t{\"name\":\"f\",\"arguments\":{\"x\":1}}\tthe city, day\n\tb\tg\n": full,
		"text,form,now,pending\na,f,yes,no\nb,g,3,true\n":               "a:b:",
		"text,form,now\na,f,soon\nb,g,2027-01-04T09:30:00\n":            `x:2: now: "soon" is no time`,
		`{"text":"a","form":"f","pending":{"name":"f","arguments":[]}}`: "x:1: pending: the arguments",
		"text\tform\tasked\na\tf\t[\"city\"\n":                          "x:2: asked: this is no list of names",
	} {
		if got := show(content); got != want && (!strings.HasPrefix(want, "x:") || !strings.HasPrefix(got, want)) {
			t.Errorf("%q gave %s, want %s", content, got, want)
		}
	}
}

// span is some words of a sentence, and their slot if they have one.
type span struct {
	slot  string
	words []string
}

func drawSpans(random *rand.Rand) []span {
	words := []string{"play", "r&b", "café", "#", "#1", `"`, "it's", "O", "5:30", `a\b`, "東京", ",", "-", "intent"}
	spans := []span{{words: []string{"please"}}}
	for range 1 + random.IntN(5) {
		s := span{slot: []string{"", "", "city", "to.day", "a-b"}[random.IntN(5)]}
		for range 1 + random.IntN(3) {
			s.words = append(s.words, words[random.IntN(len(words))])
		}
		spans = append(spans, s)
	}
	return spans
}

func (s span) tags(bilou bool) []string {
	if s.slot == "" {
		return slices.Repeat([]string{"O"}, len(s.words))
	}
	tags := slices.Repeat([]string{"I-" + s.slot}, len(s.words))
	if tags[0] = "B-" + s.slot; bilou && len(tags) == 1 {
		tags[0] = "U-" + s.slot
	} else if bilou {
		tags[len(tags)-1] = "L-" + s.slot
	}
	return tags
}

func TestEveryLayoutGivesBackTheExamplesWrittenInIt(t *testing.T) {
	quote := func(value any) string { encoded, _ := json.Marshal(value); return string(encoded) }
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		yaml, conll, chat, bio := "nlu:\n", "", "", make([]string, 3)
		var want [][]any
		for range 12 {
			intent, marked, values := []string{"play", "get/weather"}[random.IntN(2)], "", map[string][]string{}
			var words, tags []string
			for _, s := range drawSpans(random) {
				words, tags = append(words, s.words...), append(tags, s.tags(seed%2 == 0)...)
				phrase := strings.Join(s.words, " ")
				if s.slot != "" {
					values[s.slot] = append(values[s.slot], phrase)
					phrase = fmt.Sprintf([]string{"[%s](%s)", `[%s]{"entity":%q}`}[random.IntN(2)], phrase, s.slot)
				}
				marked += " " + phrase
			}
			arguments := map[string]any{}
			for slot, all := range values {
				if arguments[slot] = all; len(all) == 1 {
					arguments[slot] = all[0]
				}
			}
			sentence, form := strings.Join(words, " "), quote([]any{map[string]any{"name": intent, "arguments": arguments}})
			want = append(want, []any{sentence, form})
			yaml += fmt.Sprintf("- intent: %s\n  examples: |\n    -%s\n", intent, marked)
			chat += fmt.Sprintf(`{"messages":[{"role":"user","content":%s},{"role":"assistant","tool_calls":[{"function":{"name":%q,"arguments":%s}}]}]}`+"\n",
				quote(sentence), intent, quote(quote(arguments)))
			bio[0], bio[1], bio[2] = bio[0]+sentence+"\n", bio[1]+strings.Join(tags, " ")+"\n", bio[2]+intent+"\n"
			conll += []string{"# intent = " + intent + "\n", "", ""}[seed%3]
			for i, word := range words {
				conll += word + []string{"\t", " "}[seed/6%2] + tags[i] + []string{"", "\t" + intent, ""}[seed%3] + "\n"
			}
			conll += []string{"", "", intent + "\n"}[seed%3] + "\n"
		}
		for _, path := range []string{
			testkit.File(t, "yaml", yaml), testkit.File(t, "conll", conll), testkit.File(t, "chat", chat),
			testkit.File(t, "sheet", workbook(t, want...)), bioFolder(t, bio...),
		} {
			examples, err := data.ReadExamples(path, data.ReadOptions{})
			var got [][]any
			for _, e := range examples {
				var form any
				_ = json.Unmarshal([]byte(e.Form), &form) // a failure shows below
				got = append(got, []any{e.Sentence, quote(form)})
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("seed %d, %s (%v):\n%s", seed, filepath.Base(path), err, diff)
			}
		}
	}
}

// expectSound checks what any content must give: whole examples, or an error that names the file.
func expectSound(t *testing.T, name string, examples []data.Example, err error) {
	t.Helper()
	if err != nil && !strings.HasPrefix(err.Error(), name) {
		t.Errorf("the error does not name the file: %v", err)
	}
	if slices.ContainsFunc(examples, func(e data.Example) bool { return e.Sentence == "" || e.Form == "" || e.Line < 1 }) {
		t.Errorf("incomplete examples: %+v", examples)
	}
}

func fuzzText(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		examples, err := parse(content)
		expectSound(t, "x:", examples, err)
		_, err = data.ParseLexicon("x", strings.NewReader(content))
		expectSound(t, "x:", nil, err)
	})
}

func FuzzRasa(f *testing.F) { fuzzText(f, rasa, "a: &a [*a]\nnlu: *a\n") }
func FuzzCoNLL(f *testing.F) {
	fuzzText(f, conll, "1 a f O\n2 b f B-x\n\n1 c g U-x\n", "a,O\nb,B-x\nf\n")
}
func FuzzChat(f *testing.F) {
	fuzzText(f, chat, `{"text":"a","form":[],"now":"2027-01-04T09:30:00","pending":{"name":"f"},"asked":["x"]}`)
}

func FuzzBIO(f *testing.F) {
	f.Add("a b\nc\n", "O B-x\nI-y\n", "f\ng\n")
	f.Fuzz(func(t *testing.T, words, tags, labels string) {
		dir := bioFolder(t, words, tags, labels)
		examples, err := data.ReadExamples(dir, data.ReadOptions{})
		expectSound(t, dir, examples, err)
		if slices.ContainsFunc(examples, func(e data.Example) bool { return !json.Valid([]byte(e.Form)) }) {
			t.Errorf("forms that are not JSON: %+v", examples)
		}
	})
}
