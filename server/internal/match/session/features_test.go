//go:build cgo

package session_test

import (
	"math"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// watchCorrections returns a function that fails the test if a player has been corrected since.
func watchCorrections(t *testing.T, p *player) (requireNone func()) {
	before := p.Stats().Corrections
	return func() {
		t.Helper()
		if got := p.Stats().Corrections - before; got != 0 {
			t.Errorf("%d corrections", got)
		}
	}
}

func TestEachKindOfWeaponIsPredicted(t *testing.T) {
	for name, c := range map[string]struct {
		weapon string
		change func(*rules.Weapon)
		// leastShots is more than a magazine where the ammunition is endless.
		leastShots int
	}{
		"pellets":          {"shotgun", func(*rules.Weapon) {}, 3},
		"bursts":           {"burst_rifle", func(*rules.Weapon) {}, 24},
		"melee":            {"knife", func(*rules.Weapon) {}, 5},
		"rounds in flight": {"sniper_rifle", func(*rules.Weapon) {}, 3},
		"endless reloads":  {"burst_rifle", func(w *rules.Weapon) { endless(w, 0.2) }, 12},
		"no reloads":       {"burst_rifle", func(w *rules.Weapon) { endless(w, 0) }, 24},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMatch(t, setup{level: field(t, 800), rules: func(r *rules.Rules) {
				only(c.weapon)(r)
				c.change(weaponNamed(r, c.weapon))
			}})
			p := m.join(typical)
			m.run(2 * time.Second)
			requireNone := watchCorrections(t, p)
			p.playByTick(func(tick int, _ *client.View) client.Controls {
				controls := client.Controls{Right: 1, Pitch: geom.Degrees(-10)}
				if tick%30 < 4 && tick < 5*sim.TickRate {
					controls.Buttons = sim.Fire
				}
				return controls
			})
			m.run(6 * time.Second)
			requireNone()
			if shots := p.count(client.Shot); shots < c.leastShots || shots != int(m.frame().Player(p.ID()).Shots) {
				t.Errorf("the client showed %d shots, and the server fired %d", shots, m.frame().Player(p.ID()).Shots)
			}
		})
	}
}

func endless(w *rules.Weapon, reloadS float32) {
	w.EndlessAmmo = true
	w.Magazine = 3
	w.SpareRounds = 0
	w.ReloadS = reloadS
}

func TestLeaningAtAWallClimbingOutAndDrowningArePredicted(t *testing.T) {
	block := func(center, half geom.Vec3) level.Destructible {
		return level.Destructible{Name: "stone", Health: 1000, Block: level.Block{Center: center, Half: half}}
	}
	const surfaceY = 4
	m := newMatch(t, setup{rules: func(r *rules.Rules) { r.Water.BreathS = 1 }, level: furnished(t, 800, level.Fixtures{
		Waters:        []level.Water{{Name: "pool", Block: level.Block{Center: geom.V(0, 0, -100), Half: geom.V(20, surfaceY, 20)}}},
		Destructibles: []level.Destructible{block(geom.V(1.05, 1, 0), geom.V(0.5, 1, 2)), block(geom.V(0, 2.15, -107), geom.V(4, 2.15, 4))},
	})})
	p := m.join(typical)
	do := func(controls client.Controls, what string, done func(*sim.Player) bool) {
		t.Helper()
		requireNone := watchCorrections(t, p)
		p.hold(controls)
		m.run(time.Second)
		m.until(what, 5*time.Second, func() bool { return done(m.frame().Player(p.ID())) })
		p.hold(client.Controls{})
		m.run(500 * ms)
		requireNone()
	}
	m.placeAt(p, geom.Vec3{})
	do(client.Controls{Buttons: sim.LeanRight}, "a wall stops the lean", func(p *sim.Player) bool { return p.Lean > 0 && p.Lean < sim.MaxLean })
	m.placeAt(p, geom.V(0, 2.6, -100))
	do(client.Controls{Buttons: sim.Crouch}, "the diver is hurt", func(p *sim.Player) bool { return p.Health < 100 })
	do(client.Controls{Forward: 1, Buttons: sim.Jump}, "they stand on the bank", func(p *sim.Player) bool { return p.Grounded && p.Feet.Y > surfaceY })
}

func TestWalkingAndDrivingOnATurnedHeightFieldArePredicted(t *testing.T) {
	const samples = 121
	hills := level.HeightField{
		Columns: samples, Rows: samples, Corner: geom.Vec3d{X: -84, Z: -12}, ColumnStep: geom.Vec3d{X: 0.8, Z: -0.6}, RowStep: geom.Vec3d{X: 0.6, Z: 0.8},
	}
	for i := range samples * samples {
		hills.Heights = append(hills.Heights, float32(0.4*math.Sin(float64(i%samples)/3)*math.Sin(float64(i/samples)/4)-0.4))
	}
	l, err := level.Bake(level.Source{Name: "hills", HeightFields: []level.HeightField{hills}, Spawns: []level.Spawn{{}}})
	check(t, err)
	m := newMatch(t, setup{level: l, rules: harmless})
	p := m.join(typical)
	m.run(2 * time.Second)
	travel := func(controls client.Controls) {
		t.Helper()
		requireNone, from := watchCorrections(t, p), m.frame().Player(p.ID()).Feet
		p.hold(controls)
		m.run(3 * time.Second)
		requireNone()
		if to := m.frame().Player(p.ID()).Feet; to.Sub(from).Flat().Length() < 10 || to.Y < -1 {
			t.Errorf("went from %v to %v", from, to)
		}
		p.hold(client.Controls{})
	}
	travel(client.Controls{Forward: 1, Buttons: sim.Sprint})
	ground := geom.V(5, 0, 0)
	m.park("jeep", ground)
	m.board(p, ground)
	travel(client.Controls{Forward: 1, Right: 0.1})
}

func TestZonesPickupsAndRegenerationNeedNoCorrection(t *testing.T) {
	kind := func(number float64) level.Value { return level.Value{Name: "kind", Number: number} }
	fixtures := level.Fixtures{Triggers: []level.Trigger{
		across("damage_zone", -5, level.Value{Name: "damage_per_second", Number: 60}),
		across("pickup", -12, kind(0), level.Value{Name: "amount", Number: 10}), across("pickup", -16, kind(1)),
	}}
	for name, others := range bothModes {
		t.Run(name, func(t *testing.T) {
			m, _ := newLibraryMatch(t, fixtures)
			p := m.join(lossy, showingOthers(others))
			m.settle(p)
			m.server.Order(sim.Command{Kind: sim.Load, Player: p.ID(), Value: 30, Amount: 10})
			m.placeAt(p, geom.Vec3{})
			requireNone := watchCorrections(t, p)
			p.hold(client.Controls{Forward: 1})
			m.run(5 * time.Second)
			hurt := *m.frame().Player(p.ID())
			m.run(5 * time.Second)
			requireNone()
			if got := p.tallyOf(t, "taken"); got != (eventTally{predicted: 2, confirmed: 2}) {
				t.Errorf("the pickups: %+v", got)
			}
			if healed := m.frame().Player(p.ID()); hurt.Health == 100 || healed.Health != 100 || healed.Spare[0] <= 10 {
				t.Errorf("health went from %d to %d, with %d spare rounds", hurt.Health, healed.Health, healed.Spare[0])
			}
		})
	}
}

func TestBandagingIsPredicted(t *testing.T) {
	for name, others := range bothModes {
		t.Run(name, func(t *testing.T) {
			s := newSkirmish(t, others)
			// Whether a wound bleeds is up to chance, so the victim is healed until one does.
			s.shootUntil("the victim bleeds", func(p *sim.Player) bool {
				if p.Health < 100 {
					s.server.Order(sim.Command{Kind: sim.Heal, Entity: s.victim.ID(), Amount: 100})
				}
				return s.IsBleeding(p)
			})
			requireNone := watchCorrections(t, s.victim)
			s.victim.hold(client.Controls{Right: -1, Buttons: s.BandageButton | sim.Sprint})
			s.run(4 * time.Second)
			requireNone()
			if got := s.victim.tallyOf(t, "bandaged"); got != (eventTally{predicted: 1, confirmed: 1}) || s.IsBleeding(s.frame().Player(s.victim.ID())) {
				t.Errorf("bandaged: %+v", got)
			}
		})
	}
}

// Only the server knows of a near miss, so each is a correction of the victim's state. Their camera must still be, in
// every tick, where the server later has it.
func TestANearMissChangesNoCameraThatWasPredicted(t *testing.T) {
	m, _ := newLibraryMatch(t, level.Fixtures{})
	victim, enemy := m.join(typical), m.join(typical)
	m.placeAt(victim, geom.V(0, 0, -10))
	m.placeAt(enemy, geom.Vec3{})
	type camera struct {
		feet       geom.Vec3
		yaw, pitch geom.Angle
	}
	cameraOf := func(p *sim.Player) camera { return camera{p.Feet, p.RecoilYaw, p.RecoilPitch} }
	predicted := map[sim.Tick]camera{}
	victim.playByTick(func(tick int, _ *client.View) client.Controls {
		guess, at := victim.Predicted()
		if _, isKnown := predicted[at]; !isKnown {
			predicted[at] = cameraOf(&guess)
		}
		return client.Controls{Forward: float32(tick/20%2*2 - 1)}
	})
	enemy.playByTick(func(tick int, _ *client.View) client.Controls {
		c := client.Controls{Yaw: geom.Degrees(7), Buttons: sim.Aim}
		if tick%45 < 10 {
			c.Buttons |= sim.Fire
		}
		return c
	})
	shaken := 0
	m.onTick = func(f *sim.Frame) {
		guess, wasDrawn := predicted[f.Tick]
		if truth := cameraOf(f.Player(victim.ID())); wasDrawn && guess != truth {
			t.Fatalf("at tick %d the camera was predicted as %+v, and is %+v", f.Tick, guess, truth)
		}
		if guess.yaw != 0 {
			shaken++
		}
	}
	m.run(10 * time.Second)
	if misses := victim.tallyOf(t, "suppressed").fromServer; misses < 15 || shaken < sim.TickRate {
		t.Errorf("%d near misses shook the aim in %d ticks", misses, shaken)
	}
}
