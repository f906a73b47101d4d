// Package transport defines how bytes travel between a client and a server: sockets that carry datagrams, and
// hosts that make connections and channels out of them. It never looks into a payload.
//
// Nothing here reads a clock. Callers pass the time as now, which counts from any origin and never goes back,
// so the same code runs on a real socket and in virtual time.
//
// Its API is not stable: only other parts of Salient should import it.
package transport

import (
	"net/netip"
	"time"
)

// Size limits, in bytes.
const (
	// MaxDatagram is the most UDP payload that any datagram carries. With IPv6's headers it fits that
	// protocol's least MTU, 1,280.
	MaxDatagram = 1200
	// MaxUnreliable is the largest message that, once encrypted, still fits one datagram.
	MaxUnreliable = 1150
	// MaxReliable is the largest message on the other channels.
	MaxReliable = 16 << 10
	// MaxOverhead is the most that encryption adds to a message. A host that carries encrypted
	// messages allows this much on top of the two limits.
	MaxOverhead = 18
	// TrailerBytes is what an Authenticator adds to a datagram.
	TrailerBytes = 18
)

// A Socket carries datagrams, with no promise of delivery or order. No method blocks.
type Socket interface {
	// Receive copies the next waiting datagram into buf; ok is false when none waits.
	Receive(now time.Duration, buf []byte) (n int, from netip.AddrPort, ok bool)
	// Send does not keep data.
	Send(now time.Duration, to netip.AddrPort, data []byte)
	Close() error
}

// A Channel is one stream of messages within a connection. A loss on one channel does not delay the others.
type Channel uint8

// The channels of every connection.
const (
	// Unreliable messages may be lost or reordered, but arrive at most once.
	Unreliable Channel = iota
	// Reliable messages arrive once and in order.
	Reliable
	// Bulk is a second reliable channel, for downloads, so that they do not delay Reliable.
	Bulk

	// Channels is the number of channels.
	Channels = iota
)

// Limit returns the size of the channel's largest message, in bytes.
func (c Channel) Limit() int {
	if c == Unreliable {
		return MaxUnreliable
	}
	return MaxReliable
}

// A Peer identifies one connection. A host never reuses a value and never uses zero, so a message for a peer
// that has gone cannot reach a new one.
type Peer uint64

// ServerPeer is the one peer of a host that dialled.
const ServerPeer Peer = 1

// An EventKind says what happened to a peer.
type EventKind uint8

// A peer's events are one Connected, any number of Received and Moved, then one Disconnected. A
// dialled peer that never connects gives Disconnected alone.
const (
	Connected EventKind = iota + 1
	Received
	Disconnected
	// Moved tells a server that a client has migrated to a new, validated address.
	Moved
)

// A Cause says why a connection ended. The side that ends it tells the other, so both report the same.
type Cause uint8

// The causes of a Disconnected event.
const (
	// Closed means that one side ended the connection on purpose.
	Closed Cause = iota + 1
	// NoAnswer means that nothing answered at the dialled address.
	NoAnswer
	// TimedOut means that one side stopped hearing from the other.
	TimedOut
	// Overflowed means that one side left too much reliable data unacknowledged.
	Overflowed
	// BadHandshake means that the encryption handshake failed.
	BadHandshake
	// WrongKey means that the server's key is not the pinned one.
	WrongKey
	// Tampered means that a reliable message was altered in transit, which would leave a gap in its channel.
	Tampered
	// Stopped means that the server shut down.
	Stopped
	// Flooded means that the client sent more than the server allows.
	Flooded

	// Causes is one more than the highest Cause.
	Causes
)

// String describes the cause in words for a player.
func (c Cause) String() string {
	switch c {
	case Closed:
		return "connection closed"
	case NoAnswer:
		return "no answer"
	case TimedOut:
		return "connection timed out"
	case Overflowed:
		return "connection too slow to keep up"
	case BadHandshake:
		return "could not set up a secure connection"
	case WrongKey:
		return "the server's key is not the expected one"
	case Tampered:
		return "data was altered on its way"
	case Stopped:
		return "the server has shut down"
	case Flooded:
		return "sent more than the server allows"
	default:
		return "unknown cause"
	}
}

// An Event is one thing that happened to one peer.
type Event struct {
	Kind    EventKind
	Channel Channel // Received only
	Cause   Cause   // Disconnected only
	// Duplicate is set by the host below the encryption, for an unreliable message that may be a network
	// duplicate. Only the encryption layer can tell for sure.
	Duplicate bool
	// ResentBytes is set for Received only: how much has been resent to the peer since its last message, with headers.
	ResentBytes uint16
	Peer        Peer
	Data        []byte         // Received only
	Waited      time.Duration  // Received only: how long before the Poll it arrived, if the socket knows
	Addr        netip.AddrPort // Connected and Moved only: where the peer is
	// RoundTrip is set for Received only. It is smoothed, from the transport's own acknowledgements,
	// and zero until one has come.
	RoundTrip time.Duration
	// Handshake is set for Connected only, by a host that encrypts.
	Handshake *Handshake
}

// A Handshake is what both ends of an encrypted connection agreed on. It never changes.
type Handshake struct {
	// Hash is unique to the connection. A proof that includes it is worthless on any other.
	Hash [32]byte
	// ServerKey is the public key whose private half the server proved that it holds.
	ServerKey [32]byte
}

// A Sender is the outgoing half of a Host: all that a session needs. Calls for a peer that has
// gone do nothing, and neither does a Send before Connected.
type Sender interface {
	// Send queues a copy of data. Exceeding the channel's size limit is a bug, and panics.
	Send(peer Peer, channel Channel, data []byte)
	// Disconnect ends a connection once its queued reliable messages have arrived, or after a
	// bounded wait. A Disconnected event follows, and no more Received.
	Disconnect(peer Peer)
}

// A Host keeps connections over one Socket, for one goroutine. No method blocks.
type Host interface {
	Sender
	// Poll reads the socket, and ends connections that have timed out. The events and their data
	// are valid until the next Poll.
	Poll(now time.Duration) []Event
	// Flush writes what is queued to the socket, with the acknowledgements and resends that are due.
	Flush(now time.Duration)
	// Abort ends a connection without waiting for what is queued, and tells the other side the cause.
	// A Disconnected event with that cause follows, and no more Received.
	Abort(peer Peer, cause Cause)
	Counters() Counters
	// Close frees the host and closes its socket. A server's peers are told Stopped, and a client's Closed.
	Close() error
}

// Counters are a host's totals since it was made.
type Counters struct {
	// BytesSent and BytesReceived include the IP and UDP headers.
	BytesSent, BytesReceived         uint64
	DatagramsSent, DatagramsReceived uint64
	// Rejected counts datagrams and messages dropped as malformed, forged or replayed.
	Rejected uint64
}
