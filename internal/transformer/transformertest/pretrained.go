package transformertest

import (
	"errors"
	"os"
	"testing"

	"github.com/purport/purport/internal/transformer/hub"
)

// Pretrained returns the folder of a pretrained encoder in the hub's cache. Where
// it is absent the test is skipped, unless PURPORT_REQUIRE_TOOLS is set: then it
// is downloaded.
func Pretrained(t testing.TB, name string) string {
	t.Helper()
	dir, err := hub.Cached(name)
	if errors.Is(err, hub.ErrNotCached) {
		if os.Getenv("PURPORT_REQUIRE_TOOLS") == "" {
			t.Skipf("%v; fetch it with: purport embed --encoder %s hello", err, name)
		}
		dir, err = hub.Resolve(t.Context(), name, hub.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
