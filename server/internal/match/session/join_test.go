//go:build cgo

package session_test

import (
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/schema"
)

func TestAMapIsDownloadedOnceAndThenFoundByItsHash(t *testing.T) {
	folder := t.TempDir()
	fragments := func(s setup) (count int) {
		m := newMatch(t, s)
		m.maps = dial.NewMapCache(folder)
		m.outbound = func(_ transport.Peer, message wire.Message) bool {
			if _, ok := message.(*wire.StreamFragment); ok {
				count++
			}
			return true
		}
		if got := m.join(typical).Level(); string(got.Encode()) != string(s.level.Encode()) {
			t.Fatal("the client has another map")
		}
		return count
	}
	// The two fields have one name, and differ in a spawn point.
	for i, c := range []struct {
		setup
		cached bool
	}{{setup{level: field(t, 10)}, false}, {setup{level: field(t, 11)}, false}, {setup{level: field(t, 10)}, true}} {
		if count := fragments(c.setup); (count == 0) != c.cached {
			t.Errorf("join %d took %d fragments", i, count)
		}
	}
}

func TestADownloadThatDoesNotMatchItsHashIsRefused(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	var encoder wire.Encoder
	m.outbound = func(to transport.Peer, message wire.Message) bool {
		welcome, ok := message.(*wire.Welcome)
		if ok {
			welcome.MapHash[0]++
			encoder.Send(m.host, to, welcome)
		}
		return !ok
	}
	p := m.connect(delayed)
	m.run(2 * time.Second)
	if e := p.Ending(); e == nil || e.Reason != client.BadMap || !strings.Contains(e.Text, `"field": the download does not match its hash`) {
		t.Errorf("ending: %v", e)
	}
}

func TestAFullServerSaysSoUntilSomeoneLeaves(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t)})
	m.joinBots(sim.DefaultPlayers, netsim.Conditions{})
	var sizes [3]int
	for _, p := range m.frame().Players {
		sizes[p.Team]++
	}
	if sizes != [3]int{0, 64, 64} {
		t.Errorf("team sizes: %v", sizes)
	}
	late := m.connect(delayed)
	m.run(time.Second)
	if late.Ending() == nil || late.Ending().Reason != client.ServerFull || !strings.Contains(late.Ending().Text, "server full") {
		t.Fatalf("the 129th player's ending: %v", late.Ending())
	}
	m.players[5].Leave()
	m.join(delayed)
}

func TestARefusalNamesItsCause(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	good := wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: "Zoë"}
	for _, c := range []struct {
		say    func(r *rawClient, hello wire.Hello)
		reason schema.Reason
		detail string
	}{
		{func(r *rawClient, h wire.Hello) {
			h.Protocol = 99
			r.say(&h)
		}, schema.ReasonProtocolMismatch, "this client has 99"},
		{func(r *rawClient, h wire.Hello) {
			h.Simulation = 98
			r.say(&h)
		}, schema.ReasonSimulationMismatch, "this client has 98"},
		{func(r *rawClient, h wire.Hello) {
			h.Name = "a\nb"
			r.say(&h)
		}, schema.ReasonBadName, `"a\nb"`},
		{func(r *rawClient, h wire.Hello) {
			h.Name = strings.Repeat("n", 33)
			r.say(&h)
		}, schema.ReasonBadName, "the limit is 32"},
		{func(r *rawClient, h wire.Hello) {
			r.say(&h)
			r.say(&wire.Ready{})
		}, schema.ReasonMapMismatch, `"field"`},
		{func(r *rawClient, _ wire.Hello) { r.run(6 * time.Second) }, schema.ReasonJoinTimedOut, "too long"},
		{func(r *rawClient, h wire.Hello) {
			for r.say(&h); r.goodbye == nil && r.m.now < 5*time.Minute; r.run(5 * time.Second) {
				r.say(&wire.StreamRequest{Start: true}) // asking again is no progress
			}
		}, schema.ReasonJoinTimedOut, "too long"},
	} {
		raw := m.connectRaw()
		c.say(raw, good)
		raw.run(time.Second)
		if !raw.closed || raw.goodbye == nil || raw.goodbye.Reason != c.reason || !strings.Contains(raw.goodbye.Detail, c.detail) {
			t.Errorf("want %v with %q; got %+v, closed %v", c.reason, c.detail, raw.goodbye, raw.closed)
		}
	}
	if players := m.server.Counters().Players; players != 0 {
		t.Errorf("%d got in", players)
	}
}

func TestMalformedMessagesAreCountedAndTheMatchGoesOn(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	p := m.join(delayed)
	p.fidget(5)
	raw, random := m.joinRaw(), geom.Random(1)
	sent := uint64(0)
	send := func(channel transport.Channel, data []byte) {
		raw.host.Send(transport.ServerPeer, channel, data)
		raw.run(stepSize)
		sent++
	}
	channel, whole := raw.encoder.Encode(&wire.Inputs{Tick: 1, Inputs: make([]sim.Input, 9)})
	for length := range whole {
		send(channel, whole[:length])
	}
	send(transport.Reliable, whole)
	send(raw.encoder.Encode(&wire.Goodbye{}))
	send(raw.encoder.Encode(&wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: "again"}))
	send(raw.encoder.Encode(&wire.Ready{MapHash: raw.welcome.MapHash}))
	send(raw.encoder.Encode(&wire.StreamRequest{Start: true}))
	for range 200 {
		junk := []byte{byte(schema.KindInputs)}
		for range 8 + random.Below(60) {
			junk = append(junk, byte(random.Uint64()))
		}
		send(channel, junk)
	}
	raw.run(100 * ms)
	// Random bits are now and then valid inputs, for a random tick.
	if counters := m.server.Counters(); counters.Malformed+counters.UntimelyInputs != sent || counters.UntimelyInputs > 5 ||
		counters.Players != 2 || raw.closed {
		t.Errorf("sent %d; %+v", sent, counters)
	}
	m.settle(p)
	if p.Stats().Corrections != 0 {
		t.Errorf("the other player had %d corrections", p.Stats().Corrections)
	}
}

func TestEveryoneHearsThatTheServerStops(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	m.joinBots(3, typical)
	m.server.Stop()
	m.run(time.Second)
	for _, p := range m.players {
		if p.Ending() == nil || p.Ending().Reason != client.ServerStopped || p.count(client.Ended) != 1 {
			t.Errorf("ending: %v", p.Ending())
		}
	}
}

func TestASilentSideIsGivenUp(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	p := m.join(delayed)
	p.link.SetConditions(netsim.Conditions{Loss: 1})
	m.run(16 * time.Second)
	if p.Ending() == nil || p.Ending().Reason != client.TimedOut || m.server.Counters().Players != 0 {
		t.Errorf("ending: %v; server: %+v", p.Ending(), m.server.Counters())
	}
}
