package main

import "github.com/spf13/cobra"

func newDataCommand() *cobra.Command {
	group := groupCommand("data", "Diagnose and preprocess example files",
		newDataCheckCommand(),
		newDataReplaceCommand(),
		newDataPairsCommand(),
	)
	group.Example = "  purport data check examples.tsv --lexicon names.tsv"
	return group
}
