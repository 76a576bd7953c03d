package fetch

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purport/purport/internal/testkit"
)

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestPublishedFilesConvertToTheBenchmarks(t *testing.T) {
	published := testkit.Path(t, "published")
	options := Options{Dir: t.TempDir(), Mirror: serve(t, http.FileServer(http.Dir(published))) + "/"}
	for name, files := range map[string]int{"atis": 3, "geo": 3, "jobs": 2} {
		result, err := Fetch(t.Context(), name, options)
		if err != nil || len(result.Files) != files || !strings.Contains(result.Credit, "Dong and Lapata") {
			t.Fatal(result, err)
		}
		for _, file := range result.Files {
			if !bytes.Equal(read(t, result.Dir, file), read(t, testkit.Path(t, name), file)) {
				t.Errorf("%s/%s differs", name, file)
			}
		}
	}
}

func TestAddressesAreThePinnedOnes(t *testing.T) {
	pinned := string(read(t, testkit.Path(t, "published/sources.tsv")))
	for _, set := range dataSets() {
		for _, s := range set.sources {
			if set.sums == nil && !strings.Contains(pinned, s.path+"\t"+s.address+"\t"+s.sha256) {
				t.Errorf("%s is not listed as %s", s.path, s.address)
			}
		}
	}
}

const toyFile = "where is c0\tloc c0"

// toySet has two files. The first always arrives, and second serves the other.
func toySet(t *testing.T, second http.HandlerFunc) dataSet {
	mux := http.NewServeMux()
	mux.HandleFunc("/train", serveToy)
	mux.HandleFunc("/test", second)
	address, sum := serve(t, mux), fmt.Sprintf("%x", sha256.Sum256([]byte(toyFile)))
	return dataSet{name: "toy", sources: []source{
		{"train", address + "/train", examples("train.tsv", "( %s )"), sum},
		{"test", address + "/test", unchanged("raw/test.txt"), sum},
	}}
}

func serveToy(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, toyFile) }

func TestABadDownloadLeavesNothing(t *testing.T) {
	promising := func(length int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(length))
			serveToy(w, r)
		}
	}
	for want, handler := range map[string]http.HandlerFunc{
		"cut short after 18 bytes": promising(100),
		"larger than the limit":    promising(maxDownloadSize + 1),
		"404 Not Found":            http.NotFound,
		"not the published file":   func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<p>Sign in") },
		"EOF":                      func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		dir := t.TempDir()
		_, err := toySet(t, handler).fetch(t.Context(), Options{Dir: dir})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "/test: ") {
			t.Errorf("got %v, want %q", err, want)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%s: left %v", want, left)
		}
	}
}

func TestFetchingAgainFillsGapsAndKeepsEdits(t *testing.T) {
	set, options := toySet(t, serveToy), Options{Dir: t.TempDir()}
	train := filepath.Join(options.Dir, "toy", "train.tsv")
	for range 2 {
		if _, err := set.fetch(t.Context(), options); err != nil {
			t.Fatal(err)
		}
		if got := string(read(t, train)); got != "where is c0\t( loc c0 )\n" {
			t.Errorf("converted to %q", got)
		}
		if err := os.Remove(train); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(train, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := set.fetch(t.Context(), options); err == nil || string(read(t, train)) != "mine" {
		t.Errorf("an edited file gave %v", err)
	}
}
