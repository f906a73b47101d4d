//go:build cgo

package session_test

import (
	"bytes"
	"crypto/sha256"
	"io"
	"math/rand/v2"
	"testing"
	"testing/fstest"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/session"
)

var (
	oneResource     = fstest.MapFS{"file": {Data: []byte("resource")}}
	oneResourceHash = sha256.Sum256(oneResource["file"].Data)
)

// withEverything turns on each feature that a client's message is for, so that none is simply ignored.
func withEverything(t testing.TB) func(*session.Config) {
	blob := make([]byte, 50_000)
	_, err := io.ReadFull(rand.NewChaCha8([32]byte{}), blob)
	check(t, err)
	return func(c *session.Config) {
		c.Blobs = map[string][]byte{"blob": blob}
		c.MaxPlayers = 6
		c.Tickets = admission.AllowTickets
		c.Manifest = manifest.Manifest{"file": oneResourceHash}
	}
}

// repertoire returns one valid example of each message that this caller could send now.
func (c *caller) repertoire() []wire.Message {
	next := c.d.server.History().Newest().Tick + 2
	match := c.welcome.Match
	shot := sim.Input{Buttons: sim.Fire | sim.Jump, Forward: 100, Yaw: geom.HalfTurn, Slot: 1, ViewTime: sim.ViewTime{Age: 9, Span: 3, Blend: 77, ClaimedTarget: 1}}
	return []wire.Message{
		&wire.Hello{
			Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: "caller", Cosmetics: "hat", Rejoin: credential.ProveRejoin(c.welcome.RejoinKey, [32]byte{}),
		},
		&wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: "caller", Ticket: "not a ticket"},
		&wire.StreamRequest{Match: match, Start: true, ReceivedBytes: 1},
		&wire.Proof{Digests: []wire.Digest{c.audit.Nonce.Prove("file", oneResourceHash)}},
		&wire.Ready{MapHash: c.welcome.MapHash, Match: match},
		&wire.Loadout{Index: 1},
		&wire.TeamRequest{Team: sim.TeamB},
		&wire.SpawnRequest{Name: "gate", Near: 1},
		&wire.Heartbeat{SentMicros: 7},
		&wire.Inputs{Tick: next, Inputs: []sim.Input{{Right: 5}, shot}, Ack: c.newest, HasAck: true, Relay: true},
		&wire.Note{Kind: schema.NoteKindChat, Data: []byte("hello")},
		&wire.Note{Kind: schema.NoteKindGame, Name: "vote", Data: []byte{1, 2}},
		&wire.StreamRequest{Match: match, Start: true, Stream: 1},
		&wire.StreamRequest{Match: match, Stream: 1, ReceivedBytes: wire.StreamStepBytes},
		&wire.Note{Kind: schema.NoteKindSquadChat, Data: []byte("hi")},
		&wire.Note{Kind: schema.NoteKindToPlayer, Name: "ping", Data: []byte{1, 2}, To: sim.NewID(0, 1)},
		&wire.Response{Password: credential.PasswordProof{1}},
	}
}

// The indices of the join's messages in the repertoire.
const sayHello, sayProof, sayReady = 0, 3, 4

// advance takes a new caller through as many of the steps of a join as come before a message.
func (c *caller) advance(message int) {
	for _, step := range []int{sayHello, sayProof, sayReady} {
		if step < message && message > 1 {
			c.say(c.repertoire()[step])
			c.d.tick()
		}
	}
}

func TestEveryMessageCutOrFlippedIsAnErrorOrAnotherMessageAndTheOthersPlayOn(t *testing.T) {
	d := newDirect(t, newStage(t, 10), withEverything(t))
	honest := d.joinHonest(0, client.Config{Resources: manifest.Files{FS: oneResource}, Others: client.Predicted})
	decoder := wire.FromClient()
	kinds := map[schema.Kind]bool{}
	unreadable := 0
	for message := range honest.repertoire() {
		_, whole := d.encoder.Encode(honest.repertoire()[message])
		kinds[schema.Kind(whole[0])] = true
		var c *caller
		const cut = 0
		for _, mask := range []byte{cut, 0x01, 0x80, 0xff} {
			for at := range whole {
				if c == nil {
					c = d.call(len(d.callers))
					c.advance(message)
				}
				channel, data := d.encoder.Encode(c.repertoire()[message])
				data = bytes.Clone(data)
				if mask == cut {
					data = data[:min(at, len(data)-1)]
				} else {
					data[at%len(data)] ^= mask
				}
				_, err := decoder.Decode(channel, data)
				before := d.server.Counters().Malformed
				c.write(channel, data)
				if err != nil {
					unreadable++
					if d.server.Counters().Malformed != before+1 || c.goodbye != nil {
						t.Fatalf("% x is unreadable (%v), and was not dropped and counted", data, err)
					}
					continue
				}
				// The message may have had an effect, so the next one needs a new caller at the same stage.
				d.tick()
				c.hangUp()
				c = nil
			}
		}
		if c != nil {
			c.hangUp()
		}
		honest.requirePlaying()
	}
	for kind := range schema.EnumNamesKind {
		_, err := decoder.Decode(transport.Channels, []byte{byte(kind)})
		if known := bytes.Contains([]byte(err.Error()), []byte("channel")); known != kinds[kind] {
			t.Errorf("the repertoire and the server's decoder disagree on %v", kind)
		}
	}
	check(t, honest.Chat("still here"))
	d.run(time.Second)
	honest.requirePlaying()
	if unreadable < 1000 || len(honest.Roster()) != 1 {
		t.Errorf("%d messages were unreadable; the roster is %+v", unreadable, honest.Roster())
	}
}

// The acts of FuzzSession's script. Each is a byte, whose top two bits choose the caller, and takes what follows.
const (
	actSay    = iota // which message; how many bytes to change; for each, where and by what
	actWrite         // the channel; a length; the bytes
	actInput         // twelve bytes of an input that is on time
	actTick          // how many
	actRedial        // how far to join
	actChange
	acts
)

type tape []byte

func (s *tape) next() int { return int(append(s.take(1), 0)[0]) }

func (s *tape) take(count int) []byte {
	count = min(count, len(*s))
	taken := bytes.Clone((*s)[:count])
	*s = (*s)[count:]
	return taken
}

// FuzzSession has four callers say anything, in any order, perhaps beside an honest player.
func FuzzSession(f *testing.F) {
	for message := range byte(16) {
		f.Add([]byte{actRedial, message, actSay, message, 0, actTick, 3, actSay, message, 1, 20, 1, actTick, 3})
	}
	f.Add([]byte{actRedial, 9, 64 + actRedial, 9, actInput, 1, 0, 127, 127, 0, 128, 0, 0, 2, 9, 3, 1, actTick, 7, actChange, actSay, 4, 0, actTick, 7})
	f.Add([]byte{actRedial, 9, actWrite, 1, 5, 1, 0, 0, 0, 0, actTick, 1, actRedial, 9})
	on, configure := newStage(f, 10), withEverything(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		d := newDirect(t, on, configure)
		// A real client takes half of a run's time, so most runs only check that what is sent can be read.
		var honest *caller
		if len(data)%8 == 0 {
			honest = d.joinHonest(0, client.Config{Resources: manifest.Files{FS: oneResource}, Others: client.Predicted})
		}
		callers := [4]*caller{d.call(1), d.call(2), d.call(3), d.call(4)}
		changes := 0
		for script := tape(data[:min(len(data), 2000)]); len(script) > 0 && d.ticks < 200; {
			act := script.next()
			who := act >> 6
			switch c := callers[who]; act & 63 % acts {
			case actSay:
				all := c.repertoire()
				channel, message := d.encoder.Encode(all[script.next()%len(all)])
				for range script.next() % 4 {
					message[script.next()%len(message)] ^= byte(script.next())
				}
				c.write(channel, bytes.Clone(message))
			case actWrite:
				c.write(transport.Channel(script.next()%transport.Channels), script.take(script.next()))
			case actInput:
				c.say(&wire.Inputs{Tick: d.server.History().Newest().Tick + 1, Inputs: []sim.Input{script.input()}, Ack: c.newest, HasAck: true})
				d.tick()
			case actTick:
				d.run(sim.Duration(int64(script.next() % 32)))
			case actRedial:
				c.hangUp()
				callers[who] = d.call(1 + who)
				callers[who].welcome.RejoinKey = c.welcome.RejoinKey
				callers[who].advance(script.next() % 12)
			case actChange:
				changes++
				if changes <= 2 {
					d.server.Change(d.arena)
				}
			}
		}
		d.run(100 * ms)
		if honest == nil {
			return
		}
		honest.requirePlaying()
		if got, want := len(honest.Roster()), len(d.server.Roster()); got != want {
			t.Fatalf("the honest player knows of %d players, and there are %d", got, want)
		}
	})
}

func (s *tape) input() sim.Input {
	word := func() uint16 { return uint16(s.next() | s.next()<<8) }
	in := sim.Input{Buttons: sim.Buttons(word()), Right: int8(s.next()), Forward: int8(s.next()), Yaw: geom.Angle(word()), Pitch: geom.Angle(word())}
	in.Slot, in.ViewTime.Age = uint8(s.next()), uint8(s.next())
	blend := s.next()
	in.ViewTime.Span = uint8(blend & 15)
	in.ViewTime.Known = uint8(blend >> 4)
	in.ViewTime.Blend = uint16(blend * 257)
	in.ViewTime.ClaimedTarget = uint16(s.next())
	return in
}
