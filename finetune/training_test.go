package finetune

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

var (
	haltLesson   = []string{"halt the hall fan = stop the hall fan", "halt the hall lights = stop the hall lights", "halt the hall heater = stop the hall heater"}
	launchLesson = []string{"launch the hall fan = start the hall fan", "launch the hall lights = start the hall lights", "launch the hall heater = start the hall heater"}
)

// likelihood returns the log probability of the right forms for both new words.
func likelihood(t *testing.T, m *model.Model, l *Lessons) float64 {
	taught, err := l.Apply(m)
	if err != nil {
		t.Fatal(err)
	}
	defer taught.Close()
	each, err := parser.Of(taught).LogLikelihoods([]data.Example{
		{Sentence: "halt the lounge fan", Form: form("off", "fan", "lounge")}, {Sentence: "launch the lounge fan", Form: form("on", "fan", "lounge")},
	})
	if err != nil {
		t.Fatal(err)
	}
	return each[0] + each[1]
}

func TestEveryMethodTeachesEveryKindOfModel(t *testing.T) {
	for name, o := range map[string]train.Options{
		"paper":                   {Preset: "paper"},
		"tree":                    {Decoder: "tree"},
		"ensemble with a pointer": {Members: 2},
	} {
		m := trainHome(homeExamples(), o)
		hash := m.Hash()
		for _, method := range Methods() {
			t.Run(name+"/"+method, func(t *testing.T) {
				// No one guess at an unknown word is right for both.
				l := roundTrip(t, mustTeach(t, m, mustTeach(t, m, nil, method, haltLesson...), method, launchLesson...))
				wantForm(t, m, l, "start the kitchen heater", form("on", "heater", "kitchen"))
				if unknown := parse(t, m, l, "halt the lounge fan").UnknownWords; len(unknown) > 0 {
					t.Errorf("%q is still unknown", unknown)
				}
				if method == "decoder" {
					return // a frozen encoder cannot tell two new words apart
				}
				if before, after := likelihood(t, m, nil), likelihood(t, m, l); after <= before {
					t.Errorf("the log likelihood went from %v to %v", before, after)
				}
				// The few steps that so small a training set gives need not get further.
				if method == Auto || o.Preset == "paper" {
					wantForm(t, m, l, "halt the lounge fan", form("off", "fan", "lounge"))
					wantForm(t, m, l, "launch the lounge lights", form("on", "lights", "lounge"))
				}
			})
		}
		if m.Hash() != hash || len(parse(t, m, nil, "halt the hall fan").UnknownWords) != 1 {
			t.Errorf("%s: teaching changed the model", name)
		}
	}
}

func TestEachMethodTrainsOnlyItsOwnWeights(t *testing.T) {
	for method, want := range map[string][2]bool{"rows": {false, false}, "encoder": {true, false}, "decoder": {false, true}, "full": {true, true}} {
		weights := mustTeach(t, home(), nil, method, haltLesson...).tuned.Weights
		if got := [2]bool{weights.Find("member.0.encoder.0.leftward.recurrent") != nil, weights.Find("member.0.output.weight") != nil}; got != want {
			t.Errorf("%s trained encoder and decoder: %v, want %v", method, got, want)
		}
	}
}

func TestForgettingRestoresTheWeightsBitForBit(t *testing.T) {
	vectors, _ := data.ParseVectors("v.txt", strings.NewReader("halt 1 -2 3\nother 0 1 0\n"), data.VectorOptions{})
	first, _, err := Teach(t.Context(), home(), teachEach(t, "kill the hall fan = stop the hall fan"), pairsOf(haltLesson...), Options{Method: "encoder", Vectors: vectors})
	if err != nil {
		t.Fatal(err)
	}
	got, err := roundTrip(t, mustTeach(t, home(), first, "full", launchLesson...)).Forget(t.Context(), home(), 3)
	if err != nil {
		t.Fatal(err)
	}
	got.lastID = first.lastID
	if !bytes.Equal(marshal(t, got), marshal(t, first)) {
		t.Error("the lessons differ from those before the forgotten one")
	}
	if without := mustTeach(t, home(), teachEach(t, "kill the hall fan = stop the hall fan"), "encoder", haltLesson...); reflect.DeepEqual(without.tuned, first.tuned) {
		t.Error("the vectors made no difference")
	}
}

func TestTrainingRefusesWhatItCannotLearn(t *testing.T) {
	for method, line := range map[string]string{"rows": "hall fan off = stop the hall fan", "full": "stop the snug fan = stop the lounge fan", "nonesuch": haltLesson[0]} {
		if _, _, err := Teach(t.Context(), home(), nil, pairsOf(line), Options{Method: method}); !errors.Is(err, ErrRefused) {
			t.Errorf("%s: got %v, want a refusal", method, err)
		}
	}
}
