//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func vehicleNamed(r *rules.Rules, name string) *rules.Vehicle {
	return &r.Vehicles[rules.Index(r.Vehicles, name)]
}

// bumpyField is a field with mounds of up to 0.5 m where the lanes of a shootingRange start, so that hulls pitch and
// roll there.
func bumpyField(t *testing.T) *level.Level {
	flat := field(t, 20)
	source := level.Source{Name: "bumpy field", Spawns: flat.Spawns()}
	for i := range flat.TriangleCount() {
		source.Faces = append(source.Faces, level.Face{Triangle: flat.Triangle(i)})
	}
	random := geom.Random(1)
	for x := float32(-20); x < 140; x += 7 {
		for z := float32(8); z < 40; z += 7 {
			top := geom.V(x, random.Between(0.1, 0.5), z)
			for i := range geom.Angle(4) {
				a := top.Flat().AddScaled(geom.Direction(i*geom.QuarterTurn, 0), 3.5)
				b := top.Flat().AddScaled(geom.Direction((i+1)*geom.QuarterTurn, 0), 3.5)
				source.Faces = append(source.Faces, level.Face{Triangle: geom.Triangle{A: a, B: b, C: top}})
			}
		}
	}
	l, err := level.Bake(source)
	check(t, err)
	return l
}

// tapAndWait presses a button, and waits until the server has answered.
func (m *match) tapAndWait(p *player, button sim.Buttons) {
	m.tap(p, button, client.Controls{})
	m.run(350 * ms)
}

// park places a vehicle that faces -Z, and waits until it rests.
func (m *match) park(name string, ground geom.Vec3) {
	variant := uint8(rules.Index(m.world.Rules().Vehicles, name))
	m.server.Order(sim.Command{Kind: sim.Place, What: sim.Vehicle, Variant: variant, Feet: ground})
	m.run(2 * time.Second)
}

// board has a player get into the vehicle at a point, from its left.
func (m *match) board(p *player, ground geom.Vec3) {
	m.t.Helper()
	m.server.Order(sim.Command{Kind: sim.Teleport, Player: p.ID(), Feet: ground.Add(geom.V(-2.2, 0, 0))})
	m.run(500 * ms)
	m.tapAndWait(p, sim.Use)
	if m.frame().Player(p.ID()).Vehicle == 0 {
		m.t.Fatalf("could not board at %v", ground)
	}
}

// steerInCircles drives round and round, with changes of speed.
func steerInCircles(view *client.View, c *client.Controls) {
	c.Forward = [...]float32{1, 0.5, 1, -0.6, 0.8}[view.Tick/70%5]
	c.Right = [...]float32{1, 0.7, 1}[view.Tick/45%3]
}

// A correctionCount sorts the corrections of the players in some vehicles.
type correctionCount struct {
	// asPassenger only moved a passenger, who is drawn in their seat and not where they are predicted. afterLoss came
	// just after the server had to guess an input, as every copy of it was lost or late.
	asPassenger, afterLoss, others uint64
	snapshots                      uint64
}

// countCorrections counts from now on.
func (m *match) countCorrections(crew []*player) *correctionCount {
	var count correctionCount
	last, missing := make([]client.Stats, len(crew)), m.server.Counters().MissingInputs
	for i, p := range crew {
		last[i] = p.Stats()
	}
	excusedUntil := m.now
	m.onTick = func(*sim.Frame) {
		if now := m.server.Counters().MissingInputs; now != missing {
			missing = now
			excusedUntil = m.now + 300*ms
		}
		for i, p := range crew {
			stats := p.Stats()
			asPassenger := stats.CorrectionsAsPassenger - last[i].CorrectionsAsPassenger
			count.snapshots += stats.Snapshots - last[i].Snapshots
			count.asPassenger += asPassenger
			if rest := stats.Corrections - last[i].Corrections - asPassenger; m.now < excusedUntil {
				count.afterLoss += rest
			} else {
				count.others += rest
			}
			last[i] = stats
		}
	}
	return &count
}

// requireNone fails if any correction has another cause, or if lost inputs explain more than is likely at 2% loss.
func (c *correctionCount) requireNone(t *testing.T) {
	t.Helper()
	t.Logf("corrections: %+v", *c)
	if c.others != 0 || c.afterLoss > 1+c.snapshots/10000 {
		t.Error("the crew was corrected")
	}
}

// quickButLimited makes a turret meet its limits in every circle that its hull drives, and get round them in time.
func quickButLimited(turret *rules.Turret) {
	turret.ArcDeg = 240
	turret.DownDeg = 3
	turret.TraverseDps = 180
}

func TestSeenHitsFromTurretsAreConfirmedAndTheCrewIsNeverCorrected(t *testing.T) {
	for name, c := range map[string]struct {
		vehicle, gun string
		turret       func(turret *rules.Turret)
		hasDriver    bool
	}{
		"driver":               {"tank", "coaxial_gun", func(turret *rules.Turret) { turret.Seat = 0 }, false},
		"passenger":            {"tank", "coaxial_gun", func(*rules.Turret) {}, true},
		"passenger, at limits": {"tank", "coaxial_gun", quickButLimited, true},
		"fixed mount":          {"machine_gun_nest", "mounted_gun", func(*rules.Turret) {}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var corrections *correctionCount
			var fastestMps float32
			r := shootingRange{weapon: c.gun, distancesM: []float32{25, 40, 70}, laneM: 50, level: bumpyField(t)}
			r.rules = func(all *rules.Rules) {
				all.Loadouts[0].Weapons = []string{"rifle"}
				weaponNamed(all, c.gun).StructureDamage = 0
				c.turret(&vehicleNamed(all, c.vehicle).Turrets[0])
			}
			r.prepare = func(m *match, shooters, _ []*player) {
				var drivers, spares []*player
				for lane, gunner := range shooters {
					ground := geom.V(float32(lane)*r.laneM+3, 0, 2)
					m.park(c.vehicle, ground)
					if c.hasDriver {
						driver := m.join(typical)
						spares = append(spares, m.join(typical)) // keeps the teams even, so that the next driver is on the first too
						m.run(time.Second)
						m.board(driver, ground)
						drivers = append(drivers, driver)
					}
					m.board(gunner, ground)
				}
				for _, p := range spares {
					p.conn.Close()
					p.frozen = true
				}
				m.run(time.Second)
				corrections = m.countCorrections(append(drivers, shooters...))
				for _, p := range drivers {
					p.drive = func(now time.Duration) {
						var controls client.Controls
						steerInCircles(p.View(now), &controls)
						p.SetControls(now, controls)
					}
				}
			}
			r.aim = func(view *client.View, point geom.Vec3, controls *client.Controls) {
				if !view.Local.OnGun() {
					t.Fatal("a shooter has no gun")
				}
				controls.Yaw, controls.Pitch = geom.Aim(point.Sub(view.Muzzle.From))
				controls.Yaw -= view.Local.RecoilYaw
				controls.Pitch -= view.Local.RecoilPitch
				controls.Slot = 1
				steerInCircles(view, controls)
				fastestMps = max(fastestMps, view.Entity(view.Local.Vehicle).Velocity.Length())
			}
			r.run(t).require(t, 0.999)
			corrections.requireNone(t)
			if moves := c.vehicle == "tank"; moves != (fastestMps > 8) {
				t.Errorf("the fastest that a vehicle went was %v m/s", fastestMps)
			}
		})
	}
}

func TestEveryoneSeesATurretTurnSmoothlyAndItsTracersLeaveTheBarrel(t *testing.T) {
	for _, mode := range []client.Mode{client.Interpolated, client.Predicted} {
		m := newMatch(t, setup{level: field(t, 30), rules: harmless})
		driver := m.join(delayed)
		enemy := m.join(delayed)
		gunner := m.join(delayed)
		for _, p := range m.players {
			check(t, p.SetOthers(mode))
		}
		ground := geom.V(5, 0, 0)
		m.park("tank", ground)
		m.board(driver, ground)
		m.board(gunner, ground)
		tank := m.frame().Player(gunner.ID()).Vehicle

		gunner.hold(client.Controls{Yaw: geom.Degrees(120), Slot: 1})
		for name, p := range map[string]*player{"driver": driver, "enemy": enemy, "gunner": gunner} {
			act, last := p.drive, geom.Angle(0)
			p.drive = func(now time.Duration) {
				if act != nil {
					act(now)
				}
				yaw, _ := p.View(now).Entity(tank).TurretAim(0)
				// It turns by two thirds of a degree in a tick, and a snapshot shows three ticks.
				if step := (yaw - last).Signed(); mode == client.Interpolated && (step < 0 || step > geom.Degrees(1.4).Signed()) {
					t.Errorf("the %s saw the turret jump from %v to %v", name, last, yaw)
				}
				last = yaw
			}
		}
		m.run(4 * time.Second)
		want, _ := m.frame().Entity(tank).TurretAim(0)
		for _, p := range m.players {
			// A predicted gunner follows an aim that was relayed to a third of a degree.
			if yaw, _ := p.View(m.now).Entity(tank).TurretAim(0); max((yaw-want).Signed(), (want-yaw).Signed()) > 64 || want < geom.Degrees(119) {
				t.Errorf("mode %d: the turret is drawn at %v, and is at %v", mode, yaw, want)
			}
		}
		for _, o := range enemy.View(m.now).Others {
			if !o.Enclosed {
				t.Errorf("mode %d: seat %d is drawn as open", mode, o.Seat)
			}
		}

		driver.hold(client.Controls{})
		enemy.hold(client.Controls{})
		// The gunner looks away, and the turret has not followed yet.
		var tracer client.Event
		enemy.onEvent = func(e client.Event) {
			if e.Kind == client.Tracer && tracer.Kind == 0 {
				tracer = e
			}
		}
		gunner.hold(client.Controls{Slot: 1, Buttons: sim.Fire})
		m.run(time.Second)
		way := tracer.To.Sub(tracer.From).Unit()
		if way.Dot(geom.Direction(want, 0)) < 0.98 || tracer.From.Sub(ground.Raised(2.1)).Length() > 0.3 {
			t.Errorf("mode %d: the first tracer was %+v", mode, tracer)
		}
	}
}

func TestChangingSeatsAndFiringTheCannonArePredicted(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 300), rules: harmless})
	p, ground := m.join(typical), geom.V(5, 0, 0)
	m.park("tank", ground)
	m.board(p, ground)
	corrections := m.countCorrections([]*player{p})
	for range 6 {
		p.hold(client.Controls{Forward: 1, Right: 0.4})
		m.run(time.Second)
		m.tapAndWait(p, sim.SwitchSeat)
		p.hold(client.Controls{Yaw: geom.Degrees(30), Pitch: geom.Degrees(5)})
		m.run(4200 * ms)
		m.tapAndWait(p, sim.Fire)
		m.tapAndWait(p, sim.SwitchSeat)
	}
	m.tapAndWait(p, sim.SwitchSeat)
	corrections.requireNone(t)
	if local := p.View(m.now).Local; p.count(client.Launched) != 6 || int(local.Spare[sim.GunSlot]) != m.world.Weapon(&local).SpareRounds-5 || local.ReloadTicks == 0 {
		t.Errorf("%d shells were fired, which left %+v", p.count(client.Launched), local)
	}
}
