// Package store keeps each user's lessons, as opaque bytes, in SQLite or
// PostgreSQL. Writers never hold a lock while they compute: a write names the
// revision that it replaces, and fails if another came first.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"time"
)

const (
	openTimeout  = 15 * time.Second
	writeTimeout = 10 * time.Second
)

var (
	// ErrConflict means that another writer changed the user's record first.
	ErrConflict = errors.New("the lessons changed meanwhile")
	// ErrUnavailable wraps every failure of the database. A write that ends in
	// it may or may not have happened.
	ErrUnavailable = errors.New("the store is unavailable")
)

// A Revision names one state of a user's lessons. Revisions are random, so that
// none comes back after a user is erased.
type Revision int64

// None is the revision of a user who has no record.
const None Revision = 0

// NewRevision returns a revision that no record has had.
func NewRevision() Revision { return Revision(rand.Int64() | 1) }

// A Record is all that is stored of one user.
type Record struct {
	Revision Revision
	Lessons  []byte
}

// A Store is safe for concurrent use, also by several processes.
type Store struct {
	database
	get *sql.Stmt

	down      atomic.Bool
	suspect   chan struct{} // asks the watcher to look now
	stopWatch func()
}

// A database is what differs between SQLite and PostgreSQL.
type database struct {
	reader, writer *sql.DB
	readTimeout    time.Duration
	// lockSchema makes replicas that start together migrate one at a time.
	lockSchema string
	// afterErase removes what is left of deleted rows.
	afterErase string
}

// Open opens a postgres:// URL or else the SQLite file at a path, and creates or
// upgrades its tables.
func Open(ctx context.Context, location string) (*Store, error) {
	open, name := openSQLite, location
	if scheme, _, isURL := strings.Cut(location, "://"); isURL {
		if scheme != "postgres" && scheme != "postgresql" {
			return nil, fmt.Errorf("there is no store of the kind %q; give a file's path or a postgres:// URL", scheme)
		}
		open, name = openPostgres, "PostgreSQL" // the URL may hold a password
	}
	db, err := open(location)
	if err != nil {
		return nil, fmt.Errorf("cannot open the store %s: %w", name, err)
	}
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	s := &Store{database: db, suspect: make(chan struct{}, 1)}
	if err = db.migrate(ctx); err == nil {
		s.get, err = db.reader.PrepareContext(ctx,
			`SELECT revision, CASE WHEN revision <> $2 THEN lessons END FROM purport_users WHERE name = $1`)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open the store %s: %w", name, err), db.close())
	}
	s.startWatch()
	return s, nil
}

// Close waits for the queries under way.
func (s *Store) Close() error {
	s.stopWatch()
	return s.close()
}

func (db database) close() error { return errors.Join(db.reader.Close(), db.writer.Close()) }

// Get returns a user's record. If its revision is the one that the caller has,
// the lessons are left out.
func (s *Store) Get(ctx context.Context, user string, have Revision) (record Record, err error) {
	err = s.attempt(ctx, s.readTimeout, func(ctx context.Context) error {
		err := s.get.QueryRowContext(ctx, user, int64(have)).Scan(&record.Revision, &record.Lessons)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		return err
	})
	return record, err
}

// Put replaces a user's record if its revision is still old, and returns once the
// new one is durable.
func (s *Store) Put(ctx context.Context, user string, old Revision, record Record) error {
	statement := `INSERT INTO purport_users (name, revision, lessons) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`
	args := []any{user, int64(record.Revision), record.Lessons}
	if old != None {
		statement = `UPDATE purport_users SET revision = $2, lessons = $3 WHERE name = $1 AND revision = $4`
		args = append(args, int64(old))
	}
	var rows int64
	err := s.attempt(ctx, writeTimeout, func(ctx context.Context) error {
		result, err := s.writer.ExecContext(ctx, statement, args...)
		if err == nil {
			rows, err = result.RowsAffected()
		}
		return err
	})
	if err == nil && rows == 0 {
		return ErrConflict
	}
	return err
}

// Erase removes a user's record, if there is one.
func (s *Store) Erase(ctx context.Context, user string) error {
	return s.attempt(ctx, writeTimeout, func(ctx context.Context) error {
		_, err := s.writer.ExecContext(ctx, `DELETE FROM purport_users WHERE name = $1`, user)
		if err == nil && s.afterErase != "" {
			_, err = s.writer.ExecContext(ctx, s.afterErase)
		}
		return err
	})
}
