// Package store owns all of a lobby's state, in SQLite or PostgreSQL. Each method is one transaction, on disk
// when it returns, so any number of lobbies can share a database and be killed at any time. It knows nothing
// of HTTP, and expects validated input. A refused operation gives a *lobby.Error; any other error is the database's.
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
	"sync"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
)

//go:embed migrations/*.sql
var migrations embed.FS

const migrationsTable = "salient_migrations"

// notAPath matches connection strings and mistyped URLs. If one were taken for a path, its password would
// appear in an error, or an empty database would be created.
var notAPath = regexp.MustCompile(`://|password=|dbname=|:[^/\\]+@`)

const (
	// SyncInterval is how often a lobby that serves calls Sync.
	SyncInterval = 2 * time.Second
	// syncTimeout is how long Sync waits before it treats the database as down.
	syncTimeout = 5 * time.Second
	// diskFullHold is how long Sync keeps failing after a write found the disk full. Its own small write may
	// still fit when others do not.
	diskFullHold = 5 * time.Second
)

var errFull = errors.New("the database's disk was full a moment ago")

// A Store is safe for any number of goroutines.
type Store struct {
	engine
	clock
	// BackupPath is where Open copied a SQLite file before it migrated it, if it did.
	BackupPath string

	// id tells this lobby's leases from those of others.
	id   string
	keys atomic.Pointer[[]signingKey]
	// held has the hashes of the credentials in this lobby's settings.
	held sync.Map
	// fullUntilMs is until when Sync reports a full disk, in steady time.
	fullUntilMs atomic.Int64
}

// isPostgres tells a postgres:// URL from the path of a SQLite file, and fails on anything else.
func isPostgres(location string) (bool, error) {
	if strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://") {
		return true, nil
	}
	if location == "" || notAPath.MatchString(location) {
		return false, errors.New("the database must be the path of a file, or a URL that starts with postgres://")
	}
	return false, nil
}

// IsPath reports whether a location is that of a SQLite file.
func IsPath(location string) bool {
	isURL, err := isPostgres(location)
	return !isURL && err == nil
}

// inFile names the SQLite file that an error is about.
func inFile(path string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Open takes a postgres:// URL or the path of a SQLite file, and brings its tables up to date. Outside
// tests, clocks is nil.
func Open(ctx context.Context, location string, clocks *Clocks) (*Store, error) {
	isURL, err := isPostgres(location)
	if err != nil {
		return nil, err
	}
	if clocks == nil {
		began := time.Now()
		clocks = &Clocks{Elapsed: func() time.Duration { return time.Since(began) }}
	}
	s := &Store{clock: clock{Clocks: *clocks}, id: lobbyclient.NewID()}
	if isURL {
		s.engine, err = openPostgres(ctx, location)
	} else {
		s.engine, s.BackupPath, err = openSQLite(ctx, location)
		err = inFile(location, err)
	}
	if err != nil {
		return nil, err
	}
	err = s.read(ctx, s.startClock)
	if err == nil {
		err = s.ensureKey(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Check reports the errors that Open would, without creating or migrating the database.
func Check(ctx context.Context, location string) error {
	isURL, err := isPostgres(location)
	if err != nil {
		return err
	}
	var upToDate bool
	if isURL {
		upToDate, err = checkPostgres(ctx, location)
	} else {
		upToDate, err = checkSQLite(ctx, location)
		err = inFile(location, err)
	}
	if err != nil || !upToDate {
		return err
	}
	s, err := Open(ctx, location, nil)
	if err == nil {
		s.Close()
	}
	return err
}

// migrator returns what brings a database up to date, and the database's version. It fails on one that is too new.
func migrator(ctx context.Context, dialect goose.Dialect, db *sql.DB) (provider *goose.Provider, found, known int64, err error) {
	files, _ := fs.Sub(migrations, "migrations") // cannot fail: the name is valid
	provider, err = goose.NewProvider(dialect, db, files, goose.WithTableName(migrationsTable))
	if err != nil {
		return nil, 0, 0, err
	}
	found, known, err = provider.GetVersions(ctx)
	if err == nil && found > known {
		err = fmt.Errorf("the database is of version %d, and this salient-lobby knows only up to %d: run a newer one", found, known)
	}
	return provider, found, known, err
}

// Close waits for the transactions in progress.
func (s *Store) Close() { s.close() }

// write runs a transaction on the engine, and records a full disk for Sync to report.
func (s *Store) write(ctx context.Context, mode lock, work func(*tx) error) error {
	err := s.engine.write(ctx, mode, work)
	if s.isFull(err) {
		s.fullUntilMs.Store(s.NowMs() + diskFullHold.Milliseconds())
	}
	return err
}

// Sync shares the steady time with the other lobbies, and renews this one's leases. It always writes, so it
// is also the health check. After a failure it reconnects, which finds a new primary.
func (s *Store) Sync(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	err := s.write(ctx, unlocked, func(t *tx) error {
		s.syncClock(t)
		s.renewLeases(t)
		return nil
	})
	if err != nil {
		s.reconnect()
		return err
	}
	if s.NowMs() < s.fullUntilMs.Load() {
		return errFull
	}
	return nil
}

// Expire deletes expired rows, and reloads the signing keys. Call it every few seconds. Queries ignore
// expired rows, so its timing changes no response.
func (s *Store) Expire(ctx context.Context) error {
	return s.write(ctx, exclusive, func(t *tx) error {
		now := s.NowMs()
		t.exec(`DELETE FROM queue WHERE seen_ms < $1`, now-QueueTimeout.Milliseconds())
		t.exec(`DELETE FROM allocations WHERE asked_ms < $1`, now-AllocationWait.Milliseconds())
		forgotten := t.texts(`DELETE FROM servers WHERE seen_ms < $1 RETURNING id`, now-serverRetention.Milliseconds())
		t.exec(`DELETE FROM seats WHERE server_id `+t.in("$1"), asJSON(forgotten))
		t.exec(`DELETE FROM leases WHERE until_ms < $1`, now-leaseRetention.Milliseconds())
		expireSessions(t, now)
		dropSilentMembers(t, now)
		s.loadKeys(t)
		return nil
	})
}

func refuse(code, field, format string, a ...any) error {
	return &lobby.Error{Code: code, Field: field, Message: fmt.Sprintf(format, a...)}
}
