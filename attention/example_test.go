package attention_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/purport/purport/attention"
	"github.com/purport/purport/data"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// twoHops looks at the sentence twice: what it finds first shapes its second query.
type twoHops struct{}

func (twoHops) Name() string { return "two hops" }

func (twoHops) Attend(ops attention.Ops, decoded, encoded attention.Matrix) attention.Matrix {
	width := decoded.Width()
	first := ops.TanhLinear("first", ops.Attend(decoded, encoded), width)
	return ops.TanhLinear("second", ops.Attend(ops.Add(decoded, first), encoded), width)
}

func ExampleMechanism() {
	examples := []data.Example{
		{Sentence: "open the door", Form: "(open door)"}, {Sentence: "shut the door", Form: "(close door)"},
		{Sentence: "open the window", Form: "(open window)"}, {Sentence: "shut the window", Form: "(close window)"},
	}
	trained, _, err := train.Train(context.Background(), examples, train.Options{Attention: twoHops{}, Hidden: 32})
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	path := filepath.Join(dir, "hops.safetensors")
	if err := trained.Save(path); err != nil {
		log.Fatal(err)
	}

	_, refusal := model.Load(path)
	m, err := model.LoadWith(path, model.LoadOptions{Attention: twoHops{}})
	if err != nil {
		log.Fatal(err)
	}
	result, _ := m.Parse("shut the window")
	fmt.Println(refusal != nil, result.Form, os.RemoveAll(dir))
	// Output: true (close window) <nil>
}
