// Package store is all that a lobby remembers, in SQLite or PostgreSQL. Each method is one transaction,
// on disk when it returns, so any number of lobbies can share a database and be killed at any time. The
// package knows nothing of HTTP, and expects its input to have been checked. What cannot be done
// gives a *lobby.Error; any other error is the database's.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/salient-net/salient/core/lobby"
)

//go:embed migrations/*.sql
var migrations embed.FS

const migrationsTable = "salient_migrations"

// notAPath matches other ways to name a database, and slips in a URL. As a path, one would put its
// password in an error, or start an empty database.
var notAPath = regexp.MustCompile(`://|password=|dbname=|:[^/\\]+@`)

// A Store is safe for any number of goroutines.
type Store struct {
	engine
	clock func() time.Time
	// aheadMs is how far the database's clock is ahead of this machine's.
	aheadMs atomic.Int64
	keys    atomic.Pointer[[]signingKey]
}

// Open takes a postgres:// URL or the path of a SQLite file, and brings its tables up to date. With a
// nil clock, time is the database's, on which all its lobbies agree.
func Open(ctx context.Context, location string, clock func() time.Time) (*Store, error) {
	s := &Store{clock: clock}
	var err error
	switch scheme, _, isURL := strings.Cut(location, "://"); {
	case scheme == "postgres" && isURL, scheme == "postgresql" && isURL:
		s.engine, err = openPostgres(ctx, location)
	case location == "" || notAPath.MatchString(location):
		err = errors.New("the database must be the path of a file, or a URL that starts with postgres://")
	default:
		if s.engine, err = openSQLite(ctx, location); err != nil {
			err = fmt.Errorf("%s: %w", location, err)
		}
	}
	if err != nil {
		return nil, err
	}
	if err = s.readClock(ctx); err == nil {
		err = s.ensureKey(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// migrate must be called with other lobbies locked out.
func migrate(ctx context.Context, dialect goose.Dialect, db *sql.DB) error {
	files, _ := fs.Sub(migrations, "migrations") // the name is valid
	provider, err := goose.NewProvider(dialect, db, files, goose.WithTableName(migrationsTable))
	if err != nil {
		return err
	}
	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if found > known {
		return fmt.Errorf("the database is of version %d, and this salient-lobby knows only up to %d: run a newer one", found, known)
	}
	_, err = provider.Up(ctx)
	return err
}

// Close waits for the transactions in progress.
func (s *Store) Close() { s.close() }

// NowMs is the Unix time by which everything in the database is dated.
func (s *Store) NowMs() int64 {
	if s.clock != nil {
		return s.clock().UnixMilli()
	}
	return time.Now().UnixMilli() + s.aheadMs.Load()
}

func (s *Store) readClock(ctx context.Context) error {
	return s.read(ctx, func(t *tx) error {
		var nowMs int64
		before := time.Now()
		// A slow answer says little of when the clock was read, but is better than none.
		if t.row(t.nowMs, nil, &nowMs) && (time.Since(before) < 200*time.Millisecond || s.keys.Load() == nil) {
			s.aheadMs.Store(nowMs - time.Now().UnixMilli())
		}
		return nil
	})
}

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	return s.read(ctx, func(t *tx) error {
		t.row(`SELECT matches FROM totals`, nil, new(int64))
		return nil
	})
}

// Tend deletes what has expired, and picks up the database's time and signing keys. Call it every few
// seconds. No answer depends on when an expired row goes.
func (s *Store) Tend(ctx context.Context) error {
	if err := s.readClock(ctx); err != nil {
		return err
	}
	return s.write(ctx, exclusive, func(t *tx) error {
		now := s.NowMs()
		t.exec(`DELETE FROM queue WHERE seen_ms < $1`, now-QueueSilence.Milliseconds())
		t.exec(`DELETE FROM allocations WHERE asked_ms < $1`, now-AllocationWait.Milliseconds())
		forgotten := t.texts(`DELETE FROM servers WHERE seen_ms < $1 RETURNING id`, now-forgetServer.Milliseconds())
		t.exec(`DELETE FROM seats WHERE server_id `+t.in("$1"), asJSON(forgotten))
		expireSessions(t, now)
		dropSilentMembers(t, now)
		s.loadKeys(t)
		return nil
	})
}

func refuse(code, field, format string, a ...any) error {
	return &lobby.Error{Code: code, Field: field, Message: fmt.Sprintf(format, a...)}
}
