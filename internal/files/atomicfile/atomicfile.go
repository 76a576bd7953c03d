// Package atomicfile replaces files so that a reader, or a crash, sees either
// the old content or the new, never a part.
package atomicfile

import (
	"bufio"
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
// old file stays. An existing file keeps its permissions and its group, and a
// symbolic link keeps pointing at it.
func Write(path string, fill func(io.Writer) error) error {
	return Replace(path, func(file *os.File) error {
		buffered := bufio.NewWriterSize(file, 1<<16)
		err := fill(buffered)
		if err == nil {
			err = buffered.Flush()
		}
		return cannotWrite(path, err)
	})
}

// Replace is Write for a fill that needs the new, empty file itself, or its name.
// It returns fill's error as it is.
func Replace(path string, fill func(*os.File) error) error {
	t, err := begin(path)
	if err != nil {
		return err
	}
	defer t.discard()
	if err := fill(t.File); err != nil {
		return err
	}
	if err := errors.Join(t.Sync(), t.Close()); err != nil {
		return cannotWrite(path, err)
	}
	if err := Rename(t.Name(), t.target); err != nil {
		return fmt.Errorf("cannot replace %s: %w", path, err)
	}
	// Makes the rename durable. Windows cannot sync a folder, so this may fail.
	if dir, err := os.Open(filepath.Dir(t.target)); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

// Check reports whether Write could create path, so that long work can fail
// before it starts.
func Check(path string) error { return CheckRoom(path, 1) }

// CheckRoom is Check for a file of a known size. It writes so many bytes, since
// the free space that a system reports leaves quotas out.
func CheckRoom(path string, size int64) error {
	t, err := begin(path)
	if err != nil {
		return err
	}
	defer t.discard()
	for block := make([]byte, min(size, 1<<20)); size > 0 && err == nil; size -= int64(len(block)) {
		_, err = t.Write(block[:min(size, int64(len(block)))])
	}
	return cannotWrite(path, errors.Join(err, t.Close()))
}

// cannotWrite returns nil for nil.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && isFull(pathErr.Err) {
		return fmt.Errorf("cannot write %s: the disk is full (%w); free some space, or name a file on another disk", path, pathErr.Err)
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
