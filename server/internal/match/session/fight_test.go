//go:build cgo

package session_test

import (
	"hash/crc64"
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/server/internal/match/session"
)

func TestAMinuteOfAFullMatchRepeatsFromItsSeed(t *testing.T) {
	type outcome struct{ frames, datagrams uint64 }
	play := func(t *testing.T, s setup, length time.Duration) (o outcome) {
		s.level = courtyard(t)
		m := newMatch(t, s)
		table := crc64.MakeTable(crc64.ECMA)
		m.network.Filter = func(_, _ netip.AddrPort, data []byte) bool {
			o.datagrams = crc64.Update(o.datagrams, table, data)
			return true
		}
		m.onTick = func(f *sim.Frame) { o.frames = o.frames*31 + f.Hash() }
		m.joinBots(sim.DefaultPlayers, netsim.Conditions{Latency: 80 * ms, Jitter: 10 * ms, Loss: 0.02, Duplicate: 0.01, Reorder: 0.01})
		before := make([]uint64, len(m.players))
		for i, p := range m.players {
			before[i] = p.conn.Counters().BytesReceived
		}
		m.run(length)
		for i, p := range m.players {
			kbps := float64(p.conn.Counters().BytesReceived-before[i]) * 8 / 1000 / length.Seconds()
			if p.State() != client.Playing || kbps > 190 || p.Stats().Malformed != 0 || p.Stats().PredictedTicks < 59*sim.TickRate {
				t.Errorf("player %d: %v kbps, ending %v, %+v", i, kbps, p.Ending(), p.Stats())
			}
		}
		if c := m.server.Counters(); min(c.Kills[0], c.Kills[1]) < 200 || c.Malformed != 0 {
			t.Errorf("server: %+v", c)
		}
		return o
	}
	var outcomes [2]outcome
	t.Run("twice", func(t *testing.T) {
		for i, workers := range []int{1, 3} {
			t.Run("", func(t *testing.T) {
				t.Parallel()
				outcomes[i] = play(t, setup{seed: 7, workers: workers}, time.Minute)
			})
		}
	})
	if outcomes[0] != outcomes[1] {
		t.Errorf("two runs gave %x and %x", outcomes[0], outcomes[1])
	}
}

// The same goals are measured over UDP with "salient bots"; see docs/reference/performance.md.
func TestAFullMatchIsCheapExactAndFaithful(t *testing.T) {
	for name, test := range map[string]struct {
		downKbps float64
		length   time.Duration
	}{
		"valley": {48, 30 * time.Second},
		// It takes thousands of hits to tell whether one in 1,000 is lost.
		"courtyard": {60, 2 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l, err := maps.Open(name, rules.Default())
			check(t, err)
			m := newMatch(t, setup{level: l, seed: 3})
			m.joinBots(sim.DefaultPlayers, typical)
			var seen fidelityCount
			for i := 0; i < sim.DefaultPlayers; i += 9 {
				m.checkFidelity(m.players[i], &seen)
			}
			down, worst, up := m.measure(test.length, m.players...)
			var sum client.Stats
			for _, p := range m.players {
				s := p.Stats()
				sum.HitsSeen += s.HitsSeen
				sum.HitsConfirmed += s.HitsConfirmed
				sum.MovingEntities += s.MovingEntities
				sum.MovingEntityBits += s.MovingEntityBits
			}
			t.Logf("down %.1f, worst %.1f, up %.1f kbps; %+v, so %.4f drawn true; %+v", down, worst, up, seen, seen.share(), sum)
			if down > test.downKbps || worst > 190 || up > 40 || sum.MovingEntityBits > 4*8*sum.MovingEntities {
				t.Error("it costs too much")
			}
			if sum.HitsSeen < 300 || float64(sum.HitsConfirmed) < 0.999*float64(sum.HitsSeen) {
				t.Error("too few hits were confirmed")
			}
			if seen.visible < 30_000 || seen.share() < 0.99 {
				t.Error("too few were drawn where they were")
			}
		})
	}
}

// measure runs the match, and returns what some players' links carried meanwhile, in kbps.
func (m *match) measure(d time.Duration, players ...*player) (down, worstDown, up float64) {
	before := make([]transport.Counters, len(players))
	for i, p := range players {
		before[i] = p.conn.Counters()
	}
	m.run(d)
	kbps := func(bytes uint64) float64 { return float64(bytes) * 8 / 1000 / d.Seconds() }
	for i, p := range players {
		received := kbps(p.conn.Counters().BytesReceived - before[i].BytesReceived)
		down += received
		worstDown = max(worstDown, received)
		up += kbps(p.conn.Counters().BytesSent - before[i].BytesSent)
	}
	return down / float64(len(players)), worstDown, up / float64(len(players))
}

func TestTheServerCountsNoHitThatTheShooterDidNotSee(t *testing.T) {
	m := newMatch(t, setup{level: stillYard(t), rules: func(r *rules.Rules) {
		harmless(r)
		r.Loadouts = []rules.Loadout{{Named: rules.Named{Name: "guns"}, Weapons: []string{"rifle", "submachine_gun"}}}
	}})
	m.joinBots(32, typical)
	m.run(30 * time.Second)
	for _, p := range m.players {
		p.hold(client.Controls{})
	}
	m.run(time.Second)
	var seen, told uint64
	for _, p := range m.players {
		seen, told = seen+p.Stats().HitsSeen, told+uint64(p.count(client.Hit))
		p.requireVerdicts(t)
	}
	// Both the shooter and the target are told of a hit.
	if seen < 1000 || float64(told/2) > 1.002*float64(seen) {
		t.Errorf("%d hits seen, and %d on the server", seen, told/2)
	}
}

func TestAVeryBadLinkDropsNoOneAndConverges(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t), rules: harmless})
	m.joinBots(32, netsim.Conditions{Latency: 250 * ms, Jitter: 30 * ms, Loss: 0.1, Duplicate: 0.05, Reorder: 0.05})
	for _, p := range m.players[:2] {
		check(t, p.SetOthers(client.Predicted))
	}
	m.run(30 * time.Second)
	for _, p := range m.players {
		p.hold(client.Controls{Buttons: sim.Crouch})
	}
	m.run(8 * time.Second)
	for _, p := range m.players {
		predicted, _ := p.Predicted()
		view, truth := p.View(m.now), m.frame().Player(p.ID())
		if p.State() != client.Playing || truth == nil || p.Stats().Malformed != 0 || len(view.Others) == 0 {
			t.Fatalf("ending %v, with %+v", p.Ending(), p.Stats())
		}
		// A lift never rests, so its riders are always somewhere else by now.
		if truth.Carrier == 0 && predicted.Feet.Sub(truth.Feet).Length() > 0.01 {
			t.Errorf("the client has %+v, and the server %+v", predicted, *truth)
		}
		for _, o := range view.Others {
			withinM := float32(0.011)
			if o.Team == view.Local.Team && o.Feet.Sub(view.Eye).Length() > 50 {
				withinM = 0.051
			}
			if truth := m.frame().Player(o.ID); truth.Carrier == 0 && !truth.Feet.Sub(o.Feet).Within(withinM) {
				t.Errorf("%+v is drawn, and the server has %+v", o, *truth)
			}
		}
		p.requireVerdicts(t)
	}
}

func TestTheLastSlotOfTheLargestMatchPlaysLikeAnyOther(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 900), maxPlayers: sim.MaxPlayers, configure: func(c *session.Config) { c.FillBots = sim.MaxPlayers }})
	first := m.join(delayed)
	m.until("the match is full", 20*time.Second, func() bool { return m.server.Counters().Bots == sim.MaxPlayers-1 })
	last := m.join(delayed)
	m.run(2 * time.Second)
	for _, p := range []*player{first, last} {
		if view := p.View(m.now); len(p.Roster()) != sim.MaxPlayers || p.Stats().Malformed != 0 || len(view.Markers) < sim.MaxPlayers/2-2 {
			t.Errorf("%d in the roster and %d marked, with %+v", len(p.Roster()), len(view.Markers), p.Stats())
		}
	}
	if last.ID().Slot() < sim.MaxPlayers-2 {
		t.Errorf("the last has slot %d", last.ID().Slot())
	}
}
