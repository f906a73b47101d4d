package rogue

import (
	"bytes"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// Count is how many rogues run.
const Count = 8

// A stage is how far a rogue follows the join protocol.
type stage uint8

const (
	connects stage = iota
	greets
	enters
)

// A behaviour is one way to misbehave. Its act runs a hundred times a second.
type behaviour struct {
	name      string
	lastStage stage
	act       func(c *connection)
	// eager makes the rogue reconnect with no pause.
	eager bool
}

var behaviours = [Count]behaviour{
	{name: "junk", act: sendJunk},
	{name: "handshakes", act: abandon, eager: true},
	{name: "replays", act: resendCaptured, lastStage: enters},
	{name: "impossible", act: sendImpossibleInputs, lastStage: enters},
	{name: "chat", act: floodChat, lastStage: enters},
	{name: "downloads", act: download, lastStage: greets},
	{name: "no acks", act: neverAck, lastStage: enters},
	{name: "damage", act: sendCorrupted, lastStage: enters},
}

// sendJunk sends 2,000 random datagrams a second, of any size. Some start with the bytes of a real one.
func sendJunk(c *connection) {
	var buffer [transport.MaxDatagram + 200]byte
	for i := range 20 {
		data := buffer[:1+c.random.IntN(len(buffer))]
		for j := range data {
			data[j] = byte(c.random.Uint32())
		}
		if genuine := c.socket.sent.any(c.random); i%4 == 0 {
			copy(data, genuine[:c.random.IntN(len(genuine)+1)])
		}
		c.socket.write(c.now, data)
	}
}

// abandon goes silent after a handshake's first datagram, in its middle, or at its end. It starts at most 20
// handshakes a second.
func abandon(c *connection) {
	if c.steps > 1 && [...]bool{true, c.socket.sent.count >= 2, c.connectedAt > 0 && c.now > c.connectedAt}[c.Dials%3] {
		c.socket.dropOutgoing = true
	}
	c.over = c.over || c.socket.dropOutgoing && c.now-c.began >= 50*time.Millisecond || c.now-c.began >= time.Second
}

// resendCaptured plays normally, and makes a replay attack with 400 of its own datagrams and 400 of its encrypted
// messages a second.
func resendCaptured(c *connection) {
	if !c.playing {
		return
	}
	c.send(c.inputs(sim.Input{Buttons: sim.Fire, Forward: sim.MaxAxis}))
	for range 4 {
		c.socket.write(c.now, c.socket.sent.any(c.random))
		c.sealed.Host.Send(transport.ServerPeer, transport.Unreliable, c.sealed.sent.any(c.random))
	}
}

// sendImpossibleInputs sends out-of-range inputs at five times the normal rate. A third of them are for random ticks.
func sendImpossibleInputs(c *connection) {
	for i := 0; c.playing && i < 3; i++ {
		bits := c.random.Uint64()
		m := c.inputs(sim.Input{
			Buttons: sim.Buttons(bits) & sim.AllButtons, Right: -128, Forward: -128, Yaw: geom.Angle(bits >> 16), Pitch: geom.Angle(bits >> 32),
			Slot: uint8(bits>>48) % 8, ViewTime: sim.ViewTime{Age: sim.MaxRewind},
		})
		m.Relay = true
		if i == 0 {
			m.Tick, m.Ack = sim.Tick(c.random.Uint32()), sim.Tick(c.random.Uint32())
		}
		c.send(m)
	}
}

// floodChat sends chat lines of the maximum length: at the allowed rate for five seconds, and then a hundred a second.
func floodChat(c *connection) {
	if c.playing && (c.steps%105 == 0 || c.now-c.began > 5*time.Second || c.Entries == 1) {
		c.send(&wire.Note{Kind: schema.NoteKindChat, Data: bytes.Repeat([]byte("a"), wire.MaxChatBytes)})
	}
}

// download fetches the map as often as one connection may, sends bogus stream requests meanwhile, and then reconnects.
func download(c *connection) {
	if c.welcome == nil {
		return
	}
	request := wire.StreamRequest{Match: c.welcome.Match}
	whole := c.receivedBytes >= c.welcome.MapStreamBytes
	switch {
	case whole && c.starts == 2, c.now-c.began > 20*time.Second:
		c.over = true
	case whole, c.starts == 0:
		request.Start = true
		c.starts++
		c.receivedBytes = 0
		c.reportedBytes = 0
	case c.receivedBytes-c.reportedBytes >= wire.StreamStepBytes:
		request.ReceivedBytes = uint32(c.receivedBytes)
		c.reportedBytes = c.receivedBytes
	default:
		request.Stream = uint8(1 + c.random.IntN(255))
		request.Start = true
	}
	c.send(&request)
}

// neverAck acknowledges no snapshot, and after five seconds no datagram either. It keeps sending heartbeats for
// the server to echo.
func neverAck(c *connection) {
	if c.playing {
		m := c.inputs(sim.Input{Forward: sim.MaxAxis})
		m.HasAck = false
		c.socket.dropIncoming = c.now-c.began > 5*time.Second
		c.send(m)
		c.send(&wire.Heartbeat{})
	}
}

// sendCorrupted sends 200 messages a second that are truncated or have a bit flipped, but are properly encrypted.
func sendCorrupted(c *connection) {
	for i := 0; c.playing && i < 2; i++ {
		all := []wire.Message{
			c.inputs(sim.Input{Buttons: sim.Fire}), &wire.Heartbeat{SentMicros: 1}, &wire.Loadout{Index: 1},
			c.hello(), &wire.Proof{Digests: make([]wire.Digest, 2)},
			&wire.Ready{MapHash: c.welcome.MapHash, Match: c.welcome.Match}, &wire.StreamRequest{Match: c.welcome.Match, Start: true, Stream: 1},
			&wire.Note{Kind: schema.NoteKindGame, Name: "vote", Data: []byte{1}},
		}
		channel, data := c.encoder.Encode(all[c.random.IntN(len(all))])
		if at := c.random.IntN(len(data)); i == 0 {
			data = data[:at]
		} else {
			data[at] ^= 1 << c.random.IntN(8)
		}
		c.host.Send(transport.ServerPeer, channel, data)
	}
}
