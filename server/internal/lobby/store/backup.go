package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/salient-net/salient/core/common/atomicfile"
)

// Backup copies a SQLite database, as it was at one moment, to a new file. Lobbies may write meanwhile, and
// are not held up. The database may be of any version, and is not migrated.
func Backup(ctx context.Context, location, to string) error {
	isURL, err := isPostgres(location)
	if err != nil {
		return err
	}
	if isURL {
		return errors.New("this copies a SQLite file; for PostgreSQL, use pg_dump")
	}
	if _, err := os.Stat(location); err != nil {
		return inFile(location, errors.Unwrap(err))
	}
	if _, err := os.Lstat(to); err == nil {
		return fmt.Errorf("%s exists, and a backup replaces no file: give it a new name", to)
	}
	db, err := connectSQLite(location)
	if err != nil {
		return inFile(location, err)
	}
	defer db.Close()
	empty, err := isEmpty(ctx, db)
	if err != nil {
		return inFile(location, err)
	}
	if empty {
		return fmt.Errorf("%s is empty: no lobby has used it", location)
	}
	return inFile(to, copyDatabase(ctx, db, to))
}

// copyDatabase writes a private copy, which gets its name only once it is complete and on disk.
func copyDatabase(ctx context.Context, db *sql.DB, to string) error {
	// SQLite would read a relative name that starts with "file:" as a URL.
	path, err := filepath.Abs(to)
	if err != nil {
		return err
	}
	err = atomicfile.Fill(path, 0o600, func(file *os.File) error {
		// VACUUM INTO reads in one transaction. SQLite's backup API would restart after every write by a lobby.
		_, err := db.ExecContext(ctx, `VACUUM INTO $1`, file.Name())
		return err
	})
	if onTemporary, ok := errors.AsType[*os.PathError](err); ok {
		return onTemporary.Err // the caller names the real file
	}
	return err
}
