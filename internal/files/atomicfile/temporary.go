package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"
)

// A temporary is the file STEM.tmp, which is to become target. Its writer holds a lock
// on STEM.lock, so one whose lock is free was left by a process that was killed.
type temporary struct {
	*os.File
	target, stem string
	lock         *flock.Flock
}

var temporaryName = regexp.MustCompile(`^(\.purport-[A-Z2-7]{26,})\.(tmp|lock)$`)

// begin creates an empty file beside the one that path leads to.
func begin(path string) (*temporary, error) {
	t := &temporary{target: path}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		t.target = resolved
	}
	old, statErr := os.Stat(t.target)
	if statErr == nil && !old.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot write %s: it is not a regular file; name a file", path)
	}
	sweep(filepath.Dir(t.target))
	t.stem = filepath.Join(filepath.Dir(t.target), ".purport-"+rand.Text())
	t.lock = flock.New(t.stem+".lock", flock.SetPermissions(0o666))
	_, _ = t.lock.TryLock() // some file systems have no locks, and sweep then takes none either
	var err error
	t.File, err = os.OpenFile(t.stem+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		if t.discard(); isFull(err) {
			return nil, cannotWrite(path, err)
		}
		return nil, fmt.Errorf("cannot write %s: %w; check that its folder exists and is writable", path, pathErr.Err)
	}
	if statErr == nil {
		keepGroup(t.File, old)
		_ = t.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	return t, nil
}

// discard removes the file unless it has been renamed, and all that goes with it.
func (t *temporary) discard() {
	_, _ = t.Close(), os.Remove(t.stem+".tmp")
	_ = os.Remove(t.stem + ".tmp-journal") // SQLite's, of a backup
	_, _ = t.lock.Close(), os.Remove(t.lock.Path())
}

// sweep removes what killed processes have left in a folder.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := temporaryName.FindStringSubmatch(entry.Name())
		if name == nil {
			continue
		}
		t := temporary{stem: filepath.Join(dir, name[1])}
		t.lock = flock.New(t.stem+".lock", flock.SetFlag(os.O_RDONLY))
		abandoned, err := t.lock.TryLock()
		if errors.Is(err, fs.ErrNotExist) { // earlier releases take no lock
			info, err := entry.Info()
			abandoned = err == nil && time.Since(info.ModTime()) > time.Hour
		}
		if abandoned {
			t.discard()
		}
	}
}
