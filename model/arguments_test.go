package model_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// An exchange is a sentence for a tool named "do" that has no examples, and its reply. A
// reply that ends in "!" must not be acted on.
type exchange struct{ properties, pending, asked, sentence, want string }

func (e exchange) check(t *testing.T) {
	t.Helper()
	m := trained(t, nil, train.Options{Tools: []data.Tool{{Name: "do", Parameters: json.RawMessage(`{"properties":{` + e.properties + `}}`)}}, Threads: 1})
	turn := data.Turn{Now: monday, Asked: strings.Fields(e.asked)}
	if e.pending != "" {
		turn.Pending = []data.Call{{Name: "do", Arguments: json.RawMessage(e.pending)}}
	}
	want, doubtful := strings.CutSuffix(e.want, "!")
	r, _ := m.ParseWith(e.sentence, model.Options{Turn: &turn})
	if got := brief(t, m, e.sentence, turn); got != want || doubtful && r.Confidence >= 0.7 {
		t.Errorf("%q gives %s at %.2f, not %s", e.sentence, got, r.Confidence, e.want)
	}
}

const (
	names = `"guests":{"type":"array","items":{"type":"string"}}`
	items = `"items":{"type":"array","items":{"properties":{"drink":{"enum":["tea","mocha"]},"size":{"enum":["small","large"]}}}}`
	when  = `"at":{"type":"string","format":"date-time"}`
)

func TestKindsOfArgument(t *testing.T) {
	for _, e := range []exchange{
		{properties: `"on":{"type":"boolean"}`, sentence: "do turn it on", want: "do{on:true}"},
		{properties: `"enabled":{"type":"boolean"}`, sentence: "do turn it off on the porch", want: "do{enabled:false}"},
		{properties: `"wifi":{"type":"boolean"}`, sentence: "do turn wifi off", want: "do{wifi:false}"},
		{properties: `"speed":{"anyOf":[{"type":"integer"},{"const":"auto"}]}`, sentence: "do it at 3", want: "do{speed:3}"},
		{properties: `"duration_seconds":{"type":"integer"}`, sentence: "do it for ten minutes", want: "do{duration_seconds:600}"},
		{properties: `"hours":{"type":"integer"},"minutes":{"type":"integer"}`, sentence: "do it for 2 hours 5 minutes", want: "do{hours:2,minutes:5}"},
		{properties: `"to":{"type":"string","format":"email"}`, sentence: "do write ann.lee@mail.example today", want: "do{to:ann.lee@mail.example}"},
		{properties: `"zip":{"type":"string","pattern":"^\\d{5}$"}`, sentence: "do 2 of 93650 please", want: "do{zip:93650}"},
		{properties: `"query":{"type":"string"}`, sentence: "do search for how to boil an egg", want: "do{query:how to boil an egg}"},
		{properties: names, sentence: "do milk, eggs and rye bread", want: "do{guests:[milk,eggs,rye bread]}"},
		{properties: names, sentence: "do invite Ann, Bob and Carl", want: "do{guests:[Ann,Bob,Carl]}"},
		{properties: `"size":{"enum":["small","large"]}`, sentence: "do large, not small", want: "do{size:large}"},
		{properties: `"n":{"type":"integer","maximum":9},"label":{"type":"string"}`, sentence: "do it in 300", want: "do{}!"},
		{properties: `"day":{"type":"string","format":"date"}`, sentence: "do it on February 30", want: "do{}!"},
		{properties: `"sizes":{"type":"array","minItems":2,"items":{"enum":["small","large"]}}`, sentence: "do small", want: "do{}!"},
	} {
		e.check(t)
	}
}

func TestKindsOfAnswer(t *testing.T) {
	for _, e := range []exchange{
		{`"city":{"type":"string"}`, `{}`, "city", "never mind", ""},
		{`"city":{"type":"string"}`, `{}`, "city", "I don't know", "do{}!"},
		{`"city":{"type":"string"}`, `{"city":"Ely"}`, "", "yes please", "do{city:Ely}"},
		{`"city":{"type":"string"}`, `{"city":"Ely"}`, "", "no, not Ely, in Rome", "do{city:Rome}"},
		{`"urgent":{"type":"boolean"}`, `{}`, "urgent", "no", "do{urgent:false}"},
		{`"urgent":{"type":"boolean"}`, `{}`, "urgent", "yes it is", "do{urgent:true}"},
		{`"subject":{"type":"string"}`, `{}`, "subject", "lunch at the Mill on Friday", "do{subject:lunch at the Mill on Friday}"},
		{when, `{"at":"2027-01-08T07:00:00"}`, "", "no, make it 8 pm", "do{at:2027-01-08T20:00:00}"},
		{when, `{"at":"2027-01-08T07:00:00"}`, "", "actually on Saturday", "do{at:2027-01-09T07:00:00}"},
		{when, `{"at":"2027-01-08T07:00:00"}`, "", "no, in two hours", "do{at:2027-01-04T11:00:00}"},
		{names, `{"guests":["Ann"]}`, "", "and Bob too", "do{guests:[Ann,Bob]}"},
		{items, `{"items":[{"drink":"tea","size":"small"},{"drink":"mocha"}]}`, "items.1.size", "large", "do{items:[{drink:tea,size:small},{drink:mocha,size:large}]}"},
		{items, `{"items":[{"drink":"tea"}]}`, "", "also a large mocha", "do{items:[{drink:tea},{drink:mocha,size:large}]}"},
	} {
		e.check(t)
	}
}

func TestAnAnswerAmongOtherCommands(t *testing.T) {
	m := trained(t, sample.Calls(), train.Options{Tools: sample.Tools(), Decoder: "memory"})
	booking := data.Call{Name: "book_table", Arguments: json.RawMessage(`{"people":2,"city":"Ely"}`)}
	hall, study := data.Call{Name: "dim", Arguments: json.RawMessage(`{"room":"hall","percent":30}`)}, data.Call{Name: "dim", Arguments: json.RawMessage(`{"room":"study"}`)}
	for _, c := range []struct {
		pending        []data.Call
		sentence, want string
	}{
		{[]data.Call{booking}, "no, in Fresno and play some jazz", "book_table{city:Fresno,people:2} play{music:jazz}"},
		{[]data.Call{hall}, "dim the study", "dim{room:study}"},
		{[]data.Call{hall, study}, "no, the hall to 40", "dim{percent:40,room:hall} dim{room:study}"},
		{[]data.Call{booking, {Name: "set_alarm"}}, "no, for three", "book_table{city:Ely,people:3} set_alarm{} 1?at"},
	} {
		if got := brief(t, m, c.sentence, data.Turn{Pending: c.pending}); got != c.want {
			t.Errorf("%q gives %s, not %s", c.sentence, got, c.want)
		}
	}
}
