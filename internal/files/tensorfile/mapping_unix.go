//go:build unix

package tensorfile

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// mapFile leaves it to reading to say what is wrong with a file that is empty, too large or a folder.
func mapFile(file *os.File) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > MaxFileSize {
		return nil, errors.ErrUnsupported
	}
	content, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil, &fs.PathError{Op: "map", Path: file.Name(), Err: err}
	}
	return content, nil
}

// If either of these fails, the memory merely stays.
func unmap(content []byte) { _ = unix.Munmap(content) }
func evict(content []byte) { _ = unix.Madvise(content, unix.MADV_DONTNEED) }
