package pipeline_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
)

const (
	homeNames = `new york|new_york:city
new york|new_york:state
new york city|new_york:city
york|york:city
O'Hare|ord:airport
Saint-Étienne|st_etienne:city
may|may:month
ohio|ohio:state
ohio|ohio:river
`
	homeExamples = `fly to York in May|(fly york:city may:month)
may i fly to new york city|(fly new_york:city)
may i fly to york|(fly york:city)
may i go to york|(fly york:city)
rivers in ohio|(rivers ohio:state)
rivers in new york|(rivers new_york:state)
how long is the ohio|(length ohio:river)
dim to 30 percent|(dim 30)
dim to five|(dim 5)
dim to 2.5|(dim 2.5)
dim to 80|(dim 80)
wake me at 7 am|(alarm 07:00)
wake me at 6:30 pm|(alarm 18:30)
wake me at noon|(alarm 12:00)
wake me at 9:15am|(alarm 09:15)
remind me to call the vet|(remind "call the vet")
remind me to buy Oat Milk|(remind "buy Oat Milk")
`
)

func learn(t testing.TB, examples, names string, o pipeline.Options) *pipeline.Pipeline {
	t.Helper()
	if names != "" {
		o.Lexicon = lexiconOf(t, names)
	}
	return reload(t, must(pipeline.Learn(examplesOf(t, examples), o))(t))
}

func examplesOf(t testing.TB, rows string) []data.Example {
	t.Helper()
	return must(data.ParseExamples("x", strings.NewReader(strings.ReplaceAll(rows, "|", "\t")), data.ReadOptions{}))(t)
}

func lexiconOf(t testing.TB, rows string) *data.Lexicon {
	t.Helper()
	return must(data.ParseLexicon("x", strings.NewReader(strings.ReplaceAll(rows, "|", "\t"))))(t)
}

func home(t testing.TB) *pipeline.Pipeline {
	return learn(t, homeExamples, homeNames, pipeline.Options{})
}

// describe shows a reading's words, and then its constants.
func describe(s pipeline.Sentence) string {
	all := slices.Clone(s.Words)
	for _, a := range s.Arguments {
		all = append(all, "="+a.Constant)
	}
	return strings.Join(all, " ")
}

func expectReadings(t *testing.T, p *pipeline.Pipeline, want map[string]string, extra ...*data.Lexicon) {
	t.Helper()
	for sentence, want := range want {
		if got := describe(must(p.Read(sentence, extra...))(t)[0]); got != want {
			t.Errorf("%q was read %q, want %q", sentence, got, want)
		}
	}
}

func TestFirstReading(t *testing.T) {
	expectReadings(t, home(t), map[string]string{
		"":                             "",
		" ?\t":                         "",
		"💡💡":                           "💡 💡",
		"Fly to NEW YORK CITY!":        "fly to <city0> =new_york:city",
		"york, saint etienne and york": "<city0> <city1> and <city0> =york:city =st_etienne:city =york:city",
		"O’Hare's gates":               "<airport0> 's gates =ord:airport",
		"ohare":                        "<airport0> =ord:airport",
		"may i fly to york in may":     "may i fly to <city0> in <month0> =york:city =may:month",
		"how long is the ohio":         "how long is the <river0> =ohio:river",
		"lakes in ohio":                "lakes in <state0> =ohio:state",
		"dim to seventy-five":          "dim to <number0> =75",
		"dim to 12%":                   "dim to <number0> % =12",
		"dim to 40pct":                 "dim to <number0> pct =40",
		"wake me at quarter to 8 p.m.": "wake me at <time0> =19:45",
		"wake me at 8":                 "wake me at <time0> =08:00",
		"<city0>":                      "< city0 >",
	})
}

func TestTimesAreWrittenAsTheFormsWriteThem(t *testing.T) {
	for _, c := range [][5]string{ // the forms of four times, and the reading of a fifth
		{"(at 715:t)", "(at 1830:t)", "(at 2105:t)", "(at 845:t)", "at <t0> =1520:t"},
		{"at(7, 15)", "at(18, 30)", "at(21, 5)", "at(8, 45)", "at <time0> =15 20"},
		{"at('07:15')", "at('18:30')", "at('21:05')", "at('08:45')", "at <time0> ='15:20'"},
		{"(at 7:15am)", "(at 6:30pm)", "(at 9:05pm)", "(at 8:45am)", "at <time0> =3:20pm"},
		{"(am 7 15)", "(pm 6 30)", "(pm 9 5)", "(am 8 45)", "at <time0> pm =3 20"},
		{"(early)", "(late)", "(late)", "(early)", "at 3:20pm"},
	} {
		examples := fmt.Sprintf("at 7:15 am|%s\nat 6:30 pm|%s\nat 9:05pm|%s\nat 8:45am|%s\n", c[0], c[1], c[2], c[3])
		expectReadings(t, learn(t, examples, "", pipeline.Options{}), map[string]string{"at 3:20pm": c[4]})
	}
}

func TestAmbiguousNamesGiveFewReadingsWhosePriorsSumToOne(t *testing.T) {
	p := home(t)
	for sentence, want := range map[string]int{"fly to york": 1, "ohio": 2, strings.Repeat("ohio ", 100): 4, strings.Repeat("one two three ", 5): 4} {
		readings, total := must(p.Read(sentence))(t), 0.0
		for _, s := range readings {
			total += math.Exp(s.LogPrior)
		}
		sorted := slices.IsSortedFunc(readings, func(a, b pipeline.Sentence) int { return int(1e6 * (b.LogPrior - a.LogPrior)) })
		if len(readings) != want || math.Abs(total-1) > 1e-9 || !sorted {
			t.Errorf("%.30q has %d readings (want %d), sorted %t, of total probability %g", sentence, len(readings), want, sorted, total)
		}
	}
}

func TestExtraLexiconsOutrankTheLearnedOne(t *testing.T) {
	expectReadings(t, home(t), map[string]string{
		"fly to the big smoke": "fly to <city0> =london:city",
		"fly to york":          "fly to <city0> =york_pa:city",
	}, nil, lexiconOf(t, "the big smoke|london:city\nyork|york_pa:city\n"))
}

func TestUnfittingLexiconsAreNoticed(t *testing.T) {
	for names, want := range map[string]int{homeNames: 0, "york:city|york": 1} {
		p := must(pipeline.Learn(examplesOf(t, homeExamples), pipeline.Options{Lexicon: lexiconOf(t, names)}))(t)
		if len(p.Warnings()) != want {
			t.Errorf("%.20q: got warnings %q, want %d", names, p.Warnings(), want)
		}
	}
	if got := home(t).UnknownTypes(lexiconOf(t, "a|a:City\nb|b:pet\ndozen|12|number")); !slices.Equal(got, []string{"pet"}) {
		t.Errorf("the unknown types are %q", got)
	}
}

func TestAnUnrecognisedHeaderIsNoticed(t *testing.T) {
	rows := strings.ReplaceAll(homeExamples, "|", "\t")
	for content, want := range map[string]int{"Satz\tBedeutung\n" + rows: 1, "sentence\tform\n" + rows: 0, "stop\tstop\n" + rows + "go\tgo\n": 0} {
		examples := must(data.ParseExamples("x", strings.NewReader(content), data.ReadOptions{}))(t)
		warnings := must(pipeline.Learn(examples, pipeline.Options{}))(t).Warnings()
		if len(warnings) != want || want > 0 && !strings.HasPrefix(warnings[0], "x:1 ") {
			t.Errorf("%.20q: got warnings %q, want %d", content, warnings, want)
		}
	}
}

func TestPrepareAndWrite(t *testing.T) {
	p := home(t)
	for _, c := range [][4]string{ // sentence, form, words, symbols
		{"ohio or ohio", "(f ohio:river ohio:state)", "", ""},
		{"lakes in ohio", "(lakes ohio:river)", "lakes in <river0>", "( lakes <river0> )"},
		{"fly from york", "(fly)", "fly from <city0>", "( fly )"},
		{"fly to paris", "(fly paris:city)", "fly to paris", "( fly paris:city )"},
		{"dim to 3", "(and (dim 3) (top 3))", "dim to <number0>", "( and ( dim <number0> ) ( top 3 ) )"},
		{"remind me to e-mail Dr. Who, in York", `(remind "e-mail Dr. Who, in York")`, "", `( remind ( "…" e-mail dr who in <city0> ) )`},
		{"remind me", `(remind "ODD  case!")`, "", `( remind "ODD  case!" )`},
	} {
		in := must(p.Prepare(data.Example{Sentence: c[0], Form: c[1]}))(t)
		words, symbols := strings.Join(in.Words, " "), strings.Join(in.Symbols, " ")
		if c[2] != "" && words != c[2] || c[3] != "" && symbols != c[3] || strings.Contains(symbols, "ohio") {
			t.Errorf("%q became %q and %q", c[0], words, symbols)
		}
		if form := p.Write(in.Symbols, nil, in.Sentence); form != c[1] {
			t.Errorf("%s was written %s", c[1], form)
		}
	}
}

func TestWrite(t *testing.T) {
	p := home(t)
	s := must(p.Read(`Say "Hi" to Al, say HI in York`))(t)[0]
	for _, c := range []struct {
		symbols string
		sources []int
		want    string
	}{
		{`( remind ( "…" say hi to al ) )`, nil, `(remind "Say \"Hi\" to Al")`},
		{`( remind ( "…" hi ) )`, []int{-1, -1, -1, -1, 5, -1, -1}, `(remind "HI")`},
		{`( remind ( "…" hi bob`, []int{9, 9, 9, 9, 99, 0}, `(remind "Hi bob")`},
		{`) ( fly <city0> <city1>`, nil, "(fly york:city city1)"},
		{"", nil, ""},
	} {
		if got := p.Write(strings.Fields(c.symbols), c.sources, s); got != c.want {
			t.Errorf("%s was written %s, want %s", c.symbols, got, c.want)
		}
	}
}

func TestSame(t *testing.T) {
	p := home(t)
	if !p.Same("(and a (or b c))", "( and (or c b) a a )") || p.Same("(f a b)", "(f b a)") || p.Same(`(f "A")`, `(f "a")`) || p.Same("(f", "(f") {
		t.Error("and and or alone should be unordered, and strings exact")
	}
	p = learn(t, homeExamples, "", pipeline.Options{Unordered: []string{"f"}})
	if !p.Same("(f a b)", "(f b a)") || p.Same("(and a b)", "(and b a)") {
		t.Error("f alone should be unordered")
	}
}

func TestStemmingSparesNamesAndCopies(t *testing.T) {
	s := must(learn(t, homeExamples, "Los Angeles|la:city", pipeline.Options{Stem: "en"}).Read("Cities near Los Angeles"))(t)[0]
	if got := fmt.Sprintf("%q %q %q", s.Words, s.Copies, s.Surface); got != `["citi" "near" "<city0>"] ["cities" "near" "<city0>"] ["Cities" "near" "Los Angeles"]` {
		t.Error(got)
	}
}

func TestALexiconMayListConstantsBare(t *testing.T) {
	p := learn(t, "go to the big apple|go(city('new york'), 2)\n", "big apple|new york|city\nmartha's|martha's|city", pipeline.Options{})
	if got := p.Write([]string{"(", "city", "<city0>", ")"}, nil, must(p.Read("martha's"))(t)[0]); got != `city('martha\'s')` {
		t.Error(got)
	}
}

func TestNamesAreInducedOrCopiedWithoutALexicon(t *testing.T) {
	var examples strings.Builder
	for _, name := range []string{"ohio", "new york", "texas", "utah", "iowa"} {
		fmt.Fprintf(&examples, "size of %s|(size %[2]s:s)\nwhere is %[1]s|(where %[2]s:s)\n", name, strings.ReplaceAll(name, " ", "_"))
	}
	examples.WriteString("size of maine|(size maine:s)\nsize of idaho|(size idaho:s)\nwhere is oregon|(where oregon:s)\n")
	p := learn(t, examples.String(), "", pipeline.Options{})
	expectReadings(t, p, map[string]string{"rivers of New York": "rivers of <s0> =new_york:s"})
	in := must(p.Prepare(data.Example{Sentence: "size of South Dakota", Form: "(size south_dakota:s)"}))(t)
	if got := strings.Join(in.Symbols, " "); got != "( size ( …:s south dakota ) )" {
		t.Error(got)
	}
}

func TestPlaceholdersOfReplacedDataAreInduced(t *testing.T) {
	p := learn(t, "to CITY0 for NUM_PAY|f(CITY0, NUM_PAY, $0)\nCITY1 to CITY0 at NUM_PAY|g_1(CITY1, CITY0, NUM_PAY, a_b)\n", "", pipeline.Options{Stem: "en"})
	for symbol, want := range map[string]string{"CITY7": "CITY", "NUM_PAY": "NUM_PAY", "<a0>": "a", "$0": "", "g_1": "", "a_b": "", "CITY": "", "<": ""} {
		if kind, ok := p.IsPlaceholder(symbol); kind != want || ok != (want != "") {
			t.Errorf("IsPlaceholder(%q) = %q, %t", symbol, kind, ok)
		}
	}
	expectReadings(t, p, map[string]string{"cities near City2": "citi near CITY2"})
}

func TestDataMayComeWithAngledPlaceholders(t *testing.T) {
	p := learn(t, "fly to <CITY0>|(fly <CITY0>)\n", "", pipeline.Options{})
	s := must(p.Read("Go to <CITY1>!"))(t)[0]
	if got := describe(s) + " " + p.Write([]string{"(", "go", s.Copies[2], ")"}, nil, s); got != "go to <CITY1> (go <CITY1>)" {
		t.Error(got)
	}
}

func TestFormsThatRepeatTheSentenceGetItsCaseAndPunctuation(t *testing.T) {
	p := learn(t, "Call Bo .|[IN:CALL Call [SL:WHO Bo ] . ]\n", "", pipeline.Options{})
	s := must(p.Read("Hey , ring Dr. Who ?"))(t)[0]
	const want = "[IN:CALL Hey , ring [SL:WHO Dr. Who ] ? ]"
	if got := p.Write(strings.Fields("( IN:CALL hey ring ( SL:WHO dr who ) )"), nil, s); got != want || !p.Same(want, "[IN:CALL hey ring [SL:WHO dr who]]") {
		t.Error(got)
	}
}

func TestLimitsNameTheExample(t *testing.T) {
	for sentence, want := range map[string]string{strings.Repeat("a ", 257): "x:7: the sentence has 257 words", strings.Repeat("a", 9000): "x:7: the sentence has more than 8192 bytes"} {
		if _, err := pipeline.Learn([]data.Example{{Sentence: sentence, Form: "a", File: "x", Line: 7}}, pipeline.Options{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheSameExamplesGiveTheSameBytes(t *testing.T) {
	first := string(must(json.Marshal(home(t)))(t))
	for range 5 {
		if again := string(must(json.Marshal(home(t)))(t)); again != first {
			t.Fatalf("%s\nthen\n%s", first, again)
		}
	}
}

func TestVersion1StillLoads(t *testing.T) {
	golden := string(must(os.ReadFile("testdata/version1.json"))(t))
	p := new(pipeline.Pipeline)
	if err := json.Unmarshal([]byte(golden), p); err != nil {
		t.Fatal(err)
	}
	expectReadings(t, p, map[string]string{"may i fly to york at 5 pm": "may i fly to <city0> at <time0> =york:city =17:00"})
	for _, c := range [][3]string{
		{`"version":1`, `"version":99`, "upgrade purport"}, {`"version":1`, `"v":1`, "damaged"}, {`"s-expression"`, `"x"`, "damaged"},
		{`"prior":"`, `"prior":"AAAA`, "damaged"}, {`"format":"3"`, `"format":"x"`, "damaged"}, {`"lexicon":"`, `"lexicon":"\n`, "damaged"},
	} {
		if err := json.Unmarshal([]byte(strings.Replace(golden, c[0], c[1], 1)), p); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %q", c[1], err, c[2])
		}
	}
}

// FuzzLoadedPipeline runs everything on whatever pipeline loads.
func FuzzLoadedPipeline(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/version1.json"))(f), "York's 5km at 5", `( f ( "…" york <city0> ) <time0>`)
	f.Add([]byte(`{"version":1,"notation":{"kind":"bracket"},"echo":{"punctuated":true}}`), "( a, b ) c% !", "( X a ( Y b ) c % ) )")
	f.Fuzz(func(t *testing.T, stored []byte, sentence, symbols string) {
		p := new(pipeline.Pipeline)
		if p.UnmarshalJSON(stored) != nil {
			return
		}
		readings, err := p.Read(sentence)
		if err == nil && len(readings) == 0 {
			t.Fatal("no reading")
		}
		for _, s := range append(readings, pipeline.Sentence{}) {
			p.Write(strings.Fields(symbols), nil, s)
		}
		_, _ = p.Prepare(data.Example{Sentence: sentence, Form: symbols})
	})
}

// FuzzExamplesComeBack learns from any example, and must write its form again.
func FuzzExamplesComeBack(f *testing.F) {
	for _, e := range examplesOf(f, homeExamples) {
		f.Add(e.Sentence, e.Form)
	}
	f.Add("Call Bo's 2 pals.", "[IN:CALL Call [SL:WHO Bo's ] 2 pals. ]")
	f.Add("ohio at 5", "f(a='ohio', [5, ohio:state])")
	names := lexiconOf(f, homeNames)
	f.Fuzz(func(t *testing.T, sentence, form string) {
		e := data.Example{Sentence: sentence, Form: form}
		for _, lexicon := range []*data.Lexicon{nil, names} {
			p, err := pipeline.Learn([]data.Example{e, e}, pipeline.Options{Lexicon: lexicon})
			if err != nil {
				return
			}
			in := must(p.Prepare(e))(t)
			written := p.Write(in.Symbols, nil, in.Sentence)
			if plain := p.Notation.Print(must(p.Notation.Parse(form))(t)); p.Same(plain, form) && !p.Same(written, form) {
				t.Errorf("%q became %q and then %q", form, in.Symbols, written)
			}
		}
	})
}

func TestOnePipelineServesManyGoroutines(t *testing.T) {
	p, examples := learn(t, homeExamples, homeNames, pipeline.Options{Stem: "en"}), examplesOf(t, homeExamples)
	var group sync.WaitGroup
	for _, e := range examples {
		group.Go(func() {
			in, err := p.Prepare(e)
			if readings, _ := p.Read(e.Sentence); err != nil || len(readings) == 0 || p.Write(in.Symbols, nil, in.Sentence) != e.Form {
				t.Errorf("%q did not come back (%v)", e.Sentence, err)
			}
		})
	}
	group.Wait()
}
