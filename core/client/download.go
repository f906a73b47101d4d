package client

import (
	"context"
	"slices"
	"time"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
)

// A MapStore keeps maps by the SHA-256 of their files. One that is also a BlobStore is used as one.
// A session makes one call at a time, through Config.Background, and a call may block.
type MapStore interface {
	// Load returns nil for a map that it does not have.
	Load(hash [32]byte) *level.Level
	// Store is given a checked file, and the level in it.
	Store(hash [32]byte, file []byte, l *level.Level)
}

// A MapSpec describes the map of a match.
type MapSpec struct {
	// Name is the server's text: make no path of it.
	Name string
	// Hash is the SHA-256 of the level's Encode, which is FileBytes long.
	Hash      [32]byte
	FileBytes int
	// Rules are the match's. They decide the spawn points of a map file that has none.
	Rules *rules.Rules
}

// A MapFinder returns a map that came with the program, or nil. It may block until ctx ends with the session.
type MapFinder func(ctx context.Context, spec MapSpec) *level.Level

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

type noStore struct{}

func (noStore) LoadBlob([32]byte) ([]byte, bool) { return nil, false }
func (noStore) StoreBlob([32]byte, []byte)       {}
func (noStore) LoadPart([32]byte) []byte         { return nil }
func (noStore) StorePart([32]byte, int, []byte)  {}

func (s *Session) store() BlobStore {
	if store, ok := s.config.Maps.(BlobStore); ok {
		return store
	}
	return noStore{}
}

// A download is the one stream that is coming in, the map's or a blob's.
type download struct {
	active bool
	stream uint8
	offer  wire.Offer
	held   []byte
	// reported is how much the server has been told of, and stored how much the store has been given.
	reported, stored int
	// place is its place in the server's queue, or zero while it is being served.
	place int
	// steppedAt is when it started, was last reported, or was last told to wait.
	steppedAt time.Duration
	// resumed says that some of held is from the store, and may be damaged or another server's.
	resumed bool
}

// Download returns the progress of the map's download. Both are zero outside Downloading.
func (s *Session) Download() (receivedBytes, totalBytes int) {
	switch {
	case s.state != Downloading:
		return 0, 0
	case !s.download.active: // it is being unpacked
		return s.welcome.MapStreamBytes, s.welcome.MapStreamBytes
	default:
		return len(s.download.held), s.welcome.MapStreamBytes
	}
}

// DownloadPlace returns the place of the map's download among those that wait for their turn, where 1 is next.
// It is zero unless the download waits.
func (s *Session) DownloadPlace() int {
	if s.state != Downloading {
		return 0
	}
	return s.download.place
}

func (s *Session) startDownload(now time.Duration, stream uint8, offer wire.Offer, part []byte) {
	if len(part) >= offer.StreamBytes {
		part = nil
	}
	s.download = download{
		active: true, stream: stream, offer: offer, held: part, reported: len(part), stored: len(part), steppedAt: now, resumed: len(part) > 0,
	}
	s.send(&wire.StreamRequest{Match: s.welcome.Match, Stream: stream, Start: true, ReceivedBytes: uint32(len(part))})
}

func (s *Session) receiveWait(now time.Duration, m *wire.StreamWait) bool {
	d := &s.download
	if s.welcome != nil && m.Match != s.welcome.Match {
		return true
	}
	if !d.active || m.Place == 0 {
		return false
	}
	d.place = int(m.Place)
	d.steppedAt = now
	if d.stream == wire.MapStream {
		s.heardAt = now
	}
	return true
}

func (s *Session) receiveFragment(now time.Duration, m *wire.StreamFragment) bool {
	d := &s.download
	if s.welcome != nil && m.Match != s.welcome.Match {
		return true
	}
	if !d.active || int(m.Offset) != len(d.held) || len(m.Data) == 0 || len(d.held)+len(m.Data) > d.offer.StreamBytes {
		return false
	}
	d.held = append(d.held, m.Data...)
	d.place = 0
	if d.stream == wire.MapStream {
		s.heardAt = now
	}
	switch {
	case len(d.held) == d.offer.StreamBytes:
		whole := *d
		s.download = download{}
		if whole.stream == wire.MapStream {
			s.unpackMap(now, whole)
		} else {
			s.finishBlob(whole)
		}
	case len(d.held)-d.reported >= wire.StreamStepBytes:
		if s.chores.lastWrite.over() { // a slow disk gets fewer and larger writes
			s.storePart()
		}
		d.reported = len(d.held)
		d.steppedAt = now
		s.send(&wire.StreamRequest{Match: s.welcome.Match, Stream: d.stream, ReceivedBytes: uint32(d.reported)})
	}
	return true
}

// storePart gives the store what is new of the download. It needs no copy, as held is only appended to.
func (s *Session) storePart() {
	d := &s.download
	if len(d.held) == d.stored {
		return
	}
	store := s.store()
	hash := d.offer.Hash
	offset := d.stored
	data := slices.Clip(d.held[d.stored:])
	d.stored = len(d.held)
	s.startWrite(func() { store.StorePart(hash, offset, data) })
}

// unpack returns the file of a whole download, or drops the part that led to a bad one.
func (d *download) unpack(store BlobStore) ([]byte, error) {
	file, err := wire.Unpack(d.offer.Hash, d.offer.FileBytes, d.held)
	if err != nil {
		store.StorePart(d.offer.Hash, 0, nil)
	}
	return file, err
}
