package floating

import (
	"context"
	"errors"
	"maps"
	"slices"
	"testing"
)

func TestTrainingCarriesOverToAnotherApplication(t *testing.T) {
	var sources, target []Example
	for _, e := range seedExamples() {
		if e.App.Name == "seed-greenhouse" {
			target = append(target, e)
		} else {
			sources = append(sources, e)
		}
	}
	for parser, least := range map[Parser]float64{Phrasal: 0.8, Chart: 0.3} {
		options := Options{Parser: parser, Beam: 50}
		model, err := Train(t.Context(), sources, options)
		if err != nil {
			t.Fatal(err)
		}
		trained, _ := model.Evaluate(t.Context(), target)
		untrained, _ := newModel(modelFile{Options: options}).Evaluate(t.Context(), target)
		// The phrasal parser's checks on words left over guide it even without weights.
		gain := map[Parser]float64{Phrasal: 0.02, Chart: 0.2}[parser]
		if trained.Accuracy < least || trained.Accuracy < untrained.Accuracy+gain {
			t.Errorf("%s: %+v, and untrained %+v", parser, trained, untrained)
		}
	}
}

func TestExamplesTeachAnApplicationsOwnWords(t *testing.T) {
	app, state := sample(t, "container")
	var examples []Example
	for i, ordinal := range []string{"first", "second", "third"} {
		desired, _ := app.Methods[2].Call(state, state.Root.List("containers")[i:i+1])
		examples = append(examples, Example{App: app, Instruction: "scuttle the " + ordinal, Initial: state, Desired: desired})
	}
	model, err := Train(t.Context(), examples, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if result, err := model.Parse(app, state, "scuttle the fourth"); err != nil || result.String() != "removeContainers({e4})" {
		t.Error(result.Call, err)
	}
	if again, _ := Train(t.Context(), examples, Options{}); !maps.Equal(again.file.Weights, model.file.Weights) {
		t.Error("training is not repeatable")
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(cancelled, examples, Options{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	if _, err := Train(t.Context(), slices.Concat(examples, []Example{{App: app, Instruction: "go", Initial: state}}), Options{}); err == nil {
		t.Error("an example needs no desired state")
	}
}
