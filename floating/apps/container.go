package apps

import "github.com/purport/purport/floating/world"

func container() *world.Application {
	return &world.Application{
		Name: "container",
		Root: world.Fields{"containers": "[]ShippingContainer"},
		Entities: map[world.Type]world.Fields{
			"ShippingContainer": {"length": world.Int, "contentState": "ContentState"},
		},
		Enums: map[world.Type][]string{"ContentState": {"LOADED", "UNLOADED"}},
		Methods: []world.Method{
			method("loadContainers", "load; fill", set("contentState", world.Enum("LOADED")), "[]ShippingContainer"),
			method("unloadContainers", "unload; clear", set("contentState", world.Enum("UNLOADED")), "[]ShippingContainer"),
			method("removeContainers", "remove", drop("containers"), "[]ShippingContainer"),
		},
	}
}
