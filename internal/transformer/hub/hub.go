// Package hub finds a pretrained encoder's files: in a folder, in the cache of
// the Hugging Face hub, or on the hub. It shares that cache with Python.
package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// Options are the hooks of a download. Any may be nil.
type Options struct {
	// Progress is told how many bytes of the file being fetched have arrived.
	Progress func(file string, done, total int64)

	// Check is given a folder with all but the weights, only if those are about
	// to be fetched. An error from it ends Resolve.
	Check func(dir string) error
}

var shortNames = map[string]string{
	"minilm":       "sentence-transformers/all-MiniLM-L6-v2",
	"mpnet":        "sentence-transformers/all-mpnet-base-v2",
	"multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}

const validNames = "name minilm, mpnet, multilingual, a model on the Hugging Face hub as OWNER/NAME, or a folder"

const (
	configFile    = "config.json"
	tokenizerFile = "tokenizer.json"
	modulesFile   = "modules.json"
	weightsFile   = "model.safetensors"
)

var (
	// Compiling these would add a millisecond to every start.
	idPattern     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\w([\w.-]{0,94}\w)?/)?\w([\w.-]{0,94}\w)?$`) })
	modulePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\w([\w.-]{0,94}\w)?(/\w([\w.-]{0,94}\w)?){0,3})?$`)
	})

	// ErrNotCached means that a file would have to be downloaded.
	ErrNotCached = errors.New("not in the cache")
)

// Resolve returns a folder with the model's config.json, tokenizer.json and
// model.safetensors, and with the settings of its tokenizer and of
// sentence-transformers where it has them.
//
// The name is minilm, mpnet or multilingual, or else a folder, or else an id on
// the hub. A whole copy in the cache is used without asking for a newer one. A
// download that was interrupted goes on where it stopped.
func Resolve(ctx context.Context, name string, o Options) (dir string, err error) {
	dir, err = Cached(name)
	if !errors.Is(err, ErrNotCached) {
		return dir, err
	}
	if isSet("HF_HUB_OFFLINE") {
		return "", fmt.Errorf("%w, and HF_HUB_OFFLINE forbids a download; unset it once, or name a folder that holds the model", err)
	}
	id := cmp.Or(shortNames[name], name)
	if dir, err = download(ctx, id, o); err != nil {
		return "", fmt.Errorf("encoder %s: %w", id, err)
	}
	return dir, nil
}

// Cached is Resolve without the network. Its error is ErrNotCached where Resolve
// would download.
func Cached(name string) (dir string, err error) {
	id := cmp.Or(shortNames[name], name)
	switch info, statErr := os.Stat(name); {
	case id == name && statErr == nil && info.IsDir():
		dir, err = name, collect(name, func(file string) (bool, error) { return isFile(inside(name, file)), nil })
	case id == name && statErr == nil:
		err = errors.New("it is a file; name the folder that holds the model")
	case !idPattern().MatchString(id) || strings.Contains(id, "--") || strings.Contains(id, ".."):
		return "", fmt.Errorf("encoder %q: there is no such folder, and it is no model's id; %s", name, validNames)
	default:
		dir, err = cachedSnapshot(id)
	}
	if err != nil {
		return "", fmt.Errorf("encoder %s: %w", id, err)
	}
	return dir, nil
}

// collect asks provide for each of a model's files, the weights last. It is to
// put the file in dir, or to report that the model has none.
func collect(dir string, provide func(file string) (exists bool, err error)) error {
	require := func(file string) error {
		exists, err := provide(file)
		if err == nil && !exists {
			return lacks(file)
		}
		return err
	}
	for _, file := range []string{configFile, tokenizerFile} {
		if err := require(file); err != nil {
			return err
		}
	}
	optional := []string{"tokenizer_config.json"}
	hasModules, err := provide(modulesFile)
	if err != nil {
		return err
	}
	if hasModules {
		pooling, err := poolingFiles(inside(dir, modulesFile))
		if err != nil {
			return err
		}
		optional = append(append(optional, "sentence_bert_config.json"), pooling...)
	}
	for _, file := range optional {
		if _, err := provide(file); err != nil {
			return err
		}
	}
	return require(weightsFile)
}

func lacks(file string) error {
	return fmt.Errorf("it has no %s; choose a model that has one, or load this one with Python's sentence-transformers, save it to a folder and name that", file)
}

// poolingFiles returns the settings file of the pooling module that a modules.json lists, if any.
func poolingFiles(modulesPath string) ([]string, error) {
	var modules []struct{ Path, Type string }
	if err := readJSON(modulesPath, &modules); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; it must list the modules of sentence-transformers", modulesPath, err)
	}
	for _, m := range modules {
		if !strings.HasSuffix(m.Type, ".Pooling") {
			continue
		}
		file := path.Join(m.Path, configFile)
		if !modulePattern().MatchString(m.Path) || !filepath.IsLocal(file) {
			return nil, fmt.Errorf("%s: the path %q is not a plain folder inside the model; choose another model", modulesPath, m.Path)
		}
		return []string{file}, nil
	}
	return nil, nil
}

// sizeLimit is the most bytes that a model's file may have.
func sizeLimit(file string) int64 {
	switch file {
	case weightsFile:
		return 4 << 30
	case tokenizerFile:
		return 64 << 20
	}
	return 4 << 20
}

func readJSON(path string, value any) error {
	if info, err := os.Stat(path); err == nil && info.Size() > sizeLimit(configFile) {
		return fmt.Errorf("it has more than %d MiB", sizeLimit(configFile)>>20)
	}
	content, err := os.ReadFile(path)
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return pathErr.Err
	}
	return json.Unmarshal(content, value)
}

func inside(dir, file string) string { return filepath.Join(dir, filepath.FromSlash(file)) }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
