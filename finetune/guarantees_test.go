package finetune

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/data"
)

// randomPair garbles a training sentence about the hall: it replaces words by new or
// known ones, inserts and drops some, and moves others. The result is no training
// sentence.
func randomPair(random *rand.Rand) data.Pair {
	examples := slices.DeleteFunc(homeExamples(), func(e data.Example) bool { return !strings.Contains(e.Sentence, "hall") })
	known := examples[random.IntN(len(examples))]
	for {
		source := examples[random.IntN(len(examples))]
		if source.Form != known.Form {
			continue
		}
		words := strings.Fields(source.Sentence)
		for range 1 + random.IntN(3) {
			i, j := random.IntN(len(words)), random.IntN(len(words))
			other := []string{"zib", "zob", "zub", "zeb zab", "the", "fan", "on", "stop"}[random.IntN(8)]
			switch edit := random.IntN(5); {
			case edit == 0:
				words = slices.Insert(words, i, other)
			case edit == 1:
				words[i], words[j] = words[j], words[i]
			case words[i] == "hall":
			case edit == 2:
				words = slices.Delete(words, i, i+1)
			default:
				words[i] = other
			}
		}
		garbled := strings.Join(words, " ")
		if !slices.ContainsFunc(examples, func(e data.Example) bool { return e.Sentence == garbled }) {
			return data.Pair{New: garbled, Known: known.Sentence}
		}
	}
}

// forRandomLessons checks each of some short runs of lessons, after each lesson.
func forRandomLessons(t *testing.T, runs int, check func(before, after *Lessons, pairs []data.Pair)) {
	random := rand.New(rand.NewPCG(1, 2))
	for range runs {
		var l *Lessons
		for range 4 {
			var pairs []data.Pair
			for range 1 + random.IntN(3) {
				pair := randomPair(random)
				pairs = append(slices.DeleteFunc(pairs, func(p data.Pair) bool { return p.New == pair.New }), pair)
			}
			next, _, err := Teach(t.Context(), home(), l, pairs, Options{})
			if err != nil {
				t.Fatalf("%+v: %v", pairs, err)
			}
			check(l, next, pairs)
			l = next
		}
	}
}

func TestATaughtSentenceParsesAsItsKnownSideWithAnyName(t *testing.T) {
	forRandomLessons(t, 25, func(before, after *Lessons, pairs []data.Pair) {
		for _, pair := range pairs {
			for _, room := range rooms {
				want := parse(t, home(), before, strings.ReplaceAll(pair.Known, "hall", room)).Form
				wantForm(t, home(), after, strings.ReplaceAll(pair.New, "hall", room), want)
			}
		}
	})
}

func TestASentenceThatHoldsNothingTaughtParsesExactlyAsBefore(t *testing.T) {
	sentences := []string{"", "quux", "frobnicate"}
	for _, e := range homeExamples() {
		if strings.Contains(e.Sentence, "kitchen") {
			sentences = append(sentences, strings.ReplaceAll(e.Sentence, "kitchen", "dining room"))
		}
	}
	forRandomLessons(t, 8, func(_, after *Lessons, pairs []data.Pair) {
		for _, sentence := range sentences {
			want, _ := home().Parse(sentence)
			if got := parse(t, home(), after, sentence); !reflect.DeepEqual(got, want) {
				t.Fatalf("after %+v: got %+v, want %+v", pairs, got, want)
			}
		}
	})
}

func TestForgettingALessonIsNeverHavingTaughtIt(t *testing.T) {
	forRandomLessons(t, 8, func(_, after *Lessons, _ []data.Pair) {
		list := after.List()
		for _, forgotten := range list {
			var want *Lessons
			for _, lesson := range list {
				if lesson.ID != forgotten.ID {
					want, _, _ = Teach(t.Context(), home(), want, lesson.Pairs, Options{})
				}
			}
			got, err := after.Forget(t.Context(), home(), forgotten.ID)
			if err != nil || len(got.entries) != len(list)-1 {
				t.Fatalf("got %+v, %v", got.List(), err)
			}
			for i, e := range got.entries {
				if !reflect.DeepEqual(e.Rules, want.entries[i].Rules) {
					t.Fatalf("without lesson %d of %+v: got %+v, want %+v", forgotten.ID, list, e, want.entries[i])
				}
			}
			sentence := forgotten.Pairs[0].New
			if a, b := parse(t, home(), got, sentence), parse(t, home(), want, sentence); !reflect.DeepEqual(a, b) {
				t.Fatalf("got %+v, want %+v", a, b)
			}
		}
	})
}

func TestForgettingALessonDisablesThoseBuiltOnIt(t *testing.T) {
	l, err := teachEach(t, "kill the hall fan = stop the hall fan", "zap the hall fan = kill the hall fan").Forget(t.Context(), home(), 1)
	if err != nil || !strings.Contains(l.List()[0].Problem, `"kill"`) || len(parse(t, home(), l, "zap the hall fan").UnknownWords) != 1 {
		t.Errorf("got %+v, %v", l.List(), err)
	}
}

func TestALaterLessonForAWordingReplacesTheEarlier(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 30 {
		first, second := randomPair(random), randomPair(random)
		second.New = first.New
		l, _, errFirst := Teach(t.Context(), home(), nil, []data.Pair{first}, Options{})
		l, _, errSecond := Teach(t.Context(), home(), l, []data.Pair{second}, Options{})
		if err := errors.Join(errFirst, errSecond); err != nil {
			t.Fatal(err)
		}
		wantForm(t, home(), l, first.New, parse(t, home(), nil, second.Known).Form)
	}
	// So it is with a word or a name, in sentences of the earlier lesson and in others.
	l := teachEach(t, "kill the hall lights = turn off the hall lights", "stop the snug fan = stop the lounge fan",
		"kill the kitchen fan = turn on the kitchen fan", "start the snug heater = start the kitchen heater")
	wantForm(t, home(), l, "kill the hall lights", form("on", "lights", "hall"))
	wantForm(t, home(), l, "stop the snug fan", form("off", "fan", "kitchen"))
	wantForm(t, home(), l, "kill the snug heater", form("on", "heater", "kitchen"))
	l = mustTeach(t, home(), teachEach(t, "stop the hall blower = stop the hall fan"), Auto, "switch on the blower in the hall = start the hall heater")
	wantForm(t, home(), l, "is the lounge blower on", form("is_on", "heater", "lounge"))
}
