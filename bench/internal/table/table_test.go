package table_test

import (
	"fmt"

	"github.com/purport/purport/bench/internal/table"
)

func Example() {
	report := table.New("Model", "Accuracy", "Seeds")
	report.Add("seq|tree", "86.5 ± 0.4", 10)
	report.Add("<unk>", "-")
	fmt.Print(report)
	// Output:
	// | Model     |   Accuracy | Seeds |
	// | --------- | ---------: | ----: |
	// | seq\|tree | 86.5 ± 0.4 |    10 |
	// | \<unk>    |          - |       |
}
