//go:build cgo

package enet

import (
	"encoding/binary"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/transport"
)

// This file sits between the socket and the C code. It adds and checks the trailers that authenticate
// datagrams, and handles connection migration: a client may move to a new address, while the C code keeps
// knowing it by its first.

const (
	// The first 16 bits of a datagram are ENet's header: flags, a session number, and the receiver's slot.
	// trailerFlag reuses ENet's flag for compression, which we never turn on. With timeFlag the header is longer.
	headerBytes = 2
	timeFlag    = 0x8000
	trailerFlag = 0x4000
	slotMask    = 0x0fff

	// A probe validates a path. It is a header, a command number that ENet does not use, and a token. A
	// server sends one to a client's new address, and the client echoes it. A probe with a zero token is a
	// client's keep-alive.
	probeCommand = 0
	probeBytes   = headerBytes + 1 + 8

	// keepAliveInterval is the longest that an idle client's new address goes unnoticed, unless a datagram
	// is lost. It costs such a client 2.3 kbps.
	keepAliveInterval = 200 * time.Millisecond
	// A server can follow a client to a new address only by a datagram with a trailer, but a trailer on every
	// input would cost 8.6 kbps. So one input in each trailerInterval gets one, and all do once the server
	// has been silent for longer than the gap between two snapshots.
	trailerInterval = 100 * time.Millisecond
	silenceLimit    = 75 * time.Millisecond
)

// A connection is Go's state for one of ENet's peer slots. It is kept after the connection ends, so that the
// disconnect can be resent.
type connection struct {
	peer transport.Peer // zero once the connection has ended
	path path
	// firstAddr is the address by which the C code knows the connection.
	firstAddr netip.AddrPort
	// authenticator is nil until there are keys.
	authenticator transport.Authenticator
	// peerSendsTrailers is set once a valid trailer has arrived. Until then only probes get one, so that a
	// peer of another version can still read why it is refused.
	peerSendsTrailers bool
	// newest is the highest trailer counter received on path.
	newest     uint64
	remoteSlot uint16
	// trailerSentAt is when a client last sent a datagram that lets the server detect a new address.
	trailerSentAt time.Duration
	// announced is set once a client has sent its first keep-alive.
	announced bool
}

func hasTrailer(datagram []byte) bool {
	return len(datagram) > headerBytes+transport.TrailerBytes && binary.BigEndian.Uint16(datagram)&trailerFlag != 0
}

// isRequest reports whether a datagram is addressed to no slot, as a request to connect is.
func isRequest(datagram []byte) bool {
	return len(datagram) >= headerBytes && binary.BigEndian.Uint16(datagram)&slotMask == slotMask
}

// firstAddress returns the address by which the C code knows the sender of a datagram that has no trailer.
func (h *Host) firstAddress(from netip.AddrPort, datagram []byte) netip.AddrPort {
	if len(datagram) < headerBytes {
		return from
	}
	slot := int(binary.BigEndian.Uint16(datagram) & slotMask)
	if slot < len(h.connections) && h.connections[slot].peer != 0 && h.connections[slot].path.remote == from {
		return h.connections[slot].firstAddr
	}
	return from
}

// receiveAuthenticated verifies a datagram's trailer, and handles probes and migration. It returns the
// datagram to pass to ENet, without the trailer, or nil.
func (h *Host) receiveAuthenticated(via path, datagram []byte) []byte {
	header := binary.BigEndian.Uint16(datagram)
	slot := int(header & slotMask)
	if slot >= len(h.connections) || len(datagram) > transport.MaxDatagram {
		h.counters.Rejected++
		return nil
	}
	c := &h.connections[slot]
	if c.authenticator == nil {
		return nil
	}
	counter, verdict := c.authenticator.Verify(datagram)
	if verdict != transport.Genuine {
		// A datagram from another address may be a late one for the slot's previous connection, so it is not counted.
		if verdict == transport.Forged && via.remote == c.path.remote {
			h.counters.Rejected++
		}
		return nil
	}
	c.peerSendsTrailers = true
	datagram = datagram[:len(datagram)-transport.TrailerBytes]
	token, isProbe := readProbe(datagram)
	switch {
	case !h.listening:
		if isProbe {
			h.sendProbe(c, c.path, token)
		}
	case via == c.path:
		c.newest = max(c.newest, counter)
	case counter < c.newest: // it arrived out of order, so it says nothing of where the client is now
	case isProbe && token == c.authenticator.PathToken(via.remote):
		c.newest = counter
		h.migrate(c, via)
	case len(datagram) >= probeBytes:
		// A client can spoof its address, and an eavesdropper can race a copy ahead of the original. So until
		// it answers, a new address gets only this probe, which is no larger than what came from it.
		h.sendProbe(c, via, c.authenticator.PathToken(via.remote))
	}
	if isProbe {
		return nil
	}
	binary.BigEndian.PutUint16(datagram, header&^trailerFlag)
	return datagram
}

func (h *Host) migrate(c *connection, to path) {
	if c.peer != 0 && to.remote != c.path.remote {
		h.events = append(h.events, transport.Event{Kind: transport.Moved, Peer: c.peer, Addr: to.remote})
	}
	c.path = to
}

// sendKeyed sends one of ENet's datagrams on a connection that has keys, with a trailer if it needs one.
func (h *Host) sendKeyed(c *connection, datagram []byte, needsTrailer bool) {
	c.remoteSlot = binary.BigEndian.Uint16(datagram) & slotMask
	if c.peerSendsTrailers && !needsTrailer {
		datagram = shorten(datagram)
	}
	mayHaveMoved := !h.listening && (h.now-c.trailerSentAt >= trailerInterval || h.now-h.receivedAt > silenceLimit)
	if c.peerSendsTrailers && (needsTrailer || mayHaveMoved) {
		h.sendAuthenticated(c, c.path, datagram)
	} else {
		h.send(c.path, datagram)
	}
}

func (h *Host) sendAuthenticated(c *connection, via path, datagram []byte) {
	start := len(h.written)
	h.written = append(h.written, datagram...)
	binary.BigEndian.PutUint16(h.written[start:], binary.BigEndian.Uint16(datagram)|trailerFlag)
	h.written = c.authenticator.Trailer(h.written, h.written[start:])
	h.send(via, h.written[start:])
	if len(datagram) >= probeBytes { // a shorter one from a new address gets no probe
		c.trailerSentAt = h.now
	}
}

func (h *Host) keepAlive(c *connection) {
	if c.peer != 0 && c.authenticator != nil && (!c.announced || h.now-c.trailerSentAt >= keepAliveInterval) {
		c.announced = true
		h.sendProbe(c, c.path, 0)
	}
}

func (h *Host) sendProbe(c *connection, via path, token uint64) {
	probe := [probeBytes]byte{headerBytes: probeCommand}
	binary.BigEndian.PutUint16(probe[:], c.remoteSlot)
	binary.BigEndian.PutUint64(probe[headerBytes+1:], token)
	h.sendAuthenticated(c, via, probe[:])
}

func readProbe(datagram []byte) (token uint64, ok bool) {
	if len(datagram) != probeBytes || binary.BigEndian.Uint16(datagram)&timeFlag != 0 || datagram[headerBytes] != probeCommand {
		return 0, false
	}
	return binary.BigEndian.Uint64(datagram[headerBytes+1:]), true
}
