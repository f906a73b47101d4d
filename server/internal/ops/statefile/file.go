// Package statefile owns the files that a server keeps over restarts: locking and writing them so that a crash or
// another server loses nothing, and the formats of its key and its admin token. It knows nothing of the match.
package statefile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/salient-net/salient/core/common/atomicfile"
	"github.com/salient-net/salient/core/common/textfile"
)

const (
	lockFile = "lock"
	// lockWait is the time-out for taking the lock. It is far longer than any server holds it.
	lockWait = 10 * time.Second
)

// Read returns a file of up to limitBytes.
func Read(path string, limitBytes int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limitBytes)+1))
	if err == nil && len(data) > limitBytes {
		return nil, fmt.Errorf("%s is over the limit of %d bytes", path, limitBytes)
	}
	return data, err
}

// ReadText is Read for text, however an editor has saved it.
func ReadText(path string, limitBytes int) ([]byte, error) {
	data, err := Read(path, limitBytes)
	if err != nil {
		return nil, err
	}
	return textfile.Decode(path, data, limitBytes)
}

// Locked runs work while no other process or goroutine does so for the folder, which it creates.
func Locked(folder string, work func() error) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(folder, lockFile))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	return errors.Join(work(), lock.Unlock())
}

// Replace writes a file atomically, for its owner alone.
func Replace(path string, data []byte) error { return atomicfile.Write(path, data, 0o600) }

// readOrCreate returns a file's text, and first writes fresh to it if it is missing. A dry run only checks
// that it could write.
func readOrCreate(path, fresh string, dryRun bool) (string, error) {
	const limitBytes = 4 << 10
	data, err := ReadText(path, limitBytes)
	if !errors.Is(err, fs.ErrNotExist) {
		return string(data), err
	}
	if dryRun {
		return fresh, Probe(filepath.Dir(path))
	}
	err = Locked(filepath.Dir(path), func() error {
		if data, err = ReadText(path, limitBytes); !errors.Is(err, fs.ErrNotExist) {
			return err // another server created the file first
		}
		data = []byte(fresh)
		return Replace(path, data)
	})
	return string(data), err
}
