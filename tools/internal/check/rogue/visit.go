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

// A visit is one connection of a rogue, which speaks the protocol by hand and simulates nothing.
type visit struct {
	*rogue
	line    *line
	sealed  *tap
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
	// starts counts the downloads that it has asked for, and the others how far the last has come.
	starts, receivedBytes, reportedBytes int
}

// A tap sits under the encryption, and keeps the unreliable messages that went out.
type tap struct {
	*enet.Host
	sent recent
}

func (t *tap) Send(peer transport.Peer, channel transport.Channel, data []byte) {
	if channel == transport.Unreliable {
		t.sent.add(data)
	}
	t.Host.Send(peer, channel, data)
}

func (r *rogue) dial(now time.Duration) (*visit, error) {
	socket, err := udp.Listen(netip.AddrPortFrom(r.from, 0).String())
	if err != nil {
		return nil, err
	}
	v := &visit{rogue: r, line: &line{Socket: socket, rogue: r}, decoder: wire.FromServer(), began: now}
	// The wrapper hides the socket's batches, which would go round the line.
	plain, err := enet.Dial(struct{ transport.Socket }{v.line}, r.server, r.random.Uint32())
	if err != nil {
		socket.Close()
		return nil, err
	}
	v.sealed = &tap{Host: plain}
	v.host = secure.Client(v.sealed, nil, rand.Reader)
	r.Dials++
	return v, nil
}

func (v *visit) say(m wire.Message) { v.encoder.Send(v.host, transport.ServerPeer, m) }

func (v *visit) poll(now time.Duration) {
	v.now = now
	v.steps++
	for _, event := range v.host.Poll(now) {
		switch event.Kind {
		case transport.Connected:
			v.connectedAt = now
			if v.goesAsFarAs >= greets {
				v.say(&wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Name: v.name})
			}
		case transport.Disconnected:
			v.over = true
			v.Endings[cmp.Or(v.goodbye, event.Cause.String())]++
		default:
			if m, err := v.decoder.Decode(event.Channel, event.Data); err == nil {
				v.hear(m)
			}
		}
	}
}

func (v *visit) hear(message wire.Message) {
	switch m := message.(type) {
	case *wire.Goodbye:
		v.goodbye = m.Reason.String()
	case *wire.Welcome:
		v.welcome = new(*m)
		if v.goesAsFarAs >= enters {
			v.say(&wire.Ready{MapHash: m.MapHash, Match: m.Match})
		}
	case *wire.StreamFragment:
		v.receivedBytes = int(m.Offset) + len(m.Data)
	case *wire.Snapshot:
		if !v.playing {
			v.Entries++
		}
		v.newest = m.Tick
		v.playing = true
	}
}

// inputs returns a message that is on time and in order.
func (v *visit) inputs(in sim.Input) *wire.Inputs {
	const aheadTicks = 8
	return &wire.Inputs{Tick: v.newest.Add(aheadTicks), Inputs: []sim.Input{in, in, in}, Ack: v.newest, HasAck: true}
}
