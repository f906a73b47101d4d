//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game/library"
	binding "github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

// newLibraryMatch plays with the whole library. Whatever a script reports fails the test.
func newLibraryMatch(t *testing.T, fixtures level.Fixtures) (*match, library.Aid) {
	return newLibraryMatchOn(t, furnished(t, 800, fixtures))
}

func newLibraryMatchOn(t *testing.T, l *level.Level) (*match, library.Aid) {
	files, err := library.With(nil, library.Names()...)
	check(t, err)
	g, err := binding.Compile(nil, files)
	check(t, err)
	m, reports := newScriptedMatch(t, g, l)
	t.Cleanup(func() {
		if len(*reports) > 0 {
			t.Error(*reports)
		}
	})
	return m, library.AidOf(m.world.Declaration())
}

// across returns a trigger of the library that lies across the way of a player who walks along -Z.
func across(mechanic string, z float32, values ...level.Value) level.Trigger {
	return level.Trigger{
		Name: "Node", Block: level.Block{Center: geom.V(0, 0.25, z), Half: geom.V(5, 0.25, 1)},
		Values: append(values, level.Value{Name: binding.MechanicValue, Kind: level.TextValue, Text: mechanic}),
	}
}

func (m *match) placeAt(p *player, feet geom.Vec3) {
	m.server.Order(sim.Command{Kind: sim.Teleport, Player: p.ID(), Feet: feet})
	m.settle(p)
}

func TestWhatAPlayerDoesWithTheLibraryNeedsNoCorrection(t *testing.T) {
	at := func(name string, z float32) level.Value {
		return level.Value{Name: name, Kind: level.PointValue, Vector: geom.V(0, 0, z)}
	}
	fence := func(z, heightM float32) level.Destructible {
		return level.Destructible{Name: "fence", Health: 1000, Block: level.Block{Center: geom.V(0, heightM/2, z), Half: geom.V(5, heightM/2, 0.2)}}
	}
	fixtures := level.Fixtures{
		Triggers: []level.Trigger{
			across("pickup", -5, level.Value{Name: "kind", Number: 2}, level.Value{Name: "weapon", Kind: level.TextValue, Text: "sniper_rifle"}),
			across("jump_pad", -10, at("target", -25)), across("teleporter", -30, at("exit", -60)),
		},
		Destructibles: []level.Destructible{fence(-65, 1.1), fence(-70, 1.8)},
	}
	for name, others := range bothModes {
		t.Run(name, func(t *testing.T) {
			m, _ := newLibraryMatch(t, fixtures)
			p := m.join(lossy, showingOthers(others))
			m.settle(p)
			m.placeAt(p, geom.Vec3{})
			before := p.Stats().Corrections
			const second = sim.TickRate
			p.playByTick(func(tick int, v *client.View) client.Controls {
				c := client.Controls{Forward: 1, Pitch: geom.Degrees(-20)}
				during := func(from, ticks int, buttons sim.Buttons) {
					if tick >= from && tick < from+ticks {
						c.Buttons |= buttons
					}
				}
				if z := v.Local.Feet.Z; z < -64.2 && z > -65 || z < -69.2 && z > -70 {
					c.Buttons = sim.Jump
				}
				during(12*second, 10, sim.Jump)
				during(12*second+20, 10, sim.Jump)
				during(14*second, 10, m.buttonNamed("dash"))
				during(15*second, 10, m.buttonNamed("ping"))
				during(16*second, 14*second, sim.Sprint)
				during(17*second, second, sim.Crouch)
				return c
			})
			m.run(31 * time.Second)
			m.settle(p)
			if corrections := p.Stats().Corrections - before; corrections != 0 {
				t.Errorf("%d corrections", corrections)
			}
			for _, event := range []string{"taken", "launched", "teleported", "vaulted", "mantled", "jumped_again", "dashed", "pinged", "slid", "exhausted"} {
				if got := p.tallyOf(t, event); got != (eventTally{predicted: 1, confirmed: 1}) {
					t.Errorf("%s: %+v", event, got)
				}
			}
		})
	}
}

// A skirmish has a victim who stands 10 m ahead of an enemy, and the victim's teammate beside them.
type skirmish struct {
	*match
	library.Aid
	victim, enemy, mate *player
}

func newSkirmish(t *testing.T, others client.Mode) skirmish {
	m, aid := newLibraryMatch(t, level.Fixtures{})
	s := skirmish{m, aid, m.join(delayed, showingOthers(others)), m.join(delayed), m.join(delayed, showingOthers(others))}
	m.placeAt(s.victim, geom.V(0, 0, -10))
	m.placeAt(s.enemy, geom.Vec3{})
	m.placeAt(s.mate, geom.V(1.7, 0, -10))
	return s
}

// shootUntil fires single rounds at the victim's chest.
func (s skirmish) shootUntil(what string, done func(*sim.Player) bool) {
	s.t.Helper()
	aim := client.Controls{Buttons: sim.Aim}
	aim.Yaw, aim.Pitch = geom.Aim(geom.V(0, -0.55, -10))
	s.enemy.playByTick(func(tick int, _ *client.View) client.Controls {
		c := aim
		if tick%40 == 39 {
			c.Buttons |= sim.Fire
		}
		return c
	})
	s.until(what, 5*time.Second, func() bool { return done(s.frame().Player(s.victim.ID())) })
	s.enemy.hold(client.Controls{})
	s.run(time.Second)
}

func TestCrawlingAndRevivingNeedNoCorrection(t *testing.T) {
	for name, others := range bothModes {
		t.Run(name, func(t *testing.T) {
			s := newSkirmish(t, others)
			s.shootUntil("the victim is downed", s.IsDowned)
			s.run(3 * time.Second)
			corrections := func() int { return int(s.victim.Stats().Corrections + s.mate.Stats().Corrections) }
			before := corrections()
			s.victim.hold(client.Controls{Forward: 1, Buttons: sim.Sprint | sim.Fire | s.buttonNamed("dash")})
			s.run(500 * ms)
			s.victim.hold(client.Controls{})
			s.run(time.Second)
			s.mate.hold(client.Controls{Buttons: s.ReviveButton})
			s.run(5 * time.Second)
			if got := corrections() - before; got != 0 {
				t.Errorf("%d corrections", got)
			}
			before = int(s.mate.Stats().Corrections)
			s.run(2 * time.Second)
			if got := int(s.mate.Stats().Corrections) - before; got != 0 || s.IsDowned(s.frame().Player(s.victim.ID())) {
				t.Errorf("the reviver had %d corrections, and the victim is %+v", got, s.frame().Player(s.victim.ID()))
			}
			if got := s.victim.tallyOf(t, "revived"); got == (eventTally{}) {
				t.Error("the victim is not told of the revive")
			}
		})
	}
}

func TestLeavingLongAfterBeingDownedIsStillTheEnemysKill(t *testing.T) {
	s := newSkirmish(t, bothModes["interpolated"])
	s.shootUntil("the victim is downed", s.IsDowned)
	s.run(20 * time.Second)
	s.victim.Leave()
	back := s.connect(delayed, returning(s.victim))
	if took := s.untilAlive(back); took < 2750*ms {
		t.Errorf("was alive again after %v", took)
	}
	s.requireStanding(back, sim.TeamA, 1)
	if member, _ := s.enemy.Member(s.enemy.ID()); member.Kills != 1 {
		t.Errorf("the enemy is %+v", member)
	}
}

func TestOnlyHitsOnOrByTheDownedGoUnconfirmed(t *testing.T) {
	t.Parallel()
	m, _ := newLibraryMatchOn(t, stillYard(t))
	m.joinBots(12, typical)
	m.run(100 * time.Second)
	var seen, confirmed, excused uint64
	for _, p := range m.players {
		seen += p.Stats().HitsSeen
		confirmed += p.Stats().HitsConfirmed
		excused += p.Stats().HitsOnTheDead
	}
	t.Logf("%d of %d seen hits were confirmed, and %d more were on or by the dead or the downed", confirmed, seen, excused)
	if seen < 150 || seen-confirmed > 1 {
		t.Error("too few hits were confirmed")
	}
}
