package finetune_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/model"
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

// Update keeps a user's lessons in a file, which other processes may be changing too.
func ExampleUpdate() {
	ctx := context.Background()
	m, err := model.Load("../model/testdata/v1.safetensors")
	if err != nil {
		log.Fatal(err)
	}
	dir, _ := os.MkdirTemp("", "lessons")
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "ann.lessons")

	pairs := []data.Pair{{New: "is anyone in the snug", Known: "is anyone in the garage"}}
	err = finetune.Update(ctx, path, func(l *finetune.Lessons) (*finetune.Lessons, error) {
		l, _, err := finetune.Teach(ctx, m, l, pairs, finetune.Options{})
		return l, err
	})
	if err != nil {
		fmt.Println(err)
	}
	lessons, err := finetune.Load(path)
	fmt.Println(lessons.List()[0].Learned, err)
	// Output: ["snug" ≈ "garage"] <nil>
}
