package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const (
	// With synchronous=FULL a commit waits for the disk. fullfsync is what that takes on macOS. secure_delete
	// overwrites what is deleted, so that a deleted account cannot be read from the file.
	sqliteOptions = "?_pragma=busy_timeout(" + busyTimeoutMs + ")&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=temp_store(MEMORY)&_pragma=secure_delete(1)"
	busyTimeoutMs = "10000"
	// maxGroup is how many transactions may share one commit, and so one wait for the disk.
	maxGroup = 128
)

var sqliteDialect = dialect{
	nowMs: `SELECT CAST(unixepoch('subsec') * 1000 AS INTEGER)`,
	rows:  func(p string) string { return "json_each(" + p + ")" },
	in:    func(p string) string { return "IN (SELECT value FROM json_each(" + p + "))" },
}

// sqlite is the engine for a SQLite file. It has one writer, so every lock is exclusive.
type sqlite struct {
	db      *sql.DB
	readers statements
	jobs    chan *job
	closing chan struct{}
	closed  chan struct{}
	// logHasErased is set while the write-ahead log may hold data that was erased. Only the writer uses it.
	logHasErased bool
}

type job struct {
	work func(*tx) error
	err  error
	done chan struct{}
}

// connectSQLite opens an existing file, and never creates one.
func connectSQLite(path string) (*sql.DB, error) {
	return sql.Open("sqlite", "file:"+url.PathEscape(path)+sqliteOptions+"&mode=rw")
}

// openSQLite also returns the path of the backup that it made before a migration, if any.
func openSQLite(ctx context.Context, path string) (_ engine, backupPath string, _ error) {
	// The file holds the signing key, so it is created private; SQLite would make it readable by all. An
	// existing file is not opened here, because closing it would drop this process's locks on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return nil, "", errors.Unwrap(err)
	}
	db, err := connectSQLite(path)
	if err != nil {
		return nil, "", err
	}
	connections := 1 + max(4, runtime.GOMAXPROCS(0))
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	var writer *sql.Conn
	backupPath, err = migrateSQLite(ctx, path, db)
	if err == nil {
		writer, err = db.Conn(ctx)
	}
	if err != nil {
		db.Close()
		return nil, "", err
	}
	s := &sqlite{db: db, readers: statements{prepare: db.PrepareContext}, jobs: make(chan *job), closing: make(chan struct{}), closed: make(chan struct{})}
	go s.runWriter(writer)
	return s, backupPath, nil
}

// isEmpty reports whether a database has no tables. It fails if they are not a lobby's.
func isEmpty(ctx context.Context, db *sql.DB) (bool, error) {
	var all, ours int
	err := db.QueryRowContext(ctx, `SELECT count(*), count(*) FILTER (WHERE name = $1) FROM sqlite_schema`, migrationsTable).Scan(&all, &ours)
	if err == nil && all > 0 && ours == 0 {
		err = errors.New("the file is some other program's database")
	}
	return all == 0, err
}

func migrateSQLite(ctx context.Context, path string, db *sql.DB) (backupPath string, err error) {
	guard := flock.New(path + "-lock")
	if _, err := guard.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return "", err
	}
	defer guard.Close()
	if _, err := isEmpty(ctx, db); err != nil {
		return "", err
	}
	if _, err := db.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil {
		return "", err
	}
	provider, found, known, err := migrator(ctx, goose.DialectSQLite3, db)
	if err != nil {
		return "", err
	}
	if 0 < found && found < known {
		backupPath = fmt.Sprintf("%s.v%d.backup", path, found)
		if err := copyDatabase(ctx, db, backupPath); err != nil {
			return "", fmt.Errorf("it stays at version %d, as it cannot first be copied to %s: %w", found, backupPath, err)
		}
	}
	_, err = provider.Up(ctx)
	return backupPath, err
}

func checkSQLite(ctx context.Context, path string) (upToDate bool, _ error) {
	// The folder must be writable, as the write-ahead log and the backup go beside the database.
	probe, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return false, errors.Unwrap(err)
	}
	_, err = probe.WriteString("is there room?")
	err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	if err != nil {
		return false, err
	}
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	db, err := connectSQLite(path)
	if err != nil {
		return false, err
	}
	defer db.Close()
	empty, err := isEmpty(ctx, db)
	if err != nil || empty {
		return false, err
	}
	// This changes no row, and fails on a file that is read-only.
	if _, err := db.ExecContext(ctx, `DELETE FROM `+migrationsTable+` WHERE FALSE`); err != nil {
		return false, err
	}
	_, found, known, err := migrator(ctx, goose.DialectSQLite3, db)
	return found == known, err
}

// statements caches prepared statements, since preparing is most of the cost of a small query.
type statements struct {
	prepare func(context.Context, string) (*sql.Stmt, error)
	known   sync.Map
}

func (s *statements) get(query string) (*sql.Stmt, error) {
	if known, ok := s.known.Load(query); ok {
		return known.(*sql.Stmt), nil
	}
	statement, err := s.prepare(context.Background(), query)
	if err != nil {
		return nil, err
	}
	known, raced := s.known.LoadOrStore(query, statement)
	if raced {
		statement.Close()
	}
	return known.(*sql.Stmt), nil
}

// tx returns a transaction whose statements cannot be cancelled, as an interruption would roll back the
// writer's whole group.
func (s *statements) tx() *tx {
	return &tx{
		dialect: &sqliteDialect,
		run: func(query string, a args) (sql.Result, error) {
			statement, err := s.get(query)
			if err != nil {
				return nil, err
			}
			return statement.Exec(a...)
		},
		query: func(query string, a args) (*sql.Rows, error) {
			statement, err := s.get(query)
			if err != nil {
				return nil, err
			}
			return statement.Query(a...)
		},
	}
}

func (s *sqlite) read(ctx context.Context, work func(*tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.readers.tx().do(work)
}

func (s *sqlite) write(ctx context.Context, _ lock, work func(*tx) error) error {
	j := &job{work: work, done: make(chan struct{})}
	select {
	case s.jobs <- j:
		<-j.done
		return j.err
	case <-ctx.Done():
		return ctx.Err()
	case <-s.closing:
		return sql.ErrConnDone
	}
}

func (s *sqlite) runWriter(conn *sql.Conn) {
	defer close(s.closed)
	defer conn.Close()
	writer := &statements{prepare: conn.PrepareContext}
	for {
		select {
		case first := <-s.jobs:
			s.commitGroup(writer, first)
		case <-s.closing:
			for _, statement := range writer.known.Range {
				statement.(*sql.Stmt).Close()
			}
			return
		}
	}
}

// commitGroup is a group commit: it runs every waiting transaction in a savepoint of one outer transaction,
// and completes none until that is on disk.
func (s *sqlite) commitGroup(writer *statements, next *job) {
	var group []*job
	outer := writer.tx()
	outer.exec(`BEGIN IMMEDIATE`)
	for ; next != nil; next = s.waiting(len(group) < maxGroup && outer.err == nil) {
		group = append(group, next)
		outer.exec(`SAVEPOINT part`)
		if outer.err != nil {
			break
		}
		part := writer.tx()
		next.err = part.do(next.work)
		s.logHasErased = s.logHasErased || part.erased
		if next.err != nil {
			outer.exec(`ROLLBACK TO part`)
			if outer.err != nil && s.isFull(next.err) { // a full disk rolls back the whole group
				outer.err = next.err
			} else if outer.err != nil {
				outer.err = fmt.Errorf("%v, and then %w", next.err.Error(), outer.err)
			}
		}
		outer.exec(`RELEASE part`)
	}
	outer.exec(`COMMIT`)
	if outer.err != nil {
		writer.tx().exec(`ROLLBACK`)
	}
	if s.logHasErased {
		s.logHasErased = !emptyLog(writer)
	}
	for _, j := range group {
		j.err = cmp.Or(outer.err, j.err)
		close(j.done)
	}
}

// emptyLog moves the write-ahead log into the database, and reports whether it is now empty. It waits for no reader, as
// a backup would hold up every write.
func emptyLog(writer *statements) bool {
	// These pragmas act when they are prepared, so they cannot come from the cache.
	pragma := func(text string, into ...any) bool {
		statement, err := writer.prepare(context.Background(), text)
		if err != nil {
			return false
		}
		defer statement.Close()
		return statement.QueryRow().Scan(into...) == nil
	}
	var busy bool
	pragma(`PRAGMA busy_timeout = 0`, new(int))
	defer pragma(`PRAGMA busy_timeout = `+busyTimeoutMs, new(int))
	return pragma(`PRAGMA wal_checkpoint(TRUNCATE)`, &busy, new(int), new(int)) && !busy
}

func (s *sqlite) waiting(wanted bool) *job {
	if wanted {
		select {
		case j := <-s.jobs:
			return j
		default:
		}
	}
	return nil
}

func (*sqlite) isFull(err error) bool {
	failure, ok := errors.AsType[*driver.Error](err)
	// A quota or a limit on a file's size shows as a failed write.
	return ok && (failure.Code() == codes.SQLITE_FULL || failure.Code() == codes.SQLITE_IOERR_WRITE)
}

// reconnect has nothing to do, as a file does not move.
func (*sqlite) reconnect() {}

func (s *sqlite) close() {
	close(s.closing)
	<-s.closed
	s.db.Close()
}
