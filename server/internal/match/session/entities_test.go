//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/mode"
)

var jeep = level.Fixtures{Vehicles: []level.VehicleSpawn{{Vehicle: "jeep", Ground: geom.V(2, 0, 0)}}}

// tap holds a button for a moment, while some other controls are held throughout.
func (m *match) tap(p *player, button sim.Buttons, rest client.Controls) {
	pressed := rest
	pressed.Buttons |= button
	p.hold(pressed)
	m.run(50 * ms)
	p.hold(rest)
}

func (m *match) requireNoCorrections(p *player) {
	m.t.Helper()
	if stats := p.Stats(); stats.Corrections != 0 || stats.Malformed != 0 {
		m.t.Fatalf("%+v", stats)
	}
}

func TestRidingALiftThatReversesNeedsNoCorrection(t *testing.T) {
	slab := level.Block{Center: geom.V(0, 0.1, -3), Half: geom.V(1.5, 0.1, 1.5)}
	m := newMatch(t, setup{level: furnished(t, 50, level.Fixtures{
		Movers:   []level.Mover{{Block: slab, Travel: geom.V(0, 5, 0), Seconds: 1, Usable: true}},
		Triggers: []level.Trigger{{Name: "top", Block: level.Block{Center: geom.V(0, 5, -3), Half: geom.V(2, 0.1, 2)}}},
	})})
	p := m.join(delayed)
	p.hold(client.Controls{Forward: 1})
	m.run(660 * ms)
	highest := float32(0)
	for i := range 12 {
		m.tap(p, sim.Use, client.Controls{Right: 0.1 * float32(1-i%2*2)})
		for range 350 {
			m.step()
			view := p.View(m.now)
			highest = max(highest, view.Local.Feet.Y)
			if off := view.Local.Feet.Y - view.Entities[0].Position.Y - 0.1; off < -0.002 || off > 0.002 || len(view.Entities) != 1 {
				t.Fatalf("the player is drawn %v m over the lift", off)
			}
		}
	}
	m.requireNoCorrections(p)
	if highest < 3.5 || p.count(client.TriggerEntered) != 6 || p.count(client.TriggerLeft) != 6 {
		t.Errorf("rose to %v; entered %d and left %d times", highest, p.count(client.TriggerEntered), p.count(client.TriggerLeft))
	}
}

func TestGameCodeOpensADoorFromATriggerAndCannotRemovePlayers(t *testing.T) {
	m := newMatch(t, setup{
		level: furnished(t, 50, level.Fixtures{
			Movers:   []level.Mover{{Block: level.Block{Center: geom.V(0, 1, -9), Half: geom.V(1, 1, 0.1)}, Travel: geom.V(2, 0, 0), Seconds: 0.3}},
			Triggers: []level.Trigger{{Block: level.Block{Center: geom.V(0, 1, -4), Half: geom.V(1, 1, 1)}}},
		}),
		settings: mode.DefaultSettings(),
		mode: scripted(func(m *mode.Match) {
			for _, event := range m.Events {
				if event.Kind == sim.TriggerEntered && event.Trigger == 0 {
					m.Order(sim.Command{Kind: sim.Switch, Entity: m.Frame.Entities[0].ID, Open: true})
					m.Order(sim.Command{Kind: sim.Leave, Player: event.Actor})
					m.Damage(event.Actor, sim.NewID(999, 1), 1)
				}
			}
		}),
	})
	p := m.join(delayed)
	p.hold(client.Controls{Forward: 1})
	m.run(3 * time.Second)
	m.settle(p)
	if p.Stats().Malformed != 0 || m.frame().Player(p.ID()).Feet.Z > -13 || p.View(m.now).Entities[0].Position != geom.V(2, 1, -9) {
		t.Errorf("the player got to %v, and sees %+v", m.frame().Player(p.ID()).Feet, p.View(m.now).Entities)
	}
}

func TestADriverPredictsExactlyAndAPassengerIsDrawnInTheSeat(t *testing.T) {
	m := newMatch(t, setup{level: furnished(t, 200, jeep)})
	driver := m.join(delayed)
	m.join(delayed)
	m.run(2 * time.Second)
	m.tap(driver, sim.Use, client.Controls{})
	for _, c := range []client.Controls{{Forward: 1}, {Forward: 1, Right: -1}, {Forward: -1, Right: 0.5}, {Buttons: sim.Jump}} {
		driver.hold(c)
		m.run(3 * time.Second)
	}
	m.requireNoCorrections(driver)
	if own, _ := driver.Predicted(); !own.Driving() || own.Feet.Length() < 20 {
		t.Fatalf("the driver is %+v", own)
	}

	passenger := m.join(delayed)
	m.server.Order(sim.Command{Kind: sim.Teleport, Player: passenger.ID(), Feet: m.frame().Entities[0].Position.Raised(0.6)})
	m.run(time.Second)
	m.tap(passenger, sim.Use, client.Controls{})
	driver.hold(client.Controls{Forward: 1})
	m.run(3 * time.Second)
	for _, p := range []*player{driver, passenger, m.players[1]} {
		view := p.View(m.now)
		for _, o := range view.Others {
			if o.Team == sim.TeamA && (o.Vehicle == 0 || o.Feet.Sub(p.World().SeatOf(view.Entity(o.Vehicle), o.Seat)).Length() > 0.02) {
				t.Errorf("%+v is drawn outside %+v", o, view.Entities)
			}
		}
	}
	if passenger.count(client.Teleported) != 1 {
		t.Error("the passenger was not told of the teleport")
	}
}

func TestBothSidesAgreeOnWhoHasTheOnlySeat(t *testing.T) {
	m := newMatch(t, setup{level: furnished(t, 1, jeep), rules: func(r *rules.Rules) { r.Vehicles[0].Seats = r.Vehicles[0].Seats[:1] }})
	a, b := m.join(delayed), m.join(delayed)
	m.run(3 * time.Second)
	agree := func(occupant *player) {
		t.Helper()
		m.run(time.Second)
		for _, p := range []*player{a, b} {
			predicted, _ := p.Predicted()
			view, want := p.View(m.now), p == occupant
			if predicted.Driving() != want || m.frame().Player(p.ID()).Driving() != want ||
				(view.Others[0].Vehicle != 0) != (occupant != nil && !want) || (view.Entities[0].Seats != 0) != (occupant != nil) {
				t.Fatalf("a client has %+v and %+v", predicted, view)
			}
		}
	}
	useOn := func(tick sim.Tick, players ...*player) {
		for _, p := range players {
			p.drive = func(now time.Duration) {
				var c client.Controls
				if _, newest := p.Predicted(); newest+1 == tick {
					c.Buttons = sim.Use
				}
				p.SetControls(now, c)
			}
		}
	}
	useOn(m.frame().Tick+20, a, b)
	m.until("the loser predicts a seat", time.Second, func() bool {
		own, _ := b.Predicted()
		return own.Driving()
	})
	agree(a)

	// The server never hears of these presses, so the ticks that hold them are rolled back.
	lose := func(_ transport.Event, message wire.Message) bool {
		inputs, ok := message.(*wire.Inputs)
		for i := 0; ok && i < len(inputs.Inputs); i++ {
			if inputs.Inputs[i].Buttons != 0 {
				return false
			}
		}
		return true
	}
	for _, step := range []struct {
		who      *player
		lost     bool
		occupant *player
	}{{a, true, a}, {a, false, nil}, {b, true, nil}, {b, false, b}} {
		m.inbound = nil
		if step.lost {
			m.inbound = lose
		}
		before := step.who.Stats().Corrections
		useOn(m.frame().Tick+20, step.who)
		agree(step.occupant)
		if step.lost && step.who.Stats().Corrections == before {
			t.Fatal("nothing was rolled back")
		}
	}
}

func TestAGrenadeIsSentOnceSeenInFlightAndExplodesOnceForEach(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 100)})
	thrower, watcher := m.join(delayed), m.join(delayed)
	rest := client.Controls{Slot: 1, Pitch: geom.Degrees(30)}
	thrower.hold(client.Controls{Right: 1, Slot: 1}) // off the spawn point
	m.run(time.Second)
	thrower.hold(rest)
	m.run(time.Second)
	m.tap(thrower, sim.Fire, rest)
	if len(thrower.View(m.now).Entities) != 1 || len(m.frame().Entities) != 0 {
		t.Fatal("the thrower did not see it before the server")
	}
	m.run(600 * ms)
	late := m.join(delayed)
	m.run(500 * ms)
	m.outbound = func(to transport.Peer, message wire.Message) bool {
		if s, ok := message.(*wire.Snapshot); ok && to == m.peers[1] && len(s.Entities) > 12 && len(m.frame().Entities) > 0 {
			t.Fatalf("a snapshot of nothing new has %d bytes", len(s.Entities))
		}
		return true
	}
	for range 200 {
		m.step()
		for _, p := range []*player{watcher, late} {
			nearest, shown := float32(99), p.View(m.now).Entities
			for back := 6; back < 14 && len(shown) == 1; back++ {
				nearest = min(nearest, m.server.History().At(m.frame().Tick.Add(-back)).Entities[0].Position.Sub(shown[0].Position).Length())
			}
			if nearest > 0.2 {
				t.Fatalf("drawn %v m off: %+v", nearest, shown)
			}
		}
	}
	m.outbound = nil
	m.run(2 * time.Second)
	for _, p := range m.players {
		if p.count(client.Exploded) != 1 || len(p.View(m.now).Entities) != 0 {
			t.Errorf("%d explosions, and %+v left", p.count(client.Exploded), p.View(m.now).Entities)
		}
	}
	m.requireNoCorrections(thrower)
}

func TestATeamSpawnsAtWhatItBuiltWithTheChosenLoadout(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 200)})
	builder := m.connect(delayed)
	builder.SetLoadout("assault")
	builder.hold(client.Controls{Forward: 1, Slot: 2})
	m.run(5 * time.Second)
	m.tap(builder, sim.Fire, client.Controls{Forward: 1, Slot: 2})
	m.run(time.Second)
	m.requireNoCorrections(builder)
	enemy, friend := m.join(delayed), m.join(delayed)
	point := m.frame().Entities[0].Position
	if builder.count(client.Built) != 1 || m.frame().Player(builder.ID()).Feet.Z < point.Z ||
		m.frame().Player(friend.ID()).Feet.Sub(point).Length() > 2 || m.frame().Player(enemy.ID()).Feet.Z != -200 {
		t.Errorf("the point is at %v, and the players are %+v", point, m.frame().Players)
	}
}

func TestFiveThousandEntitiesReplicateWithinTheBudgetAndGoAgain(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10), rules: func(r *rules.Rules) { r.Projectiles[0].FuseS = 60 }})
	p, random := m.join(typical), geom.Random(1)
	for i := range 5000 {
		c := sim.Command{Kind: sim.Place, What: sim.Buildable, Feet: geom.V(float32(i%71)*4.6-163, 0, float32(i/71)*4.6-163), Yaw: random.Angle()}
		if i%5 == 0 {
			c.What = sim.Projectile
			c.Feet = c.Feet.Raised(3)
			c.Velocity = geom.Direction(random.Angle(), 12000).Scale(9)
		} else if i%100 == 1 {
			c.What = sim.Vehicle
		}
		m.server.Order(c)
	}
	began, bytes := m.now, p.conn.Counters().BytesReceived
	for len(p.View(m.now).Entities) < 5000 && m.now-began < 40*time.Second {
		m.run(time.Second)
	}
	m.run(2 * time.Second)
	shown := p.View(m.now).Entities
	if kbps := float64(p.conn.Counters().BytesReceived-bytes) * 8 / 1000 / (m.now - began).Seconds(); len(shown) != 5000 || kbps > 190 {
		t.Fatalf("%d entities after %v at %v kbps", len(shown), m.now-began, kbps)
	}
	for _, e := range shown {
		if truth := m.frame().Entity(e.ID); truth == nil || truth.Position.Sub(e.Position).Length() > 0.01 {
			t.Fatalf("the client has %+v and the server %+v", e, truth)
		}
	}
	t.Logf("all were known after %v", m.now-began-2*time.Second)
	p.hold(client.Controls{Forward: 1, Right: 0.4})
	m.run(2 * time.Second)
	m.settle(p)
	m.server.Order(sim.Command{Kind: sim.Teleport, Player: p.ID(), Feet: geom.V(600, 0, 600)})
	m.run(2 * time.Second)
	if len(p.View(m.now).Entities) != 0 {
		t.Errorf("%d are left", len(p.View(m.now).Entities))
	}
}
