package client

import (
	"context"
	"time"

	"github.com/salient-net/salient/core/level"
)

// A MapStore keeps maps by the SHA-256 of their files. If it also implements BlobStore, the session stores blobs in it
// too. A session makes one call at a time, through Config.Background, and a call may block.
type MapStore interface {
	// Load returns nil for a map that it does not have.
	Load(hash [32]byte) *level.Level
	// Store is given a checked file, and the level in it.
	Store(hash [32]byte, file []byte, l *level.Level)
}

// A BlobStore keeps blobs, and the parts of maps and blobs whose download broke off, by the SHA-256
// of the whole file. Storing a whole file drops its part. It is used from several goroutines at once.
type BlobStore interface {
	// LoadBlob returns a file only if it has the hash.
	LoadBlob(hash [32]byte) (file []byte, ok bool)
	// StoreBlob is given a checked file.
	StoreBlob(hash [32]byte, file []byte)

	// LoadPart returns a copy of what StorePart has kept, which the session does not trust.
	LoadPart(hash [32]byte) []byte
	// StorePart is given the bytes of a download from an offset on. At 0 they replace the part.
	StorePart(hash [32]byte, offset int, data []byte)
}

// noStore is the BlobStore of a session that was given none.
type noStore struct{}

func (noStore) LoadBlob([32]byte) ([]byte, bool) { return nil, false }
func (noStore) StoreBlob([32]byte, []byte)       {}
func (noStore) LoadPart([32]byte) []byte         { return nil }
func (noStore) StorePart([32]byte, int, []byte)  {}

// A downloadStore writes partial downloads to a BlobStore in the background, in order.
type downloadStore struct {
	// blobs never changes, so jobs may use it.
	blobs BlobStore
	jobs  *backgroundJobs
	// lastWrite is the newest write. A job that reads or drops a part waits for it first.
	lastWrite pendingWrite
}

func newDownloadStore(maps MapStore, jobs *backgroundJobs) downloadStore {
	blobs, ok := maps.(BlobStore)
	if !ok {
		blobs = noStore{}
	}
	return downloadStore{blobs: blobs, jobs: jobs}
}

// writePart is BlobStore.StorePart, after all earlier writes. It completes even if the session ends.
func (s *downloadStore) writePart(hash [32]byte, offset int, data []byte) {
	if s.jobs.loadsInline {
		s.blobs.StorePart(hash, offset, data)
		return
	}
	previous, done := s.lastWrite, make(pendingWrite)
	s.lastWrite = done
	s.jobs.start(func(context.Context) func(time.Duration) {
		defer close(done)
		previous.wait()
		s.blobs.StorePart(hash, offset, data)
		return nil
	})
}

// A pendingWrite is closed when the write is done. Nil stands for none.
type pendingWrite chan struct{}

func (w pendingWrite) wait() {
	if w != nil {
		<-w
	}
}

func (w pendingWrite) done() bool {
	select {
	case <-w:
		return true
	default:
		return w == nil
	}
}
