package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

const postgresConnections = 8

func openPostgres(url string) (database, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return database{}, err
	}
	db := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(commitDurably))
	db.SetMaxOpenConns(postgresConnections)
	db.SetMaxIdleConns(postgresConnections)
	return database{
		reader: db, writer: db, readTimeout: 2 * time.Second,
		lockSchema: `SELECT pg_advisory_xact_lock(x'707572706f7274'::bigint)`, // "purport" in ASCII
	}, nil
}

// commitDurably overrides the one setting under which a crash loses commits.
func commitDurably(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx,
		`SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`)
	return err
}
