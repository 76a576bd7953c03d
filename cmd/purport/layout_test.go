package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/internal/testkit"
)

const module = "github.com/purport/purport/"

// layers lists the folders from the top down. A package imports only from its own
// entry and from later ones.
var layers = []string{
	"cmd", "bench", "internal/server", "internal/report",
	"finetune", "internal/lesson", "train", "internal/training", "model", "internal/parser",
	"decoder", "encoder", "attention", "internal/transformer", "internal/engine",
	"floating", "internal/floating", "floating/world",
	"internal/sample", "internal/language/check", "internal/language/paraphrase", "internal/language/pipeline",
	"internal/language/induction", "internal/language/lattice", "internal/language/calls", "internal/language/echo", "internal/language/label", "internal/language/order",
	"internal/language/spell", "internal/language/numeral", "internal/language/reading", "internal/language/corpus", "data", "internal/files/records", "internal/language",
	"internal/files", "internal/threads", "internal/testkit",
}

// layerOf returns the place of the longest entry that holds a package, or -1.
func layerOf(path string) int {
	for path = strings.TrimPrefix(path, module); path != "."; path = filepath.ToSlash(filepath.Dir(path)) {
		if i := slices.Index(layers, path); i >= 0 {
			return i
		}
	}
	return -1
}

func goTool(t *testing.T, arguments ...string) string {
	t.Helper()
	cmd := exec.Command("go", arguments...)
	cmd.Dir, cmd.Stderr = testkit.Root(t), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(output)
}

func TestImportsRunOneWay(t *testing.T) {
	for line := range strings.Lines(goTool(t, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		paths := strings.Fields(line)
		if layerOf(paths[0]) < 0 {
			t.Errorf("%s is in no layer; add it here and to docs/architecture.md", paths[0])
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) && layerOf(imported) < layerOf(paths[0]) {
				t.Errorf("%s imports %s, which lies above it", paths[0], imported)
			}
		}
	}
}

func TestAProgramThatOnlyParsesIsSmall(t *testing.T) {
	const program = "./model/testdata/parseonly"
	for line := range strings.Lines(goTool(t, "list", "-deps", program)) {
		if strings.Contains(line, "gorgonia") || strings.Contains(line, "arrow") || strings.Contains(line, "protobuf") {
			t.Errorf("it links %s", line)
		}
	}
	binary := filepath.Join(t.TempDir(), "parseonly.exe")
	goTool(t, "build", "-o", binary, program)
	info, err := os.Stat(binary)
	if err != nil {
		t.Fatal(err)
	}
	if t.Logf("it has %.1f MiB", float64(info.Size())/(1<<20)); info.Size() > 12<<20 {
		t.Error("the limit is 12 MiB")
	}
}
