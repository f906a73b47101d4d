package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

const (
	postgresConnections = 16
	// The numbers of the advisory locks are "Salient" and a digit, and "Sali".
	migrationLock = "6008203019316458545"
	seatingLock   = "6008203019316458546"
	entryLocks    = "1398893673"
)

var postgresDialect = dialect{
	nowMs:      `SELECT CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)`,
	rows:       func(p string) string { return "jsonb_array_elements(" + p + ")" },
	in:         func(p string) string { return "= ANY(ARRAY(SELECT json_array_elements_text(" + p + ")))" },
	skipLocked: " FOR UPDATE SKIP LOCKED",
	// In the order of their numbers, so that no two transactions wait for each other.
	lockEntry: `SELECT entry FROM (SELECT ` + entryOf + ` AS entry) me WHERE 0 < (SELECT count(pg_advisory_xact_lock(` + entryLocks + `, number))
		FROM (SELECT hashtext(key) AS number FROM unnest(ARRAY[entry, $2]) key WHERE key <> '' ORDER BY 1) keys)`,
}

var postgresSettings = map[string]string{
	"application_name": "salient-lobby",
	// Each statement must see what was committed before its transaction got the lock.
	"default_transaction_isolation": "read committed",
	// A lobby that freezes or is cut off while it holds a lock delays the others this long at most.
	"idle_in_transaction_session_timeout": "5s",
	"tcp_user_timeout":                    "10s",
	// The queue and the seats go from empty to thousands of rows faster than statistics are gathered,
	// and a plan made for an empty table would scan them for every poll.
	"enable_seqscan": "off",
	"jit":            "off",
}

type postgres struct{ db *sql.DB }

func openPostgres(ctx context.Context, url string) (engine, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// pgx's own words may quote the password.
		return nil, errors.New("the database's URL cannot be read; it looks like postgres://USER:PASSWORD@HOST:PORT/NAME?sslmode=verify-full")
	}
	for name, value := range postgresSettings {
		config.RuntimeParams[name] = value
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	if err := migratePostgres(ctx, config); err != nil {
		return nil, err
	}
	db := stdlib.OpenDB(*config)
	db.SetMaxOpenConns(postgresConnections)
	db.SetMaxIdleConns(postgresConnections)
	return postgres{db}, nil
}

func migratePostgres(ctx context.Context, config *pgx.ConnConfig) error {
	holder, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer holder.Close(ctx) // which frees the lock
	if _, err := holder.Exec(ctx, "SELECT pg_advisory_lock("+migrationLock+")"); err != nil {
		return err
	}
	db := stdlib.OpenDB(*config)
	defer db.Close()
	return migrate(ctx, goose.DialectPostgres, db)
}

func postgresTx(ctx context.Context, on interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
}) *tx {
	return &tx{
		dialect: &postgresDialect,
		run:     func(query string, a args) (sql.Result, error) { return on.ExecContext(ctx, query, a...) },
		query:   func(query string, a args) (*sql.Rows, error) { return on.QueryContext(ctx, query, a...) },
	}
}

func (p postgres) read(ctx context.Context, work func(*tx) error) error {
	return postgresTx(ctx, p.db).do(work)
}

func (p postgres) write(ctx context.Context, seating lock, work func(*tx) error) error {
	transaction, err := p.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = transaction.Rollback() }() // too late after a commit
	t := postgresTx(ctx, transaction)
	switch seating {
	case shared:
		t.exec("SELECT pg_advisory_xact_lock_shared(" + seatingLock + ")")
	case exclusive:
		t.exec("SELECT pg_advisory_xact_lock(" + seatingLock + ")")
	case unlocked:
	}
	if err := t.do(work); err != nil {
		return err
	}
	return transaction.Commit()
}

func (p postgres) close() { p.db.Close() }
