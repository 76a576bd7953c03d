package apps

import "github.com/purport/purport/floating/world"

func calendar() *world.Application {
	return &world.Application{
		Name: "calendar",
		Root: world.Fields{"events": "[]Event"},
		Entities: map[world.Type]world.Fields{
			"Event": {"title": world.String, "startTime": world.Time, "location": world.String, "color": "Color", "attendees": "[]string"},
		},
		Enums: map[world.Type][]string{
			"Color": {"BLACK", "RED", "GREEN", "BLUE", "BROWN", "GRAY", "ORANGE", "PINK", "PURPLE", "YELLOW", "WHITE"},
		},
		Methods: []world.Method{
			method("removeEvents", "remove; cancel", drop("events"), "[]Event"),
			method("setEventColor", "set; color", assign("color"), "[]Event", "Color"),
		},
	}
}
