package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purport/purport/internal/testkit"
)

func TestFailedWriteKeepsOldFile(t *testing.T) {
	path := testkit.File(t, "model", "old")
	broken := errors.New("broken")
	err := Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return broken
	})
	if !errors.Is(err, broken) {
		t.Fatalf("got error %v", err)
	}
	content, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(content) != "old" || len(entries) != 1 {
		t.Errorf("folder has %d files and the content is %d bytes", len(entries), len(content))
	}
}

func TestWriteFollowsLinkAndKeepsPermissions(t *testing.T) {
	path := testkit.File(t, "model", "old")
	before, _ := os.Stat(path)
	if err := os.Symlink(path, path+".link"); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	if err := WriteFile(path+".link", []byte("new")); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(path)
	after, _ := os.Stat(path)
	if string(content) != "new" || after.Mode() != before.Mode() {
		t.Errorf("got %q with mode %v", content, after.Mode())
	}
}

func TestCheckNamesTheCause(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[string]string{dir: "not a regular file", filepath.Join(dir, "no", "file"): "its folder exists"} {
		if err := Check(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
