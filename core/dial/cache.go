package dial

import (
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"sync"

	"github.com/salient-net/salient/core/level"
)

// The limits of a cache, beyond which its least recently used files are dropped.
const (
	maxFolderBytes = 1 << 30
	maxMemoryBytes = 256 << 20
	maxFiles       = 1024
)

const (
	mapSuffix  = ".smap"
	blobSuffix = ".blob"
	// A part is the start of a compressed download. It can be checked only once the download is complete.
	partSuffix = ".part"
)

// A MapCache is a client.MapStore and a client.BlobStore that any number of sessions and processes
// may share. It keeps the latest map in memory, and every map, blob and broken-off download under its
// hash, so no name from a server ever reaches a path.
type MapCache struct {
	storage  storage
	warnPart sync.Once

	// mu guards the latest map. It is not held while a blob is read or written, which would hold up other sessions.
	mu     sync.Mutex
	hash   [32]byte
	latest *level.Level
}

// A storage holds files by name, is safe for concurrent use, and drops the least recently used to make room.
type storage interface {
	// read returns a copy of a file.
	read(name string) ([]byte, bool)
	write(name string, data []byte) error
	// extend writes into a file, unless that would leave a gap.
	extend(name string, offset int, data []byte) error
	remove(name string)
}

// NewMapCache returns a cache of 1 GiB and 1,024 files in a folder, which is made when first needed.
// With "" it keeps nothing on disk, and in memory the latest map and 256 MiB of the rest.
func NewMapCache(path string) *MapCache {
	if path == "" {
		return &MapCache{storage: &memory{limitBytes: maxMemoryBytes}}
	}
	return &MapCache{storage: &folder{path, maxFolderBytes}}
}

func fileName(hash [32]byte, suffix string) string { return hex.EncodeToString(hash[:]) + suffix }

// Load implements client.MapStore. It also finds a map that came as a blob.
func (c *MapCache) Load(hash [32]byte) *level.Level {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latest != nil && c.hash == hash {
		return c.latest
	}
	file, ok := c.LoadBlob(hash)
	if !ok {
		return nil
	}
	l, err := level.Decode(file)
	if err != nil {
		return nil
	}
	c.hash = hash
	c.latest = l
	return l
}

// Store implements client.MapStore.
func (c *MapCache) Store(hash [32]byte, file []byte, l *level.Level) {
	c.mu.Lock()
	c.hash = hash
	c.latest = l
	c.mu.Unlock()
	if _, inMemory := c.storage.(*memory); inMemory { // the decoded level is kept, so the file is not needed
		c.storage.remove(fileName(hash, partSuffix))
		return
	}
	c.storeWhole(hash, mapSuffix, file)
}

// LoadBlob implements client.BlobStore. A damaged file counts as missing, so it is downloaded again.
func (c *MapCache) LoadBlob(hash [32]byte) ([]byte, bool) {
	for _, suffix := range [...]string{mapSuffix, blobSuffix} {
		if file, ok := c.storage.read(fileName(hash, suffix)); ok && sha256.Sum256(file) == hash {
			return file, true
		}
	}
	return nil, false
}

// StoreBlob implements client.BlobStore.
func (c *MapCache) StoreBlob(hash [32]byte, file []byte) { c.storeWhole(hash, blobSuffix, file) }

// storeWhole only warns if the write fails, as the match can go on without the cache.
func (c *MapCache) storeWhole(hash [32]byte, suffix string, file []byte) {
	c.storage.remove(fileName(hash, partSuffix))
	if err := c.storage.write(fileName(hash, suffix), file); err != nil {
		slog.Warn("a download was not cached, and will be needed again next time", "error", err)
	}
}

// LoadPart implements client.BlobStore.
func (c *MapCache) LoadPart(hash [32]byte) []byte {
	part, _ := c.storage.read(fileName(hash, partSuffix))
	return part
}

// StorePart implements client.BlobStore.
func (c *MapCache) StorePart(hash [32]byte, offset int, data []byte) {
	var err error
	switch name := fileName(hash, partSuffix); {
	case offset > 0:
		err = c.storage.extend(name, offset, data)
	case len(data) > 0:
		err = c.storage.write(name, data)
	default:
		c.storage.remove(name)
	}
	if err != nil {
		c.warnPart.Do(func() { slog.Warn("a download that breaks off will have to start again", "error", err) })
	}
}
