package hub

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/purport/purport/internal/files/atomicfile"
)

// cache is one model's part of the hub's cache:
//
//	models--OWNER--NAME/
//		refs/main               a commit
//		blobs/HASH              a file's content
//		snapshots/COMMIT/FILE   a link to a blob, or the content where links fail
//		.no_exist/COMMIT/FILE   says that the commit has no such file
//		trees/COMMIT.json       all of the commit's files; only Python writes it
//	.locks/models--OWNER--NAME/HASH.lock
type cache struct{ dir, locks string }

var (
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
	hashPattern   = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
)

func openCache(id string) (cache, error) {
	root, err := cacheDir()
	name := "models--" + strings.ReplaceAll(id, "/", "--")
	return cache{filepath.Join(root, name), filepath.Join(root, ".locks", name)}, err
}

func (c cache) ref() string                   { return filepath.Join(c.dir, "refs", "main") }
func (c cache) blob(hash string) string       { return filepath.Join(c.dir, "blobs", hash) }
func (c cache) snapshot(commit string) string { return filepath.Join(c.dir, "snapshots", commit) }

func (c cache) absenceMark(commit, file string) string {
	return inside(filepath.Join(c.dir, ".no_exist", commit), file)
}

// cachedSnapshot returns the model's folder if each file is there or known not to exist.
func cachedSnapshot(id string) (string, error) {
	c, err := openCache(id)
	if err != nil {
		return "", err
	}
	ref, _ := os.ReadFile(c.ref()) // a download mends whatever is wrong with it
	commit := strings.TrimSpace(string(ref))
	if !commitPattern.MatchString(commit) {
		return "", fmt.Errorf("it is no folder, and %w %s", ErrNotCached, filepath.Dir(c.dir))
	}
	dir := c.snapshot(commit)
	return dir, collect(dir, func(file string) (bool, error) {
		exists := isFile(inside(dir, file))
		// What cannot be done without may have come with a later commit.
		if !exists && (isRequired(file) || !c.knownAbsent(commit, file)) {
			return false, fmt.Errorf("its %s is %w %s", file, ErrNotCached, filepath.Dir(c.dir))
		}
		return exists, nil
	})
}

func isRequired(file string) bool {
	return file == configFile || file == tokenizerFile || file == weightsFile
}

func (c cache) knownAbsent(commit, file string) bool {
	if isFile(c.absenceMark(commit, file)) {
		return true
	}
	var tree struct {
		Version int `json:"format_version"`
		Files   map[string]struct{}
	}
	err := readJSON(filepath.Join(c.dir, "trees", commit+".json"), &tree)
	_, listed := tree.Files[file]
	return err == nil && tree.Version == 1 && !listed
}

// lock waits until no other process is at work on a blob.
func (c cache) lock(ctx context.Context, hash string) (*flock.Flock, error) {
	if err := os.MkdirAll(c.locks, 0o777); err != nil {
		return nil, unwritable(err)
	}
	lock := flock.New(filepath.Join(c.locks, hash+".lock"), flock.SetPermissions(0o664))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	return lock, nil
}

// link makes a blob appear at target. Without links, a blob that other
// snapshots may need is copied, and a fresh one is moved.
func link(blob, target string, fresh bool) error {
	relative, err := filepath.Rel(filepath.Dir(target), blob)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	_ = os.Remove(target) // at most a link whose blob is gone
	if !isSet("HF_HUB_DISABLE_SYMLINKS") && os.Symlink(relative, target) == nil {
		return nil
	}
	if fresh {
		return atomicfile.Rename(blob, target)
	}
	source, err := os.Open(blob)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	return atomicfile.Write(target, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}

// note writes a small file of the cache, unless another process already has.
func note(path, content string) error {
	written := func() bool {
		old, err := os.ReadFile(path)
		return err == nil && string(old) == content
	}
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = atomicfile.WriteFile(path, []byte(content))
	}
	if err != nil && !written() { // Windows cannot replace a file that is being read
		return unwritable(err)
	}
	return nil
}

func unwritable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w; set HF_HOME to a writable folder with room for the model", err)
}
