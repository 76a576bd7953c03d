package apps

import (
	"slices"

	"github.com/purport/purport/floating/world"
)

func list() *world.Application {
	type elements = []*world.Entity
	return &world.Application{
		Name:     "list",
		Root:     world.Fields{"elements": "[]ListElement", "firstElement": "ListElement", "lastElement": "ListElement"},
		Entities: map[world.Type]world.Fields{"ListElement": {"value": world.Int}},
		Methods: []world.Method{
			method("remove", "remove; delete",
				rearrange(func(_, rest elements) elements { return rest }), "[]ListElement"),
			method("moveToBeginning", "move; beginning; start",
				rearrange(func(taken, rest elements) elements { return slices.Concat(taken, rest) }), "ListElement"),
			method("moveToEnd", "move; end",
				rearrange(func(taken, rest elements) elements { return slices.Concat(rest, taken) }), "ListElement"),
		},
	}
}

// rearrange takes the subjects out of the list, and makes a new list of them
// and the rest.
func rearrange(join func(taken, rest []*world.Entity) []*world.Entity) runFunc {
	return func(root world.Props, args []any) error {
		if err := drop("elements")(root, args); err != nil {
			return err
		}
		elements := join(subjects(args), root.List("elements"))
		root["elements"], root["firstElement"], root["lastElement"] = elements, nil, nil
		if len(elements) > 0 {
			root["firstElement"], root["lastElement"] = elements[0], elements[len(elements)-1]
		}
		return nil
	}
}
