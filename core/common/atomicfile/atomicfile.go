// Package atomicfile replaces a file so that a reader sees all of the old content or all of the new,
// whatever fails. It writes .NAME.RANDOM.tmp beside the file and renames that, so a process that is
// killed may leave such a file behind. It knows no format.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write is an atomic os.WriteFile whose result survives a power cut. The file gets perm, less the
// umask, even if it existed with another mode.
func Write(path string, data []byte, perm fs.FileMode) error {
	return Fill(path, perm, writing(data))
}

// WriteUnsynced is Write without the wait for the disk, for a cache whose reader checks the content.
func WriteUnsynced(path string, data []byte, perm fs.FileMode) error {
	return replace(path, perm, writing(data))
}

// Fill is Write for content that a function puts into the empty temporary file.
func Fill(path string, perm fs.FileMode, fill func(*os.File) error) error {
	err := replace(path, perm, func(file *os.File) error {
		if err := fill(file); err != nil {
			return err
		}
		return file.Sync()
	})
	if err == nil {
		SyncFolder(filepath.Dir(path))
	}
	return err
}

// SyncFolder makes the names in a folder survive a power cut, where the system can.
func SyncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync() // Windows and some network file systems cannot sync a folder
		folder.Close()
	}
}

func writing(data []byte) func(*os.File) error {
	return func(file *os.File) error {
		_, err := file.Write(data)
		return err
	}
}

func replace(path string, perm fs.FileMode, fill func(*os.File) error) error {
	temporary := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:10]+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	if err := errors.Join(fill(file), file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
