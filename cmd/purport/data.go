package main

import "github.com/spf13/cobra"

func newDataCommand() *cobra.Command {
	group := groupCommand("data", "Diagnose and preprocess example files, and download benchmarks",
		newDataCheckCommand(),
		newDataReplaceCommand(),
		newDataPairsCommand(),
		newDataFetchCommand(),
	)
	group.Example = "  purport data check examples.tsv --lexicon names.tsv"
	return group
}
