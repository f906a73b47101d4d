//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
)

// requireVerdicts checks that each effect got one verdict, and returns those of each kind.
func (p *player) requireVerdicts(t *testing.T) (confirmed, cancelled map[client.EventKind]int) {
	t.Helper()
	open := map[uint32]client.EventKind{}
	confirmed = map[client.EventKind]int{}
	cancelled = map[client.EventKind]int{}
	for _, e := range p.events {
		switch {
		case e.Kind != client.Confirmed && e.Kind != client.Cancelled:
			if e.Effect != 0 {
				open[e.Effect] = e.Kind
			}
			continue
		case open[e.Effect] != e.Of:
			t.Errorf("%+v is the verdict on nothing open", e)
		case e.Kind == client.Confirmed:
			confirmed[e.Of]++
		default:
			cancelled[e.Of]++
		}
		delete(open, e.Effect)
	}
	if len(open) > 0 {
		t.Errorf("no verdict on %v", open)
	}
	return confirmed, cancelled
}

func TestAnEffectIsConfirmedOrCancelledOnce(t *testing.T) {
	for name, c := range map[string]struct {
		slot  int
		kinds []client.EventKind
	}{
		"rifle": {0, []client.EventKind{client.Shot, client.PredictedHit}}, "grenade": {1, []client.EventKind{client.Launched}},
		"building": {2, []client.EventKind{client.Built}},
	} {
		for _, heard := range []bool{true, false} {
			m := newMatch(t, setup{level: field(t, 20), rules: func(r *rules.Rules) {
				steady(r)
				harmless(r)
				r.Loadouts[0].Weapons[2] = "spawn_point"
			}})
			p, _ := m.join(delayed), m.join(delayed)
			rest := client.Controls{Slot: c.slot, Pitch: geom.Degrees(-1.5)}
			p.hold(rest)
			m.run(2 * time.Second)
			m.inbound = func(transport.Event, wire.Message) bool { return heard }
			m.tap(p, sim.Fire, rest)
			m.run(150 * ms)
			m.inbound = nil
			m.run(6 * time.Second)
			confirmed, cancelled := p.requireVerdicts(t)
			for _, kind := range c.kinds {
				if p.count(kind) != 1 || (confirmed[kind] == 1) != heard || (cancelled[kind] == 1) == heard {
					t.Errorf("%s, heard %v: %d shown, confirmed %v, cancelled %v", name, heard, p.count(kind), confirmed, cancelled)
				}
			}
			if c.slot == 1 && (p.count(client.Exploded) == 1 && confirmed[client.Exploded] == 1) != heard {
				t.Errorf("heard %v: %d explosions, confirmed %v", heard, p.count(client.Exploded), confirmed)
			}
		}
	}
}

func TestOnlyAHitOnOrByTheDeadIsLeftOutOfTheCount(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20), rules: steady})
	shooter, _ := m.join(delayed), m.join(delayed)
	shooter.hold(client.Controls{})
	m.run(time.Second)
	shooter.hold(client.Controls{Buttons: sim.Fire, Pitch: geom.Degrees(-1.5)})
	m.run(time.Second)
	shooter.hold(client.Controls{})
	m.run(time.Second)
	// Four bullets kill, and the target is drawn alive for an RTT and the interpolation delay more.
	if s := shooter.Stats(); s.HitsSeen != 4 || s.HitsConfirmed != 4 || s.HitsOnTheDead < 1 || s.HitsOnTheDead > 3 {
		t.Errorf("%+v", s)
	}

	m.run(3 * time.Second)
	m.inbound = func(transport.Event, wire.Message) bool { return false }
	m.tap(shooter, sim.Fire, client.Controls{Pitch: geom.Degrees(-1.5)})
	m.run(150 * ms)
	m.inbound = nil
	m.run(time.Second)
	if shooter.Stats().HitsSeen != 5 || shooter.Stats().HitsConfirmed != 4 {
		t.Errorf("after a lost shot: %+v", shooter.Stats())
	}
}

func TestLeavingCancelsWhatIsStillOpen(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20)})
	p := m.join(delayed)
	m.run(time.Second)
	m.tap(p, sim.Fire, client.Controls{})
	p.Leave()
	m.step()
	if _, cancelled := p.requireVerdicts(t); cancelled[client.Shot] != 1 {
		t.Errorf("cancelled %v", cancelled)
	}
}

func TestWhatLivesBetweenTwoSnapshotsLeavesItsEventsAndNoGhost(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 40), rules: harmless})
	p := m.join(typical)
	rocket := uint8(rules.Index(m.world.Rules().Projectiles, "rocket"))
	p.drive = func(now time.Duration) {
		if ghosts := p.View(now).Entities; len(ghosts) > 0 {
			t.Fatalf("drawn: %+v", ghosts)
		}
	}
	for range 12 { // at each phase of the snapshots
		m.server.Order(sim.Command{Kind: sim.Place, What: sim.Projectile, Variant: rocket, Feet: geom.V(0, 0.5, -20), Velocity: geom.V(0, -100, 0)})
		m.run(sim.Duration(7))
	}
	m.run(time.Second)
	if p.count(client.Exploded) != 12 {
		t.Errorf("%d explosions", p.count(client.Exploded))
	}
}

func TestATriggerHeldThroughASpawnShowsEachBulletOnce(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20)})
	p := m.join(netsim.Conditions{Latency: 250 * ms})
	m.run(time.Second)
	m.server.Order(sim.Command{Kind: sim.Teleport, Player: p.ID(), Feet: geom.V(0, -100, 0)})
	m.run(time.Second)
	p.hold(client.Controls{Buttons: sim.Fire})
	m.run(3500 * ms)
	p.hold(client.Controls{})
	m.run(time.Second)
	if fired := int(m.frame().Player(p.ID()).Shots); p.count(client.Shot) != fired || fired < 10 {
		t.Errorf("%d bullets shown of %d", p.count(client.Shot), fired)
	}
	p.requireVerdicts(t)
}
