package rogue

import (
	"cmp"
	"crypto/rand"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/secure"
	"github.com/salient-net/salient/core/transport/udp"
)

// A connection is one connection of a rogue. It writes protocol messages directly, and runs no simulation.
type connection struct {
	*rogue
	socket  *faultySocket
	sealed  *capturingHost
	host    transport.Host
	encoder wire.Encoder
	decoder wire.Decoder

	began, connectedAt, now time.Duration
	steps                   int
	welcome                 *wire.Welcome
	// newest is the tick of the last snapshot, once it is playing.
	newest        sim.Tick
	playing, over bool
	goodbye       string
	// starts counts the downloads requested. The other two are the progress of the latest.
	starts, receivedBytes, reportedBytes int
}

// A capturingHost sits below the encryption, and keeps copies of the outgoing unreliable messages.
type capturingHost struct {
	*enet.Host
	sent history
}

func (t *capturingHost) Send(peer transport.Peer, channel transport.Channel, data []byte) {
	if channel == transport.Unreliable {
		t.sent.add(data)
	}
	t.Host.Send(peer, channel, data)
}

func (r *rogue) dial(now time.Duration) (*connection, error) {
	socket, err := udp.Listen(netip.AddrPortFrom(r.from, 0).String())
	if err != nil {
		return nil, err
	}
	c := &connection{rogue: r, socket: &faultySocket{Socket: socket, rogue: r}, decoder: wire.FromServer(), began: now}
	// The wrapper hides the socket's SendBatch, which would bypass faultySocket.Send.
	plain, err := enet.Dial(struct{ transport.Socket }{c.socket}, r.server, r.random.Uint32())
	if err != nil {
		socket.Close()
		return nil, err
	}
	c.sealed = &capturingHost{Host: plain}
	c.host = secure.Client(c.sealed, nil, rand.Reader)
	r.Dials++
	return c, nil
}

func (c *connection) send(m wire.Message) { c.encoder.Send(c.host, transport.ServerPeer, m) }

func (c *connection) poll(now time.Duration) {
	c.now = now
	c.steps++
	for _, event := range c.host.Poll(now) {
		switch event.Kind {
		case transport.Connected:
			c.connectedAt = now
			if c.lastStage >= greets {
				c.send(c.hello())
			}
		case transport.Disconnected:
			c.over = true
			c.Endings[cmp.Or(c.goodbye, event.Cause.String())]++
		default:
			if m, err := c.decoder.Decode(event.Channel, event.Data); err == nil {
				c.handle(m)
			}
		}
	}
}

func (c *connection) handle(message wire.Message) {
	switch m := message.(type) {
	case *wire.Goodbye:
		c.goodbye = m.Reason.String()
	case *wire.Welcome:
		c.welcome = new(*m)
		if c.lastStage >= enters {
			c.send(&wire.Ready{MapHash: m.MapHash, Match: m.Match})
		}
	case *wire.StreamFragment:
		c.receivedBytes = int(m.Offset) + len(m.Data)
	case *wire.Snapshot:
		if !c.playing {
			c.Entries++
		}
		c.newest = m.Tick
		c.playing = true
	}
}

// inputs returns a valid input message for the current tick.
func (c *connection) inputs(in sim.Input) *wire.Inputs {
	const aheadTicks = 8
	return &wire.Inputs{Tick: c.newest.Add(aheadTicks), Inputs: []sim.Input{in, in, in}, Ack: c.newest, HasAck: true}
}

// hello returns the Hello of an honest client of the built-in game.
func (c *connection) hello() *wire.Hello {
	return &wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: c.name}
}
