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
	// A parcel is the peer, the time, the payload's length, the kind, the channel, the cause and the round
	// trip in milliseconds, and then the payload: a message, an address, or a newcomer's handshake and address.
	parcelHeaderBytes = 8 + 8 + 2 + 3 + 2
	maxParcelBytes    = parcelHeaderBytes + transport.MaxReliable
	minRingBytes      = 4 * maxParcelBytes
)

// A ring is a bounded lock-free queue from one goroutine to one other. Its parcels lie end to end, so
// that a tick's traffic touches little memory and allocates none.
type ring struct {
	// size is a power of two. A parcel that starts near it runs on into the spare room beyond.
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
	return &ring{size: size, bytes: make([]byte, size+maxParcelBytes)}
}

// push copies an event in, and reports false if there is no room.
func (r *ring) push(at time.Duration, event *transport.Event) bool {
	payload := event.Data
	switch event.Kind {
	case transport.Connected:
		payload = packNewcomer(event)
	case transport.Moved:
		payload, _ = event.Addr.MarshalBinary() // never fails
	default:
	}
	if len(payload) > transport.MaxReliable {
		panic("gate: a message is over the limit of every channel")
	}
	written := r.written.Load()
	length := uint64(parcelHeaderBytes + len(payload))
	if written+length-r.read.Load() > r.size {
		return false
	}
	parcel := r.bytes[written&(r.size-1):][:length]
	binary.NativeEndian.PutUint64(parcel, uint64(event.Peer))
	binary.NativeEndian.PutUint64(parcel[8:], uint64(at))
	binary.NativeEndian.PutUint16(parcel[16:], uint16(len(payload)))
	parcel[18] = byte(event.Kind)
	parcel[19] = byte(event.Channel)
	parcel[20] = byte(event.Cause)
	binary.NativeEndian.PutUint16(parcel[21:], uint16(event.RoundTrip.Milliseconds()))
	copy(parcel[parcelHeaderBytes:], payload)
	r.written.Store(written + length)
	return true
}

// drain takes what was there when it began, so a busy producer cannot hold it. An event's data is
// valid during the call that gets it.
func (r *ring) drain(take func(at time.Duration, event transport.Event)) {
	read, end := r.read.Load(), r.written.Load()
	for read < end {
		parcel := r.bytes[read&(r.size-1):]
		length := parcelHeaderBytes + int(binary.NativeEndian.Uint16(parcel[16:]))
		event := transport.Event{
			Peer: transport.Peer(binary.NativeEndian.Uint64(parcel)), Data: parcel[parcelHeaderBytes:length:length],
			Kind: transport.EventKind(parcel[18]), Channel: transport.Channel(parcel[19]), Cause: transport.Cause(parcel[20]),
			RoundTrip: time.Duration(binary.NativeEndian.Uint16(parcel[21:])) * time.Millisecond,
		}
		switch event.Kind {
		case transport.Connected:
			unpackNewcomer(&event)
		case transport.Moved:
			_ = event.Addr.UnmarshalBinary(event.Data) // push wrote it
			event.Data = nil
		default:
		}
		take(time.Duration(binary.NativeEndian.Uint64(parcel[8:])), event)
		read += uint64(length)
	}
	r.read.Store(read)
}

func packNewcomer(event *transport.Event) []byte {
	payload, _ := binary.Append(nil, binary.NativeEndian, cmp.Or(event.Handshake, &transport.Handshake{})) // never fails
	payload, _ = event.Addr.AppendBinary(payload)                                                          // nor does this
	return payload
}

// unpackNewcomer moves what packNewcomer wrote from the event's Data to its other fields.
func unpackNewcomer(event *transport.Event) {
	event.Handshake = &transport.Handshake{}
	n, _ := binary.Decode(event.Data, binary.NativeEndian, event.Handshake)
	_ = event.Addr.UnmarshalBinary(event.Data[n:])
	event.Data = nil
}
