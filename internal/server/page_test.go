package server

import (
	"cmp"
	"os"
	"os/exec"
	"testing"

	"github.com/purport/purport/internal/server/servetest"
)

// TestPage leaves its screenshots in the folder PURPORT_SCREENSHOTS, if that is set.
func TestPage(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped: a browser is slow")
	}
	chromium, err := exec.LookPath(cmp.Or(os.Getenv("PURPORT_CHROMIUM"), "chromium"))
	if err != nil {
		servetest.Missing(t, "chromium on the PATH, or PURPORT_CHROMIUM")
	}
	if _, err := os.Stat("web/node_modules/playwright-core"); err != nil {
		servetest.Missing(t, "Node.js and 'make web-tools'")
	}
	open, locked := start(t, Config{}), start(t, Config{Token: "sesame"})
	story := exec.CommandContext(t.Context(), "node", "web/story.js",
		chromium, open.URL, locked.URL, "sesame", startOn(t, newSQLite(t), callingModel(), Config{}).URL, cmp.Or(os.Getenv("PURPORT_SCREENSHOTS"), t.TempDir()))
	if output, err := story.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
