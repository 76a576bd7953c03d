package pipeline

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/purport/purport/data"
)

func TestWordsAreCutWhereFormsCutThem(t *testing.T) {
	learned, err := Learn([]data.Example{
		{Sentence: "Wake me at 7:15am", Form: "[IN:ALARM Wake me [SL:TIME at 7 : 15 am ] ]"},
		{Sentence: "I can't see today's alarms", Form: "[IN:SHOW I can't see [SL:TIME today ] 's alarms ]"},
	}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	var p Pipeline
	if stored, err := json.Marshal(learned); err != nil || json.Unmarshal(stored, &p) != nil {
		t.Fatal("the pipeline does not read back")
	}
	for _, e := range []data.Example{
		{Sentence: "Don't show Monday's 10:30PM alarm.", Form: "[IN:SHOW Don't show [SL:TIME Monday ] 's [SL:TIME 10 : 30 PM ] alarm. ]"},
		{Sentence: "Ann's e-mail at 5 p.m. on c++", Form: "[IN:SHOW Ann 's e-mail [SL:TIME at 5 p.m. ] on c++ ]"},
	} {
		instance, err := p.Prepare(e)
		if err != nil {
			t.Fatal(err)
		}
		for _, word := range instance.Copies {
			if !slices.Contains(instance.Symbols, word) {
				t.Errorf("%q is not in %q", word, instance.Symbols)
			}
		}
		if got := p.Write(instance.Symbols, nil, instance.Sentence); got != e.Form {
			t.Errorf("got %s, want %s", got, e.Form)
		}
	}
}
