package train_test

import (
	"context"
	"fmt"
	"log"

	"github.com/purport/purport/data"
	"github.com/purport/purport/train"
)

func ExampleTrain() {
	// data.ReadExamples and data.ReadLexicon read these from files.
	examples := []data.Example{
		{Sentence: "fly to york", Form: "(fly york:city)"}, {Sentence: "walk to leeds", Form: "(walk leeds:city)"},
	}
	names, err := data.NewLexicon(
		data.Name{Phrase: "york", Constant: "york:city"}, data.Name{Phrase: "leeds", Constant: "leeds:city"},
		data.Name{Phrase: "bath", Constant: "bath:city"},
	)
	if err != nil {
		log.Fatal(err)
	}
	m, _, err := train.Train(context.Background(), examples, train.Options{Lexicon: names})
	if err != nil {
		log.Fatal(err)
	}
	result, err := m.Parse("Walk to Bath!")
	fmt.Println(result.Form, err)
	// Output: (walk bath:city) <nil>
}
