package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	sqliteReaders = 4
	logSuffix     = "-wal"
	// checkpointWait is how long a checkpoint holds up writers while it waits for readers.
	checkpointWait = 50 * time.Millisecond
)

// sqliteFiles is a database's file and its write-ahead log.
type sqliteFiles struct {
	path string
	// opened has the files that were opened, by name.
	opened map[string]fs.FileInfo
	pool   *sql.DB
	// keeper makes the checkpoints. While it is open, SQLite keeps the same log.
	keeper *sql.Conn
}

func sqliteSource(path string, wait time.Duration, pragmas ...string) string {
	// FULL syncs the log at each commit; fullfsync makes macOS mean it.
	always := []string{fmt.Sprintf("busy_timeout(%d)", wait.Milliseconds()), "synchronous(FULL)", "fullfsync(ON)", "secure_delete(ON)"}
	source := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: url.Values{"_txlock": {"immediate"}, "_pragma": append(always, pragmas...)}.Encode(),
	}
	return source.String()
}

func openSQLite(path string) (database, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return database{}, err
	}
	// SQLite would let everyone read the file, which holds users' sentences.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return database{}, err
	}
	source, files := sqliteSource(path, writeTimeout, "journal_mode(WAL)"), new(sqliteFiles)
	// A slow read of a local file means a busy machine, not an outage.
	db := database{upkeep: files, readTimeout: time.Minute}
	if db.reader, err = sql.Open("sqlite", source); err != nil {
		return database{}, err
	}
	if db.writer, err = sql.Open("sqlite", source); err != nil {
		return database{}, errors.Join(err, db.reader.Close())
	}
	db.reader.SetMaxOpenConns(sqliteReaders)
	db.reader.SetMaxIdleConns(sqliteReaders)
	db.writer.SetMaxOpenConns(1) // writers queue here, rather than poll for the file's lock
	if err = connectSQLite(db.writer); err == nil {
		err = files.open(path)
	}
	if err != nil {
		return database{}, errors.Join(err, db.close())
	}
	return db, nil
}

// connectSQLite makes the first connection, which switches a new file to WAL. If
// another process is doing the same, SQLite fails at once, ignoring busy_timeout.
func connectSQLite(db *sql.DB) error {
	for deadline := time.Now().Add(openTimeout); ; time.Sleep(10 * time.Millisecond) {
		err := db.Ping()
		failure, ok := errors.AsType[*sqlite.Error](err)
		if !ok || failure.Code()&0xff != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}

func (f *sqliteFiles) open(path string) (err error) {
	if f.path, err = filepath.EvalSymlinks(path); err != nil { // the log lies beside a link's target
		return err
	}
	if f.pool, err = sql.Open("sqlite", sqliteSource(path, writeTimeout)); err != nil {
		return err
	}
	if f.keeper, err = f.pool.Conn(context.Background()); err != nil {
		return err
	}
	// Reading opens the log.
	if _, err := f.keeper.ExecContext(context.Background(),
		fmt.Sprintf(`SELECT count(*) FROM sqlite_schema; PRAGMA busy_timeout = %d`, checkpointWait.Milliseconds())); err != nil {
		return err
	}
	f.opened = map[string]fs.FileInfo{}
	for _, name := range []string{f.path, f.path + logSuffix} {
		if f.opened[name], err = os.Stat(name); err != nil {
			return err
		}
	}
	return nil
}

// inPlace is needed since SQLite goes on committing to files that have lost their names.
func (f *sqliteFiles) inPlace() error {
	for name, opened := range f.opened {
		if now, err := os.Stat(name); err != nil || !os.SameFile(opened, now) {
			return fmt.Errorf("%s was deleted, moved or replaced; move it back, or stop the server and restore a backup", name)
		}
	}
	return nil
}

// tidy moves the log into the file and empties it, so that the file alone is the whole
// store and no erased row is left. While a backup reads, it gives up until next time.
func (f *sqliteFiles) tidy() {
	if log, err := os.Stat(f.path + logSuffix); err == nil && log.Size() > 0 {
		_, _ = f.keeper.ExecContext(context.Background(), `PRAGMA wal_checkpoint(TRUNCATE)`)
	}
}

func (*sqliteFiles) probeWriting(context.Context) error { return nil }
func (*sqliteFiles) reconnect()                         {}

func (f *sqliteFiles) release() (err error) {
	if f.keeper != nil {
		err = f.keeper.Close()
	}
	if f.pool != nil {
		err = errors.Join(err, f.pool.Close())
	}
	return err
}
