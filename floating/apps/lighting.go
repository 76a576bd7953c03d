package apps

import "github.com/purport/purport/floating/world"

func lighting() *world.Application {
	return &world.Application{
		Name: "lighting",
		Root: world.Fields{"rooms": "[]Room"},
		Entities: map[world.Type]world.Fields{
			"Room": {"roomName": world.String, "lightMode": "LightMode", "floor": world.Int},
		},
		Enums: map[world.Type][]string{"LightMode": {"ON", "OFF"}},
		Methods: []world.Method{
			method("turnLightOn", "turn on", set("lightMode", world.Enum("ON")), "[]Room"),
			method("turnLightOff", "turn off", set("lightMode", world.Enum("OFF")), "[]Room"),
		},
	}
}
