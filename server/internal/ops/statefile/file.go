// Package statefile owns the files that a server keeps over restarts: writing them so that a crash or
// another server loses nothing, and the formats of its key and its admin token.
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

	"github.com/salient-net/salient/core/common/textfile"
)

const (
	lockFile = "lock"
	// lockWait is far longer than any server holds the lock.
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

// ReadTOML is Read for TOML.
func ReadTOML(path string, limitBytes int) (*textfile.TOML, error) {
	data, err := Read(path, limitBytes)
	if err != nil {
		return nil, err
	}
	return textfile.ParseTOML(path, data, limitBytes)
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

// Replace writes a file that only its owner may read. A reader sees all of the old or all of the new.
func Replace(path string, data []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	SyncFolder(filepath.Dir(path))
	return nil
}

// SyncFolder makes the names in a folder outlast a power cut, where the system can.
func SyncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync() // Windows and some network file systems have no such thing
		folder.Close()
	}
}

// readOrCreate needs no right to write if the file is there. A dry run only finds out whether it could create it.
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
			return err // another server got there first
		}
		data = []byte(fresh)
		return Replace(path, data)
	})
	return string(data), err
}
