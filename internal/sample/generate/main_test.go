package main

import (
	"testing"

	"github.com/purport/purport/internal/sample"
)

func TestFilesAreCurrent(t *testing.T) {
	train, test := generate()
	if train != sample.Train || test != sample.Test {
		t.Error("the sample is out of date; run go generate ./internal/sample")
	}
}
