package hub_test

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/purport/purport/internal/transformer/hub"
	"github.com/purport/purport/internal/transformer/transformertest"
)

const (
	id      = "sentence-transformers/all-MiniLM-L6-v2"
	folder  = "models--sentence-transformers--all-MiniLM-L6-v2"
	weights = "model.safetensors"
	secret  = "hf_secret"
)

// mock is a hub with one model. Like the real one, it redirects to itself for
// small files, and to a storage server for the weights.
type mock struct {
	t      *testing.T
	home   string
	commit string
	files  map[string]string

	hub, storage http.HandlerFunc // what they answer instead, if set
	tamper       func(h http.Header)

	mutex  sync.Mutex
	tokens []string // of each request to the hub
	ranges []string // of each request to the storage
}

func newMock(t *testing.T) *mock {
	m := &mock{t: t, home: t.TempDir(), commit: strings.Repeat("a", 40), tamper: func(http.Header) {}, files: map[string]string{
		"config.json":               `{"model_type":"bert"}`,
		"tokenizer.json":            `{"model":{}}`,
		"modules.json":              `[{"path":"","type":"x.Transformer"},{"path":"1_Pooling","type":"x.Pooling"}]`,
		"sentence_bert_config.json": `{"max_seq_length":8}`,
		"1_Pooling/config.json":     `{"pooling_mode":"mean"}`,
		weights:                     strings.Repeat("0123456", 1000),
	}}
	storage := httptest.NewServer(http.HandlerFunc(m.serveStorage))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { m.serveHub(w, r, storage.URL) }))
	t.Cleanup(storage.Close)
	t.Cleanup(server.Close)
	for _, name := range strings.Fields(`HF_HUB_CACHE HUGGINGFACE_HUB_CACHE XDG_CACHE_HOME HF_TOKEN HF_TOKEN_PATH
		HF_HUB_OFFLINE HF_HUB_DISABLE_SYMLINKS HF_HUB_DOWNLOAD_TIMEOUT`) {
		t.Setenv(name, "")
	}
	t.Setenv("HF_HOME", m.home)
	t.Setenv("HF_ENDPOINT", server.URL+"/")
	return m
}

func (m *mock) hash(file string) string {
	content := m.files[file]
	if file == weights {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	}
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
}

func (m *mock) record(list *[]string, value string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	*list = append(*list, value)
}

func (m *mock) serveHub(w http.ResponseWriter, r *http.Request, storage string) {
	m.record(&m.tokens, r.Header.Get("Authorization"))
	if m.hub != nil {
		m.hub(w, r)
		return
	}
	h := w.Header()
	rest, known := strings.CutPrefix(r.URL.Path, "/"+id+"/resolve/")
	_, file, _ := strings.Cut(rest, "/")
	content, exists := m.files[file]
	switch {
	case !known:
		h.Set("X-Error-Code", "RepoNotFound")
		w.WriteHeader(http.StatusUnauthorized)
	case !exists:
		h.Set("X-Error-Code", "EntryNotFound")
		m.tamper(h)
		w.WriteHeader(http.StatusNotFound)
	case r.URL.RawQuery != "":
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	default:
		h.Set("X-Repo-Commit", m.commit)
		h.Set("X-Linked-Etag", strconv.Quote(m.hash(file)))
		next := r.URL.Path + "?cached"
		if file == weights {
			h.Set("X-Linked-Size", strconv.Itoa(len(content)))
			next = storage + "/?signature=" + secret
		}
		m.tamper(h)
		http.Redirect(w, r, next, http.StatusTemporaryRedirect)
	}
}

func (m *mock) serveStorage(w http.ResponseWriter, r *http.Request) {
	m.record(&m.ranges, r.Header.Get("Range"))
	if r.Header.Get("Authorization") != "" {
		m.t.Error("the storage server was sent the token")
	}
	if m.storage != nil {
		m.storage(w, r)
		return
	}
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(m.files[weights]))
}

// sendStart answers with the first 3000 bytes of the weights.
func (m *mock) sendStart(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", strconv.Itoa(len(m.files[weights])))
	_, _ = w.Write([]byte(m.files[weights][:3000]))
	w.(http.Flusher).Flush()
}

func (m *mock) path(parts ...string) string {
	return filepath.Join(m.home, "hub", folder, filepath.Join(parts...))
}

// resolve wants a whole copy of the model.
func (m *mock) resolve(o hub.Options) string {
	m.t.Helper()
	dir, err := hub.Resolve(m.t.Context(), "minilm", o)
	if err != nil {
		m.t.Errorf("Resolve: %v", err)
	}
	for file, want := range m.files {
		if got, err := os.ReadFile(filepath.Join(dir, file)); string(got) != want {
			m.t.Errorf("%s holds %.30q (%v), want %.30q", file, got, err, want)
		}
	}
	return dir
}

func (m *mock) refuse(name, want string) {
	m.t.Helper()
	_, err := hub.Resolve(m.t.Context(), name, hub.Options{})
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
		m.t.Errorf("Resolve(%q): got %v, want an error with %q and no secret", name, err, want)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestDownloadsOnceIntoPythonsLayout(t *testing.T) {
	m := newMock(t)
	arrived := map[string]int64{}
	dir := m.resolve(hub.Options{Progress: func(file string, done, total int64) {
		if done < arrived[file] || total != int64(len(m.files[file])) {
			t.Errorf("%s: %d of %d after %d", file, done, total, arrived[file])
		}
		arrived[file] = done
	}})
	if want := m.path("snapshots", m.commit); dir != want {
		t.Errorf("got %s, want %s", dir, want)
	}
	for file, content := range m.files {
		if arrived[file] != int64(len(content)) {
			t.Errorf("%s: progress ended at %d", file, arrived[file])
		}
		if target, err := os.Readlink(filepath.Join(dir, file)); err == nil && !strings.HasSuffix(filepath.ToSlash(target), "../blobs/"+m.hash(file)) {
			t.Errorf("%s links to %s", file, target)
		}
	}
	for path, want := range map[string]string{m.path("refs", "main"): m.commit, m.path(".no_exist", m.commit, "tokenizer_config.json"): ""} {
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%s: %q, %v", path, got, err)
		}
	}
	m.tokens = nil
	m.resolve(hub.Options{})
	if transformertest.Pretrained(t, id) != dir || len(m.tokens) > 0 {
		t.Errorf("a cached model took %d requests, or has another folder", len(m.tokens))
	}
}

func TestUsesWhatPythonFetched(t *testing.T) {
	m := newMock(t)
	t.Setenv("HF_HUB_OFFLINE", "true")
	m.refuse("minilm", "HF_HUB_OFFLINE")
	write(t, m.path("refs", "main"), m.commit)
	for file, content := range m.files {
		write(t, m.path("snapshots", m.commit, file), content)
	}
	m.refuse("minilm", "its tokenizer_config.json is not in the cache")
	tree := m.path("trees", m.commit+".json")
	write(t, tree, `{"format_version":1,"files":{"tokenizer_config.json":{"size":2}}}`)
	m.refuse("minilm", "its tokenizer_config.json is not in the cache")
	write(t, tree, `{"format_version":1,"files":{"config.json":{"size":2}}}`)
	m.resolve(hub.Options{})
	if len(m.tokens) > 0 {
		t.Errorf("%d requests while offline", len(m.tokens))
	}
}

func TestCacheVariables(t *testing.T) {
	for variable, below := range map[string]string{"XDG_CACHE_HOME": "huggingface/hub", "HF_HOME": "hub", "HF_HUB_CACHE": ""} {
		m := newMock(t)
		t.Setenv("HOME", m.home)
		t.Setenv("USERPROFILE", m.home)
		t.Setenv("HF_HOME", "")
		t.Setenv(variable, "~/models")
		if got, want := m.resolve(hub.Options{}), filepath.Join(m.home, "models", below, folder, "snapshots", m.commit); got != want {
			t.Errorf("%s: got %s, want %s", variable, got, want)
		}
	}
}

func TestMirrorWithoutErrorCodes(t *testing.T) {
	m := newMock(t)
	m.tamper = func(h http.Header) { h.Del("X-Error-Code") }
	m.resolve(hub.Options{})
}

func TestTokenGoesToTheHubAlone(t *testing.T) {
	for _, inFile := range []bool{false, true} {
		m := newMock(t)
		if inFile {
			write(t, filepath.Join(m.home, "token"), secret+"\n")
		} else {
			t.Setenv("HF_TOKEN", secret)
		}
		m.resolve(hub.Options{})
		if got := slices.Compact(m.tokens); !slices.Equal(got, []string{"Bearer " + secret}) {
			t.Errorf("the hub was sent %q", got)
		}
	}
}

func TestResumes(t *testing.T) {
	for _, ignoresRange := range []bool{false, true} {
		m := newMock(t)
		m.storage = m.sendStart
		m.refuse("minilm", "broke off after 3000 of 7000 bytes")
		m.storage = nil
		if ignoresRange {
			m.storage = func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(m.files[weights])) }
		}
		m.resolve(hub.Options{})
		if !slices.Equal(m.ranges, []string{"", "bytes=3000-"}) {
			t.Errorf("asked for %q", m.ranges)
		}
	}
}

func TestDiscardsWhatFailsItsChecksum(t *testing.T) {
	for file, left := range map[string]string{weights: "wrong", "config.json": "[", "tokenizer.json": `{"model":{}} too long`} {
		m := newMock(t)
		write(t, m.path("blobs", m.hash(file)+".incomplete"), left)
		m.refuse("minilm", file+" does not match its checksum")
		m.resolve(hub.Options{})
	}
}

func TestStopsWaiting(t *testing.T) {
	m := newMock(t)
	m.storage = func(w http.ResponseWriter, r *http.Request) {
		m.sendStart(w, r)
		<-r.Context().Done()
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := hub.Resolve(ctx, id, hub.Options{Progress: func(_ string, done, _ int64) {
		if done == 3000 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}

	lock := flock.New(filepath.Join(m.home, "hub", ".locks", folder, m.hash(weights)+".lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	ctx, cancel = context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := hub.Resolve(ctx, id, hub.Options{}); !errors.Is(err, context.DeadlineExceeded) || len(m.ranges) != 1 {
		t.Errorf("locked: got %v after %d requests for the weights", err, len(m.ranges))
	}
	_ = lock.Close()

	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.3")
	m.refuse(id, "silent for 300ms")
	m = newMock(t)
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.05")
	m.hub = func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	m.refuse(id, "silent for 50ms")
}

func TestManyAtOnceFetchOnce(t *testing.T) {
	for _, noLinks := range []string{"", "1"} {
		m := newMock(t)
		t.Setenv("HF_HUB_DISABLE_SYMLINKS", noLinks)
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() { m.resolve(hub.Options{}) })
		}
		group.Wait()
		if len(m.ranges) != 1 {
			t.Errorf("the weights were fetched %d times", len(m.ranges))
		}
	}
}

func TestWithoutLinksCopiesAnOldBlob(t *testing.T) {
	m := newMock(t)
	t.Setenv("HF_HUB_DISABLE_SYMLINKS", "1")
	blob := m.path("blobs", m.hash(weights))
	write(t, blob, m.files[weights])
	dir := m.resolve(hub.Options{})
	for _, path := range []string{blob, filepath.Join(dir, weights), filepath.Join(dir, "config.json")} {
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
			t.Errorf("%s is not a plain file: %v", path, err)
		}
	}
	if len(m.ranges) > 0 {
		t.Error("the weights were fetched again")
	}
}

func TestCheckComesBeforeTheWeights(t *testing.T) {
	m := newMock(t)
	refused := errors.New("not BERT")
	_, err := hub.Resolve(t.Context(), id, hub.Options{Check: func(dir string) error {
		_, err := os.Stat(filepath.Join(dir, "1_Pooling", "config.json"))
		return cmp.Or(err, refused)
	}})
	if !errors.Is(err, refused) || len(m.ranges) > 0 {
		t.Errorf("got %v after %d requests for the weights", err, len(m.ranges))
	}
}

func TestFolder(t *testing.T) {
	m, dir := newMock(t), t.TempDir()
	for _, file := range []string{"config.json", "tokenizer.json", weights} {
		m.refuse(dir, "it has no "+file)
		write(t, filepath.Join(dir, file), "{}")
	}
	if got, err := hub.Resolve(t.Context(), dir, hub.Options{}); got != dir || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	m.refuse(filepath.Join(dir, weights), "it is a file")
	for _, name := range []string{"", dir + "x", "./nothing", "a/b/c", "a/..b", "a--b", `a\b`, "a/b?c", "a/b\n"} {
		m.refuse(name, "there is no such folder")
	}
	if len(m.tokens) > 0 {
		t.Errorf("folders took %d requests", len(m.tokens))
	}
}

func TestRefusals(t *testing.T) {
	answer := func(status int, code string) func(*mock) {
		return func(m *mock) {
			m.hub = func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("X-Error-Code", code)
				w.WriteHeader(status)
			}
		}
	}
	header := func(name, value string) func(*mock) {
		return func(m *mock) { m.tamper = func(h http.Header) { h.Set(name, value) } }
	}
	for _, c := range []struct {
		want    string
		prepare func(*mock)
	}{
		{"no such model", answer(http.StatusUnauthorized, "RepoNotFound")},
		{"no such model", answer(http.StatusNotFound, "")},
		{"is gated", answer(http.StatusForbidden, "GatedRepo")},
		{"503 Service Unavailable", answer(http.StatusServiceUnavailable, "")},
		{"no config.json", func(m *mock) { delete(m.files, "config.json") }},
		{"no tokenizer.json", func(m *mock) { delete(m.files, "tokenizer.json") }},
		{"no model.safetensors", func(m *mock) { delete(m.files, weights) }},
		{"must list the modules", func(m *mock) { m.files["modules.json"] = "{" }},
		{"not a plain folder", func(m *mock) { m.files["modules.json"] = `[{"path":"../../../..","type":"x.Pooling"}]` }},
		{"no valid commit", header("X-Repo-Commit", "../../..")},
		{"no valid commit", header("X-Linked-Etag", `"../../../outside"`)},
		{"the limit is 4;", header("X-Linked-Size", "5000000")},
		{"HF_ENDPOINT is not an address", func(m *mock) { m.t.Setenv("HF_ENDPOINT", "mirror") }},
		{"cannot be reached", func(m *mock) { m.storage = func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) } }},
		{"set HF_HOME to a writable folder", func(m *mock) { write(m.t, filepath.Join(m.home, "hub", ".locks"), "") }},
	} {
		t.Run(c.want, func(t *testing.T) {
			m := newMock(t)
			t.Setenv("HF_TOKEN", secret)
			c.prepare(m)
			m.refuse(id, c.want)
			if _, err := os.Stat(m.path("refs", "main")); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("refs/main was written: %v", err)
			}
			if entries, _ := os.ReadDir(m.home); len(entries) > 1 {
				t.Errorf("written outside the cache: %v", entries)
			}
		})
	}
}
