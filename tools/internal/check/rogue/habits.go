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

// A stage is how much of a join a rogue does properly.
type stage uint8

const (
	connects stage = iota
	greets
	enters
)

// A habit is one way to misbehave. Its act runs a hundred times a second.
type habit struct {
	name        string
	goesAsFarAs stage
	act         func(v *visit)
	// eager dials again with no pause.
	eager bool
}

var habits = [Count]habit{
	{name: "junk", act: sendJunk},
	{name: "handshakes", act: abandon, eager: true},
	{name: "replays", act: replay, goesAsFarAs: enters},
	{name: "impossible", act: claimTheImpossible, goesAsFarAs: enters},
	{name: "chat", act: floodChat, goesAsFarAs: enters},
	{name: "downloads", act: download, goesAsFarAs: greets},
	{name: "no acks", act: neverAck, goesAsFarAs: enters},
	{name: "damage", act: damage, goesAsFarAs: enters},
}

// sendJunk sends 2,000 datagrams a second, of any size. Some begin as its own real ones do.
func sendJunk(v *visit) {
	var buffer [transport.MaxDatagram + 200]byte
	for i := range 20 {
		data := buffer[:1+v.random.IntN(len(buffer))]
		for j := range data {
			data[j] = byte(v.random.Uint32())
		}
		if genuine := v.line.sent.any(v.random); i%4 == 0 {
			copy(data, genuine[:v.random.IntN(len(genuine)+1)])
		}
		v.line.write(v.now, data)
	}
}

// abandon goes silent after the first datagram of a handshake, in the middle, or at the end: 20 a second at most.
func abandon(v *visit) {
	if v.steps > 1 && [...]bool{true, v.line.sent.count >= 2, v.connectedAt > 0 && v.now > v.connectedAt}[v.Dials%3] {
		v.line.mute = true
	}
	v.over = v.over || v.line.mute && v.now-v.began >= 50*time.Millisecond || v.now-v.began >= time.Second
}

// replay plays, and sends 400 of its own datagrams and 400 of its sealed messages again each second.
func replay(v *visit) {
	if !v.playing {
		return
	}
	v.say(v.inputs(sim.Input{Buttons: sim.Fire, Forward: sim.MaxAxis}))
	for range 4 {
		v.line.write(v.now, v.line.sent.any(v.random))
		v.sealed.Host.Send(transport.ServerPeer, transport.Unreliable, v.sealed.sent.any(v.random))
	}
}

// claimTheImpossible sends inputs out of range at five times the rate, a third of them for any tick at all.
func claimTheImpossible(v *visit) {
	for i := 0; v.playing && i < 3; i++ {
		bits := v.random.Uint64()
		m := v.inputs(sim.Input{
			Buttons: sim.Buttons(bits) & sim.AllButtons, Right: -128, Forward: -128, Yaw: geom.Angle(bits >> 16), Pitch: geom.Angle(bits >> 32),
			Slot: uint8(bits>>48) % 8, ViewTime: sim.ViewTime{Age: sim.MaxRewind},
		})
		m.Relay = true
		if i == 0 {
			m.Tick, m.Ack = sim.Tick(v.random.Uint32()), sim.Tick(v.random.Uint32())
		}
		v.say(m)
	}
}

// floodChat writes the longest lines: as fast as it may for five seconds, and then a hundred a second.
func floodChat(v *visit) {
	if v.playing && (v.steps%105 == 0 || v.now-v.began > 5*time.Second || v.Entries == 1) {
		v.say(&wire.Note{Kind: schema.NoteKindChat, Data: bytes.Repeat([]byte("a"), wire.MaxChatBytes)})
	}
}

// download fetches the map as often as one connection may, asks again all the while, and starts over.
func download(v *visit) {
	if v.welcome == nil {
		return
	}
	request := wire.StreamRequest{Match: v.welcome.Match}
	whole := v.receivedBytes >= v.welcome.MapStreamBytes
	switch {
	case whole && v.starts == 2, v.now-v.began > 20*time.Second:
		v.over = true
	case whole, v.starts == 0:
		request.Start = true
		v.starts++
		v.receivedBytes = 0
		v.reportedBytes = 0
	case v.receivedBytes-v.reportedBytes >= wire.StreamStepBytes:
		request.ReceivedBytes = uint32(v.receivedBytes)
		v.reportedBytes = v.receivedBytes
	default:
		request.Stream = uint8(1 + v.random.IntN(255))
		request.Start = true
	}
	v.say(&request)
}

// neverAck acknowledges no snapshot, and after five seconds no datagram either. It keeps asking for echoes.
func neverAck(v *visit) {
	if v.playing {
		m := v.inputs(sim.Input{Forward: sim.MaxAxis})
		m.HasAck = false
		v.line.deaf = v.now-v.began > 5*time.Second
		v.say(m)
		v.say(&wire.Heartbeat{})
	}
}

// damage sends 200 messages a second that are cut short or have a bit flipped, properly encrypted.
func damage(v *visit) {
	for i := 0; v.playing && i < 2; i++ {
		all := []wire.Message{
			v.inputs(sim.Input{Buttons: sim.Fire}), &wire.Heartbeat{SentMicros: 1}, &wire.Loadout{Index: 1},
			&wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Name: v.name}, &wire.Proof{Digests: make([]wire.Digest, 2)},
			&wire.Ready{MapHash: v.welcome.MapHash, Match: v.welcome.Match}, &wire.StreamRequest{Match: v.welcome.Match, Start: true, Stream: 1},
			&wire.Note{Kind: schema.NoteKindGame, Name: "vote", Data: []byte{1}},
		}
		channel, data := v.encoder.Encode(all[v.random.IntN(len(all))])
		if at := v.random.IntN(len(data)); i == 0 {
			data = data[:at]
		} else {
			data[at] ^= 1 << v.random.IntN(8)
		}
		v.host.Send(transport.ServerPeer, channel, data)
	}
}
