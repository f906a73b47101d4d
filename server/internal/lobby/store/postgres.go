package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/salient-net/salient/core/common/securehttp"
)

const (
	postgresConnections = 16
	// connectTimeout is for each address. It is under syncTimeout, so one that is silent leaves time for the next.
	connectTimeout = 3 * time.Second
	diskFullCode   = "53100"
	// The numbers of the advisory locks spell, in ASCII, "Salient" and a digit, and "Sali".
	migrationLock   = "6008203019316458545"
	matchmakingLock = "6008203019316458546"
	entryLocks      = "1398893673"
)

// userPart matches a URL up to its host, if it names a user. A password may hold a question mark.
var userPart = regexp.MustCompile(`^\w+://[^@/]*@`)

var postgresDialect = dialect{
	nowMs:      `SELECT CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)`,
	rows:       func(p string) string { return "jsonb_array_elements(" + p + ")" },
	in:         func(p string) string { return "= ANY(ARRAY(SELECT json_array_elements_text(" + p + ")))" },
	skipLocked: " FOR UPDATE SKIP LOCKED",
	// The two locks are taken in numerical order, so that transactions cannot deadlock.
	lockEntry: `SELECT entry FROM (SELECT ` + entryOf + ` AS entry) me WHERE 0 < (SELECT count(pg_advisory_xact_lock(` + entryLocks + `, number))
		FROM (SELECT hashtext(key) AS number FROM unnest(ARRAY[entry, $2]) key WHERE key <> '' ORDER BY 1) keys)`,
}

var postgresSettings = map[string]string{
	"application_name": "salient-lobby",
	// Each statement must see what was committed before its transaction got the lock.
	"default_transaction_isolation": "read committed",
	// A server deletes a result once it is acknowledged, so it must be on disk by then.
	"synchronous_commit": "on",
	// A lobby that freezes or is cut off while it holds a lock delays the others this long at most.
	"idle_in_transaction_session_timeout": "5s",
	"tcp_user_timeout":                    "10s",
	// The tables queue and seats grow from empty to thousands of rows faster than statistics are gathered,
	// and a plan made for an empty table would scan them on every poll.
	"enable_seqscan": "off",
	"jit":            "off",
}

type postgres struct {
	config *pgx.ConnConfig
	pool   atomic.Pointer[sql.DB]
	// closing counts the pools that were replaced, and still have queries running.
	closing sync.WaitGroup
}

// postgresConfig parses a URL. Unless the URL says otherwise, a server on another machine must have a valid
// TLS certificate.
func postgresConfig(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	if err == nil && mayFallBackToPlain(config) {
		// Of two parameters with one name, the last counts.
		url = strings.TrimRight(url, "?&")
		separator := "?"
		if strings.Contains(userPart.ReplaceAllString(url, ""), "?") {
			separator = "&"
		}
		config, err = pgx.ParseConfig(url + separator + "sslmode=verify-full")
	}
	if err != nil {
		// pgx's error is not passed on, as it may quote the password.
		return nil, errors.New("the database's URL, or a file that it names, cannot be read; it looks like postgres://USER:PASSWORD@HOST:PORT/NAME?sslmode=verify-full")
	}
	maps.Copy(config.RuntimeParams, postgresSettings)
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	// A read-only standby server is skipped in favour of the next address or host.
	config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	return config, nil
}

// mayFallBackToPlain reports whether a remote host would be tried both with and without TLS, as happens with
// no sslmode, prefer or allow.
func mayFallBackToPlain(config *pgx.ConnConfig) bool {
	var plain, encrypted bool
	first := &pgconn.FallbackConfig{Host: config.Host, TLSConfig: config.TLSConfig}
	for _, attempt := range append([]*pgconn.FallbackConfig{first}, config.Fallbacks...) {
		network, _ := pgconn.NetworkAddress(attempt.Host, attempt.Port)
		if network == "tcp" && !securehttp.IsLoopbackHost(attempt.Host) {
			plain = plain || attempt.TLSConfig == nil
			encrypted = encrypted || attempt.TLSConfig != nil
		}
	}
	return plain && encrypted
}

// connectPostgres makes one connection. If TLS is what failed, the error says what to do.
func connectPostgres(ctx context.Context, config *pgx.ConnConfig) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil && config.TLSConfig != nil && !securehttp.IsLoopbackHost(config.Host) && strings.Contains(err.Error(), "tls") {
		return nil, fmt.Errorf("%w; a database on another machine must prove its name by TLS: give its authority as sslrootcert=FILE in the URL, "+
			"or sslmode=disable on a network that is encrypted or all your own", err)
	}
	return conn, err
}

func openPostgres(ctx context.Context, url string) (engine, error) {
	config, err := postgresConfig(url)
	if err != nil {
		return nil, err
	}
	if err := migratePostgres(ctx, config); err != nil {
		return nil, err
	}
	p := &postgres{config: config}
	p.pool.Store(p.newPool())
	return p, nil
}

func (p *postgres) newPool() *sql.DB {
	pool := stdlib.OpenDB(*p.config)
	pool.SetMaxOpenConns(postgresConnections)
	pool.SetMaxIdleConns(postgresConnections)
	return pool
}

func checkPostgres(ctx context.Context, url string) (upToDate bool, _ error) {
	config, err := postgresConfig(url)
	if err != nil {
		return false, err
	}
	conn, err := connectPostgres(ctx, config)
	if err != nil {
		return false, err
	}
	defer conn.Close(ctx)
	var used, mayCreate bool
	err = conn.QueryRow(ctx, `SELECT to_regclass($1) IS NOT NULL, COALESCE(has_schema_privilege(current_schema(), 'CREATE'), FALSE)`, migrationsTable).Scan(&used, &mayCreate)
	if err != nil {
		return false, err
	}
	if used {
		db := stdlib.OpenDB(*config)
		defer db.Close()
		_, found, known, err := migrator(ctx, goose.DialectPostgres, db)
		if err != nil || found == known {
			return true, err
		}
	}
	if !mayCreate {
		return false, fmt.Errorf("the user %q may not create tables in the database %q", config.User, config.Database)
	}
	return false, nil
}

func migratePostgres(ctx context.Context, config *pgx.ConnConfig) error {
	holder, err := connectPostgres(ctx, config)
	if err != nil {
		return err
	}
	defer holder.Close(ctx) // closing the connection releases the lock
	if _, err := holder.Exec(ctx, "SELECT pg_advisory_lock("+migrationLock+")"); err != nil {
		return err
	}
	db := stdlib.OpenDB(*config)
	defer db.Close()
	provider, _, _, err := migrator(ctx, goose.DialectPostgres, db)
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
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

func (p *postgres) read(ctx context.Context, work func(*tx) error) error {
	return postgresTx(ctx, p.pool.Load()).do(work)
}

func (p *postgres) write(ctx context.Context, mode lock, work func(*tx) error) error {
	transaction, err := p.pool.Load().BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = transaction.Rollback() }() // does nothing after a commit
	t := postgresTx(ctx, transaction)
	switch mode {
	case shared:
		t.exec("SELECT pg_advisory_xact_lock_shared(" + matchmakingLock + ")")
	case exclusive:
		t.exec("SELECT pg_advisory_xact_lock(" + matchmakingLock + ")")
	case unlocked:
	}
	if err := t.do(work); err != nil {
		return err
	}
	return transaction.Commit()
}

func (*postgres) isFull(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == diskFullCode
}

// reconnect replaces the whole pool, as a connection that is in use would otherwise go back into it.
func (p *postgres) reconnect() {
	old := p.pool.Swap(p.newPool())
	p.closing.Go(func() { old.Close() })
}

func (p *postgres) close() {
	p.pool.Load().Close()
	p.closing.Wait()
}
