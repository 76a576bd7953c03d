package atomicfile_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/purport/purport/internal/files/atomicfile"
	"github.com/purport/purport/internal/testkit"
)

func TestFailedWriteKeepsOldFile(t *testing.T) {
	path := testkit.File(t, "model", "old")
	broken := errors.New("broken")
	err := atomicfile.Write(path, func(w io.Writer) error {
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
	if err := atomicfile.WriteFile(path+".link", []byte("new")); err != nil {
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
		if err := atomicfile.Check(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectFiles(t *testing.T, beside string, want int) {
	t.Helper()
	if entries, _ := os.ReadDir(filepath.Dir(beside)); len(entries) != want {
		t.Errorf("the folder holds %v, want %d files", entries, want)
	}
}

func TestWriteRemovesWhatAKilledWriterLeft(t *testing.T) {
	const variable = "PURPORT_TEST_WRITE"
	if path := os.Getenv(variable); path != "" {
		must(t, atomicfile.Write(path, func(w io.Writer) error {
			fmt.Println("writing")
			_, err := io.Copy(w, os.Stdin)
			return err
		}))
		return
	}
	path := testkit.File(t, "lessons", "old")
	writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	writer.Env = append(os.Environ(), variable+"="+path)
	_, errIn := writer.StdinPipe()
	output, errOut := writer.StdoutPipe()
	must(t, errors.Join(errIn, errOut, writer.Start()))
	_, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)

	must(t, atomicfile.WriteFile(path, []byte("beside a live writer")))
	expectFiles(t, path, 3)
	must(t, writer.Process.Kill())
	_ = writer.Wait()
	must(t, atomicfile.WriteFile(path, []byte("new")))
	expectFiles(t, path, 1)
}

func TestAFileWithoutALockIsRemovedOnlyIfOldAndOurs(t *testing.T) {
	path := testkit.File(t, "lessons", "old")
	for _, c := range []struct {
		id   string
		age  time.Duration
		kept bool
	}{{strings.Repeat("A", 26), 2 * time.Hour, false}, {strings.Repeat("B", 26), 0, true}, {"notes", 2 * time.Hour, true}} {
		left, then := filepath.Join(filepath.Dir(path), ".purport-"+c.id+".tmp"), time.Now().Add(-c.age)
		must(t, errors.Join(os.WriteFile(left, nil, 0o600), os.Chtimes(left, then, then), atomicfile.WriteFile(path, nil)))
		if _, err := os.Stat(left); (err == nil) != c.kept {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestWriteWaitsForAReader(t *testing.T) {
	path := testkit.File(t, "model", "old")
	reader, err := atomicfile.Open(path)
	must(t, err)
	time.AfterFunc(50*time.Millisecond, func() { _ = reader.Close() })
	must(t, atomicfile.WriteFile(path, []byte("new")))
}
