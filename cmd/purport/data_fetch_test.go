package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/purport/purport/internal/testkit"
)

func TestDataFetch(t *testing.T) {
	server := httptest.NewServer(http.FileServer(http.Dir(testkit.Path(t, "published"))))
	defer server.Close()
	for _, c := range []struct {
		args, want string
		status     int
	}{
		{"geo jobs", "JOBS: Tang and Mooney", exitDone},
		{"geo --json", `"files":["geobase.pl","test.tsv","train.tsv"]`, exitDone},
		{"geo --mirror " + server.URL + "/absent", "404 Not Found", exitFailed},
		{"geo --mirror downloads", "not a web address", exitFailed},
		{"goe", `invalid argument "goe"`, exitUsage},
	} {
		var output strings.Builder
		args := append([]string{"data", "fetch", "--data", t.TempDir(), "--mirror", server.URL}, strings.Fields(c.args)...)
		if status := run(t.Context(), args, nil, &output, &output); status != c.status || !strings.Contains(output.String(), c.want) {
			t.Errorf("%s: status %d and %q, want %d and %q", c.args, status, output.String(), c.status, c.want)
		}
	}
}
