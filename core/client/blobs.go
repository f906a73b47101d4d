package client

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// A BlobState is the stage of a blob's download.
type BlobState uint8

// The states of a blob.
const (
	// BlobOffered means that the game has not asked for the blob.
	BlobOffered BlobState = iota
	BlobFetching
	BlobFetched
	// BlobFailed means that the download failed. The blob may be fetched again.
	BlobFailed
)

// A Blob is a file that the server offers.
type Blob struct {
	// Name comes from the server: show it as plain text, and never use it in a file path.
	Name  string
	State BlobState
	// ReceivedBytes and TotalBytes measure the download, which is compressed.
	ReceivedBytes, TotalBytes int
	// Place is its position in the server's download queue, where 1 is next. It is zero unless it is queued.
	Place int
	// Data is the checked file, once BlobFetched. The caller may keep it, and must not change it.
	Data []byte
	// Err says why it is BlobFailed.
	Err error
}

// An offeredBlob is the fetcher's record of a Blob. While BlobFetching, it is first looked up in the store, then waits
// for its turn, is downloaded, and is unpacked.
type offeredBlob struct {
	offer  wire.Offer
	stream uint8
	state  BlobState
	data   []byte
	err    error

	waiting, unpacking bool
	// part holds the bytes of an earlier, interrupted download, while the blob is waiting.
	part []byte
}

// A blobFetcher gets the blobs that the game asks for, one download at a time.
type blobFetcher struct {
	downloads *downloader
	store     *downloadStore
	jobs      *backgroundJobs

	offered []*offeredBlob
	// queue holds the blobs that are BlobFetching, in the order asked for. Only the first is downloaded.
	queue []*offeredBlob
	// lookUpMu has the store read one file at a time, as the file under a blob's hash may be far larger than offered.
	lookUpMu sync.Mutex
}

// receiveOffers stores the list of blobs, and reports whether the message was valid: a server may send it only once.
func (f *blobFetcher) receiveOffers(m *wire.Offers) bool {
	if f.offered != nil {
		return false
	}
	for i, offer := range m.Offers {
		f.offered = append(f.offered, &offeredBlob{offer: offer, stream: uint8(wire.MapStream + 1 + i)})
	}
	return true
}

func (f *blobFetcher) list() []Blob {
	var list []Blob
	for _, b := range f.offered {
		blob := Blob{Name: b.offer.Name, State: b.state, ReceivedBytes: len(b.part), TotalBytes: b.offer.StreamBytes, Data: b.data, Err: b.err}
		if b.state == BlobFetched || b.state == BlobFetching && b.unpacking {
			blob.ReceivedBytes = blob.TotalBytes
		} else if d := f.downloads.active(b.stream); d != nil {
			blob.ReceivedBytes = len(d.data)
			blob.Place = d.place
		}
		list = append(list, blob)
	}
	return list
}

// fetch queues a blob, and starts to look for it, or for a part of it, in the store.
func (f *blobFetcher) fetch(name string) error {
	i := slices.IndexFunc(f.offered, func(b *offeredBlob) bool { return b.offer.Name == name })
	if i < 0 {
		return fmt.Errorf("the server offers nothing called %q", name)
	}
	b := f.offered[i]
	if b.state == BlobFetching || b.state == BlobFetched {
		return nil
	}
	b.state = BlobFetching
	b.err = nil
	f.queue = append(f.queue, b)
	lastWrite := f.store.lastWrite
	f.jobs.start(func(context.Context) func(time.Duration) {
		f.lookUpMu.Lock()
		defer f.lookUpMu.Unlock()
		if file, ok := f.store.blobs.LoadBlob(b.offer.Hash); ok && len(file) == b.offer.FileBytes {
			return func(time.Duration) { f.finish(b, file, nil) }
		}
		lastWrite.wait()
		part := f.store.blobs.LoadPart(b.offer.Hash)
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

// downloadNext starts the download of the first blob in the queue, if it is waiting for that.
func (f *blobFetcher) downloadNext(now time.Duration, match sim.Tick) {
	if len(f.queue) == 0 || !f.queue[0].waiting {
		return
	}
	b := f.queue[0]
	f.downloads.start(now, match, b.stream, b.offer, b.part)
	b.waiting = false
	b.part = nil
}

// resumeLater queues again a download that a change of match has interrupted.
func (f *blobFetcher) resumeLater(d *download) {
	f.queue[0].waiting = true
	f.queue[0].part = d.data
}

// unpack starts to check and store a complete download.
func (f *blobFetcher) unpack(d *download) {
	b := f.queue[0]
	b.unpacking = true
	lastWrite := f.store.lastWrite
	f.jobs.start(func(context.Context) func(time.Duration) {
		lastWrite.wait()
		file, err := d.unpack(f.store.blobs)
		if err == nil {
			f.store.blobs.StoreBlob(d.offer.Hash, file)
		}
		return func(time.Duration) {
			b.unpacking = false
			if err != nil && d.resumed {
				b.waiting = true // the stored partial download may be corrupt, so download it all again
			} else {
				f.finish(b, file, err)
			}
		}
	})
}

func (f *blobFetcher) finish(b *offeredBlob, file []byte, err error) {
	f.queue = slices.DeleteFunc(f.queue, func(other *offeredBlob) bool { return other == b })
	b.state = BlobFetched
	b.data = file
	if err != nil {
		b.state = BlobFailed
		b.err = fmt.Errorf("the server's blob %q: %w", b.offer.Name, err)
	}
}

// failAll fails every blob that is being fetched.
func (f *blobFetcher) failAll(err error) {
	for _, b := range f.queue {
		b.part = nil
		b.state = BlobFailed
		b.err = err
	}
	f.queue = nil
}
