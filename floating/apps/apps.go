// Package apps holds the seven applications of Givoli and Reichart,
// "Zero-Shot Semantic Parsing for Instructions" (ACL 2019), with the method
// descriptions that they published. The parser knows nothing of this package.
package apps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/floating/world"
)

// All returns the applications in the order of their names.
func All() []*world.Application {
	return []*world.Application{calendar(), container(), file(), lighting(), list(), messenger(), workforce()}
}

// Named returns the application with the given name.
func Named(name string) (*world.Application, error) {
	var names []string
	for _, app := range All() {
		if app.Name == name {
			return app, nil
		}
		names = append(names, app.Name)
	}
	return nil, fmt.Errorf("no application is named %q; choose one of %s", name, strings.Join(names, ", "))
}

type runFunc = func(root world.Props, args []any) error

// method declares a method, with its phrases split by semicolons.
func method(name, phrases string, run runFunc, params ...world.Type) world.Method {
	return world.Method{Name: name, Phrases: strings.Split(phrases, "; "), Params: params, Run: run}
}

// subjects returns the entities of the first argument.
func subjects(args []any) []*world.Entity {
	if one, isOne := args[0].(*world.Entity); isOne {
		return []*world.Entity{one}
	}
	return args[0].([]*world.Entity)
}

// set gives a property of the subjects a fixed value.
func set(property string, value any) runFunc {
	return func(_ world.Props, args []any) error {
		for _, e := range subjects(args) {
			e.Props[property] = value
		}
		return nil
	}
}

// assign gives a property of the subjects the value of the second argument.
func assign(property string) runFunc {
	return func(root world.Props, args []any) error { return set(property, args[1])(root, args) }
}

// drop removes the subjects from a list of the root, which must hold them.
func drop(list string) runFunc {
	return func(root world.Props, args []any) error {
		if err := requireMembers(root, list, subjects(args)); err != nil {
			return err
		}
		root.Remove(list, subjects(args)...)
		return nil
	}
}

func requireMembers(root world.Props, list string, entities []*world.Entity) error {
	for _, e := range entities {
		if !slices.Contains(root.List(list), e) {
			return fmt.Errorf("%s is not in %s", e.ID, list)
		}
	}
	return nil
}

// property returns a property's value, or the zero value for null.
func property[T any](e *world.Entity, name string) T {
	value, _ := e.Props[name].(T)
	return value
}
