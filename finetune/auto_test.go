package finetune

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

func TestAutoCarriesOverToOtherSentences(t *testing.T) {
	for _, c := range []struct {
		name           string
		pairs          []string
		sentence, want string
		learned        string
	}{
		{"a word", []string{"kill the hall lights = turn off the hall lights"}, "Kill the kitchen fan!", form("off", "fan", "kitchen"), `"kill" ≈ "turn off"`},
		{"a name", []string{"stop the snug fan = stop the lounge fan"}, "check the heater in the snug", form("is_on", "heater", "lounge"), `"snug" ≈ "lounge"`},
		{"a name of two words", []string{"stop the mess tent fan = stop the dining room fan"}, "start the mess tent lights", form("on", "lights", "dining room"), `"mess tent" ≈ "dining room"`},
		{"a name that holds another", []string{"stop the little kitchen fan = stop the lounge fan"}, "start the little kitchen lights", form("on", "lights", "lounge"), `"little kitchen" ≈ "lounge"`},
		{"two words at once", []string{"kill the snug lights = turn off the lounge lights"}, "kill the hall fan", form("off", "fan", "hall"), `"snug" ≈ "lounge"`},
		{"a longer phrase", []string{"pull the plug on the hall fan = stop the hall fan"}, "pull the plug on the lounge heater", form("off", "heater", "lounge"), ""},
		{"known words", []string{"start the hall heater fan = start the hall heater"}, "stop the lounge heater fan", form("off", "heater", "lounge"), ""},
		{"a loose pair", []string{"switch off the blower in the hall = stop the hall fan"}, "is the kitchen blower on", form("is_on", "fan", "kitchen"), `"blower" ≈ "fan"`},
		{"a loose pair for a name", []string{"switch off the fan in the snug = stop the lounge fan"}, "start the snug lights", form("on", "lights", "lounge"), `"snug" ≈ "lounge"`},
		{"another order", []string{"hall fan out = stop the hall fan", "lounge lights out = stop the lounge lights"}, "kitchen heater out", form("off", "heater", "kitchen"), ""},
		{"moved words", []string{"in the hall the fan must go = switch off the fan in the hall", "in the lounge the lights must go = switch off the lights in the lounge"}, "in the kitchen the heater must go", form("off", "heater", "kitchen"), ""},
		{"unrelated pairs", []string{"kill the hall fan = stop the hall fan", "start the hall heater lights = start the hall fan"}, "stop the lounge heater lights", form("off", "fan", "lounge"), `"heater lights" ≈ "fan"`},
		{"a whole sentence", []string{"goodnight = turn off the hall lights"}, "Goodnight.", form("off", "lights", "hall"), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := mustTeach(t, home(), nil, Auto, c.pairs...)
			wantForm(t, home(), l, c.sentence, c.want)
			if learned := l.List()[0].Learned; len(learned) == 0 || c.learned != "" && !slices.Contains(learned, c.learned) {
				t.Errorf("learned %q, want %s", learned, c.learned)
			}
		})
	}
}

func TestTheSameWordingIsNotReportedAsLearned(t *testing.T) {
	l := teachEach(t, "Stop the hall fan! = stop the hall fan")
	if learned := l.List()[0].Learned; len(learned) > 0 {
		t.Errorf("learned %q", learned)
	}
}

func TestLessonsBuildOnEachOther(t *testing.T) {
	l := teachEach(t, "kill the hall lights = turn off the hall lights", "stop the snug fan = stop the lounge fan",
		"zap the snug heater = kill the snug heater", "hall blackout = stop the hall lights")
	wantForm(t, home(), l, "zap the kitchen fan", form("off", "fan", "kitchen"))
	wantForm(t, home(), l, "snug blackout", form("off", "lights", "lounge"))
	taught, _ := l.Apply(home())
	hypotheses, err := parser.Of(taught).Parse("zap the hall fan", parser.Options{})
	if err != nil || !slices.Equal(hypotheses[0].Lessons, []int{1, 3}) {
		t.Errorf("got %+v, %v; want lessons 1 and 3 used", hypotheses, err)
	}
}

func TestALessonKeepsTheNamesThatItTookFromALexicon(t *testing.T) {
	names, _ := data.NewLexicon(data.Name{Phrase: "attic", Constant: "attic:room"}, data.Name{Phrase: "cellar", Constant: "cellar:room"})
	var l *Lessons
	for _, line := range []string{
		"kill the attic lights = turn off the attic lights", "stop the loft fan = stop the attic fan",
		"switch off the blower in the attic = stop the attic fan", "goodnight = stop the loft lights",
	} {
		var err error
		if l, _, err = Teach(t.Context(), home(), l, pairsOf(line), Options{Lexicon: names}); err != nil {
			t.Fatal(err)
		}
	}
	again, err := roundTrip(t, l).Replay(t.Context(), home())
	if err != nil || !reflect.DeepEqual(again.List(), l.List()) || len(l.entries[0].Names) != 1 {
		t.Fatalf("got %+v, %v; want %+v, with the attic alone", again.List(), err, l.entries)
	}
	wantForm(t, home(), again, "kill the hall blower", form("off", "fan", "hall"))
	taught, _ := again.Apply(home())
	if got, err := taught.ParseWith("goodnight", model.Options{Lexicon: names}); got.Form != form("off", "lights", "attic") {
		t.Errorf("got %s, %v", got.Form, err)
	}
	for _, o := range []Options{{}, {Lexicon: names, Method: "rows"}} {
		if _, _, err := Teach(t.Context(), home(), l, pairsOf("zap the attic fan = stop the attic fan"), o); !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), `"attic"`) {
			t.Errorf("%+v: got %v, want a refusal of the name", o, err)
		}
	}
}

func TestAShortPhraseLeavesAnEarlierLongerOneAlone(t *testing.T) {
	l := teachEach(t, "stop the hall hot box = stop the hall heater", "stop the hall box = stop the hall fan")
	wantForm(t, home(), l, "start the lounge hot box", form("on", "heater", "lounge"))
	wantForm(t, home(), l, "start the lounge box", form("on", "fan", "lounge"))
}

func TestRefusals(t *testing.T) {
	for line, want := range map[string]string{
		"turn off the hall lights = kill the hall lights":    `does not know "kill"`,
		"kill the lights = turn off the hall lights":         `nothing in the place of "hall"`,
		"stop the fan = stop the hall fan":                   `nothing in the place of "hall"`,
		"kill the kitchen lights = turn off the hall lights": `names "kitchen"`,
		"?! = stop the hall fan":                             "no words",
		strings.Repeat("a ", 300) + " = stop the hall fan":   "the limit",
	} {
		pairs := pairsOf(line)
		pairs[0].File, pairs[0].Line = "pairs.tsv", 7
		l, _, err := Teach(t.Context(), home(), nil, pairs, Options{})
		if l != nil || !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "pairs.tsv:7: ") {
			t.Errorf("%.50q: got %v, want a refusal with %q", line, err, want)
		}
	}
	for _, pairs := range [][]data.Pair{nil, slices.Repeat(pairsOf("a = stop the hall fan"), MaxPairs+1)} {
		if _, _, err := Teach(t.Context(), home(), nil, pairs, Options{}); !errors.Is(err, ErrRefused) {
			t.Errorf("%d pairs: got %v", len(pairs), err)
		}
	}
}

func TestTeachingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, method := range Methods() {
		if _, _, err := Teach(ctx, home(), nil, pairsOf("kill the hall fan = stop the hall fan"), Options{Method: method}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", method, err)
		}
	}
}

func TestReplayKeepsWhatNoLongerApplies(t *testing.T) {
	l := teachEach(t, "kill the hall lights = turn off the hall lights", "probe the fan in the hall = check the fan in the hall")
	other := trainHome(slices.DeleteFunc(homeExamples(), func(e data.Example) bool { return strings.HasPrefix(e.Sentence, "check") }), train.Options{Seed: 1})
	_, errApply := l.Apply(other)
	_, errForget := l.Forget(t.Context(), other, 1)
	_, _, errTeach := Teach(t.Context(), other, l, pairsOf("zap the hall fan = stop the hall fan"), Options{})
	for _, err := range []error{errApply, errForget, errTeach} {
		if !errors.Is(err, ErrOtherModel) {
			t.Errorf("got %v, want ErrOtherModel", err)
		}
	}
	moved, err := l.Replay(t.Context(), other)
	if err != nil {
		t.Fatal(err)
	}
	wantForm(t, other, moved, "kill the kitchen fan", form("off", "fan", "kitchen"))
	if list := moved.List(); moved.Model() != other.Hash() || list[0].Problem != "" || !strings.Contains(list[1].Problem, `"check"`) {
		t.Errorf("got %+v", list)
	}
	if back, err := moved.Replay(t.Context(), home()); err != nil || !reflect.DeepEqual(back.List(), l.List()) {
		t.Errorf("back on the first model: %+v, %v", back.List(), err)
	}
}

func TestIDsAreNeverUsedAgain(t *testing.T) {
	l, err := teachEach(t, "kill the hall fan = stop the hall fan").Forget(t.Context(), home(), 1)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := l.Forget(t.Context(), home(), 1); !errors.Is(err, ErrNoLesson) {
		t.Errorf("got %v, want ErrNoLesson", err)
	}
	if list := mustTeach(t, home(), roundTrip(t, l), Auto, "zap the hall fan = stop the hall fan").List(); len(list) != 1 || list[0].ID != 2 {
		t.Errorf("got %+v, want lesson 2 alone", list)
	}
}

func TestAModelWithoutItsExamplesLearnsNewWords(t *testing.T) {
	m := trainHome(homeExamples(), train.Options{OmitExamples: true})
	l := mustTeach(t, m, nil, Auto, "kill the hall lights = turn off the hall lights")
	l = mustTeach(t, m, l, Auto, "switch off the blower in the hall = stop the hall fan")
	wantForm(t, m, l, "kill the kitchen blower", form("off", "fan", "kitchen"))
	if _, _, err := Teach(t.Context(), m, nil, pairsOf("kill the hall fan = stop the hall fan"), Options{Method: "encoder"}); !errors.Is(err, ErrRefused) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestUsersShareOneModelAtOnce(t *testing.T) {
	shared := teachEach(t, "stop the snug fan = stop the lounge fan")
	var group sync.WaitGroup
	for i, action := range []string{"off", "on", "off", "on"} {
		group.Go(func() {
			pair := fmt.Sprintf("frob the %s in the hall = turn %s the hall %[1]s", devices[i%3], action)
			l, _, err := Teach(t.Context(), home(), shared, pairsOf(pair), Options{})
			if err != nil {
				t.Error(err)
				return
			}
			wantForm(t, home(), l, "frob the "+devices[i%3]+" in the snug", form(action, devices[i%3], "lounge"))
		})
	}
	if group.Wait(); len(shared.List()) != 1 {
		t.Errorf("the shared lessons became %+v", shared.List())
	}
}

func TestTenThousandUsersFitInMemory(t *testing.T) {
	var l *Lessons
	for i := range 10 {
		l = mustTeach(t, home(), l, Auto, fmt.Sprintf("switch off the gadget%c in the hall = stop the hall fan", 'a'+i))
	}
	stored, _ := l.MarshalBinary()
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const sampled = 200
	users, models, before := make([]Lessons, sampled), make([]*model.Model, sampled), heap()
	for i := range users {
		if err := users[i].UnmarshalBinary(stored); err != nil {
			t.Fatal(err)
		}
		models[i], _ = users[i].Apply(home())
	}
	mebibytes := (heap() - before) / sampled * 10_000 >> 20
	runtime.KeepAlive([]any{users, models})
	if t.Logf("%d MiB for 10,000 users, and %d bytes stored for each", mebibytes, len(stored)); mebibytes > 200 {
		t.Error("that is over 200 MiB")
	}
}
