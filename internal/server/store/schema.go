package store

import (
	"context"
	"fmt"
)

// migrations holds, at index i, the step from schema version i to i+1, in SQL that
// both databases read. Steps are only ever appended.
var migrations = [...]string{
	`CREATE TABLE purport_users (name TEXT PRIMARY KEY, revision BIGINT NOT NULL, lessons BYTEA NOT NULL)`,
}

const versionQuery = `SELECT coalesce(max(version), 0) FROM purport_schema WHERE version > 0`

// migrate brings the schema up to date in one transaction. One that is up to date is
// only read, which takes neither the right to create tables nor a writable database.
func (db database) migrate(ctx context.Context) error {
	var version int
	if db.reader.QueryRowContext(ctx, versionQuery).Scan(&version) == nil && version >= len(migrations) {
		return checkVersion(version)
	}
	tx, err := db.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if db.lockSchema != "" {
		if _, err := tx.ExecContext(ctx, db.lockSchema); err != nil {
			return err
		}
	}
	if _, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS purport_schema (version INTEGER PRIMARY KEY)`); err != nil {
		return err
	}
	if err := tx.QueryRowContext(ctx, versionQuery).Scan(&version); err != nil {
		return err
	}
	if err := checkVersion(version); err != nil {
		return err
	}
	for ; version < len(migrations); version++ {
		if _, err := tx.ExecContext(ctx, migrations[version]); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO purport_schema (version) VALUES ($1)`, version+1); err != nil {
			return err
		}
	}
	return tx.Commit()
}

func checkVersion(version int) error {
	if version > len(migrations) {
		return fmt.Errorf("its schema has version %d, and this purport knows up to %d; upgrade purport", version, len(migrations))
	}
	return nil
}
