package secure

import (
	"io"
	"net/netip"
	"slices"
	"time"

	"github.com/flynn/noise"

	"github.com/salient-net/salient/core/transport"
)

// prologue names the version of this layer. Sides that differ in it cannot complete a handshake.
const prologue = "salient transport 1"

const (
	// A hello is the client's ephemeral key, padded so that the anti-amplification limit allows the reply and
	// its resends. A reply is the server's ephemeral key, then its static key and an empty payload, both encrypted.
	helloBytes = 512
	replyBytes = keyBytes + keyBytes + tagBytes + tagBytes

	// handshakeTimeout leaves room for several resends at a round trip of 250 ms.
	handshakeTimeout = 8 * time.Second
	// Only maxSlowHandshakes may take longer than slowHandshake. That frees the slots of abandoned handshakes
	// before a real player's dial gives up.
	slowHandshake     = 2 * time.Second
	maxSlowHandshakes = 8
	// maxRepliesPerPoll keeps a burst of handshakes from delaying the match by more than about 2 ms.
	maxRepliesPerPoll = 4
)

var suite = noise.NewCipherSuite(noise.DH25519, noise.CipherChaChaPoly, noise.HashBLAKE2s)

// A stage is how far a connection's handshake has got.
type stage uint8

const (
	awaitingHello   stage = iota // server
	replyPending                 // server: has the hello, and has yet to reply
	awaitingConfirm              // server: has the keys, but no proof that the client does
	awaitingReply                // client
	established
	ended
)

func (h *Host) newHandshake() (*noise.HandshakeState, error) {
	return noise.NewHandshakeState(noise.Config{
		CipherSuite:   suite,
		Random:        h.random,
		Pattern:       noise.HandshakeNX,
		Initiator:     h.isClient,
		Prologue:      []byte(prologue),
		StaticKeypair: h.key.pair,
	})
}

// begin starts the handshake, when the inner host reports Connected.
func (h *Host) begin(now time.Duration, peer transport.Peer, addr netip.AddrPort) {
	c := &connection{peer: peer, addr: addr, began: now}
	h.connections[peer] = c
	h.pending = append(h.pending, c)
	if h.isClient && h.sendHello(c) != nil {
		h.abort(c, transport.BadHandshake)
	}
}

func (h *Host) sendHello(c *connection) (err error) {
	c.handshake, err = h.newHandshake()
	if err != nil {
		return err
	}
	hello, _, _, err := c.handshake.WriteMessage(nil, nil)
	if err != nil {
		return err
	}
	h.inner.Send(c.peer, transport.Reliable, append(hello, make([]byte, helloBytes-len(hello))...))
	c.stage = awaitingReply
	return nil
}

// receiveHandshake handles a message that arrived before there were keys.
func (h *Host) receiveHandshake(c *connection, channel transport.Channel, data []byte) {
	switch {
	case channel == transport.Unreliable:
		// An early message may have overtaken the handshake, so it is dropped without counting as an error.
	case channel == transport.Reliable && c.stage == awaitingHello && len(data) == helloBytes:
		c.hello = [keyBytes]byte(data)
		c.stage = replyPending
	case channel == transport.Reliable && c.stage == awaitingReply && len(data) == replyBytes:
		h.readReply(c, data)
	default:
		h.rejected++
		h.abort(c, transport.BadHandshake)
	}
}

func (h *Host) sendReply(c *connection) error {
	handshake, err := h.newHandshake()
	if err != nil {
		return err
	}
	if _, _, _, err := handshake.ReadMessage(nil, c.hello[:]); err != nil {
		return err
	}
	reply, toServer, toClient, err := handshake.WriteMessage(nil, nil)
	if err != nil {
		return err
	}
	var tokenKey [32]byte
	if _, err := io.ReadFull(h.random, tokenKey[:]); err != nil {
		return err
	}
	h.inner.Send(c.peer, transport.Reliable, reply)
	c.in.direction, c.out.direction = newDirection(toServer), newDirection(toClient)
	c.agreed = &transport.Handshake{Hash: [32]byte(handshake.ChannelBinding()), ServerKey: h.key.Public()}
	c.stage = awaitingConfirm
	h.inner.Authenticate(c.peer, &authenticator{in: &c.in, out: &c.out, tokenKey: tokenKey})
	return nil
}

func (h *Host) readReply(c *connection, reply []byte) {
	_, toServer, toClient, err := c.handshake.ReadMessage(nil, reply)
	if err != nil {
		h.rejected++
		h.abort(c, transport.BadHandshake)
		return
	}
	if h.pinned != nil && *h.pinned != PublicKey(c.handshake.PeerStatic()) {
		h.abort(c, transport.WrongKey)
		return
	}
	c.in.direction, c.out.direction = newDirection(toClient), newDirection(toServer)
	c.agreed = &transport.Handshake{Hash: [32]byte(c.handshake.ChannelBinding()), ServerKey: PublicKey(c.handshake.PeerStatic())}
	c.handshake = nil
	h.inner.Authenticate(c.peer, &authenticator{in: &c.in, out: &c.out})
	h.establish(c)
	// This empty message confirms the keys. It shares a datagram with the caller's first message, so it costs
	// no round trip.
	h.Send(c.peer, transport.Reliable, nil)
}

func (h *Host) establish(c *connection) {
	c.stage = established
	h.events = append(h.events, transport.Event{Kind: transport.Connected, Peer: c.peer, Addr: c.addr, Handshake: c.agreed})
}

// advanceHandshakes ends those that have run out of time, and answers the oldest hellos.
func (h *Host) advanceHandshakes(now time.Duration) {
	h.pending = slices.DeleteFunc(h.pending, func(c *connection) bool { return c.stage >= established || c.leaving })
	slow := 0
	for slow < len(h.pending) && now-h.pending[slow].began >= slowHandshake {
		slow++
	}
	for _, c := range transport.ChooseEvictions(h.pending[:slow], maxSlowHandshakes, func(c *connection) netip.Addr { return c.addr.Addr() }) {
		h.abort(c, transport.TimedOut)
	}
	replies := 0
	for _, c := range h.pending {
		switch {
		case c.stage == ended:
		case now-c.began >= handshakeTimeout:
			h.abort(c, transport.TimedOut)
		case c.stage == replyPending && replies < maxRepliesPerPoll:
			replies++
			if h.sendReply(c) != nil {
				h.rejected++
				h.abort(c, transport.BadHandshake)
			}
		}
	}
}
