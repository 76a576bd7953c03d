package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/purport/purport/internal/testkit"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```")
	shellWord   = regexp.MustCompile(`"[^"]*"|\S+`)
	inlineCode  = regexp.MustCompile("`[^`\n]+`")
	pageLink    = regexp.MustCompile(`\]\(([^):#]+)[#)]`)
)

func readPage(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

// A fenced block with a name is a file to save. In a console block, each command
// must succeed, and print what follows it if anything does.
func TestTheManualsCommandsRunAsPrinted(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on the whole sample")
	}
	root := testkit.Root(t)
	for _, page := range []string{"README.md", "docs/tutorial.md", "docs/tools.md"} {
		t.Run(page, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.CopyFS("internal/sample", os.DirFS(filepath.Join(root, "internal", "sample"))); err != nil {
				t.Fatal(err)
			}
			commands := 0
			for _, block := range fencedBlock.FindAllStringSubmatch(readPage(t, filepath.Join(root, page)), -1) {
				if kind, name, body := block[1], block[2], block[3]; name != "" {
					if err := os.WriteFile(name, []byte(body), 0o600); err != nil {
						t.Fatal(err)
					}
				} else if kind == "console" {
					for _, exchange := range strings.Split("\n"+body, "\n$ purport ")[1:] {
						runAsPrinted(t, exchange)
						commands++
					}
				}
			}
			if commands == 0 {
				t.Error("the page has no commands")
			}
		})
	}
}

func runAsPrinted(t *testing.T, exchange string) {
	t.Helper()
	line, want, _ := strings.Cut(strings.TrimSpace(exchange), "\n")
	args := shellWord.FindAllString(line, -1)
	for i := range args {
		args[i] = strings.Trim(args[i], `"`)
	}
	if status, stdout, stderr := invoke(t.Context(), "", args...); status != exitDone || !strings.HasPrefix(stdout, want) {
		t.Fatalf("purport %s: status %d, output\n%s%swant\n%s", line, status, stdout, stderr, want)
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	root := os.DirFS(testkit.Root(t))
	pages, _ := fs.Glob(root, "docs/*.md")
	results, _ := fs.Glob(root, "docs/results/*.md")
	for _, page := range slices.Concat(pages, results, []string{"README.md"}) {
		path := filepath.Join(testkit.Root(t), page)
		for _, link := range pageLink.FindAllStringSubmatch(inlineCode.ReplaceAllString(readPage(t, path), ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, link[1])
			}
		}
	}
}

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	var check func(*cobra.Command)
	check = func(command *cobra.Command) {
		if !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("the help of %s shows no use of it", command.CommandPath())
		}
		for _, below := range command.Commands() {
			check(below)
		}
	}
	check(newRootCommand())
}
