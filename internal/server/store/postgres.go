package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
)

const postgresConnections = 8

type postgres struct{ pool *pgxpool.Pool }

func openPostgres(url string) (database, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return database{}, err
	}
	config.MaxConns, config.AfterConnect = postgresConnections, setUpSession
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		return database{}, err
	}
	db := stdlib.OpenDBFromPool(pool)
	return database{
		upkeep: postgres{pool}, reader: db, writer: db, readTimeout: 2 * time.Second,
		lockSchema: `SELECT pg_advisory_xact_lock(x'707572706f7274'::bigint)`, // "purport" in ASCII
	}, nil
}

// setUpSession overrides the one setting under which a crash loses commits, and any
// isolation under which a statement that waited for a lock misses what its holder wrote.
func setUpSession(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `SET default_transaction_isolation = 'read committed';
		SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`)
	return err
}

// probeWriting changes nothing, but PostgreSQL refuses it wherever it would a lesson.
func (p postgres) probeWriting(ctx context.Context) error {
	_, err := p.pool.Exec(ctx, `UPDATE purport_users SET revision = revision WHERE false`)
	return err
}

// reconnect is needed since a session keeps the server and the defaults that it began
// with: one that began read-only stays so after a failover.
func (p postgres) reconnect() { p.pool.Reset() }

func (postgres) inPlace() error { return nil }
func (postgres) tidy()          {}

func (p postgres) release() error {
	p.pool.Close()
	return nil
}
