//go:build cgo

package session_test

import (
	"bytes"
	"log/slog"
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

// A direct is a match with no transport: each message reaches the other side whole, by the next tick.
// So a caller may say anything, at any rate, and a tick costs little. Whatever the server sends must
// be readable.
type direct struct {
	t     testing.TB
	now   time.Duration
	ticks int64
	stage
	server  *session.Session
	callers []*caller // indexed by peer, from 1
	decoder wire.Decoder
	encoder wire.Encoder
	// unread skips decoding what the server sends, which is slow with many callers.
	unread bool
}

// A caller is one connection to a direct. It is honest if it has a client.
type caller struct {
	*client.Session
	d       *direct
	peer    transport.Peer
	inbox   []transport.Event
	welcome wire.Welcome
	audit   wire.Audit
	goodbye *wire.Goodbye
	// newest is the tick of its last snapshot.
	newest        sim.Tick
	receivedBytes int
}

// A stage is a deathmatch on a field, which keeps no state and so serves one match after another. It is
// also the map cache of those who play on it.
type stage struct {
	arena *session.Arena
}

func newStage(t testing.TB, apartM float32) stage {
	world, err := game.NewWorld(field(t, apartM), rules.Default(), 1)
	check(t, err)
	t.Cleanup(world.Close)
	arena, err := session.NewArena(world, 1, mode.Builtin()[0], mode.DefaultSettings())
	check(t, err)
	return stage{arena}
}

func (s stage) Load([32]byte) *level.Level         { return s.arena.World().Level() }
func (stage) Store([32]byte, []byte, *level.Level) {}

func newDirect(t testing.TB, s stage, configure func(*session.Config)) *direct {
	t.Helper()
	d := &direct{t: t, stage: s, decoder: wire.FromServer()}
	config := session.Config{Arena: s.arena, MaxPlayers: sim.DefaultPlayers, Log: slog.New(slog.DiscardHandler)}
	if configure != nil {
		configure(&config)
	}
	var err error
	d.server, err = session.New(config, d)
	check(t, err)
	return d
}

func (d *direct) Send(to transport.Peer, channel transport.Channel, data []byte) {
	c := d.callers[to-1]
	const datagramOverheadBytes = 58
	c.receivedBytes += datagramOverheadBytes + len(data)
	if d.unread && c.Session == nil {
		return
	}
	if schema.Kind(data[0]) == schema.KindWelcome { // skipped, as parsing its rules would take most of a test's time
		w := schema.GetRootAsWelcome(data[1:], 0)
		c.welcome = wire.Welcome{Match: sim.Tick(w.Match()), MapHash: wire.Hash(w.MapHashBytes()), RejoinKey: wire.RejoinKey(w.RejoinKeyBytes())}
	} else {
		c.read(channel, data)
	}
	if c.Session != nil {
		c.inbox = append(c.inbox, transport.Event{Kind: transport.Received, Peer: to, Channel: channel, Data: bytes.Clone(data)})
	}
}

func (c *caller) read(channel transport.Channel, data []byte) {
	message, err := c.d.decoder.Decode(channel, data)
	if err != nil || len(data) > channel.Limit() {
		c.d.t.Fatalf("the server sent %d bytes on channel %d: %v", len(data), channel, err)
	}
	switch m := message.(type) {
	case *wire.Audit:
		c.audit = *m
	case *wire.Goodbye:
		c.goodbye = new(*m)
	case *wire.Snapshot:
		c.newest = m.Tick
	}
}

func (d *direct) Disconnect(transport.Peer) {}

func (d *direct) run(length time.Duration) {
	for end := d.now + length; d.now < end; {
		d.tick()
	}
}

func (d *direct) tick() {
	for _, c := range d.callers {
		if c.Session != nil {
			for _, event := range c.inbox {
				c.Handle(d.now, event)
			}
			c.inbox = c.inbox[:0]
			c.Update(d.now)
		}
	}
	d.ticks++
	d.now = sim.Duration(d.ticks)
	d.server.Tick(d.now)
}

// call connects from the machine with a number.
func (d *direct) call(machine int) *caller {
	c := &caller{d: d, peer: transport.Peer(len(d.callers) + 1)}
	d.callers = append(d.callers, c)
	from := netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, 0, byte(machine >> 8), byte(machine)}), uint16(c.peer))
	d.server.Handle(d.now, transport.Event{Kind: transport.Connected, Peer: c.peer, Addr: from})
	return c
}

// enter gets a caller into the match without a download, as far as the server lets it.
func (d *direct) enter(machine int, hello wire.Hello) *caller {
	c := d.call(machine)
	hello.Protocol = wire.Protocol
	hello.Simulation = sim.Version
	hello.Game = wire.IdentifyGame(nil)
	c.say(&hello)
	c.ready()
	return c
}

func (d *direct) joinHonest(machine int, config client.Config) *caller {
	d.t.Helper()
	c := d.call(machine)
	var err error
	config.Name = "honest"
	config.Maps = d.stage
	c.Session, err = client.NewSession(config, uplink{c})
	check(d.t, err)
	c.Handle(d.now, transport.Event{Kind: transport.Connected, Peer: c.peer})
	for end := d.now + 20*time.Second; c.State() != client.Playing; d.tick() {
		if d.now > end {
			d.t.Fatalf("an honest player did not get in: %v", c.Ending())
		}
	}
	return c
}

// An uplink carries an honest caller's messages to the server.
type uplink struct{ *caller }

func (u uplink) Send(_ transport.Peer, channel transport.Channel, data []byte) {
	u.write(channel, data)
}
func (u uplink) Disconnect(transport.Peer) { u.hangUp() }

func (c *caller) write(channel transport.Channel, data []byte) {
	c.d.server.Handle(c.d.now, transport.Event{Kind: transport.Received, Peer: c.peer, Channel: channel, Data: data})
}

func (c *caller) say(m wire.Message) { c.write(c.d.encoder.Encode(m)) }

func (c *caller) ready() { c.say(&wire.Ready{MapHash: c.welcome.MapHash, Match: c.welcome.Match}) }

func (c *caller) hangUp() {
	c.d.server.Handle(c.d.now, transport.Event{Kind: transport.Disconnected, Peer: c.peer, Cause: transport.Closed})
}

// requirePlaying checks that an honest caller is in, in step, and has understood everything.
func (c *caller) requirePlaying() {
	c.d.t.Helper()
	frame := c.d.server.History().Newest()
	if c.State() != client.Playing || c.Stats().Malformed != 0 || frame.Player(c.ID()) == nil || frame.Tick.Since(c.newest) > 3 {
		c.d.t.Fatalf("the honest player is in state %d (%v) at tick %d of %d, with %+v", c.State(), c.Ending(), c.newest, frame.Tick, c.Stats())
	}
}
