//go:build cgo

package enet

import (
	"encoding/binary"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/transport"
)

// This file stands between the socket and the C side. It adds and checks the trailers that authenticate
// datagrams, and follows a client to a new address. ENet goes on knowing that client by its first.

const (
	// The first 16 bits of a datagram are ENet's: flags, a session number, and the slot at the receiver.
	// trailerFlag is its flag for compression, which is never on.
	headerBytes = 2
	trailerFlag = 0x4000
	slotMask    = 0x0fff

	// A probe is a header, a command number that ENet does not use, and a token. A server sends one to a
	// client's new address, and the client sends it back. With no token, it is a client's keep-alive.
	probeCommand = 0
	probeBytes   = headerBytes + 1 + 8

	// keepAliveInterval is the longest that an idle client's new address goes unnoticed, unless a datagram
	// is lost. It costs such a client 2.3 kbps.
	keepAliveInterval = 200 * time.Millisecond
	// Only a trailer lets a server follow a client, but one on each input would cost 8.6 kbps. So inputs get one
	// every trailerInterval, and all do once the server has been quiet for longer than between two snapshots.
	trailerInterval = 100 * time.Millisecond
	quietLimit      = 75 * time.Millisecond
)

// A path is the two ends between which datagrams travel. local is set only if the socket has several addresses.
type path struct {
	remote netip.AddrPort
	local  netip.Addr
}

// A link is the last connection of a slot. It outlasts the connection, so that a goodbye can be repeated.
type link struct {
	peer transport.Peer // zero once it has ended
	path path
	// first is the address by which ENet knows the connection.
	first netip.AddrPort
	// authenticator is nil until there are keys.
	authenticator transport.Authenticator
	// mutual is set once a good trailer has come. Until then only probes are sent with one, so that a peer
	// of another version can still be told that it is.
	mutual bool
	// newest is the highest counter that has come by path.
	newest     uint64
	remoteSlot uint16
	// provedAt is when a client last sent a datagram by which the server could follow it.
	provedAt time.Duration
	// announced is set once a client has sent its first keep-alive.
	announced bool
}

func hasTrailer(datagram []byte) bool {
	return len(datagram) > headerBytes+transport.TrailerBytes && binary.BigEndian.Uint16(datagram)&trailerFlag != 0
}

// knownAs returns the address by which ENet knows the sender of a datagram that has no trailer.
func (h *Host) knownAs(from netip.AddrPort, datagram []byte) netip.AddrPort {
	if len(datagram) < headerBytes {
		return from
	}
	slot := int(binary.BigEndian.Uint16(datagram) & slotMask)
	if slot < len(h.links) && h.links[slot].peer != 0 && h.links[slot].path.remote == from {
		return h.links[slot].first
	}
	return from
}

// receiveAuthenticated checks a datagram that has a trailer. It returns what ENet is to see of it, or nil.
func (h *Host) receiveAuthenticated(by path, datagram []byte) []byte {
	header := binary.BigEndian.Uint16(datagram)
	slot := int(header & slotMask)
	if slot >= len(h.links) || len(datagram) > transport.MaxDatagram {
		h.counters.Rejected++
		return nil
	}
	l := &h.links[slot]
	if l.authenticator == nil {
		return nil
	}
	counter, verdict := l.authenticator.Verify(datagram)
	if verdict != transport.Genuine {
		// One from elsewhere may be a straggler of the slot's last connection, and is not counted.
		if verdict == transport.Forged && by.remote == l.path.remote {
			h.counters.Rejected++
		}
		return nil
	}
	l.mutual = true
	datagram = datagram[:len(datagram)-transport.TrailerBytes]
	token, isProbe := readProbe(datagram)
	switch {
	case !h.listening:
		if isProbe {
			h.sendProbe(l, l.path, token)
		}
	case by == l.path:
		l.newest = max(l.newest, counter)
	case counter < l.newest: // it was overtaken, so it says nothing of where the client is now
	case isProbe && token == l.authenticator.PathToken(by.remote):
		l.newest = counter
		h.migrate(l, by)
	case len(datagram) >= probeBytes:
		// A client can forge its address, and a listener can send a copy ahead of the original. So a new
		// address gets only this, which is no larger than what came from it, until it is answered.
		h.sendProbe(l, by, l.authenticator.PathToken(by.remote))
	}
	if isProbe {
		return nil
	}
	binary.BigEndian.PutUint16(datagram, header&^trailerFlag)
	return datagram
}

func (h *Host) migrate(l *link, to path) {
	if l.peer != 0 && to.remote != l.path.remote {
		h.events = append(h.events, transport.Event{Kind: transport.Moved, Peer: l.peer, Addr: to.remote})
	}
	l.path = to
}

// sendOnLink sends one of ENet's datagrams for a connection that has keys.
func (h *Host) sendOnLink(l *link, datagram []byte, needsTrailer bool) {
	l.remoteSlot = binary.BigEndian.Uint16(datagram) & slotMask
	mayHaveMoved := !h.listening && (h.now-l.provedAt >= trailerInterval || h.now-h.heardAt > quietLimit)
	if l.mutual && (needsTrailer || mayHaveMoved) {
		h.sendAuthenticated(l, l.path, datagram)
	} else {
		h.send(l.path, datagram)
	}
}

func (h *Host) sendAuthenticated(l *link, by path, datagram []byte) {
	start := len(h.written)
	h.written = append(h.written, datagram...)
	binary.BigEndian.PutUint16(h.written[start:], binary.BigEndian.Uint16(datagram)|trailerFlag)
	h.written = l.authenticator.Trailer(h.written, h.written[start:])
	h.send(by, h.written[start:])
	if len(datagram) >= probeBytes { // a shorter one from a new address gets no probe
		l.provedAt = h.now
	}
}

func (h *Host) keepAlive(l *link) {
	if l.peer != 0 && l.authenticator != nil && (!l.announced || h.now-l.provedAt >= keepAliveInterval) {
		l.announced = true
		h.sendProbe(l, l.path, 0)
	}
}

func (h *Host) sendProbe(l *link, by path, token uint64) {
	probe := [probeBytes]byte{headerBytes: probeCommand}
	binary.BigEndian.PutUint16(probe[:], l.remoteSlot)
	binary.BigEndian.PutUint64(probe[headerBytes+1:], token)
	h.sendAuthenticated(l, by, probe[:])
}

func readProbe(datagram []byte) (token uint64, ok bool) {
	const timeFlag = 0x8000 // the header is longer
	if len(datagram) != probeBytes || binary.BigEndian.Uint16(datagram)&timeFlag != 0 || datagram[headerBytes] != probeCommand {
		return 0, false
	}
	return binary.BigEndian.Uint64(datagram[headerBytes+1:]), true
}
