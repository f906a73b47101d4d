package dial

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/salient-net/salient/core/level"
)

const (
	// maxCacheBytes is what the folder may hold before the maps longest unused go.
	maxCacheBytes = 1 << 30
	cacheSuffix   = ".smap"
)

// A MapCache is a client.MapStore that any number of sessions and processes may share. It keeps
// the latest map in memory, and every map on disk under its hash, so no name from a server ever
// reaches a path.
type MapCache struct {
	folder     string
	limitBytes int64

	mu     sync.Mutex
	hash   [32]byte
	latest *level.Level
}

// NewMapCache returns a cache in a folder, which is made when first needed. With "" it keeps
// nothing on disk.
func NewMapCache(folder string) *MapCache {
	return &MapCache{folder: folder, limitBytes: maxCacheBytes}
}

func (c *MapCache) path(hash [32]byte) string {
	return filepath.Join(c.folder, hex.EncodeToString(hash[:])+cacheSuffix)
}

// Load implements client.MapStore. A damaged file counts as missing, so it is downloaded again.
func (c *MapCache) Load(hash [32]byte) *level.Level {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latest != nil && c.hash == hash {
		return c.latest
	}
	if c.folder == "" {
		return nil
	}
	path := c.path(hash)
	if info, err := os.Stat(path); err != nil || info.Size() > level.MaxFileBytes {
		return nil
	}
	file, err := os.ReadFile(path)
	if err != nil || sha256.Sum256(file) != hash {
		return nil
	}
	l, err := level.Decode(file)
	if err != nil {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // at worst the map is evicted sooner
	c.hash, c.latest = hash, l
	return l
}

// Store implements client.MapStore. A disk that refuses costs a warning, not the match.
func (c *MapCache) Store(hash [32]byte, file []byte, l *level.Level) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hash, c.latest = hash, l
	if c.folder == "" {
		return
	}
	if err := c.write(hash, file); err != nil {
		slog.Warn("the map was not cached, and will be downloaded again next time", "error", err)
	}
}

func (c *MapCache) write(hash [32]byte, file []byte) error {
	if err := os.MkdirAll(c.folder, 0o755); err != nil {
		return err
	}
	c.evict(int64(len(file)))
	temporary, err := os.CreateTemp(c.folder, "download-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(file)
	if err = errors.Join(err, temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), c.path(hash))
}

// evict makes room for a new file. It removes only files that are named as its own.
func (c *MapCache) evict(newBytes int64) {
	entries, _ := os.ReadDir(c.folder) // the write that follows reports a bad folder
	var maps []fs.FileInfo
	for _, entry := range entries {
		name := entry.Name()
		if info, err := entry.Info(); err == nil && len(name) == 2*sha256.Size+len(cacheSuffix) && filepath.Ext(name) == cacheSuffix {
			maps = append(maps, info)
		}
	}
	slices.SortFunc(maps, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range maps {
		if newBytes += info.Size(); newBytes > c.limitBytes {
			os.Remove(filepath.Join(c.folder, info.Name()))
		}
	}
}
