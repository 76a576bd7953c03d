package floating_test

import (
	"context"
	"fmt"
	"log"

	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/apps"
	"github.com/purport/purport/floating/world"
)

// An application that the parser has never seen needs no examples.
func Example_newApplication() {
	app := &world.Application{
		Name: "library",
		Root: world.Fields{"books": "[]Book"},
		Entities: map[world.Type]world.Fields{
			"Book": {"title": world.String, "author": world.String, "pages": world.Int, "rating": world.Int},
		},
		Methods: []world.Method{{
			Name: "withdrawBooks", Phrases: []string{"withdraw", "remove"}, Params: []world.Type{"[]Book"},
			Run: func(root world.Props, args []any) error {
				root.Remove("books", args[0].([]*world.Entity)...)
				return nil
			},
		}, {
			Name: "rateBook", Phrases: []string{"rate", "stars"}, Params: []world.Type{"Book", world.Int},
			Run: func(_ world.Props, args []any) error {
				if args[1].(int) > 5 {
					return fmt.Errorf("%d is more than five stars", args[1])
				}
				args[0].(*world.Entity).Props["rating"] = args[1]
				return nil
			},
		}},
	}
	book := func(id, title, author string, pages int) *world.Entity {
		return &world.Entity{ID: id, Type: "Book", Props: world.Props{"title": title, "author": author, "pages": pages, "rating": nil}}
	}
	state := world.State{Root: world.Props{"books": []*world.Entity{
		book("b1", "Emma", "Jane Austen", 474),
		book("b2", "Persuasion", "Jane Austen", 249),
		book("b3", "Middlemarch", "George Eliot", 880),
	}}}

	model := floating.Default()
	for _, instruction := range []string{"give Emma four stars", "delete the shortest book by Austen", "rate Middlemarch 9"} {
		result, err := model.Parse(app, state, instruction)
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(result.Call)
		state = result.State
	}
	// Output:
	// rateBook(b1, 4)
	// withdrawBooks({b2})
	// no call fits: rateBook(R[Book.title]."Middlemarch", 9) fails: 9 is more than five stars
}

// An example is an instruction, a state and the state that it should leave.
func ExampleTrain() {
	app, _ := apps.Named("lighting")
	before, _ := apps.Sample(app)
	after, _ := floating.Default().Parse(app, before, "turn off floor 2")

	examples := []floating.Example{{App: app, Instruction: "douse floor 2", Initial: before, Desired: after.State}}
	model, err := floating.Train(context.Background(), examples, floating.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := model.Parse(app, before, "douse floor 1")
	fmt.Println(result.Form, err)
	// Output: turnLightOff(R[Room.floor].1) <nil>
}
