//go:build cgo

package session_test

import (
	"flag"
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/netsim"
)

var (
	uplinkKbps = flag.Int("uplink", 32, "the rate of the narrow uplink, in kbps")
	uplinkSeed = flag.Uint64("uplink-seed", 3, "the seed of the matches on it")
)

// withUplink returns the typical link with a limit on what the client sends.
func withUplink(kbps int) netsim.Conditions {
	link := typical
	link.UpKbps = kbps
	return link
}

// An uplinkRange is a shooting range whose shooters are on the link under test.
type uplinkRange struct {
	*match
	shooters []*player
}

// newUplinkRange returns as soon as the shooters are in the match, and firing.
func newUplinkRange(t *testing.T, link netsim.Conditions) uplinkRange {
	t.Helper()
	const lanes = 4
	lanesOf := shootingRange{weapon: "rifle"}
	r := uplinkRange{match: newMatch(t, setup{seed: *uplinkSeed, level: field(t, 20), rules: lanesOf.changeRules})}
	for lane := range lanes {
		x := 20 * float32(lane)
		home := geom.V(x, 0, -15)
		target := r.join(typical)
		shooter := r.join(link)
		r.server.Order(sim.Command{Kind: sim.Teleport, Player: target.ID(), Feet: home})
		r.server.Order(sim.Command{Kind: sim.Teleport, Player: shooter.ID(), Feet: geom.V(x, 0, 0)})
		lanesOf.runAbout(target, home, geom.Random(2*lane))
		r.run(250 * ms) // until the shooter has seen both arrive
		lanesOf.shootAt(r.match, shooter, target.ID(), geom.Random(2*lane+1))
		r.shooters = append(r.shooters, shooter)
	}
	return r
}

func (r uplinkRange) setLinks(link netsim.Conditions) {
	for _, p := range r.shooters {
		p.link.SetConditions(link)
	}
}

// hits returns the shooters' totals.
func (r uplinkRange) hits() (sum client.Stats) {
	for _, p := range r.shooters {
		sum.HitsSeen += p.Stats().HitsSeen
		sum.HitsConfirmed += p.Stats().HitsConfirmed
	}
	return sum
}

// requireHits fails unless 99% of the hits that were seen since an earlier total are confirmed.
func (r uplinkRange) requireHits(before client.Stats) {
	r.t.Helper()
	seen := r.hits().HitsSeen - before.HitsSeen
	confirmed := r.hits().HitsConfirmed - before.HitsConfirmed
	r.t.Logf("%d of %d seen hits were confirmed: %.2f%%", confirmed, seen, 100*float64(confirmed)/float64(seen))
	if seen < 300 || 100*confirmed < 99*seen {
		r.t.Error("too few hits were confirmed")
	}
}

// datagramRate runs the match, and returns how many datagrams a second the players sent, on average.
func (m *match) datagramRate(d time.Duration, players ...*player) float64 {
	total := func() (sum uint64) {
		for _, p := range players {
			sum += p.conn.Counters().DatagramsSent
		}
		return sum
	}
	before := total()
	m.run(d)
	return float64(total()-before) / d.Seconds() / float64(len(players))
}

func TestAFightCostsUnder40KbpsUpstream(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t), seed: 3})
	m.joinBots(24, typical)
	m.run(5 * time.Second)
	_, _, up := m.measure(10*time.Second, m.players...)
	rate := m.datagramRate(time.Second, m.players...)
	t.Logf("%.1f kbps, in %.1f datagrams a second", up, rate)
	if up > 40 || rate < 60 {
		t.Error("it costs too much, or inputs are held back")
	}
}

func TestHitsAreConfirmedOnANarrowUplink(t *testing.T) {
	narrow := withUplink(*uplinkKbps)
	t.Run("from the start", func(t *testing.T) {
		r := newUplinkRange(t, narrow)
		r.run(time.Minute)
		r.requireHits(client.Stats{})
	})
	t.Run("from the middle", func(t *testing.T) {
		r := newUplinkRange(t, typical)
		r.run(5 * time.Second)
		before := r.hits()
		r.setLinks(narrow)
		r.run(time.Minute)
		r.requireHits(before)
	})
	t.Run("in a deathmatch", func(t *testing.T) {
		m := newMatch(t, setup{seed: *uplinkSeed, level: courtyard(t)})
		m.joinBots(24, narrow)
		m.run(45 * time.Second)
		uplinkRange{m, m.players}.requireHits(client.Stats{})
		_, _, up := m.measure(time.Second, m.players...)
		t.Logf("%.1f kbps upstream", up)
	})
}

func TestTheClientSendsOnEveryTickAgainOnceItsUplinkHasCleared(t *testing.T) {
	r := newUplinkRange(t, withUplink(32))
	r.run(time.Second)
	narrow := r.datagramRate(2*time.Second, r.shooters...)
	r.setLinks(typical)
	r.run(20 * time.Second)
	cleared := r.datagramRate(2*time.Second, r.shooters...)
	if early := r.shooters[0].Stats().InputsEarly; narrow > 45 || cleared < 60 || early > 50*ms {
		t.Errorf("%.1f datagrams a second, and then %.1f, which come %v early", narrow, cleared, early)
	}
}

// Voice has a socket of its own, and takes 42 kbps of the same link while the player talks.
func TestHitsAreConfirmedWhileVoiceSharesTheUplink(t *testing.T) {
	const frameBytes, frameTime = 77, 20 * ms
	r := newUplinkRange(t, withUplink(72))
	nowhere := netip.AddrPortFrom(r.socket.Addr().Addr(), 1)
	for range 6 {
		r.run(5 * time.Second)
		for range 3 * time.Second / frameTime {
			for _, p := range r.shooters {
				p.link.Send(r.now, nowhere, make([]byte, frameBytes))
			}
			r.run(frameTime)
		}
	}
	r.requireHits(client.Stats{})
}

func TestALinkThatIsBadButNotFullGetsAPacketOnEveryTick(t *testing.T) {
	links := []netsim.Conditions{
		typical, typical, {}, {Latency: 80 * ms, Loss: 0.1}, {Latency: 80 * ms, Jitter: 40 * ms, Loss: 0.1},
		{Latency: 250 * ms, Jitter: 30 * ms, Loss: 0.1, Duplicate: 0.05, Reorder: 0.05}, withUplink(64),
	}
	m := newMatch(t, setup{level: field(t, 20)})
	for i, link := range links {
		m.join(link).fidget(uint64(i))
	}
	m.run(time.Second)
	for second := range 120 {
		before := make([]uint64, len(links))
		for i, p := range m.players {
			before[i] = p.conn.Counters().DatagramsSent
		}
		// One player's route grows by 100 ms for a while, and has a spike of as much before.
		rerouted := netsim.Conditions{Latency: 280 * ms, Jitter: 10 * ms, Loss: 0.02}
		if second%20 == 5 || second%20 == 10 {
			m.players[0].link.SetConditions(rerouted)
		}
		m.run(100 * ms)
		if second%20 == 5 || second%20 == 19 {
			m.players[0].link.SetConditions(typical)
		}
		m.run(900 * ms)
		for i, p := range m.players {
			// Heavy jitter can pass for a queue in a match's first moments, before it has been measured.
			excused := second < 9 && links[i].Jitter > typical.Jitter
			if sent := p.conn.Counters().DatagramsSent - before[i]; sent < 45 && !excused {
				t.Errorf("in second %d, player %d sent %d datagrams on %+v", second, i, sent, links[i])
			}
		}
	}
}
