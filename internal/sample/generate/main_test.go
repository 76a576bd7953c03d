package main

import (
	"testing"

	"github.com/purport/purport/internal/sample"
)

func TestFilesAreCurrent(t *testing.T) {
	train, test, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	if train != sample.Train || test != sample.Test {
		t.Error("the sample is out of date; run go generate ./internal/sample")
	}
}
