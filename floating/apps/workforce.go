package apps

import (
	"fmt"
	"slices"

	"github.com/purport/purport/floating/world"
)

func workforce() *world.Application {
	return &world.Application{
		Name: "workforce",
		Root: world.Fields{"employees": "[]Employee"},
		Entities: map[world.Type]world.Fields{
			"Employee": {"name": world.String, "position": "Position", "manager": "Employee", "salary": world.Int},
		},
		Enums: map[world.Type][]string{"Position": {"DEVELOPER", "QA", "MANAGER"}},
		Methods: []world.Method{
			method("assignEmployeesToNewManager", "assign; manager", assignManager, "[]Employee", "Employee"),
			method("fireEmployees", "fire; terminate; remove", fireEmployees, "[]Employee"),
			method("assignEmployeeToNewPosition", "reassign; position", assign("position"), "Employee", "Position"),
			method("updateSalary", "salary; update; set", assign("salary"), "Employee", world.Int),
		},
	}
}

func assignManager(root world.Props, args []any) error {
	if manager := args[1].(*world.Entity); manager.Props["position"] != world.Enum("MANAGER") {
		return fmt.Errorf("%s is not a manager", property[string](manager, "name"))
	}
	return assign("manager")(root, args)
}

func fireEmployees(root world.Props, args []any) error {
	fired := subjects(args)
	root.Remove("employees", fired...)
	for _, e := range root.List("employees") {
		if manager := property[*world.Entity](e, "manager"); slices.Contains(fired, manager) {
			return fmt.Errorf("%s still reports to %s", property[string](e, "name"), property[string](manager, "name"))
		}
	}
	return nil
}
