package relay

import (
	"crypto/subtle"
	"errors"
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema/voiceschema"
)

// This file takes each connection from stranger to client or game server, and to its end.

const (
	// A stranger has strangerTimeout for its first message. An honest one sends it with the end of the handshake.
	strangerTimeout = 3 * time.Second
	maxStrangers    = 32

	// A connection that sends more messages than this is ended. One that takes several datagrams counts as that many,
	// and Preferences as preferencesCost more.
	clientMessagesPerSecond = 250
	serverMessagesPerSecond = 4000
	burstSeconds            = 2
	preferencesCost         = 10
)

// A connection is a stranger's, a client's or a game server's.
type connection struct {
	// seat is set for a client, and room for a client or a game server.
	seat *seat
	room *Room
	listener
	speaker

	peer      transport.Peer
	addr      netip.AddrPort
	handshake [32]byte
	since     time.Duration
	messages  ratelimit.Limiter
}

func (r *Relay) handle(now time.Duration, event *transport.Event) {
	c := r.connections[event.Peer]
	switch {
	case event.Kind == transport.Connected:
		c = &connection{peer: event.Peer, addr: event.Addr, handshake: event.Handshake.Hash, since: now}
		c.messages = ratelimit.New(clientMessagesPerSecond, burstSeconds*clientMessagesPerSecond)
		r.connections[c.peer] = c
		r.strangers = append(r.strangers, c)
	case c == nil: // already ended
	case event.Kind == transport.Disconnected:
		r.forget(c, event.Cause.String())
	case event.Kind == transport.Received:
		r.receive(now, c, event)
	}
}

func (r *Relay) receive(now time.Duration, c *connection, event *transport.Event) {
	if !r.allow(now, c, 1+len(event.Data)/transport.MaxDatagram) {
		return
	}
	message, err := r.decoder.Decode(event.Channel, event.Data)
	switch {
	case errors.Is(err, voicewire.ErrDamaged):
		r.counters.Dropped[Damaged]++
	case errors.Is(err, voicewire.ErrOversized):
		r.counters.Dropped[Oversized]++
	case !r.act(now, c, message):
		r.counters.Dropped[Malformed]++
	}
}

// allow charges a connection for some messages, and ends it if it is over its rate.
func (r *Relay) allow(now time.Duration, c *connection, messages int) bool {
	if c.messages.AllowN(now, messages) {
		return true
	}
	r.counters.Refusals[voiceschema.ReasonFlood]++
	r.abort(c, transport.Flooded)
	return false
}

// act reports whether the message is one that the connection may send.
func (r *Relay) act(now time.Duration, c *connection, message voicewire.Message) bool {
	isStranger, isClient := c.room == nil, c.seat != nil
	switch m := message.(type) {
	case *voicewire.Speech:
		if isClient {
			r.forward(now, c, &m.Frame)
		}
		return isClient
	case *voicewire.Preferences:
		if isClient && r.allow(now, c, preferencesCost) {
			c.setPreferences(m)
		}
		return isClient
	case *voicewire.Routes:
		if isStranger || isClient {
			return false
		}
		c.room.Update(now, m)
		return true
	case *voicewire.Join:
		if isStranger {
			r.join(now, c, m)
		}
		return isStranger
	case *voicewire.Register:
		if isStranger {
			r.register(c, m)
		}
		return isStranger
	}
	return false
}

// join gives a client its seat, in place of any earlier connection that has it.
func (r *Relay) join(now time.Duration, c *connection, m *voicewire.Join) {
	room, s := r.findSeat(m.Room, int(m.Seat))
	switch {
	case m.Version != voicewire.Version:
		r.refuse(c, voiceschema.ReasonVersion)
		return
	case s == nil || s.Player == 0 || !s.isFresh(now) || subtle.ConstantTimeCompare(s.Token[:], m.Token[:]) == 0:
		r.refuse(c, voiceschema.ReasonToken)
		return
	case s.client != nil:
		r.abort(s.client, transport.Closed)
	case r.clients >= r.config.MaxClients:
		r.refuse(c, voiceschema.ReasonFull)
		return
	}
	r.strangers = without(r.strangers, c)
	r.clients++
	c.room = room
	c.seat = s
	c.listener = newListener()
	c.speaker = newSpeaker()
	s.client = c
	room.clients = append(room.clients, c)
	r.encoder.Send(r.host, c.peer, &voicewire.Joined{})
}

func (r *Relay) findSeat(id uint64, number int) (*Room, *seat) {
	for _, room := range r.rooms {
		if room.id == id && number < len(room.seats) {
			return room, room.seats[number]
		}
	}
	return nil, nil
}

// register gives a game server a new room. Its messages name no room, so it cannot touch another.
func (r *Relay) register(c *connection, m *voicewire.Register) {
	credential := r.config.Credential
	switch {
	case m.Version != voicewire.Version:
		r.refuse(c, voiceschema.ReasonVersion)
	case credential == "" || !m.Proof.Equal(voicewire.ServerProof(credential, c.handshake)):
		r.config.Log.Warn("a server was refused, as it has another credential", "address", c.addr)
		r.refuse(c, voiceschema.ReasonCredential)
	case len(r.rooms) >= r.config.MaxServers:
		r.config.Log.Warn("a server was refused, as the relay is full", "address", c.addr, "servers", len(r.rooms))
		r.refuse(c, voiceschema.ReasonFull)
	default:
		r.strangers = without(r.strangers, c)
		c.room = r.OpenRoom()
		c.room.server = c
		c.messages = ratelimit.New(serverMessagesPerSecond, burstSeconds*serverMessagesPerSecond)
		r.encoder.Send(r.host, c.peer, &voicewire.Registered{Room: c.room.id, Proof: voicewire.RelayProof(credential, c.handshake)})
		r.config.Log.Info("server connected", "address", c.addr, "servers", len(r.rooms))
	}
}

func (r *Relay) expireStrangers(now time.Duration) {
	for len(r.strangers) > 0 && now-r.strangers[0].since >= strangerTimeout {
		r.refuse(r.strangers[0], voiceschema.ReasonTimeout)
	}
}

func (r *Relay) evictStrangers() {
	for _, c := range transport.ChooseEvictions(r.strangers, maxStrangers, func(c *connection) netip.Addr { return c.addr.Addr() }) {
		r.refuse(c, voiceschema.ReasonFull)
	}
}

// refuse ends a stranger's connection, and tells it why.
func (r *Relay) refuse(c *connection, reason voiceschema.Reason) {
	r.counters.Refusals[reason]++
	r.encoder.Send(r.host, c.peer, &voicewire.Refusal{Reason: reason})
	r.host.Disconnect(c.peer)
	r.forget(c, reason.String())
}

func (r *Relay) abort(c *connection, cause transport.Cause) {
	r.host.Abort(c.peer, cause)
	r.forget(c, cause.String())
}

// forget frees all that a connection held.
func (r *Relay) forget(c *connection, why string) {
	delete(r.connections, c.peer)
	switch {
	case c.room == nil:
		r.strangers = without(r.strangers, c)
	case c.seat == nil:
		r.closeRoom(c.room)
		r.config.Log.Info("server disconnected", "address", c.addr, "reason", why, "servers", len(r.rooms))
	default:
		r.clients--
		c.seat.client = nil
		c.room.clients = without(c.room.clients, c)
		r.waiting = without(r.waiting, c)
	}
}

func without(list []*connection, c *connection) []*connection {
	return slices.DeleteFunc(list, func(other *connection) bool { return other == c })
}
