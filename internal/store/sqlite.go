package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const sqliteReaders = 4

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
	source := url.URL{
		Scheme: "file",
		Path:   "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: url.Values{
			"_txlock": {"immediate"},
			// FULL syncs the log at each commit; fullfsync makes macOS mean it.
			"_pragma": {"busy_timeout(10000)", "journal_mode(WAL)", "synchronous(FULL)", "fullfsync(ON)", "secure_delete(ON)"},
		}.Encode(),
	}
	// A slow read of a local file means a busy machine, not an outage.
	db := database{readTimeout: time.Minute, afterErase: `PRAGMA wal_checkpoint(TRUNCATE)`}
	if db.reader, err = sql.Open("sqlite", source.String()); err != nil {
		return database{}, err
	}
	if db.writer, err = sql.Open("sqlite", source.String()); err != nil {
		return database{}, errors.Join(err, db.reader.Close())
	}
	db.reader.SetMaxOpenConns(sqliteReaders)
	db.reader.SetMaxIdleConns(sqliteReaders)
	db.writer.SetMaxOpenConns(1) // writers queue here, rather than poll for the file's lock
	if err := connectSQLite(db.writer); err != nil {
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
