package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Golden returns the path of a stored file in the package's testdata folder. A
// released format's file must open in every later release, so write is called only
// if it does not exist yet and PURPORT_NEW_GOLDEN is set.
func Golden(t testing.TB, name string, write func(path string) error) string {
	t.Helper()
	path := filepath.Join("testdata", name)
	if _, err := os.Stat(path); err != nil && os.Getenv("PURPORT_NEW_GOLDEN") != "" {
		if err := os.MkdirAll("testdata", 0o777); err != nil {
			t.Fatal(err)
		}
		if err := write(path); err != nil {
			t.Fatal(err)
		}
	}
	return path
}
