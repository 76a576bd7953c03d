package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/purport/purport/internal/server/servetest"
	"github.com/purport/purport/internal/testkit"
)

var check = servetest.Check

func open(t *testing.T, location string) *Store {
	t.Helper()
	s, err := Open(t.Context(), location)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func put(t *testing.T, s *Store, user string, old Revision, lessons string) Revision {
	t.Helper()
	revision := NewRevision()
	check(t, s.Put(t.Context(), user, old, Record{revision, []byte(lessons)}))
	return revision
}

func expect(t *testing.T, s *Store, user string, have, revision Revision, lessons string) {
	t.Helper()
	got, err := s.Get(t.Context(), user, have)
	if err != nil || got.Revision != revision || string(got.Lessons) != lessons {
		t.Fatalf("%q has revision %d and %q (%v), want %d and %q", user, got.Revision, got.Lessons, err, revision, lessons)
	}
}

// suite holds for both databases. Each test gets an empty one.
var suite = map[string]func(t *testing.T, location string){
	"revisions": func(t *testing.T, location string) {
		s := open(t, location)
		expect(t, s, "ann", None, None, "")
		first := put(t, s, "ann", None, "\x00\xff")
		expect(t, s, "ann", None, first, "\x00\xff")
		expect(t, s, "ann", first, first, "")
		second := put(t, s, "ann", first, "two")
		expect(t, open(t, location), "ann", first, second, "two")

		refuse := func(old Revision) {
			if err := s.Put(t.Context(), "ann", old, Record{NewRevision(), []byte("late")}); !errors.Is(err, ErrConflict) {
				t.Errorf("a write over revision %d gave %v, want a conflict", old, err)
			}
		}
		refuse(None)
		refuse(first)
		check(t, s.Erase(t.Context(), "ann"))
		refuse(second)
		expect(t, s, "ann", second, None, "")
	},
	"names stay text": func(t *testing.T, location string) {
		s, revisions := open(t, location), map[string]Revision{}
		for _, user := range []string{"ann", "Ann", "ann ", "%", "1", "01", "1.0", "' OR ''='", `"; --`, "../ann", "安"} {
			revisions[user] = put(t, s, user, None, user)
		}
		check(t, s.Erase(t.Context(), "a%"))
		for user, revision := range revisions {
			expect(t, s, user, None, revision, user)
		}
	},
	"concurrent writers lose nothing": func(t *testing.T, location string) {
		const writers, writes = 4, 10
		first := open(t, location)
		var group sync.WaitGroup
		for range writers {
			s := open(t, location)
			group.Go(func() {
				for done := 0; done < writes; {
					record, err := s.Get(t.Context(), "ann", None)
					if err == nil {
						err = s.Put(t.Context(), "ann", record.Revision, Record{NewRevision(), append(record.Lessons, 'x')})
					}
					if err == nil {
						done++
					} else if !errors.Is(err, ErrConflict) {
						t.Error(err)
						return
					}
				}
			})
		}
		group.Wait()
		if record, err := first.Get(t.Context(), "ann", None); len(record.Lessons) != writers*writes {
			t.Errorf("%d of %d writes were kept (%v)", len(record.Lessons), writers*writes, err)
		}
	},
	"replicas start together": func(t *testing.T, location string) {
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				s, err := Open(t.Context(), location)
				if err == nil {
					err = s.Close()
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
	},
	"a newer schema is refused": func(t *testing.T, location string) {
		_, err := open(t, location).writer.Exec(`INSERT INTO purport_schema VALUES (99)`)
		check(t, err)
		if _, err := Open(t.Context(), location); err == nil || !strings.Contains(err.Error(), "version 99") || !strings.Contains(err.Error(), "upgrade purport") {
			t.Errorf("got %v", err)
		}
	},
}

func TestSQLite(t *testing.T) {
	for name, test := range suite {
		t.Run(name, func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "my lessons #1 %20é.db")) })
	}
}

func TestPostgres(t *testing.T) {
	server := servetest.NewPostgres(t)
	location := server.URL("postgres")
	admin, err := openPostgres(location)
	check(t, err)
	defer func() { check(t, admin.close()) }()
	empty := func(t *testing.T) {
		_, err := admin.writer.Exec(`DROP TABLE IF EXISTS purport_users, purport_schema`)
		check(t, err)
	}
	for name, test := range suite {
		t.Run(name, func(t *testing.T) {
			defer empty(t)
			test(t, location)
		})
	}

	run := func(t *testing.T, statements string) {
		t.Helper()
		_, err := admin.writer.Exec(statements)
		check(t, err)
	}
	run(t, `CREATE ROLE strict LOGIN SUPERUSER; ALTER ROLE strict SET default_transaction_isolation = 'repeatable read'`)
	for _, name := range []string{"replicas start together", "concurrent writers lose nothing"} {
		t.Run(name+" under repeatable read", func(t *testing.T) {
			defer empty(t)
			suite[name](t, location+"&user=strict")
		})
	}
	t.Run("a current schema needs no right to create", func(t *testing.T) {
		defer empty(t)
		open(t, location)
		run(t, `REVOKE CREATE ON SCHEMA public FROM PUBLIC; CREATE ROLE plain LOGIN;
			GRANT SELECT ON purport_schema TO plain; GRANT SELECT, INSERT, UPDATE, DELETE ON purport_users TO plain`)
		s := open(t, location+"&user=plain")
		put(t, s, "ann", put(t, s, "ann", None, "one"), "two")
		check(t, s.Erase(t.Context(), "ann"))
	})
	t.Run("writes resume after it was read-only", func(t *testing.T) {
		defer empty(t)
		revision := put(t, open(t, location), "ann", None, "kept")
		run(t, `CREATE ROLE demoted LOGIN SUPERUSER; ALTER ROLE demoted SET default_transaction_read_only = on`)
		s := open(t, location+"&user=demoted")
		servetest.Eventually(t, "the store is not up", func() bool { return !s.Up() })
		if err := s.Erase(t.Context(), "ann"); !errors.Is(err, ErrUnavailable) {
			t.Errorf("got %v", err)
		}
		onEveryConnection := func(work func(i int)) {
			var group sync.WaitGroup
			for i := range 4 * postgresConnections {
				group.Go(func() { work(i) })
			}
			group.Wait()
		}
		onEveryConnection(func(int) { expect(t, s, "ann", None, revision, "kept") })
		run(t, `ALTER ROLE demoted RESET default_transaction_read_only`)
		servetest.Eventually(t, "the store is up", s.Up)
		onEveryConnection(func(i int) { put(t, s, fmt.Sprint(i), None, "new") })
	})

	t.Run("a database that hangs is not waited for", func(t *testing.T) {
		s := open(t, location)
		tx, err := admin.writer.Begin()
		check(t, err)
		_, err = tx.Exec(`LOCK TABLE purport_users`)
		check(t, err)
		servetest.Eventually(t, "the store is down", func() bool { return !s.Up() })
		ended, end := context.WithCancel(t.Context()) // a query that was tried would fail with this
		end()
		if _, err := s.Get(ended, "ann", None); !errors.Is(err, ErrUnavailable) {
			t.Errorf("got %v", err)
		}
		check(t, tx.Rollback())
		servetest.Eventually(t, "the store is up", s.Up)
	})
	t.Run("a write outlives a crash", func(t *testing.T) {
		s := open(t, location)
		revision := put(t, s, "ann", None, "kept")
		server.Crash()
		servetest.Eventually(t, "the store is down", func() bool { return !s.Up() })
		server.Start()
		servetest.Eventually(t, "the store is up", s.Up)
		expect(t, s, "ann", None, revision, "kept")
	})
}

func TestSQLiteFileIsPrivateAndForgetsTheErased(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lessons.db")
	s := open(t, path)
	put(t, s, "ann", put(t, s, "ann", None, strings.Repeat("a secret ", 2000)), "a secret again")
	check(t, s.Erase(t.Context(), "ann"))
	for _, name := range []string{path, path + "-wal"} {
		info, err := os.Stat(name)
		check(t, err)
		content, err := os.ReadFile(name)
		check(t, err)
		if bytes.Contains(content, []byte("secret")) || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s, of mode %v, is public or holds erased lessons", name, info.Mode())
		}
	}
}

func TestGoldenDatabaseOpensWhole(t *testing.T) {
	lessons, err := os.ReadFile("../../../finetune/testdata/v1.lessons")
	check(t, err)
	golden, err := os.ReadFile(testkit.Golden(t, "v1.db", func(path string) error {
		s, err := Open(t.Context(), path)
		check(t, err)
		return errors.Join(s.Put(t.Context(), "ann", None, Record{7, lessons}), s.Close())
	}))
	check(t, err)
	s := open(t, testkit.File(t, "copy.db", string(golden)))
	expect(t, s, "ann", None, 7, string(lessons))
	expect(t, s, "ann", 7, put(t, s, "ann", 7, "later"), "later")
}

func TestBadLocations(t *testing.T) {
	dir := t.TempDir()
	notes := filepath.Join(dir, "notes.txt")
	content := bytes.Repeat([]byte("not a database\n"), 100)
	check(t, os.WriteFile(notes, content, 0o600))
	for location, want := range map[string]string{
		notes:                                            "notes.txt",
		filepath.Join(dir, "absent", "x.db"):             "absent",
		"mysql://ann:hunter2@/x":                         "postgres://",
		"postgres://ann:hunter2@/x?host=" + dir:          "PostgreSQL",
		"postgres://ann:hunter2@/x?port=odd&host=" + dir: "port",
	} {
		_, err := Open(t.Context(), location)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want an error with %q and no password", location, err, want)
		}
	}
	if after, _ := os.ReadFile(notes); !bytes.Equal(after, content) {
		t.Error("a file that is no database was changed")
	}
}
