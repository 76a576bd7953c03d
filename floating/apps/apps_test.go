package apps_test

import (
	"iter"
	"slices"
	"testing"

	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/apps"
	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/testkit"
)

func TestOneCallExplainsEveryPublishedExample(t *testing.T) {
	explained := 0
	for _, app := range apps.All() {
		for _, split := range []string{"train", "test"} {
			examples, err := floating.ReadExamples(testkit.Path(t, "instructions/"+app.Name+"/"+split+".jsonl"), app)
			if err != nil {
				t.Fatal(err)
			}
			for _, e := range examples {
				if !isExplained(e) {
					t.Errorf("no call of %s explains %s", app.Name, e.ID)
				}
				explained++
			}
		}
	}
	if explained != 1390 {
		t.Errorf("found %d examples", explained)
	}
}

// isExplained tries every call, those on fewer entities first.
func isExplained(e floating.Example) bool {
	desired := e.Desired.Fingerprint()
	for size := 1; size <= len(e.Initial.Entities()); size++ {
		for _, method := range e.App.Methods {
			for args := range arguments(e, method, size) {
				if after, err := method.Call(e.Initial, args...); err == nil && after.Fingerprint() == desired {
					return desired != e.Initial.Fingerprint()
				}
			}
		}
	}
	return false
}

func arguments(e floating.Example, method world.Method, size int) iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		element, isSet := method.Params[0].Element()
		for _, subset := range subsets(ofType(e.Initial, element), size) {
			var first any = subset
			if !isSet && size > 1 {
				return
			} else if !isSet {
				first = subset[0]
			}
			if len(method.Params) == 1 && !yield([]any{first}) {
				return
			}
			for _, second := range secondArguments(e, method) {
				if !yield([]any{first, second}) {
					return
				}
			}
		}
	}
}

// secondArguments are entities of the initial state, or values that the
// desired state has.
func secondArguments(e floating.Example, method world.Method) (values []any) {
	if len(method.Params) < 2 {
		return nil
	}
	for _, entity := range ofType(e.Initial, method.Params[1]) {
		values = append(values, entity)
	}
	for _, entity := range e.Desired.Entities() {
		for name, value := range entity.Props {
			if e.App.Entities[entity.Type][name] == method.Params[1] && e.App.Entities[method.Params[1]] == nil && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return values
}

func ofType(state world.State, t world.Type) []*world.Entity {
	return slices.DeleteFunc(state.Entities(), func(e *world.Entity) bool { return e.Type != t })
}

func subsets(entities []*world.Entity, size int) (all [][]*world.Entity) {
	if size == 0 {
		return [][]*world.Entity{nil}
	}
	for i, e := range entities {
		for _, smaller := range subsets(entities[:i], size-1) {
			all = append(all, append(smaller, e))
		}
	}
	return all
}

func TestWorkforceRefusesWhatBreaksItsRules(t *testing.T) {
	app, _ := apps.Named("workforce")
	state, err := apps.Sample(app)
	if err != nil {
		t.Fatal(err)
	}
	staff := state.Root.List("employees")
	assign, fire := app.Methods[0], app.Methods[1]
	if _, err := assign.Call(state, staff[2:3], staff[3]); err == nil {
		t.Error("a tester became someone's manager")
	}
	if _, err := fire.Call(state, staff[1:2]); err == nil {
		t.Error("a manager was fired, and a report stayed")
	}
	if _, err := fire.Call(state, staff[1:]); err != nil {
		t.Error(err)
	}
}
