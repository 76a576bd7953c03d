package model

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/iotest"
)

func TestEveryWayOfLoadingGivesTheSameModel(t *testing.T) {
	const name = "v1.safetensors"
	files := os.DirFS("testdata")
	content, errFile := fs.ReadFile(files, name)
	want, errLoad := Load("testdata/" + name)
	embedded, errFS := LoadFS(files, name, LoadOptions{})
	read, errRead := Read(iotest.HalfReader(bytes.NewReader(content)), LoadOptions{})
	if err := errors.Join(errFile, errLoad, errFS, errRead); err != nil {
		t.Fatal(err)
	}
	if embedded.Hash() != want.Hash() || read.Hash() != want.Hash() {
		t.Error("the hashes differ")
	}
	if _, err := Read(bytes.NewReader(content[:len(content)-1]), LoadOptions{}); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("a short input gave %v", err)
	}
	if _, err := LoadFS(files, "absent", LoadOptions{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file gave %v", err)
	}
}
