package client

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
)

// A BlobState is how far a blob has come.
type BlobState uint8

// The states of a blob.
const (
	// BlobOffered has not been asked for.
	BlobOffered BlobState = iota
	BlobFetching
	BlobFetched
	// BlobFailed may be fetched again.
	BlobFailed
)

// A Blob is a file that the server offers.
type Blob struct {
	// Name is the server's text: show it as plain text, and make no path of it.
	Name  string
	State BlobState
	// ReceivedBytes and TotalBytes measure the download, which is compressed.
	ReceivedBytes, TotalBytes int
	// Place is its place among the downloads that wait for their turn, where 1 is next. It is zero unless it waits.
	Place int
	// Data is the checked file, once BlobFetched. The caller may keep it, and must not change it.
	Data []byte
	// Err says why it is BlobFailed.
	Err error
}

type blob struct {
	offer  wire.Offer
	stream uint8
	state  BlobState
	data   []byte
	err    error
	// While fetching, a blob is sought in the store, waits with its part, comes in, and is unpacked.
	waiting, unpacking bool
	part               []byte
}

type blobs struct {
	offered []*blob
	// queue holds those that are BlobFetching, in the order asked for.
	queue []*blob
	// seeking has the store read one file at a time: under a blob's hash it may hold a far larger one.
	seeking sync.Mutex
}

func (s *Session) receiveOffers(m *wire.Offers) bool {
	if s.blobs.offered != nil {
		return false
	}
	for i, offer := range m.Offers {
		s.blobs.offered = append(s.blobs.offered, &blob{offer: offer, stream: uint8(wire.MapStream + 1 + i)})
	}
	return true
}

// Blobs returns what the server offers, and how far each has come. The list is whole from Playing on.
func (s *Session) Blobs() []Blob {
	var list []Blob
	for _, b := range s.blobs.offered {
		received, place := len(b.part), 0
		switch {
		case b.state == BlobFetched || b.state == BlobFetching && b.unpacking:
			received = b.offer.StreamBytes
		case s.download.stream == b.stream:
			received, place = len(s.download.held), s.download.place
		}
		list = append(list, Blob{b.offer.Name, b.state, received, b.offer.StreamBytes, place, b.data, b.err})
	}
	return list
}

// Fetch gets a blob in the background: from the store, or else with the bandwidth that play leaves
// over, going on from any part that the store has. Blobs come one at a time, in the order asked
// for. Asking for one that is fetched or on its way does nothing.
func (s *Session) Fetch(name string) error {
	if s.state != Playing {
		return ErrNotPlaying
	}
	i := slices.IndexFunc(s.blobs.offered, func(b *blob) bool { return b.offer.Name == name })
	if i < 0 {
		return fmt.Errorf("the server offers nothing called %q", name)
	}
	b := s.blobs.offered[i]
	store := s.store()
	written := s.chores.lastWrite
	if b.state == BlobFetching || b.state == BlobFetched {
		return nil
	}
	b.state = BlobFetching
	b.err = nil
	s.blobs.queue = append(s.blobs.queue, b)
	s.startChore(func(context.Context) func(time.Duration) {
		s.blobs.seeking.Lock()
		defer s.blobs.seeking.Unlock()
		if file, ok := store.LoadBlob(b.offer.Hash); ok && len(file) == b.offer.FileBytes {
			return func(time.Duration) { s.blobs.settle(b, file, nil) }
		}
		written.wait()
		part := store.LoadPart(b.offer.Hash)
		if len(part) >= b.offer.StreamBytes {
			part = nil
		}
		return func(time.Duration) {
			b.waiting = true
			b.part = part
		}
	})
	return nil
}

func (s *Session) fetchNext(now time.Duration) {
	if q := s.blobs.queue; len(q) > 0 && q[0].waiting && s.state == Playing {
		s.startDownload(now, q[0].stream, q[0].offer, q[0].part)
		q[0].waiting = false
		q[0].part = nil
	}
}

func (s *Session) finishBlob(d download) {
	b := s.blobs.queue[0]
	store := s.store()
	written := s.chores.lastWrite
	b.unpacking = true
	s.startChore(func(context.Context) func(time.Duration) {
		written.wait()
		file, err := d.unpack(store)
		if err == nil {
			store.StoreBlob(d.offer.Hash, file)
		}
		return func(time.Duration) {
			b.unpacking = false
			if err != nil && d.resumed {
				b.waiting = true
			} else {
				s.blobs.settle(b, file, err)
			}
		}
	})
}

func (l *blobs) settle(b *blob, file []byte, err error) {
	l.queue = slices.DeleteFunc(l.queue, func(other *blob) bool { return other == b })
	b.state = BlobFetched
	b.data = file
	if err != nil {
		b.state = BlobFailed
		b.err = fmt.Errorf("the server's blob %q: %w", b.offer.Name, err)
	}
}
