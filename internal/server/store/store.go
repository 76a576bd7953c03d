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

	// What the last probe found.
	unreadable atomic.Pointer[error]
	unwritable atomic.Bool

	suspect   chan struct{} // asks the watcher to look now
	stopWatch func()
}

// A database is what differs between SQLite and PostgreSQL.
type database struct {
	upkeep
	reader, writer *sql.DB
	readTimeout    time.Duration
	// lockSchema makes replicas that start together migrate one at a time.
	lockSchema string
}

// upkeep is what a database needs beside its queries.
type upkeep interface {
	// inPlace reports a database that is no longer where the next start would look.
	inPlace() error
	// probeWriting reports a database that can only be read.
	probeWriting(context.Context) error
	// reconnect ends all sessions, each once its query is done.
	reconnect()
	// tidy does what can wait, and hardly waits itself.
	tidy()
	release() error
}

const getQuery = `SELECT revision, CASE WHEN revision <> $2 THEN lessons END FROM purport_users WHERE name = $1`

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
		err = s.probeReading(ctx)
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

func (db database) close() error {
	return errors.Join(db.reader.Close(), db.writer.Close(), db.release())
}

// Get returns a user's record. If its revision is the one that the caller has,
// the lessons are left out.
func (s *Store) Get(ctx context.Context, user string, have Revision) (record Record, err error) {
	err = s.attempt(ctx, s.readTimeout, func(ctx context.Context) error {
		err := s.reader.QueryRowContext(ctx, getQuery, user, int64(have)).Scan(&record.Revision, &record.Lessons)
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
	rows, err := s.write(ctx, statement, args...)
	if err == nil && rows == 0 {
		return ErrConflict
	}
	return err
}

// Erase removes a user's record, if there is one. Its bytes leave an SQLite file at
// once, or else as soon as no backup reads them.
func (s *Store) Erase(ctx context.Context, user string) error {
	_, err := s.write(ctx, `DELETE FROM purport_users WHERE name = $1`, user)
	if err == nil {
		s.tidy()
	}
	return err
}

// write returns the number of rows that a statement changed.
func (s *Store) write(ctx context.Context, statement string, args ...any) (rows int64, err error) {
	err = s.attempt(ctx, writeTimeout, func(limited context.Context) error {
		result, err := s.writer.ExecContext(limited, statement, args...)
		if err == nil {
			rows, err = result.RowsAffected()
		} else if ctx.Err() == nil {
			s.reconnect()
		}
		return err
	})
	return rows, err
}
