package data_test

import (
	"fmt"
	"strings"

	"github.com/purport/purport/data"
)

func ExampleParseExamples() {
	const spreadsheet = "id;Question;Logical form\n1;Lights off!;(turn_off lights)\n"
	examples, err := data.ParseExamples("home.csv", strings.NewReader(spreadsheet), data.ReadOptions{})
	fmt.Println(examples, err)

	_, err = data.ParseExamples("home.csv", strings.NewReader(spreadsheet+"2;Lights on;(turn_on lights\n"), data.ReadOptions{})
	fmt.Println(err)
	// Output:
	// [{Lights off! (turn_off lights) home.csv 2 <nil>}] <nil>
	// home.csv:3: unbalanced brackets: 1 left open; add the missing ")"
}
