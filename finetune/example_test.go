package finetune_test

import (
	"context"
	"fmt"
	"log"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/train"
)

func ExampleTeach() {
	ctx := context.Background()
	m, _, err := train.Train(ctx, []data.Example{
		{Sentence: "turn off the fan", Form: "(off fan)"}, {Sentence: "turn off the lights", Form: "(off lights)"},
		{Sentence: "turn on the fan", Form: "(on fan)"}, {Sentence: "turn on the lights", Form: "(on lights)"},
	}, train.Options{Hidden: 24})
	if err != nil {
		log.Fatal(err)
	}
	lessons, lesson, err := finetune.Teach(ctx, m, nil, []data.Pair{{New: "kill the fan", Known: "turn off the fan"}}, finetune.Options{})
	if err != nil {
		log.Fatal(err)
	}
	mine, err := lessons.Apply(m)
	if err != nil {
		log.Fatal(err)
	}
	result, _ := mine.Parse("kill the lights")
	fmt.Println(lesson.Learned[0])
	fmt.Println(result.Form)
	// Output:
	// "kill" ≈ "turn off"
	// (off lights)
}
