//go:build cgo

package chaos

import (
	"bytes"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/transport/netsim"
)

// This file checks that a connection follows its client to a new address, and is never redirected anywhere else.

// overheardDatagrams is how many of a client's latest datagrams an eavesdropper keeps.
const overheardDatagrams = 16

type addressCheck struct {
	socket *netsim.Socket
	// keyed is set once the client's handshake is done. A connection that moves before then is lost.
	keyed bool
	// knownAt is where the server takes the client to be.
	knownAt netip.AddrPort
	// movedAt is when it last got a new address.
	movedAt   time.Duration
	overheard [][]byte
}

func (v *visit) rebind(newIP bool) {
	v.socket.Rebind(newIP)
	v.r.byAddr[v.socket.Addr()] = v
	v.movedAt = v.r.now
	v.r.tell("%s is at %v:", v.name, v.socket.Addr())
}

// astray reports whether the server is sending to an address that the client has left.
func (v *visit) astray() bool { return v.movedAt != 0 && v.knownAt != v.socket.Addr() }

func (v *visit) checkMove(to netip.AddrPort) {
	if v.r.byAddr[to] != v {
		v.fail("was moved to %v, where it has never been", to)
	}
	v.knownAt = to
	v.r.tell("the server follows %s to %v", v.name, to)
	v.r.counts["moves followed"]++
	v.r.countIf(v.r.now-v.movedAt <= time.Second, "moves followed within a second")
}

func (v *visit) checkFollowed() {
	if !v.astray() || !v.seated {
		return
	}
	// A client that is not playing sends too few packets to recover from a loss at once.
	limit := recovery
	if v.State() == client.Playing && v.enteredAt < v.movedAt && !v.narrow {
		limit = time.Second
	}
	if v.r.now > max(v.movedAt, v.person.hinderedAt)+limit {
		v.fail("has been at %v since %v, and the server sends to %v", v.socket.Addr(), v.movedAt, v.knownAt)
	}
}

func (v *visit) overhear(datagram []byte) {
	v.overheard = append(v.overheard[max(len(v.overheard)-overheardDatagrams+1, 0):], bytes.Clone(datagram))
}

// replay has the stranger send a client's datagrams, whole and with one bit changed. Those that a partition kept
// from the server are genuine and new.
func (r *run) replay(v *visit, d dice) {
	for _, datagram := range v.overheard {
		altered := bytes.Clone(datagram)
		altered[d.IntN(len(altered))] ^= 1 << d.IntN(8)
		r.stranger.Send(r.now, r.server.socket.Addr(), altered)
		r.stranger.Send(r.now, r.server.socket.Addr(), datagram)
		r.counts["datagrams replayed"]++
	}
}
