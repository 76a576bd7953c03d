package finetune

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/purport/purport/internal/files/atomicfile"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/lesson/tune"
)

const (
	fileKind = "lessons"
	// Version 2 adds examples, and the fields of an entry that come with them. Lessons with
	// none of these are still written as version 1.
	fileVersion = 2
	fileKey     = "lessons"
)

// stored is the JSON in a file's metadata. Its tensors are the tuned weights.
type stored struct {
	Model   string   `json:"model"`
	LastID  int      `json:"last_id"`
	Lessons []entry  `json:"lessons"`
	Words   []string `json:"words,omitempty"`
}

// MarshalBinary returns the lessons as a safetensors file, with a version and a
// checksum. Equal lessons give equal bytes.
func (l *Lessons) MarshalBinary() ([]byte, error) {
	l = l.orEmpty()
	text, err := json.Marshal(stored{l.model, l.lastID, l.entries, l.tuned.Words})
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	version := 1
	if slices.ContainsFunc(l.entries, func(e entry) bool { return e.Examples != nil || e.Kept != nil || e.OnlyThis }) {
		version = fileVersion
	}
	err = tensorfile.Encode(&content, &tensorfile.File{
		Kind: fileKind, Version: version, Metadata: map[string]string{fileKey: string(text)}, Tensors: l.tuned.Weights,
	})
	return content.Bytes(), err
}

// UnmarshalBinary fills a new Lessons from what MarshalBinary returned. It refuses
// content that is cut short, altered, or of a newer version.
func (l *Lessons) UnmarshalBinary(content []byte) error {
	const name = "the stored content"
	f, err := tensorfile.Decode(name, bytes.Clone(content), fileKind, fileVersion)
	if err != nil {
		return err
	}
	return l.fill(name, f)
}

// Load reads a lessons file. If there is none, the error wraps fs.ErrNotExist.
func Load(path string) (*Lessons, error) {
	f, err := tensorfile.Load(path, fileKind, fileVersion)
	if err != nil {
		return nil, err
	}
	l := new(Lessons)
	if err := l.fill(path, f); err != nil {
		return nil, err
	}
	return l, nil
}

func (l *Lessons) fill(name string, f *tensorfile.File) error {
	var s stored
	err := json.Unmarshal([]byte(f.Metadata[fileKey]), &s)
	if err == nil {
		err = s.check()
	}
	if err != nil {
		return fmt.Errorf("%s holds damaged lessons (%w); restore a copy, or teach them again", name, err)
	}
	*l = Lessons{model: s.Model, lastID: s.LastID, entries: s.Lessons, tuned: tune.State{Words: s.Words, Weights: f.Tensors}, memo: new(memo)}
	return nil
}

func (s *stored) check() error {
	previous := 0
	for _, e := range s.Lessons {
		held := e.Kept != nil || e.Examples != nil && e.Problem == ""
		if e.ID <= previous || e.ID > s.LastID || (len(e.Pairs) == 0) == (len(e.Examples) == 0) || held && len(e.Kept) != len(e.Pairs)+len(e.Examples) ||
			e.Problem == "" && len(e.Forms) != len(e.Pairs) || !slices.Contains(Methods(), e.Method) {
			return fmt.Errorf("lesson %d has a wrong id, method or number of pairs or examples", e.ID)
		}
		if _, err := e.lexicons(); err != nil {
			return err
		}
		for _, rule := range e.Rules {
			if err := rule.Check(); err != nil {
				return err
			}
		}
		previous = e.ID
	}
	return nil
}

// Save replaces the file at path, atomically. Where others may be changing the
// same file, use Update.
func (l *Lessons) Save(path string) error {
	content, err := l.MarshalBinary()
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(path, content)
}

// Update replaces the lessons at path by what change makes of them. It gets nil if
// there is no file yet, and nothing is written if it fails. Calls for one file take
// turns, in all processes, by locking a hidden file beside it.
func Update(ctx context.Context, path string, change func(*Lessons) (*Lessons, error)) error {
	if err := atomicfile.Check(path); err != nil {
		return err
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	lock := flock.New(filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s: %w", path, err)
	}
	defer func() { _ = lock.Close() }() // the lock ends with the process at the latest
	shareLock(lock.Path())
	l, err := Load(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if l, err = change(l); errors.Is(err, ErrOtherModel) || errors.Is(err, ErrNoLesson) {
		return fmt.Errorf("%s: %w", path, err) // these are about its content
	} else if err != nil {
		return err
	}
	return l.Save(path)
}

// shareLock lets every account read a lock's file, which is all that locking takes.
// It is empty, and the rights on the lessons decide who may teach.
func shareLock(path string) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() == 0 { // not a link to a secret
		_ = file.Chmod(info.Mode() | 0o044) // only its owner may
	}
}
