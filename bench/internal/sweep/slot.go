package sweep

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/purport/purport/internal/files/atomicfile"
)

const formatVersion = 1

// record is the content of a run's file.
type record[R any] struct {
	Version  int             `json:"version"`
	Key      string          `json:"key"`
	Settings json.RawMessage `json:"settings"`
	Result   R               `json:"result"`
}

// slot is where one run's result is kept. Its path holds a hash of the key
// and settings, so results for other settings lie beside it, untouched.
type slot[R any] struct {
	path, key string
	settings  json.RawMessage
}

func newSlots[R any](dir string, runs []Run[R]) ([]slot[R], error) {
	slots := make([]slot[R], len(runs))
	seen := map[string]bool{}
	for i, run := range runs {
		if seen[run.Key] {
			return nil, fmt.Errorf("the run %q is listed twice", run.Key)
		}
		seen[run.Key] = true
		settings, err := json.Marshal(run.Settings)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", run.Key, err)
		}
		hash := sha256.Sum256(fmt.Appendf(nil, "%q%s", run.Key, settings))
		name := fmt.Sprintf("%.100s-%x.json", fileName(run.Key), hash[:8])
		slots[i] = slot[R]{filepath.Join(dir, "runs", name), run.Key, settings}
	}
	return slots, nil
}

// fileName keeps of key what every file system allows.
func fileName(key string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(key), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
}

// prepare makes sure, before any long work, that a result can be saved.
func (s slot[R]) prepare() error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o777); err != nil {
		return fmt.Errorf("cannot keep results: %w; name a writable folder", err)
	}
	return atomicfile.Check(s.path)
}

func (s slot[R]) encode(result R) ([]byte, error) {
	content, err := json.Marshal(record[R]{formatVersion, s.key, s.settings, result})
	return append(content, '\n'), err
}

// save returns result as a later load will, so that a resumed sweep reports
// exactly what an unbroken one does.
func (s slot[R]) save(result R) (R, error) {
	var stored record[R]
	content, err := s.encode(result)
	if err == nil {
		err = json.Unmarshal(content, &stored)
	}
	if err == nil {
		content, err = s.encode(stored.Result)
	}
	if err != nil {
		return result, fmt.Errorf("cannot store the result: %w", err)
	}
	return stored.Result, atomicfile.WriteFile(s.path, content)
}

// load reports whether the run has a usable result. A file that is damaged,
// or whose result has other fields than R, counts as absent.
func (s slot[R]) load(result *R) (found bool, err error) {
	content, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("cannot read results: %w; name a readable folder", err)
	}
	var stored record[R]
	readable := json.Unmarshal(content, &stored) == nil
	if stored.Version > formatVersion {
		return false, fmt.Errorf("%s has format version %d, and this purport reads up to %d; upgrade purport or name another folder",
			s.path, stored.Version, formatVersion)
	}
	*result = stored.Result
	again, err := s.encode(stored.Result)
	var compact bytes.Buffer
	return readable && err == nil && json.Compact(&compact, content) == nil &&
		bytes.Equal(compact.Bytes(), bytes.TrimSpace(again)), nil
}
