package store

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/purport/purport/internal/server/servetest"
	"github.com/purport/purport/internal/testkit"
)

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return content
}

func logEmpties(t *testing.T, path string) {
	t.Helper()
	servetest.Eventually(t, "the log is empty", func() bool { return len(read(t, path+logSuffix)) == 0 })
}

func TestTheFileAloneSoonHasEveryLesson(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lessons.db")
	revision := put(t, open(t, path), "ann", None, "kept")
	logEmpties(t, path)
	expect(t, open(t, testkit.File(t, "copy.db", string(read(t, path)))), "ann", None, revision, "kept")
}

func TestErasingBesideAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lessons.db")
	s := open(t, path)
	put(t, s, "ann", None, strings.Repeat("a secret ", 2000))
	backup, err := sql.Open("sqlite", path)
	check(t, err)
	defer func() { check(t, backup.Close()) }()
	snapshot, err := backup.Begin()
	check(t, err)
	_, err = snapshot.Exec(`SELECT count(*) FROM purport_users`)
	check(t, err)

	check(t, s.Erase(t.Context(), "ann"))
	expect(t, s, "ann", None, None, "")
	put(t, s, "bob", None, "meanwhile")
	check(t, snapshot.Rollback())
	logEmpties(t, path)
	if bytes.Contains(read(t, path), []byte("secret")) {
		t.Error("the file holds erased lessons")
	}
}

func TestNoWriteIsAcknowledgedIntoALostFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be moved")
	}
	for _, c := range []struct {
		suffix   string
		replaced bool
	}{{"", false}, {"", true}, {logSuffix, false}} {
		path := filepath.Join(t.TempDir(), "lessons.db")
		s, lost := open(t, path), path+c.suffix
		revision := put(t, s, "ann", None, "kept")
		check(t, os.Rename(lost, lost+".moved"))
		if c.replaced {
			check(t, os.WriteFile(lost, nil, 0o600))
		}
		if err := s.Put(t.Context(), "bob", None, Record{1, []byte("lost")}); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "move it back") {
			t.Fatalf("%+v: got %v", c, err)
		}
		servetest.Eventually(t, "the store is down", func() bool { return !s.Up() })
		check(t, os.Rename(lost+".moved", lost))
		servetest.Eventually(t, "the store is up", s.Up)
		expect(t, s, "ann", None, revision, "kept")
	}
}

func TestBackup(t *testing.T) {
	dir := t.TempDir()
	path, target := filepath.Join(dir, "lessons.db"), filepath.Join(dir, "it's a copy?.db")
	if runtime.GOOS == "windows" {
		target = strings.ReplaceAll(target, "?", "")
	}
	s := open(t, path)
	var revision Revision
	for i, user := range []string{"ann", "bob"} { // the second replaces the first
		revision = put(t, s, user, None, "kept")
		if users, err := Backup(t.Context(), path, target); users != i+1 || err != nil {
			t.Fatalf("got %d users, %v", users, err)
		}
	}
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the copy is public (%v)", err)
	}

	good, inUse := read(t, target), filepath.Join(dir, "other.db")
	open(t, inUse)
	for _, c := range []struct{ path, target, says string }{
		{filepath.Join(dir, "absent.db"), target, "absent.db"},
		{testkit.File(t, "empty.db", ""), target, "purport_users"},
		{testkit.File(t, "notes.txt", strings.Repeat("no database\n", 100)), target, "notes.txt"},
		{"postgres://ann:hunter2@/x", target, "pg_dump"},
		{target, target, "another file"},
		{path, inUse, "another file"},
		{path, dir, "not a regular file"},
	} {
		if _, err := Backup(t.Context(), c.path, c.target); err == nil || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(dir, ".purport-*")); left != nil || !bytes.Equal(read(t, target), good) {
		t.Errorf("a failure changed the copy, or left %q", left)
	}
	expect(t, open(t, target), "bob", None, revision, "kept")
}
