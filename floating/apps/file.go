package apps

import (
	"cmp"
	"slices"

	"github.com/purport/purport/floating/world"
)

func file() *world.Application {
	return &world.Application{
		Name: "file",
		Root: world.Fields{"allFiles": "[]File", "allDirectories": "[]Directory", "cwd": "Directory"},
		Entities: map[world.Type]world.Fields{
			"File":      {"name": world.String, "type": world.String, "sizeInBytes": world.Int},
			"Directory": {"name": world.String, "childFiles": "[]File", "childDirectories": "[]Directory"},
		},
		Methods: []world.Method{
			method("removeFiles", "remove; delete", removeFiles, "[]File"),
			method("moveFiles", "move", moveFiles, "[]File", "Directory"),
		},
	}
}

// removeFiles leaves allFiles alone, as the published data does.
func removeFiles(root world.Props, args []any) error {
	for _, directory := range root.List("allDirectories") {
		directory.Props.Remove("childFiles", subjects(args)...)
	}
	return nil
}

func moveFiles(root world.Props, args []any) error {
	if err := removeFiles(root, args); err != nil {
		return err
	}
	files, target := subjects(args), args[1].(*world.Entity)
	slices.SortStableFunc(files, func(a, b *world.Entity) int {
		return cmp.Or(
			cmp.Compare(property[string](a, "name"), property[string](b, "name")),
			cmp.Compare(property[string](a, "type"), property[string](b, "type")),
			cmp.Compare(property[int](a, "sizeInBytes"), property[int](b, "sizeInBytes")),
		)
	})
	target.Props["childFiles"] = append(target.Props.List("childFiles"), files...)
	return nil
}
