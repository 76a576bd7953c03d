package model_test

import (
	"fmt"
	"log"

	"github.com/purport/purport/model"
)

func ExampleLoad() {
	m, err := model.Load("testdata/v1.safetensors")
	if err != nil {
		log.Fatal(err)
	}
	result, err := m.Parse("please turn off the kitchen lights, Jeeves")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Form, result.UnknownWords)
	// Output: (turn_off (lights kitchen:room)) [Jeeves]
}
