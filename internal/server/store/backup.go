package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/purport/purport/internal/files/atomicfile"
)

// Backup replaces the file at target by a copy of an SQLite store as it is at one
// moment, and returns the number of users in it. Servers may go on using the store.
func Backup(ctx context.Context, path, target string) (users int, err error) {
	if strings.Contains(path, "://") {
		return 0, errors.New("only an SQLite file can be copied; back PostgreSQL up with pg_dump --table 'purport_*'")
	}
	original, err := os.Stat(path)
	if err != nil {
		return 0, fmt.Errorf("cannot read the store: %w", err)
	}
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	old, _ := os.Stat(target) // no file is the same as none
	if _, err := os.Stat(target + logSuffix); err == nil || os.SameFile(original, old) {
		return 0, fmt.Errorf("cannot replace %s, which is the store or a database in use; name another file", target)
	}
	err = atomicfile.Replace(target, func(empty *os.File) (err error) {
		_ = empty.Chmod(0o600) // some file systems have no permissions
		if users, err = copySQLite(ctx, path, empty.Name()); err != nil {
			return fmt.Errorf("cannot copy the store %s: %w", path, err)
		}
		return nil
	})
	return users, err
}

func copySQLite(ctx context.Context, from, to string) (users int, err error) {
	from, errFrom := filepath.Abs(from)
	to, errTo := filepath.Abs(to)
	if err := errors.Join(errFrom, errTo); err != nil {
		return 0, err
	}
	db, err := sql.Open("sqlite", sqliteSource(from, writeTimeout))
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	// VACUUM INTO reads one snapshot, holds up no writer, and copies no deleted row.
	err = db.QueryRowContext(ctx, `VACUUM INTO $1; ATTACH $1 AS copy; SELECT count(*) FROM copy.purport_users`, to).Scan(&users)
	return users, err
}
