package dial

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/salient-net/salient/core/common/atomicfile"
	"github.com/salient-net/salient/core/level"
)

// growthBytes is how much room a growing file is given at once, as making room reads the whole folder.
const growthBytes = 1 << 20

// ownName matches the cache's files, and the temporary files that a killed process left.
var ownName = regexp.MustCompile(`^\.?[0-9a-f]{64}\.(smap|blob|part)(\.\w+\.tmp)?$`)

// A folder is a storage on disk. It follows no symbolic link out of the folder.
type folder struct {
	path       string
	limitBytes int64
}

// open calls use with a regular file, and returns fs.ErrNotExist for anything else.
func (f *folder) open(name string, flag int, use func(root *os.Root, file *os.File, size int64) error) error {
	root, err := os.OpenRoot(f.path)
	if err != nil {
		return err
	}
	defer root.Close()
	info, err := root.Lstat(name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() || info.Size() > level.MaxFileBytes {
		return fs.ErrNotExist
	}
	file, err := root.OpenFile(name, flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(use(root, file, info.Size()), file.Close())
}

func (f *folder) read(name string) (data []byte, ok bool) {
	err := f.open(name, os.O_RDONLY, func(root *os.Root, file *os.File, size int64) error {
		_ = root.Chtimes(name, time.Time{}, time.Now()) // at worst the file is evicted sooner
		data = make([]byte, size)
		_, err := io.ReadFull(file, data)
		return err
	})
	if err != nil {
		return nil, false
	}
	return data, true
}

func (f *folder) write(name string, data []byte) error {
	if err := os.MkdirAll(f.path, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(f.path)
	if err != nil {
		return err
	}
	defer root.Close()
	f.evict(root, name, int64(len(data)))
	return atomicfile.WriteUnsynced(filepath.Join(f.path, name), data, 0o600)
}

func (f *folder) extend(name string, offset int, data []byte) error {
	err := f.open(name, os.O_WRONLY, func(root *os.Root, file *os.File, size int64) error {
		if int64(offset) > size {
			return nil
		}
		if end := int64(offset + len(data)); end/growthBytes > size/growthBytes {
			f.evict(root, name, end)
		}
		_, err := file.WriteAt(data, int64(offset))
		return err
	})
	if errors.Is(err, fs.ErrNotExist) { // another session has finished the download
		return nil
	}
	return err
}

func (f *folder) remove(name string) {
	if root, err := os.OpenRoot(f.path); err == nil {
		defer root.Close()
		_ = root.Remove(name) // on failure it is already gone, or a later eviction removes it
	}
}

// evict makes room for a file to have a size, and to grow a little. It removes only files that are named as its own.
func (f *folder) evict(root *os.Root, name string, size int64) {
	entries, _ := fs.ReadDir(root.FS(), ".") // the write that follows reports a bad folder
	var others []fs.FileInfo
	for _, entry := range entries {
		if entry.Name() == name || !ownName.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			others = append(others, info)
		}
	}
	slices.SortFunc(others, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	total := size + growthBytes
	for i, info := range others {
		total += info.Size()
		if total > f.limitBytes || i+1 >= maxFiles {
			_ = root.Remove(info.Name()) // another process may have removed it first
		}
	}
}
