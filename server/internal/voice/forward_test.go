//go:build cgo

package voice_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	chat "github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/server/internal/voice/relay"
	"github.com/salient-net/salient/server/internal/voice/voicetest"
)

const proximity, squad, command, team = 0, 1, 2, 3

// delays returns the longest time that a listener waited for a speaker's frames, and how many came.
func delays(listener, speaker *player) (longest time.Duration, count int) {
	for _, f := range listener.heard {
		if f.Speaker == speaker.id {
			longest = max(longest, f.At-time.Duration(f.Seq)*chat.FrameInterval-speaker.phase)
			count++
		}
	}
	return longest, count
}

func TestALoneSpeakersFramesPassUnchangedWithinOnePoll(t *testing.T) {
	r, m := builtIn(t, 2)
	speaker, listener := m.players[0], m.players[1]
	speaker.channel = squad
	speaker.packet = voicetest.Packet("hello")
	r.listenFor(time.Second)
	longest, count := delays(listener, speaker)
	if f := listener.heard[0]; count != 50 || longest > 7*ms || f.Channel != squad || !bytes.Equal(f.Opus, speaker.packet) {
		t.Errorf("%d frames, up to %v late, and the first is %+v", count, longest, f)
	}
	wantSpeakers(t, speaker)
}

func TestOtherSpeakersShareTheDatagramsOfTheMostImportant(t *testing.T) {
	r, m := builtIn(t, 4)
	for seat, channel := range []int{team, command, squad} {
		m.players[seat].channel = channel
	}
	r.listenFor(100 * ms)
	before := r.counters().DatagramsSent
	r.listenFor(2 * time.Second)
	for seat, limit := range []time.Duration{21 * ms, 7 * ms, 21 * ms} {
		if longest, count := delays(m.players[3], m.players[seat]); longest > limit || count != 100 {
			t.Errorf("of seat %d came %d frames, up to %v late", seat, count, longest)
		}
	}
	if each := (r.counters().DatagramsSent - before) / 4; each > 110 {
		t.Errorf("each listener was sent %d datagrams in 2 s", each)
	}
}

func TestAListenerKeepsThreeSpeakersUntilAMoreImportantOneTalks(t *testing.T) {
	r, m := builtIn(t, 7)
	listener := m.players[6]
	for seat := range 5 {
		m.players[seat].channel = team
		r.run(40 * ms)
	}
	r.listenFor(3 * time.Second)
	wantSpeakers(t, listener, 0, 1, 2)

	m.players[5].channel = command
	r.listenFor(time.Second)
	wantSpeakers(t, listener, 1, 2, 5)

	listener.SetMuted([]sim.ID{m.players[0].id, m.players[1].id, m.players[3].id})
	r.listenFor(time.Second)
	wantSpeakers(t, listener, 2, 4, 5)

	listener.SetDeaf(true)
	r.run(50 * ms)
	before := listener.Stats().BytesReceived
	r.run(time.Second)
	if got := listener.Stats().BytesReceived - before; got > 300 {
		t.Errorf("a deaf listener was sent %d bytes", got)
	}
}

func TestAPlaceIsFreeAtOnceWhenItsSpeakerEndsOrLosesTheRight(t *testing.T) {
	for name, stop := range map[string]func(*match){
		"an end": func(m *match) {
			m.players[0].channel = -1
			_ = m.players[0].Send(m.now, chat.Frame{Channel: team, Seq: uint16(m.now/chat.FrameInterval) + 1, End: true, Opus: voicetest.Packet("")})
		},
		"a mute": func(m *match) {
			m.routes.Members[0].Talk = 0
			m.publish()
		},
		"another channel": func(m *match) { m.players[0].channel = squad },
	} {
		r, m := builtIn(t, 5)
		m.routes.Members[4].Groups[squad] = 2
		for seat := range 4 {
			m.players[seat].channel = team
			r.run(100 * ms)
		}
		wantSpeakers(t, m.players[4], 0, 1, 2)
		stop(m)
		if took := r.until("the next is heard", time.Second, func() bool { return len(m.players[4].speakers()) == 4 }); took > 70*ms {
			t.Errorf("after %s, the place was taken for %v", name, took)
		}
	}
}

func TestAMuchNearerSpeakerDisplacesTheFurthestAndOneALittleNearerDoesNot(t *testing.T) {
	r, m := builtIn(t, 6)
	for seat, distanceM := range []float32{10, 20, 12, 11, 26} {
		m.routes.Members[seat].Feet = geom.V(distanceM, 0, 0)
	}
	m.publish()
	for _, seat := range []int{4, 0, 1, 2, 3} {
		m.players[seat].channel = proximity
		r.run(40 * ms)
	}
	r.listenFor(2 * time.Second)
	wantSpeakers(t, m.players[5], 0, 1, 2)
	m.routes.Members[3].Feet = geom.V(9, 0, 0)
	m.publish()
	r.listenFor(2 * time.Second)
	wantSpeakers(t, m.players[5], 0, 2, 3)
}

func TestAFrameThatWaitsIsDroppedWhenTheRightEnds(t *testing.T) {
	r, m := builtIn(t, 3)
	m.players[0].channel = command
	m.players[1].channel = team
	r.run(time.Second + 14*ms - r.now%chat.FrameInterval) // the second's frame now waits for the first's
	r.forget()
	m.routes.Members[2].Groups[team] = 2
	m.publish()
	r.run(time.Second)
	wantSpeakers(t, m.players[2], 0)
}

func TestTheLoudestSpeakersStayWithinAListenersBandwidth(t *testing.T) {
	r := newRig(t)
	r.listen = r.network.Listen6
	r.socket.Socket = r.network.Listen6()
	m := r.addBuiltIn(7)
	var taps []*voicetest.Tap
	for seat := range 6 {
		taps = append(taps, m.tap(seat))
	}
	listener := m.players[6]
	before := listener.Stats().BytesReceived
	const seconds = 5
	for seq := range seconds * 100 { // each sends twice as often as it may
		for _, tap := range taps {
			tap.Say(team, uint16(seq), append(voicetest.Packet(""), make([]byte, 10)...))
			r.step()
		}
		r.run(4 * ms)
	}
	kbps := (listener.Stats().BytesReceived - before) * 8 / 1000 / seconds
	if reported := m.exchange.Kbps(6); kbps > chat.MaxKbps || kbps < 100 || reported < int(kbps)-3 {
		t.Errorf("the listener was sent %d kbps, and the game was told of %d", kbps, reported)
	}
}

func TestBadFramesAreDroppedAndCounted(t *testing.T) {
	r, m := builtIn(t, 2)
	tap, listener := m.tap(0), m.players[1]
	tap.Say(team, 1, nil)
	tap.Say(team, 2, []byte{0x49, 1, 2, 3})
	tap.Say(team, 3, append(voicetest.Packet(""), make([]byte, 51)...))
	tap.Say(9, 4, voicetest.Packet(""))
	tap.Say(200, 5, voicetest.Packet(""))
	tap.Send(transport.ServerPeer, transport.Unreliable, []byte{5, 0xff, 0xff})
	tap.Post(&voicewire.Routes{Version: 1 << 30, Members: []voicewire.Member{{Seat: 1}}})
	r.run(100 * ms)
	want := [relay.Drops]uint64{relay.Damaged: 2, relay.Oversized: 1, relay.NotAllowed: 1, relay.Malformed: 3}
	if got := r.counters().Dropped; got != want || len(listener.heard) > 0 || listener.Stats().Connections != 1 {
		t.Fatalf("dropped %v, and should drop %v; the listener has %+v", got, want, listener.Stats())
	}

	for seq := range 100 {
		tap.Say(team, uint16(seq), voicetest.Packet(""))
	}
	r.run(time.Second)
	if c := r.counters(); c.Dropped[relay.TooFrequent] != 75 || len(listener.heard)+int(c.Dropped[relay.OverBudget]) != 25 || tap.Ended != 0 {
		t.Errorf("of a burst, %d frames were heard and %v dropped", len(listener.heard), c.Dropped)
	}
	for seq := range 600 {
		tap.Say(team, uint16(seq), voicetest.Packet(""))
	}
	r.run(100 * ms)
	if tap.Ended != transport.Flooded || listener.State() != chat.Connected {
		t.Errorf("a flood ended with %v", tap.Ended)
	}
}

func TestNothingIsForwardedOnStaleRoutes(t *testing.T) {
	r, m := builtIn(t, 2)
	m.players[0].channel = team
	m.stalled = true
	r.run(time.Second)
	r.listenFor(time.Second)
	wantSpeakers(t, m.players[1])
	m.stalled = false
	r.listenFor(100 * ms)
	wantSpeakers(t, m.players[1], 0)
	if r.counters().Dropped[relay.StaleRoutes] < 50 {
		t.Errorf("dropped %v", r.counters().Dropped)
	}
}

func TestSpeakersWhoMarkEveryFrameAsAnEndDoNotShareAPlace(t *testing.T) {
	r, m := builtIn(t, 7)
	var taps []*voicetest.Tap
	for seat := range 6 {
		taps = append(taps, m.tap(seat))
	}
	for _, tap := range taps {
		tap.Post(&voicewire.Speech{Frame: voicewire.Frame{Channel: team, End: true, Opus: voicetest.Packet("")}})
	}
	r.run(100 * ms)
	if heard := m.players[6].speakers(); len(heard) != chat.MaxSpeakers {
		t.Errorf("the listener hears %v at once", heard)
	}
}
