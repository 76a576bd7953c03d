package main

import (
	"strings"
	"testing"
)

func TestAMistypedCommandIsNotBlamedOnItsFlags(t *testing.T) {
	for line, want := range map[string]string{
		"evaluate test.tsv -m home": `did you mean "eval"?`,
		"check train.tsv --json":    `did you mean "data check"?`,
		"trian":                     `did you mean "train"?`,
		"--bogus":                   "unknown flag: --bogus",
	} {
		if status, _, stderr := invoke(t.Context(), "", strings.Fields(line)...); status != exitUsage || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, errors %q", line, status, stderr)
		}
	}
}
