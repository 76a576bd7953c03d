package data_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/testkit"
)

const (
	cleanTSV = "go, \"now\"\tgo(a, \"b; c\")\ncafé\tfind(x)\n"
	cleanCSV = `"go, ""now""","go(a, ""b; c"")"` + "\ncafé,find(x)\n"
)

func encode(t *testing.T, e encoding.Encoding, content string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(content)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func zipped(t *testing.T, content string) string {
	t.Helper()
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	if _, err := w.Write([]byte(content)); err != nil || w.Close() != nil {
		t.Fatal("cannot compress")
	}
	return buffer.String()
}

// savedVariously returns a text as different programs would save it.
func savedVariously(t *testing.T, content string) map[string]string {
	t.Helper()
	return map[string]string{
		"clean":             content,
		"byte-order mark":   "\ufeff" + content,
		"CRLF":              strings.ReplaceAll(content, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(content, "\n", "\r"),
		"no final newline":  strings.TrimSuffix(content, "\n"),
		"blank lines":       "\n" + strings.ReplaceAll(content, "\n", "\n \t\n"),
		"UTF-16":            encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), content),
		"UTF-16 BE no mark": encode(t, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), content),
		"UTF-32":            encode(t, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), content),
		"Windows-1252":      encode(t, charmap.Windows1252, content),
		"gzip":              zipped(t, content),
	}
}

func expectClean(t *testing.T, name string, examples []data.Example, err error) {
	t.Helper()
	var got strings.Builder
	for _, e := range examples {
		fmt.Fprintf(&got, "%s\t%s\n", e.Sentence, e.Form)
	}
	if err != nil || got.String() != cleanTSV {
		t.Errorf("%s: got %q (%v)", name, got.String(), err)
	}
}

func TestOrdinaryFilesReadLikeACleanOne(t *testing.T) {
	files := savedVariously(t, cleanTSV)
	for name, content := range map[string]string{
		"header":          "Utterance\tLogical Form\n" + cleanTSV,
		"title":           "Our examples\nExported\t1 May\n\nsentence\tlf\n" + cleanTSV,
		"remarks":         "# Ours\n```tsv\n" + cleanTSV + "```\n",
		"empty columns":   "\t" + strings.ReplaceAll(cleanTSV, "\n", "\t\t\n\t"),
		"quoted TSV":      `"go, ""now"""` + "\t" + `"go(a, ""b; c"")"` + "\ncafé \t find(x)\n",
		"CSV":             cleanCSV,
		"CSV, empty rows": "question,parse\n,\n" + cleanCSV + ",\n",
		"semicolons":      "sep=;\nid;FORM;Text\n" + `1;"go(a, ""b; c"")";"go, ""now"""` + "\n2;find(x);café\n",
		"JSON Lines":      `{"id":1,"Question":"go, \"now\"","logical_form":"go(a, \"b; c\")"}` + "\n\n" + `{"logical_form":"find(x)","Question":["café"]}`,
		"JSON array":      `[{"text":"go, \"now\"","lf":"go(a, \"b; c\")"},` + "\n" + `{"text":"café","lf":"find(x)"}]`,
	} {
		files[name] = content
	}
	for name, content := range files {
		examples, err := data.ParseExamples("x", strings.NewReader(content), data.ReadOptions{})
		expectClean(t, name, examples, err)
	}
}

func TestColumnsAreChosenByNameOrNumber(t *testing.T) {
	const rows = "-\tgo(a, \"b; c\")\tgo, \"now\"\t-\n-\tfind(x)\tcafé\t-\n"
	const header = "de_query\ten_parse\ten_query\tde_parse\n"
	for _, c := range [][3]string{{header + rows, "EN_query", "en_parse"}, {header + rows, "3", "2"}, {rows, "3", "2"}, {header + rows, "3", "en_parse"}} {
		examples, err := data.ParseExamples("x", strings.NewReader(c[0]), data.ReadOptions{SentenceColumn: c[1], FormColumn: c[2]})
		expectClean(t, c[1]+" and "+c[2], examples, err)
	}
}

func TestColumnsAreToldApartWithoutAHeader(t *testing.T) {
	for _, content := range []string{"f(a)\tgo on", "7\tgo on\tf(a)", "go on\tf(a)\tsome note", "7,f(a),go on,train"} {
		examples, err := data.ParseExamples("x", strings.NewReader(content), data.ReadOptions{})
		if want := []data.Example{{Sentence: "go on", Form: "f(a)", File: "x", Line: 1}}; err != nil || !slices.Equal(examples, want) {
			t.Errorf("%q: got %v (%v)", content, examples, err)
		}
	}
	_, err := data.ParseExamples("x", strings.NewReader("go on\tgeh weiter\tf(a)"), data.ReadOptions{})
	expectError(t, err, "no header says which is the sentence")
}

func TestParallelFiles(t *testing.T) {
	options := data.ReadOptions{FormsFile: testkit.File(t, "forms", "go(a, \"b; c\")\r\nfind(x)\r\n\r\n\r\n")}
	examples, err := data.ParseExamples("x", strings.NewReader("go, \"now\"\ncafé"), options)
	expectClean(t, "parallel", examples, err)
	for sentences, want := range map[string]string{"one\n": "x has 1 sentences but", "one\n\ntwo\n\n": "x:2: this line is blank in only one"} {
		_, err = data.ParseExamples("x", strings.NewReader(sentences), options)
		expectError(t, err, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func TestBadFilesNameTheLineAndCause(t *testing.T) {
	for content, want := range map[string]string{
		"":                                   "x: the file is empty",
		"\"two\nlines\"\tf(a)\nb\tf（a）\n":    "x:3: f（a） has a full-width bracket",
		"\"a\tf(a)\nb\"\tf(b\n":              "x:2: unbalanced",
		"sentence\tform\n":                   "x: the file has no rows",
		cleanTSV + "no tab f(a, b)\n":        "x:3: the line has no TAB",
		"title or example?\n" + cleanTSV:     "x:1: the line has no TAB",
		"a f(x, y)\nb g(x, y)\n":             "x:1: the line has no TAB",
		cleanTSV + "\nb\tf(a\n":              "x:4: unbalanced brackets",
		cleanTSV + "b\t\n":                   "x:3: the form is blank",
		cleanTSV + "\tf(a)\n":                "x:3: the sentence is blank",
		cleanTSV + "a\tb\tf(a)\n":            "x:3: the line has more than 2 cells",
		cleanCSV + "a,f(a,b)\n":              "x:3: the line has more than 2 cells",
		cleanCSV + "\"a,f(a)\nb,f(b)\n":      "x:3: a quoted cell is not closed",
		"1\ta\tf(a)\n2\tb\tf(b)\n":           "x:1: 3 columns, and no header",
		"en_query\tde_query\tparse\na\tb\tc": `both "en_query" and "de_query" could be the sentence`,
		`{"text":"a","lf":"b"}` + "\n{\"te":  "x:2: not a valid JSON object",
		`{"a":"b","c":"d"}`:                  `none of ["a" "c"] is the sentence`,
		"a\tb\n\xcf\xf0\xe8\xe2\xe5\xf2\tb":  "x:2: the text is not UTF-8",
		"é\tb\n\xe9\tb":                      "x:2: the text is not UTF-8",
		"PK\x03\x04":                         "spreadsheet",
		"a\t" + strings.Repeat("b", 70000):   "x:1: the line is longer than 64 KiB",
		zipped(t, cleanTSV)[:30]:             "unexpected EOF",
	} {
		_, err := data.ParseExamples("x", strings.NewReader(content), data.ReadOptions{})
		expectError(t, err, want)
	}
	_, err := data.ReadExamples(t.TempDir(), data.ReadOptions{})
	expectError(t, err, "this is a folder")
}

func TestPairs(t *testing.T) {
	for name, content := range savedVariously(t, "Known,New\nturn off,kill\nbar,café\n") {
		pairs, err := data.ParsePairs("x", strings.NewReader(content))
		if err != nil || !slices.EqualFunc(pairs, []string{"kill=turn off", "café=bar"}, func(p data.Pair, want string) bool { return p.New+"="+p.Known == want }) {
			t.Errorf("%s: got %v (%v)", name, pairs, err)
		}
	}
}

func TestLexicon(t *testing.T) {
	want := []data.Name{{"café", "cafe:room", "room"}, {"Bob", "bob", "person"}, {"it", "'a b'", "name"}}
	for name, content := range savedVariously(t, "café\tcafe:room\nBob\tbob\tperson\nbob\tbob\tperson\nit\t'a b'\n") {
		l, err := data.ParseLexicon("x", strings.NewReader(content))
		if err != nil || !slices.Equal(l.Names(), want) {
			t.Errorf("%s: got %v (%v)", name, l.Names(), err)
		}
	}
	for content, want := range map[string]string{"a\tb\n\tc\n": "x:2: the phrase is blank", "a\tb\n?!\tc\n": "x:2: the phrase for \"c\" has no words"} {
		_, err := data.ParseLexicon("x", strings.NewReader(content))
		expectError(t, err, want)
	}

	var none *data.Lexicon
	if two, err := data.NewLexicon(want[:2]...); err != nil || !slices.Equal(two.Names(), want[:2]) || none.Len()+len(none.Names()) != 0 {
		t.Errorf("NewLexicon gave %v (%v), and nil has %v", two.Names(), err, none.Names())
	}
}

func FuzzReaders(f *testing.F) {
	for _, seed := range []string{cleanTSV, cleanCSV, "t\n\nsentence;form\na;b", `[{"text":"a","lf":"b"}]`, "2 2\na 1 2\nb 3 4", "\xff\xfea\x00\t\x00b\x00"} {
		f.Add(seed, "", "")
	}
	parallel := data.ReadOptions{FormsFile: testkit.File(f, "forms", "f(a)\n\ng(b)\n")}
	f.Fuzz(func(t *testing.T, content, sentenceColumn, formColumn string) {
		examples, err := data.ParseExamples("x", strings.NewReader(content), data.ReadOptions{SentenceColumn: sentenceColumn, FormColumn: formColumn})
		if slices.ContainsFunc(examples, func(e data.Example) bool { return e.Sentence == "" || e.Form == "" || e.Line < 1 }) {
			t.Errorf("incomplete examples: %+v", examples)
		}
		if paired, err := data.ParseExamples("x", strings.NewReader(content), parallel); err == nil && len(paired) != 2 {
			t.Errorf("two forms gave the examples %+v", paired)
		}
		_, pairsErr := data.ParsePairs("x", strings.NewReader(content))
		_, lexiconErr := data.ParseLexicon("x", strings.NewReader(content))
		_, vectorsErr := data.ParseVectors("x", strings.NewReader(content), data.VectorOptions{})
		for _, err := range []error{err, pairsErr, lexiconErr, vectorsErr} {
			if err != nil && !strings.HasPrefix(err.Error(), "x:") {
				t.Errorf("the error does not name the file: %v", err)
			}
		}
	})
}

func TestLabelsHaveHeadersToo(t *testing.T) {
	for content, want := range map[string]string{
		"text,intent\nhi there,what's up?\n":              "what's up?",
		"Label,Text\nsad :(,hi there\n":                   "sad :(",
		"utterance;category\nhi there;Refund (partial)\n": "Refund (partial)",
		"category,instruction,intent\na,hi there,b\n":     "b",
		"text,label,label_text\nhi there,3,greet\n":       "greet",
		`{"label": 3, "text": "hi there"}`:                "3",
		"intent,text,form\na,hi there,(f)\n":              "(f)",
		"en_query,intent,en_parse\nhi there,a,(f)\n":      "(f)",
		`{"intent":"a","text":"hi there","output":"(f)"}`: "(f)",
	} {
		examples, err := data.ParseExamples("x", strings.NewReader(content), data.ReadOptions{})
		if err != nil || len(examples) != 1 || examples[0].Sentence != "hi there" || examples[0].Form != want {
			t.Errorf("%q gave %v, %v", content, examples, err)
		}
	}
}
