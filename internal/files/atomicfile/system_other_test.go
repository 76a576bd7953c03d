//go:build !windows

package atomicfile_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/purport/purport/internal/files/atomicfile"
	"github.com/purport/purport/internal/testkit"
)

func TestAFullDiskIsCalledThat(t *testing.T) {
	err := atomicfile.Write(testkit.File(t, "model", "old"), func(io.Writer) error {
		return &fs.PathError{Op: "write", Path: "hidden.tmp", Err: syscall.ENOSPC}
	})
	if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "model: the disk is full") || strings.Contains(err.Error(), "hidden") {
		t.Errorf("got %v", err)
	}
}

func TestCheckRoomTriesTheWholeSize(t *testing.T) {
	const room = 3 << 19
	var old syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &old))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: old.Max}))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &old)) }()
	path := testkit.File(t, "model", "old")
	must(t, atomicfile.CheckRoom(path, room))
	if err := atomicfile.CheckRoom(path, room+1); !errors.Is(err, syscall.EFBIG) {
		t.Errorf("got %v", err)
	}
	expectFiles(t, path, 1)
}

func TestWriteKeepsTheGroup(t *testing.T) {
	const group = 12345
	path := testkit.File(t, "lessons", "old")
	if err := os.Chown(path, -1, group); err != nil {
		t.Skip("only root can choose any group:", err)
	}
	must(t, atomicfile.WriteFile(path, []byte("new")))
	if info, err := os.Stat(path); err != nil || info.Sys().(*syscall.Stat_t).Gid != group {
		t.Errorf("got %+v, %v", info, err)
	}
}
