package gate

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/transport"
)

const (
	// A record is one event in a ring. Its header has the peer, the time, the payload's length, the kind, the
	// channel, the cause, the round trip in milliseconds and the resent bytes. Its payload is a message, an address, or
	// a new connection's handshake and address.
	recordHeaderBytes = 8 + 8 + 2 + 3 + 2 + 2
	maxRecordBytes    = recordHeaderBytes + transport.MaxReliable
	minRingBytes      = 4 * maxRecordBytes
)

// A ring is a bounded lock-free queue with one producer and one consumer. Its records are contiguous, so a
// tick's traffic touches little memory and allocates none.
type ring struct {
	// size is a power of two. bytes is longer, so that a record which starts near the end need not wrap.
	size  uint64
	bytes []byte
	// The padding keeps the two sides' counters on separate cache lines.
	_       [64]byte
	written atomic.Uint64
	_       [56]byte
	read    atomic.Uint64
	_       [56]byte
}

func newRing(leastBytes int) *ring {
	size := uint64(1) << bits.Len(uint(max(leastBytes, minRingBytes)-1))
	return &ring{size: size, bytes: make([]byte, size+maxRecordBytes)}
}

// push copies an event in, and reports false if there is no room.
func (r *ring) push(at time.Duration, event *transport.Event) bool {
	payload := event.Data
	switch event.Kind {
	case transport.Connected:
		payload = packConnected(event)
	case transport.Moved:
		payload, _ = event.Addr.MarshalBinary() // never fails
	default:
	}
	if len(payload) > transport.MaxReliable {
		panic("gate: a message is over the limit of every channel")
	}
	written := r.written.Load()
	length := uint64(recordHeaderBytes + len(payload))
	if written+length-r.read.Load() > r.size {
		return false
	}
	record := r.bytes[written&(r.size-1):][:length]
	binary.NativeEndian.PutUint64(record, uint64(event.Peer))
	binary.NativeEndian.PutUint64(record[8:], uint64(at))
	binary.NativeEndian.PutUint16(record[16:], uint16(len(payload)))
	record[18] = byte(event.Kind)
	record[19] = byte(event.Channel)
	record[20] = byte(event.Cause)
	binary.NativeEndian.PutUint16(record[21:], uint16(event.RoundTrip.Milliseconds()))
	binary.NativeEndian.PutUint16(record[23:], event.ResentBytes)
	copy(record[recordHeaderBytes:], payload)
	r.written.Store(written + length)
	return true
}

// drain passes on the events that were queued when it began, so a busy producer cannot keep it running. An
// event's data is valid only during the call to take.
func (r *ring) drain(take func(at time.Duration, event transport.Event)) {
	read, end := r.read.Load(), r.written.Load()
	for read < end {
		record := r.bytes[read&(r.size-1):]
		length := recordHeaderBytes + int(binary.NativeEndian.Uint16(record[16:]))
		event := transport.Event{
			Peer: transport.Peer(binary.NativeEndian.Uint64(record)), Data: record[recordHeaderBytes:length:length],
			Kind: transport.EventKind(record[18]), Channel: transport.Channel(record[19]), Cause: transport.Cause(record[20]),
			RoundTrip:   time.Duration(binary.NativeEndian.Uint16(record[21:])) * time.Millisecond,
			ResentBytes: binary.NativeEndian.Uint16(record[23:]),
		}
		switch event.Kind {
		case transport.Connected:
			unpackConnected(&event)
		case transport.Moved:
			_ = event.Addr.UnmarshalBinary(event.Data) // cannot fail: push wrote it
			event.Data = nil
		default:
		}
		take(time.Duration(binary.NativeEndian.Uint64(record[8:])), event)
		read += uint64(length)
	}
	r.read.Store(read)
}

func packConnected(event *transport.Event) []byte {
	payload, _ := binary.Append(nil, binary.NativeEndian, cmp.Or(event.Handshake, &transport.Handshake{})) // never fails
	payload, _ = event.Addr.AppendBinary(payload)                                                          // never fails
	return payload
}

// unpackConnected moves what packConnected wrote from the event's Data to its other fields.
func unpackConnected(event *transport.Event) {
	event.Handshake = &transport.Handshake{}
	n, _ := binary.Decode(event.Data, binary.NativeEndian, event.Handshake)
	_ = event.Addr.UnmarshalBinary(event.Data[n:])
	event.Data = nil
}
