// Package secure owns encryption: it wraps a transport.Host so that every message is encrypted and
// authenticated, after a Noise NX handshake. The handshake authenticates the server only; the layers above
// identify clients. It knows nothing of what the messages hold.
//
// Its API is not stable: only other parts of Salient should import it.
package secure

import (
	"fmt"
	"io"
	"net/netip"
	"slices"
	"time"

	"github.com/flynn/noise"

	"github.com/salient-net/salient/core/transport"
)

type connection struct {
	peer    transport.Peer
	addr    netip.AddrPort
	stage   stage
	leaving bool // Disconnect or Abort has been called
	began   time.Duration

	handshake *noise.HandshakeState // client only, until the connection is established
	hello     [keyBytes]byte        // server only, until it replies
	agreed    *transport.Handshake  // set once there are keys

	in  opener
	out sealer
}

// An Inner is the unencrypted host that a Host wraps.
type Inner interface {
	transport.Host
	// Authenticate gives it the means to authenticate a connection's datagrams, once there are keys.
	Authenticate(peer transport.Peer, with transport.Authenticator)
}

// A Listener is a server's Inner. It needs the handshake to tell it which addresses are real, so that it
// cannot be made to flood a spoofed one.
type Listener interface {
	Inner
	// RequireAddressValidation limits what is sent to each peer to a multiple of what came from it.
	// MarkAddressValidated lifts the limit for one peer.
	RequireAddressValidation()
	MarkAddressValidated(peer transport.Peer)
}

// A Host is an encrypted transport.Host. It reports Connected once the handshake is done. A server
// reports nothing at all of a peer that never gets that far.
type Host struct {
	inner    Inner
	random   io.Reader
	isClient bool
	listener Listener   // server only: the same host as inner
	key      Key        // server only
	pinned   *PublicKey // client only
	// dialling is true until a client's inner host has connected, or failed to.
	dialling bool

	// Never iterate over connections: a map's random order would make runs unrepeatable.
	connections map[transport.Peer]*connection
	pending     []*connection // handshakes, oldest first
	rejected    uint64

	events []transport.Event
	opened []byte // the data of events
	sealed []byte
}

// Server encrypts a listening host, and takes over closing it. The inner host must allow
// transport.MaxOverhead on top of the size limits. Outside tests, random is crypto/rand.Reader.
// The zero Key is a bug, and panics.
func Server(inner Listener, key Key, random io.Reader) *Host {
	if key.pair.Private == nil {
		panic("secure: the server needs a key from GenerateKey or ParseKey")
	}
	inner.RequireAddressValidation()
	return &Host{inner: inner, listener: inner, random: random, key: key, connections: map[transport.Peer]*connection{}}
}

// Client encrypts a host that has dialled. If the server's key is not the pinned one, the connection ends
// with transport.WrongKey. A nil pinned accepts any key, which stops eavesdroppers but not a man in the middle.
func Client(inner Inner, pinned *PublicKey, random io.Reader) *Host {
	h := &Host{inner: inner, random: random, isClient: true, dialling: true, connections: map[transport.Peer]*connection{}}
	if pinned != nil {
		h.pinned = new(*pinned)
	}
	return h
}

// Send implements transport.Sender.
func (h *Host) Send(peer transport.Peer, channel transport.Channel, data []byte) {
	if channel >= transport.Channels || len(data) > channel.Limit() {
		panic(fmt.Sprintf("secure: channel %d cannot carry %d bytes", channel, len(data)))
	}
	c := h.connections[peer]
	if c == nil || c.stage != established || c.leaving {
		return
	}
	h.sealed = c.out.seal(h.sealed[:0], channel, data)
	h.inner.Send(peer, channel, h.sealed)
}

// Disconnect implements transport.Sender.
func (h *Host) Disconnect(peer transport.Peer) {
	if c := h.connections[peer]; c != nil {
		c.leaving = true
	}
	h.inner.Disconnect(peer)
}

// Abort implements transport.Host.
func (h *Host) Abort(peer transport.Peer, cause transport.Cause) {
	if c := h.connections[peer]; c != nil {
		c.leaving = true
	}
	h.inner.Abort(peer, cause)
}

// Poll implements transport.Host.
func (h *Host) Poll(now time.Duration) []transport.Event {
	events := h.inner.Poll(now)
	total := 0
	for i := range events {
		total += len(events[i].Data)
	}
	h.events = h.events[:0]
	h.opened = slices.Grow(h.opened[:0], total)

	for i := range events {
		event := &events[i]
		c := h.connections[event.Peer]
		switch {
		case event.Kind == transport.Connected:
			h.begin(now, event.Peer, event.Addr)
		case c == nil:
			if h.dialling && event.Kind == transport.Disconnected {
				h.events = append(h.events, *event)
			}
		case event.Kind == transport.Received:
			h.receive(c, event)
		case event.Kind == transport.Moved:
			h.move(c, event)
		case event.Cause == transport.Closed && c.stage != established && !c.leaving:
			h.end(c, transport.BadHandshake)
		default:
			h.end(c, event.Cause)
		}
		h.dialling = false
	}
	h.advanceHandshakes(now)
	return h.events
}

// Flush implements transport.Host.
func (h *Host) Flush(now time.Duration) { h.inner.Flush(now) }

// Counters implements transport.Host.
func (h *Host) Counters() transport.Counters {
	counters := h.inner.Counters()
	counters.Rejected += h.rejected
	return counters
}

// Close implements transport.Host.
func (h *Host) Close() error {
	clear(h.connections)
	h.pending = nil
	return h.inner.Close()
}

func (h *Host) receive(c *connection, event *transport.Event) {
	channel, sealed := event.Channel, event.Data
	if c.leaving {
		return
	}
	if c.stage != established && c.stage != awaitingConfirm {
		h.receiveHandshake(c, channel, sealed)
		return
	}
	isConfirm := !h.isClient && channel == transport.Reliable && c.in.next[channel] == 0
	start := len(h.opened)
	var result verdict
	h.opened, result = c.in.open(h.opened, channel, sealed)
	switch result {
	case forged:
		h.rejected++
	case repeated:
		if !event.Duplicate {
			h.rejected++
		}
	case afterGap:
		h.abort(c, transport.Tampered)
	case genuine:
		// A message on another channel may overtake the confirmation, and equally proves that the client has the keys.
		if c.stage == awaitingConfirm {
			h.listener.MarkAddressValidated(c.peer)
			h.establish(c)
		}
		if !isConfirm {
			h.events = append(h.events, *event)
			opened := &h.events[len(h.events)-1]
			opened.Data = slices.Clip(h.opened[start:])
			opened.Duplicate = false
		}
	}
}

func (h *Host) move(c *connection, event *transport.Event) {
	c.addr = event.Addr
	if c.stage == established {
		h.events = append(h.events, *event)
	}
}

// abort ends a connection, and reports that in the current Poll.
func (h *Host) abort(c *connection, cause transport.Cause) {
	h.inner.Abort(c.peer, cause)
	h.end(c, cause)
}

func (h *Host) end(c *connection, cause transport.Cause) {
	if h.isClient || c.stage == established {
		h.events = append(h.events, transport.Event{Kind: transport.Disconnected, Peer: c.peer, Cause: cause})
	}
	c.stage = ended
	delete(h.connections, c.peer)
}
