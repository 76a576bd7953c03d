// Package testkit holds what the tests of several packages share.
package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the location of a file or folder of the public data sets,
// which lie in ../shared/data beside the repository. Where it is absent, the
// test is skipped.
func Path(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", "data", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs the public data file %s in ../shared/data", name)
	}
	return path
}

// Root returns the repository's top folder.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			t.Fatal("no go.mod above the working directory")
		}
		dir = parent
	}
}

// File writes content to a new file in a temporary folder and returns its path.
func File(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Splice replaces up to length bytes of a text that is not empty, from any
// position: a fuzzer's way to damage a valid file.
func Splice(text string, at, length int, replacement string) string {
	at %= len(text)
	return text[:at] + replacement + text[min(at+length, len(text)):]
}
