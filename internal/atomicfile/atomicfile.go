// Package atomicfile replaces files so that a reader, or a crash, sees either
// the old content or the new, never a part.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile replaces the file at path with content.
func WriteFile(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Write replaces the file at path with what fill writes. If fill fails, the
// old file stays. An existing file keeps its permissions, and a symbolic link
// keeps pointing at it.
func Write(path string, fill func(io.Writer) error) error {
	target, temporary, err := begin(path)
	if err != nil {
		return err
	}
	defer discard(temporary)
	buffered := bufio.NewWriterSize(temporary, 1<<16)
	if err := fill(buffered); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	if err := errors.Join(buffered.Flush(), temporary.Sync(), temporary.Close()); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	if err := os.Rename(temporary.Name(), target); err != nil {
		return fmt.Errorf("cannot replace %s: %w", path, err)
	}
	// Makes the rename durable. Windows cannot sync a folder, so this may fail.
	if dir, err := os.Open(filepath.Dir(target)); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

// Check reports whether Write could create path, so that long work can fail
// before it starts.
func Check(path string) error {
	_, temporary, err := begin(path)
	if err == nil {
		discard(temporary)
	}
	return err
}

// begin creates an empty file beside the one that path leads to.
func begin(path string) (target string, temporary *os.File, err error) {
	target = path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	old, statErr := os.Stat(target)
	if statErr == nil && !old.Mode().IsRegular() {
		return "", nil, fmt.Errorf("cannot write %s: it is not a regular file; name a file", path)
	}
	name := filepath.Join(filepath.Dir(target), ".purport-"+rand.Text()+".tmp")
	temporary, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return "", nil, fmt.Errorf("cannot write %s: %w; check that its folder exists and is writable", path, pathErr.Err)
	}
	if statErr == nil {
		_ = temporary.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	return target, temporary, nil
}

// discard removes a temporary file unless it has been renamed.
func discard(temporary *os.File) {
	_, _ = temporary.Close(), os.Remove(temporary.Name())
}
