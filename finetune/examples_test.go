package finetune

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/language/doubt"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/internal/testkit"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

func examplesOf(lines ...string) (examples []data.Example) {
	for _, pair := range pairsOf(lines...) {
		examples = append(examples, data.Example{Sentence: pair.New, Form: pair.Known})
	}
	return examples
}

// teachForms teaches a lesson for each line of "sentence = form".
func teachForms(t testing.TB, m *model.Model, l *Lessons, o Options, lines ...string) *Lessons {
	t.Helper()
	for _, e := range examplesOf(lines...) {
		var err error
		if l, _, err = TeachExamples(t.Context(), m, l, []data.Example{e}, o); err != nil {
			t.Fatalf("%q: %v", e.Sentence, err)
		}
	}
	return l
}

func remembering(examples []data.Example, o train.Options) func() *model.Model {
	return sync.OnceValue(func() *model.Model {
		m, _, err := train.Train(context.Background(), examples, o)
		if err != nil {
			panic(err)
		}
		return m
	})
}

var (
	shopExamples = examplesOf(
		"where is my order = track", "track my parcel = track", "has my order shipped = track", "when will my parcel arrive = track",
		"cancel my order = cancel", "i want to cancel = cancel", "stop the order = cancel", "please cancel the parcel = cancel",
		"what do you sell = catalogue", "show me your products = catalogue", "what products are there = catalogue", "list what you sell = catalogue")
	shop  = remembering(shopExamples, train.Options{Hidden: 16, Members: 1, Epochs: 60})
	tools = remembering(sample.Calls(), train.Options{Tools: sample.Tools(), Decoder: "memory"})
)

func TestAnExampleAddsAMeaningAndCarriesOver(t *testing.T) {
	l := teachForms(t, shop(), nil, Options{}, "i need a refund = refund", "refund my money = refund", "can i get my money back = refund")
	for _, sentence := range []string{"Refund my money, please!", "i need my money back", "can i get a refund"} {
		wantForm(t, shop(), l, sentence, "refund")
	}
	l = teachForms(t, home(), nil, Options{}, "water the hall plants = (water hall:room)")
	wantForm(t, home(), l, "please water the dining room plants", "(water dining_room:room)")
	wantForm(t, home(), l, "water the plants in the kitchen", "(water kitchen:room)")
	wantForm(t, home(), l, "start the lounge fan", form("on", "fan", "lounge"))
}

func TestAnExampleAddsAToolOrAnArgument(t *testing.T) {
	l := teachForms(t, tools(), nil, Options{},
		`order a pizza from Luigi = {"name":"order","arguments":{"food":"pizza","shop":"Luigi"}}`,
		`order a salad from Greens = {"name":"order","arguments":{"food":"salad","shop":"Greens"}}`,
		`play some jazz at volume 7 = {"name":"play","arguments":{"music":"jazz","volume":7}}`)
	for sentence, want := range map[string]string{
		"order a salad from Raj":     `{"food":"salad","shop":"Raj"}`,
		"play some folk at volume 3": `{"music":"folk","volume":3}`,
	} {
		if r := parse(t, tools(), l, sentence); len(r.Calls) != 1 || string(r.Calls[0].Arguments) != want {
			t.Errorf("%q is %s, want %s", sentence, r.Form, want)
		}
	}
	if learned := l.List()[0].Learned; !slices.Contains(learned, `the tool "order"`) {
		t.Errorf("learned %q", learned)
	}
}

func TestATaughtDateIsResolvedAnew(t *testing.T) {
	monday := time.Date(2027, 1, 4, 9, 0, 0, 0, dates.NoZone)
	for _, o := range []Options{{}, {OnlyThis: true}} {
		l, _, err := TeachExamples(t.Context(), tools(), nil, []data.Example{{
			Sentence: "rouse me tomorrow at 6 am", Form: `{"name":"set_alarm","arguments":{"at":"2027-01-05T06:00:00"}}`, Turn: &data.Turn{Now: monday},
		}}, o)
		if err != nil {
			t.Fatal(err)
		}
		taught, _ := reloaded(t, l).Apply(tools())
		r, err := taught.ParseWith("rouse me tomorrow at 6 am", model.Options{Turn: &data.Turn{Now: monday.AddDate(0, 0, 7)}})
		if err != nil || !strings.Contains(r.Form, "2027-01-12T06:00:00") || r.Confidence < doubt.ActsAt {
			t.Errorf("%+v: got %+v, %v", o, r, err)
		}
	}
}

func reloaded(t *testing.T, l *Lessons) *Lessons {
	t.Helper()
	loaded := new(Lessons)
	if err := loaded.UnmarshalBinary(marshal(t, l)); err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestExamplesChangeNoTrainingSentenceAndNoOtherLesson(t *testing.T) {
	// Each of these contradicts its neighbours.
	lines := []string{"where is my big order = cancel", "where is that order = catalogue", "where is this order = refund", "track my parcels = cancel", "cancel my order = track"}
	l := teachForms(t, shop(), mustTeach(t, shop(), nil, Auto, "where is the order = where is my order"), Options{}, lines...)
	for _, e := range slices.Concat(examplesOf(lines...), examplesOf("where is the order = track"), shopExamples[:4], shopExamples[5:]) {
		wantForm(t, shop(), l, e.Sentence, e.Form)
	}
}

func TestOnlyThisChangesNoOtherSentence(t *testing.T) {
	byForm := teachForms(t, home(), nil, Options{OnlyThis: true}, "kill the hall lights = "+form("on", "fan", "hall"))
	byPair, _, err := Teach(t.Context(), home(), nil, pairsOf("kill the hall lights = start the hall fan"), Options{OnlyThis: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range []*Lessons{byForm, byPair} {
		wantForm(t, home(), l, "Kill the hall lights!", form("on", "fan", "hall"))
		for _, sentence := range []string{"kill the kitchen lights", "kill the hall heater", "stop the hall lights"} {
			if got, want := parse(t, home(), l, sentence), parse(t, home(), nil, sentence); got.Form != want.Form || got.Confidence != want.Confidence {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
		if changes, err := l.Preview(t.Context(), home(), nil); err != nil || len(changes) > 0 {
			t.Errorf("it changes %v (%v)", changes, err)
		}
	}
}

func TestAPreviewShowsOtherSentences(t *testing.T) {
	changes, err := teachEach(t, "kill the hall lights = turn off the hall lights").Preview(t.Context(), home(), nil)
	if err != nil || !slices.Contains(changes, Change{"kill the kitchen lights", "", form("off", "lights", "kitchen")}) {
		t.Errorf("got %v, %v", changes, err)
	}
}

func TestNoRuleComesFromWordsThatMerelyDiffer(t *testing.T) {
	l := teachEach(t, "don't turn off the kitchen lights = turn on the kitchen lights", "is the kitchen fan off = is the kitchen fan on")
	wantForm(t, home(), l, "don't turn off the hall lights", form("on", "lights", "hall"))
	wantForm(t, home(), l, "is the hall fan off", form("is_on", "fan", "hall"))
	if r := parse(t, home(), l, "don't start the hall heater"); r.Confidence >= doubt.ActsAt {
		t.Errorf("got %+v", r)
	}
	if got, want := parse(t, home(), l, "turn the kitchen fan off"), parse(t, home(), nil, "turn the kitchen fan off"); got.Form != want.Form {
		t.Errorf("got %s, want %s", got.Form, want.Form)
	}
	l = teachForms(t, home(), nil, Options{}, "don't turn off the kitchen lights = "+form("on", "lights", "kitchen"))
	if r := parse(t, home(), l, "don't turn on the kitchen lights"); r.Confidence >= doubt.ActsAt {
		t.Errorf("got %+v", r)
	}
}

func TestALaterRuleLeavesAnEarlierLessonAlone(t *testing.T) {
	l := teachEach(t, "hall fan kill switch = start the hall fan", "kill the hall lights = turn off the hall lights")
	wantForm(t, home(), l, "hall fan kill switch", form("on", "fan", "hall"))
}

func TestARuleLeavesCopiedTextAlone(t *testing.T) {
	l := mustTeach(t, tools(), nil, Auto, "spin some jazz = play some jazz")
	if r := parse(t, tools(), l, "spin some Spin Doctors"); !strings.Contains(r.Form, `"Spin Doctors"`) || r.Calls[0].Name != "play" {
		t.Errorf("got %s", r.Form)
	}
}

func TestForgettingAnExampleIsExact(t *testing.T) {
	lines := []string{
		`order a pizza = {"name":"order","arguments":{"food":"pizza"}}`, `spin some soul = {"name":"play","arguments":{"music":"soul"}}`,
		`order a salad = {"name":"order","arguments":{"food":"salad"}}`, `lower the hall = {"name":"dim","arguments":{"room":"hall"}}`,
	}
	all := teachForms(t, tools(), nil, Options{}, lines...)
	for i := range lines {
		forgotten, err := reloaded(t, all).Forget(t.Context(), tools(), i+1)
		if err != nil {
			t.Fatal(err)
		}
		never := teachForms(t, tools(), nil, Options{}, slices.Delete(slices.Clone(lines), i, i+1)...)
		for _, sentence := range []string{"order a pizza", "order a curry", "spin some funk", "lower the study"} {
			if got, want := parse(t, tools(), forgotten, sentence), parse(t, tools(), never, sentence); got.Form != want.Form || got.Confidence != want.Confidence {
				t.Errorf("without lesson %d: got %+v, want %+v", i+1, got, want)
			}
		}
	}
}

func TestBadExamplesAreRefusedWithTheirPlace(t *testing.T) {
	for _, c := range []struct {
		m              *model.Model
		sentence, form string
	}{
		{home(), "stop it", "(off (fan"}, {home(), "?!", "(off all)"}, {home(), "stop it", " "}, {home(), strings.Repeat("a ", 300), "(off all)"},
		{tools(), "dim it", "(dim)"}, {tools(), "dim it", `{"name":"dim","arguments":{"room":"moon"}}`},
	} {
		_, _, err := TeachExamples(t.Context(), c.m, nil, []data.Example{{Sentence: c.sentence, Form: c.form, File: "f.tsv", Line: 7}}, Options{})
		if !errors.Is(err, ErrRefused) || !strings.HasPrefix(err.Error(), "f.tsv:7: ") {
			t.Errorf("%.20q = %s: got %v", c.sentence, c.form, err)
		}
	}
	if _, _, err := TeachExamples(t.Context(), home(), nil, make([]data.Example, MaxExamples+1), Options{}); !errors.Is(err, ErrRefused) {
		t.Errorf("got %v", err)
	}
}

func TestAKeyTeachesOnce(t *testing.T) {
	l := teachForms(t, shop(), nil, Options{Key: "k"}, "money back = refund")
	if again := teachForms(t, shop(), reloaded(t, l), Options{Key: "k"}, "money back = refund"); len(again.List()) != 1 {
		t.Errorf("got %+v", again.List())
	}
	if _, _, err := TeachExamples(t.Context(), shop(), l, examplesOf("money back = cancel"), Options{Key: "k"}); !errors.Is(err, ErrRefused) {
		t.Errorf("got %v", err)
	}
}

func TestATallyCountsUsers(t *testing.T) {
	var tally Tally
	tally.Add(teachForms(t, shop(), nil, Options{}, "money back = cancel", "Money back! = refund", "hi = greet"))
	tally.Add(teachForms(t, shop(), mustTeach(t, shop(), nil, Auto, "scrap my order = cancel my order"), Options{}, "money back = refund"))
	var got []string
	for _, x := range tally.Examples() {
		got = append(got, x.Sentence+" = "+x.Form+strings.Repeat("+", x.Users))
	}
	if want := []string{"Money back! = refund++", "hi = greet+", "scrap my order = cancel+"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGoldenLessonsOfVersion2OpenWhole(t *testing.T) {
	m, err := model.Load("../model/testdata/v2-tools.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	ping := []data.Tool{{Name: "ping", Description: "Check the line"}}
	lines := []string{
		`order a pizza = {"name":"order","arguments":{"food":"pizza"}}`, `anybody there = {"name":"ping","arguments":{}}`,
		`the usual = {"name":"play","arguments":{"music":"Bach"}}`, `gloom the hall = {"name":"dim","arguments":{"room":"hall"}}`,
	}
	path := testkit.Golden(t, "v2.lessons", func(path string) error {
		l := mustTeach(t, m, nil, Auto, "spin some jazz = play some jazz")
		for _, line := range lines[:3] {
			if l, _, err = TeachExamples(t.Context(), m, l, examplesOf(line), Options{}, ping...); err != nil {
				t.Fatal(err)
			}
		}
		return teachForms(t, m, l, Options{OnlyThis: true, Key: "k"}, lines[3]).Save(path)
	})
	stored, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	replayed, err := stored.Replay(t.Context(), m)
	if err != nil || !bytes.Equal(marshal(t, reloaded(t, stored)), marshal(t, stored)) {
		t.Fatalf("they do not replay, or change when saved (%v)", err)
	}
	for _, l := range []*Lessons{stored, replayed} {
		taught, err := l.Apply(m)
		if err != nil {
			t.Fatal(err)
		}
		examples := examplesOf(append(lines, `spin some jazz = {"name":"play","arguments":{"music":"jazz"}}`)...)
		if score, err := taught.Evaluate(t.Context(), examples, model.Options{}); err != nil || score.Accuracy < 1 {
			t.Errorf("got %+v, %v", score.Outcomes, err)
		}
	}
}

func TestExamplesAndRulesLeaveEachOtherAlone(t *testing.T) {
	l := teachForms(t, home(), nil, Options{}, "zap the hall lights = "+form("on", "lights", "hall"), "zap the kitchen lights = "+form("off", "lights", "kitchen"))
	l = mustTeach(t, home(), l, Auto, "zap the lounge lights = is the lounge lights on")
	l = mustTeach(t, home(), l, Auto, "kill the hall lights = turn off the hall lights")
	l = teachForms(t, home(), l, Options{}, "kill the hall fan = (slow (fan hall:room))")
	for sentence, want := range map[string]string{
		"zap the hall lights": form("on", "lights", "hall"), "zap the kitchen lights": form("off", "lights", "kitchen"),
		"zap the lounge lights": form("is_on", "lights", "lounge"), "kill the hall lights": form("off", "lights", "hall"),
		"kill the lounge fan": "(slow (fan lounge:room))", "turn off the lounge fan": form("off", "fan", "lounge"),
	} {
		wantForm(t, home(), l, sentence, want)
	}
	if learned := l.List()[4].Learned; learned[0] != `the new name "slow"` {
		t.Errorf("learned %q", learned)
	}
}

func TestALessonWithANegationSaysNothingWithoutIt(t *testing.T) {
	l := teachForms(t, tools(), nil, Options{}, `don't bother waking me = {"name":"cancel_alarm","arguments":{}}`)
	if r := parse(t, tools(), l, "bother waking me"); r.Calls[0].Name == "cancel_alarm" && r.Confidence >= doubt.ActsAt {
		t.Errorf("got %s at %.2f", r.Form, r.Confidence)
	}
}

func TestAValueThatIsOnlyImpliedStaysWithItsSentenceAndDay(t *testing.T) {
	monday := time.Date(2027, 1, 4, 9, 0, 0, 0, dates.NoZone)
	e := data.Example{Sentence: "wake me bright and early", Form: `{"name":"set_alarm","arguments":{"at":"2027-01-05T06:00:00"}}`, Turn: &data.Turn{Now: monday}}
	l, lesson, err := TeachExamples(t.Context(), tools(), nil, []data.Example{e}, Options{})
	if err != nil || !slices.Equal(lesson.Learned, []string{"this sentence alone"}) {
		t.Fatalf("learned %q, %v", lesson.Learned, err)
	}
	taught, _ := l.Apply(tools())
	for days, sure := range []bool{true, false} {
		if r, _ := taught.ParseWith(e.Sentence, model.Options{Turn: &data.Turn{Now: monday.AddDate(0, 0, days)}}); (r.Confidence >= doubt.ActsAt) != sure {
			t.Errorf("after %d days: %s at %.2f", days, r.Form, r.Confidence)
		}
	}
}

func TestANewSchemaMayNotBreakAnEarlierLesson(t *testing.T) {
	l := teachForms(t, tools(), nil, Options{}, `ring Anna = {"name":"phone","arguments":{"who":"Anna"}}`)
	other := []data.Tool{{Name: "phone", Parameters: []byte(`{"type":"object","properties":{"number":{"type":"string"}}}`)}}
	if _, _, err := TeachExamples(t.Context(), tools(), l, examplesOf(`ring 555 = {"name":"phone","arguments":{"number":"555"}}`), Options{}, other...); !errors.Is(err, ErrRefused) {
		t.Errorf("got %v", err)
	}
}

func TestLoosePairsForToolCalls(t *testing.T) {
	l := mustTeach(t, tools(), nil, Auto, "rise and shine = set an alarm", "up and at them = set an alarm")
	l = mustTeach(t, tools(), l, Auto, "spin jazz = play jazz")
	wantForm(t, tools(), l, "rise and shine", parse(t, tools(), nil, "set an alarm").Form)
	wantForm(t, tools(), l, "play spin doctors", parse(t, tools(), nil, "play spin doctors").Form)
	if learned := mustTeach(t, tools(), nil, Auto, "rise and shine = set an alarm").List()[0].Learned; len(learned) != 1 {
		t.Errorf("learned %q", learned)
	}
}
