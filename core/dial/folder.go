package dial

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/salient-net/salient/core/level"
)

// A folder is a shelf on disk.
type folder struct {
	path       string
	limitBytes int64
}

func (f *folder) read(name string) ([]byte, bool) {
	path := filepath.Join(f.path, name)
	if info, err := os.Stat(path); err != nil || info.Size() > level.MaxFileBytes {
		return nil, false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // at worst the file is evicted sooner
	data, err := os.ReadFile(path)
	return data, err == nil
}

func (f *folder) write(name string, data []byte) error {
	if err := os.MkdirAll(f.path, 0o755); err != nil {
		return err
	}
	f.evict(int64(len(data)))
	temporary, err := os.CreateTemp(f.path, "download-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(data)
	if err = errors.Join(err, temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), filepath.Join(f.path, name))
}

func (f *folder) extend(name string, offset int, data []byte) error {
	file, err := os.OpenFile(filepath.Join(f.path, name), os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) { // another session has finished it
		return nil
	} else if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil && int64(offset) <= info.Size() {
		_, err = file.WriteAt(data, int64(offset))
	}
	return errors.Join(err, file.Close())
}

func (f *folder) remove(name string) { os.Remove(filepath.Join(f.path, name)) }

// evict makes room for a new file. It removes only files that are named as its own.
func (f *folder) evict(newBytes int64) {
	entries, _ := os.ReadDir(f.path) // the write that follows reports a bad folder
	var own []fs.FileInfo
	for _, entry := range entries {
		name := entry.Name()
		suffix := name[min(2*sha256.Size, len(name)):]
		if info, err := entry.Info(); err == nil && (suffix == mapSuffix || suffix == blobSuffix || suffix == partSuffix) {
			own = append(own, info)
		}
	}
	slices.SortFunc(own, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range own {
		if newBytes += info.Size(); newBytes > f.limitBytes {
			f.remove(info.Name())
		}
	}
}
