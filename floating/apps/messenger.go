package apps

import (
	"cmp"
	"slices"

	"github.com/purport/purport/floating/world"
)

func messenger() *world.Application {
	return &world.Application{
		Name: "messenger",
		Root: world.Fields{"chatGroups": "[]ChatGroup", "contacts": "[]User"},
		Entities: map[world.Type]world.Fields{
			"ChatGroup": {"contacts": "[]User", "muted": world.Bool, "participantsNumber": world.Int},
			"User":      {"firstName": world.String},
		},
		Methods: []world.Method{
			method("createChatGroup", "create; new", createChatGroup, "[]User"),
			method("deleteChatGroups", "delete; remove", drop("chatGroups"), "[]ChatGroup"),
			method("muteChatGroups", "mute; silence", set("muted", true), "[]ChatGroup"),
			method("unmuteChatGroups", "unmute", set("muted", false), "[]ChatGroup"),
		},
	}
}

func createChatGroup(root world.Props, args []any) error {
	users := subjects(args)
	if err := requireMembers(root, "contacts", users); err != nil {
		return err
	}
	slices.SortStableFunc(users, func(a, b *world.Entity) int {
		return cmp.Compare(property[string](a, "firstName"), property[string](b, "firstName"))
	})
	root["chatGroups"] = append(root.List("chatGroups"), &world.Entity{
		Type:  "ChatGroup",
		Props: world.Props{"contacts": users, "muted": false, "participantsNumber": len(users)},
	})
	return nil
}
