package client

import (
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// A download is a compressed file that is coming in: the scripts, the map, or a blob.
type download struct {
	match  sim.Tick
	stream uint8
	offer  wire.Offer
	// data is what has come so far. It is only appended to.
	data []byte
	// ackedBytes is how much has been acknowledged to the server, and storedBytes how much has been written to the
	// store.
	ackedBytes, storedBytes int
	// place is its position in the server's queue, or zero while it is being sent.
	place int
	// progressAt is when it started, was last acknowledged, or was last told to wait.
	progressAt time.Duration
	// resumed says that the start of data is from the store, and so may be damaged or another server's.
	resumed bool
}

// unpack returns the checked file of a complete download. If it is corrupt, the stored partial download is deleted.
func (d *download) unpack(store BlobStore) ([]byte, error) {
	file, err := wire.Unpack(d.offer.Hash, d.offer.FileBytes, d.data)
	if err != nil {
		store.StorePart(d.offer.Hash, 0, nil)
	}
	return file, err
}

// A downloader receives one download at a time, and stores it as it comes so that it can be resumed.
type downloader struct {
	outbox *outbox
	store  *downloadStore
	// current is nil between downloads.
	current *download
}

// start asks the server for a stream, resuming after the bytes in part.
func (l *downloader) start(now time.Duration, match sim.Tick, stream uint8, offer wire.Offer, part []byte) {
	if len(part) >= offer.StreamBytes {
		part = nil
	}
	l.current = &download{
		match: match, stream: stream, offer: offer, data: part,
		ackedBytes: len(part), storedBytes: len(part), progressAt: now, resumed: len(part) > 0,
	}
	l.outbox.send(&wire.StreamRequest{Match: match, Stream: stream, Start: true, ReceivedBytes: uint32(len(part))})
}

// active returns the download of a stream, or nil if that is not the one coming in.
func (l *downloader) active(stream uint8) *download {
	if l.current != nil && l.current.stream == stream {
		return l.current
	}
	return nil
}

// mapIdleTime returns how long the download of the map or the scripts has made no progress, or zero if there is none.
func (l *downloader) mapIdleTime(now time.Duration) time.Duration {
	if d := l.current; d != nil && !wire.IsBlobStream(d.stream) {
		return now - d.progressAt
	}
	return 0
}

// receiveWait handles the news that the download is queued, and reports whether the message was valid.
func (l *downloader) receiveWait(now time.Duration, m *wire.StreamWait) bool {
	if l.current == nil || m.Place == 0 {
		return false
	}
	l.current.place = int(m.Place)
	l.current.progressAt = now
	return true
}

// receiveFragment reports whether the fragment is the next one. With the last, it hands over the complete download.
func (l *downloader) receiveFragment(now time.Duration, m *wire.StreamFragment) (complete *download, ok bool) {
	d := l.current
	if d == nil || int(m.Offset) != len(d.data) || len(m.Data) == 0 || len(d.data)+len(m.Data) > d.offer.StreamBytes {
		return nil, false
	}
	d.data = append(d.data, m.Data...)
	d.place = 0
	if len(d.data) == d.offer.StreamBytes {
		l.current = nil
		return d, true
	}
	if len(d.data)-d.ackedBytes >= wire.StreamStepBytes {
		if l.store.lastWrite.done() { // a slow disk gets fewer and larger writes
			l.storeNewBytes(d)
		}
		d.ackedBytes = len(d.data)
		d.progressAt = now
		l.outbox.send(&wire.StreamRequest{Match: d.match, Stream: d.stream, ReceivedBytes: uint32(d.ackedBytes)})
	}
	return nil, true
}

// interrupt ends the current download, stores what has come, and returns it. It returns nil if there is none.
func (l *downloader) interrupt() *download {
	d := l.current
	l.current = nil
	if d != nil {
		l.storeNewBytes(d)
	}
	return d
}

func (l *downloader) storeNewBytes(d *download) {
	if len(d.data) > d.storedBytes {
		l.store.writePart(d.offer.Hash, d.storedBytes, slices.Clip(d.data[d.storedBytes:]))
		d.storedBytes = len(d.data)
	}
}
