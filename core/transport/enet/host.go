//go:build cgo

package enet

/*
#cgo CFLAGS: -std=gnu11 -Wall -fno-strict-aliasing -I${SRCDIR}/../../../.deps/enet/include
#cgo LDFLAGS: -L${SRCDIR}/../../../.deps/enet/lib
#cgo linux,amd64 LDFLAGS: -lenet-linux-amd64
#cgo linux,arm64 LDFLAGS: -lenet-linux-arm64
#cgo darwin,amd64 LDFLAGS: -lenet-darwin-amd64
#cgo darwin,arm64 LDFLAGS: -lenet-darwin-arm64
#cgo windows,amd64 LDFLAGS: -lenet-windows-amd64 -lws2_32
#cgo noescape bridge_run
#cgo nocallback bridge_run
#include "bridge.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"math"
	"net/netip"
	"time"
	"unsafe"

	"github.com/salient-net/salient/core/transport"
)

const (
	// maxDatagramsPerPoll keeps a flood from blocking Poll for ever. It is half a second of a full server's
	// traffic; the rest waits in the socket.
	maxDatagramsPerPoll = 4096
	// maxCommandBytes is how much Send buffers before it passes the messages to ENet, which applies the
	// limits of each peer.
	maxCommandBytes = 256 << 10
)

// Each line compiles only if C and Go agree on the value.
var (
	_ [recordBytes]byte                                     = [C.sizeof_bridge_record]byte{}
	_ [pathBytes]byte                                       = [C.sizeof_bridge_path]byte{}
	_ [transport.MaxDatagram]byte                           = [C.MAX_DATAGRAM_BYTES]byte{}
	_ [transport.MaxUnreliable + transport.MaxOverhead]byte = [C.MAX_UNRELIABLE_BYTES]byte{}
	_ [transport.MaxReliable + transport.MaxOverhead]byte   = [C.MAX_RELIABLE_BYTES]byte{}
	_ [transport.Bulk][transport.Channels]byte              = [C.CHANNEL_BULK][C.CHANNEL_COUNT]byte{}
	_ [transport.Disconnected][transport.Flooded]byte       = [C.EVENT_DISCONNECTED][C.CAUSE_FLOODED]byte{}
	_ [transport.TrailerBytes]byte                          = [C.TRAILER_BYTES]byte{}
	_ [shortCommand]byte                                    = [C.SHORT_COMMAND]byte{}
)

// A Host is a transport.Host. Its size limits are transport.MaxOverhead above the channels' own.
type Host struct {
	socket    transport.BatchSocket
	bridge    *C.bridge // nil once the host is closed
	output    *C.bridge_output
	counters  transport.Counters
	listening bool
	// connections is indexed like ENet's array of peers.
	connections []connection
	paths       pathCodec

	// ENet's clock counts from origin, the time of the first call.
	started     bool
	origin, now time.Duration
	// receivedAt is when the last datagram was read.
	receivedAt time.Duration

	commands, datagrams []byte // batches waiting to be passed to ENet
	// eventData is a copy of the last batch of events, so that no event points into C's memory.
	eventData []byte
	events    []transport.Event
	outgoing  []transport.Datagram
	// written holds the data of those outgoing datagrams that are not in C's memory.
	written []byte
	// The buffer is one byte over the limit, so that an oversized datagram can be detected.
	scratch [transport.MaxDatagram + 1]byte
}

// Listen accepts up to maxPeers connections on socket, which it owns if it succeeds. A full host
// ignores newcomers, so leave spare slots from which to tell them why they cannot play. The same
// seed and the same input give the same datagrams.
func Listen(socket transport.Socket, maxPeers int, seed uint32) (*Host, error) {
	if maxPeers < 1 || maxPeers > MaxPeers {
		return nil, fmt.Errorf("cannot listen for %d peers: use 1 to %d", maxPeers, MaxPeers)
	}
	return newHost(socket, maxPeers, netip.AddrPort{}, seed)
}

// Dial connects to server over socket, which it owns if it succeeds. The outcome is an event for
// transport.ServerPeer. The seed tells this connection from an earlier one at the same address, so
// outside tests it should be random.
func Dial(socket transport.Socket, server netip.AddrPort, seed uint32) (*Host, error) {
	if !server.IsValid() || server.Port() == 0 {
		return nil, fmt.Errorf("cannot connect to %v: ENet needs an address and a port", server)
	}
	return newHost(socket, 1, server, seed)
}

// newHost listens if server is the zero value.
func newHost(socket transport.Socket, peers int, server netip.AddrPort, seed uint32) (*Host, error) {
	h := &Host{socket: transport.Batched(socket), listening: !server.IsValid(), connections: make([]connection, peers)}
	var dialled *C.bridge_path
	if !h.listening {
		dialled = new(C.bridge_path)
		*(*[pathBytes]byte)(unsafe.Pointer(dialled)) = [pathBytes]byte(h.paths.pack(path{remote: server}, false))
	}
	h.bridge = C.bridge_new(C.size_t(peers), dialled, C.uint32_t(seed))
	if h.bridge == nil {
		return nil, errors.New("out of memory for an ENet host")
	}
	h.output = C.bridge_output_of(h.bridge)
	return h, nil
}

// Send implements transport.Sender.
func (h *Host) Send(peer transport.Peer, channel transport.Channel, data []byte) {
	if channel >= transport.Channels || len(data) > channel.Limit()+transport.MaxOverhead {
		panic(fmt.Sprintf("enet: channel %d cannot carry %d bytes", channel, len(data)))
	}
	h.queue(record{peer: uint64(peer), kind: C.COMMAND_SEND, detail: uint8(channel), payload: data})
}

// Disconnect implements transport.Sender.
func (h *Host) Disconnect(peer transport.Peer) {
	h.queue(record{peer: uint64(peer), kind: C.COMMAND_DISCONNECT})
}

// Abort implements transport.Host.
func (h *Host) Abort(peer transport.Peer, cause transport.Cause) {
	h.queue(record{peer: uint64(peer), kind: C.COMMAND_ABORT, detail: uint8(cause)})
}

// Authenticate turns on trailers for a connection. They are enforced from the first valid one that the peer
// sends. From then on nobody else can end or stall the connection, and a client may change its address.
func (h *Host) Authenticate(peer transport.Peer, with transport.Authenticator) {
	if c := h.connectionOf(peer); c.peer == peer {
		c.authenticator = with
		h.queue(record{peer: uint64(peer), kind: C.COMMAND_KEYED})
	}
}

func (h *Host) connectionOf(peer transport.Peer) *connection {
	return &h.connections[peer&(1<<C.SLOT_BITS-1)-1]
}

// RequireAddressValidation turns on the anti-amplification limit. Until MarkAddressValidated is called for a
// peer, its address may be spoofed, so it is sent at most twice the bytes that came from it. The rest is dropped.
func (h *Host) RequireAddressValidation() { h.queue(record{kind: C.COMMAND_REQUIRE_VALIDATION}) }

// MarkAddressValidated lifts the anti-amplification limit for a peer that has proved that it receives at its address.
func (h *Host) MarkAddressValidated(peer transport.Peer) {
	h.queue(record{peer: uint64(peer), kind: C.COMMAND_VALIDATED})
}

func (h *Host) queue(command record) {
	if h.bridge == nil {
		return
	}
	h.commands = appendRecord(h.commands, command, nil)
	if len(h.commands) >= maxCommandBytes {
		h.run(C.STEP_QUEUE)
	}
}

// Poll implements transport.Host.
func (h *Host) Poll(now time.Duration) []transport.Event {
	if h.bridge == nil {
		return nil
	}
	h.setTime(now)
	h.events = h.events[:0]
	h.readSocket()
	h.run(C.STEP_POLL)

	h.eventData = append(h.eventData[:0], take(&h.output.events)...)
	for batch := h.eventData; len(batch) > 0; {
		var r record
		r, batch = nextRecord(batch)
		event := transport.Event{Kind: transport.EventKind(r.kind), Peer: transport.Peer(r.peer)}
		if r.kind == C.EVENT_DUPLICATE {
			event.Kind = transport.Received
			event.Duplicate = true
		}
		switch event.Kind {
		case transport.Connected:
			via := h.paths.unpack(r.payload)
			event.Addr = via.remote
			*h.connectionOf(event.Peer) = connection{peer: event.Peer, firstAddr: event.Addr, path: via}
		case transport.Received:
			event.Channel = transport.Channel(r.detail)
			event.Data = r.payload
			event.Waited = time.Duration(r.waitedUs) * time.Microsecond
			event.RoundTrip = time.Duration(r.roundTripMs) * time.Millisecond
			event.ResentBytes = r.resentBytes
		default:
			event.Cause = transport.Cause(r.detail)
			h.connectionOf(event.Peer).peer = 0
		}
		h.events = append(h.events, event)
	}
	return h.events
}

// Flush implements transport.Host.
func (h *Host) Flush(now time.Duration) {
	if h.bridge == nil {
		return
	}
	h.setTime(now)
	h.run(C.STEP_FLUSH)
}

// Counters implements transport.Host.
func (h *Host) Counters() transport.Counters { return h.counters }

// Close sends what is queued and a disconnect to each peer, without waiting. Then it frees the host and
// closes its socket. Later calls to any method do nothing.
func (h *Host) Close() error {
	if h.bridge == nil {
		return nil
	}
	h.run(C.STEP_CLOSE)
	C.bridge_free(h.bridge)
	h.bridge = nil
	h.output = nil
	return h.socket.Close()
}

func (h *Host) setTime(now time.Duration) {
	if !h.started {
		h.started = true
		h.origin = now
		h.now = now
	}
	h.now = max(h.now, now)
}

func (h *Host) readSocket() {
	for range maxDatagramsPerPoll {
		n, from, ok := h.socket.Receive(h.now, h.scratch[:])
		if !ok {
			return
		}
		h.receivedAt = h.now
		h.counters.DatagramsReceived++
		h.counters.BytesReceived += uint64(n + transport.HeaderBytes(from.Addr()))
		via := path{remote: netip.AddrPortFrom(from.Addr().Unmap(), from.Port()), local: h.socket.LocalIP()}
		r := record{kind: C.DATAGRAM_PLAIN, payload: h.scratch[:n]}
		first := path{remote: h.firstAddress(via.remote, r.payload), local: via.local}
		if hasTrailer(r.payload) {
			r.kind = C.DATAGRAM_AUTHENTIC
			r.payload = h.receiveAuthenticated(via, r.payload)
			if r.payload == nil {
				continue
			}
		}
		r.waitedUs = uint32(min(h.socket.Waited().Microseconds(), math.MaxUint32))
		h.datagrams = appendRecord(h.datagrams, r, h.paths.pack(first, isRequest(r.payload)))
	}
}

// run is the only call into C while the host runs. It passes the pending commands and datagrams to ENet, and
// sends the datagrams that ENet produces.
func (h *Host) run(step C.int) {
	nowMs := uint32((h.now-h.origin)/time.Millisecond) + 1
	C.bridge_run(h.bridge, step, C.uint32_t(nowMs),
		(*C.uint8_t)(unsafe.SliceData(h.commands)), C.size_t(len(h.commands)),
		(*C.uint8_t)(unsafe.SliceData(h.datagrams)), C.size_t(len(h.datagrams)))
	h.commands = h.commands[:0]
	h.datagrams = h.datagrams[:0]
	h.counters.Rejected += uint64(h.output.rejected)
	h.output.rejected = 0

	for batch := take(&h.output.datagrams); len(batch) > 0; {
		var r record
		r, batch = nextRecord(batch)
		if r.kind == C.DATAGRAM_PLAIN {
			h.send(h.paths.unpack(r.payload), r.payload[pathBytes:])
		} else {
			h.sendKeyed(&h.connections[r.slot], r.payload, r.kind == C.DATAGRAM_AUTHENTIC)
		}
	}
	if step == C.STEP_FLUSH && !h.listening {
		h.keepAlive(&h.connections[0])
	}
	if len(h.outgoing) > 0 {
		h.socket.SendBatch(h.now, h.outgoing)
		clear(h.outgoing) // it points into C's memory, which may be freed
		h.outgoing = h.outgoing[:0]
		h.written = h.written[:0]
	}
}

// send queues a datagram, which run then writes to the socket.
func (h *Host) send(via path, datagram []byte) {
	h.counters.DatagramsSent++
	h.counters.BytesSent += uint64(len(datagram) + transport.HeaderBytes(via.remote.Addr()))
	h.outgoing = append(h.outgoing, transport.Datagram{From: via.local, To: via.remote, Data: datagram})
}

// take empties a batch, and returns what it held, valid until the next call into C.
func take(batch *C.bridge_batch) []byte {
	held := unsafe.Slice((*byte)(batch.data), batch.length)
	batch.length = 0
	return held
}
