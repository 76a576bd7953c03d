package servetest

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips a test that lacks a tool, or fails it where PURPORT_REQUIRE_TOOLS
// says that all are installed.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("PURPORT_REQUIRE_TOOLS") != "" {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("skipped: needs %s", what)
}

// Postgres is a PostgreSQL server of a test's own, on a private Unix socket.
type Postgres struct {
	t        testing.TB
	bin, dir string
	running  bool
}

// NewPostgres creates and starts a server that ends with the test.
func NewPostgres(t testing.TB) *Postgres {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian keeps it off the PATH
	if path, err := exec.LookPath("initdb"); err == nil && len(found) == 0 {
		found = []string{path}
	}
	if len(found) == 0 {
		Missing(t, "PostgreSQL's initdb and pg_ctl")
	}
	// A test's own folder has too long a name for a socket.
	dir, err := os.MkdirTemp("", "purport-pg")
	if err != nil {
		t.Fatal(err)
	}
	p := &Postgres{t: t, bin: filepath.Dir(found[len(found)-1]), dir: dir}
	t.Cleanup(func() {
		if p.running {
			p.Crash()
		}
		_ = os.RemoveAll(dir)
	})
	if os.Geteuid() == 0 {
		p.run(exec.Command("chown", "nobody", dir))
	}
	p.tool("initdb", "--pgdata=data", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
	p.Start()
	return p
}

// URL names a database of the server; "postgres" always exists.
func (p *Postgres) URL(database string) string {
	return "postgres://postgres@/" + database + "?host=" + url.QueryEscape(p.dir)
}

// Start returns once the server accepts connections. It commits asynchronously
// unless a client says otherwise, so that Crash finds out a client that does not.
func (p *Postgres) Start() {
	p.tool("pg_ctl", "start", "--pgdata=data", "--log=log", "--wait",
		"--options=-c listen_addresses= -c synchronous_commit=off -c wal_writer_delay=10s -k '"+p.dir+"'")
	p.running = true
}

// Crash ends the server without letting it save anything.
func (p *Postgres) Crash() {
	p.running = false
	p.tool("pg_ctl", "stop", "--pgdata=data", "--mode=immediate", "--wait")
}

func (p *Postgres) tool(name string, args ...string) {
	line := append([]string{filepath.Join(p.bin, name)}, args...)
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		line = append([]string{"runuser", "-u", "nobody", "--"}, line...)
	}
	p.run(exec.Command(line[0], line[1:]...))
}

func (p *Postgres) run(cmd *exec.Cmd) {
	cmd.Dir = p.dir
	if output, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}
