package maps

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// A match is a built-in map with its fixtures alive.
type match struct {
	*sim.World
	now, spare *sim.Frame
	// inputs are held from tick to tick, and commands wait for the next.
	inputs   []sim.Input
	commands []sim.Command
}

func eachMatch(t *testing.T, test func(t *testing.T, m *match)) {
	t.Helper()
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, open(t, name))
			test(t, &match{World: w, now: w.NewFrame(0), spare: w.NewFrame(0)})
		})
	}
}

// spawn adds a player in the next slot, who keeps up one input.
func (m *match) spawn(feet geom.Vec3, in sim.Input) {
	id := sim.NewID(len(m.inputs), 1)
	m.inputs = append(m.inputs, in)
	m.commands = append(m.commands,
		sim.Command{Kind: sim.Join, Player: id, Team: sim.TeamA}, sim.Command{Kind: sim.Spawn, Player: id, Feet: feet, Yaw: in.Yaw})
}

func (m *match) run(ticks int) {
	for range ticks {
		m.Advance(m.spare, m.now, m.inputs, m.commands)
		m.now, m.spare = m.spare, m.now
		m.commands = nil
	}
}

func (m *match) entities(kind sim.EntityKind) (found []sim.Entity) {
	for _, e := range m.now.Entities {
		if e.Kind == kind {
			found = append(found, e)
		}
	}
	return found
}

func TestAPlayerClimbsEveryLadderOntoTheFloorAbove(t *testing.T) {
	eachMatch(t, func(t *testing.T, m *match) {
		ladders := m.Level().Fixtures().Ladders
		for _, l := range ladders {
			m.spawn(l.Foot.AddScaled(geom.Direction(l.Yaw, 0), -2).Raised(0.5), sim.Input{Forward: sim.MaxAxis, Yaw: l.Yaw})
		}
		arrived := map[int]bool{}
		for range 5 * sim.TickRate {
			m.run(1)
			for slot, l := range ladders {
				p := &m.now.Players[slot]
				fromTop := p.Feet.Sub(l.Foot.Raised(l.HeightM))
				if p.Grounded && fromTop.Dot(geom.Direction(l.Yaw, 0)) > 1 && max(fromTop.Y, -fromTop.Y) < 0.05 {
					arrived[slot] = true
					m.inputs[slot] = sim.Input{}
				}
			}
		}
		for slot, l := range ladders {
			if !arrived[slot] {
				t.Errorf("the climber of %+v ended at %v", l, m.now.Players[slot].Feet)
			}
		}
	})
}

func TestEveryMoverOpensAndClosesClearOfTheLevel(t *testing.T) {
	eachMatch(t, func(t *testing.T, m *match) {
		movers := m.Level().Fixtures().Movers
		for _, open := range []bool{true, false} {
			for _, e := range m.entities(sim.Mover) {
				m.commands = append(m.commands, sim.Command{Kind: sim.Switch, Entity: e.ID, Open: open})
			}
			arrived := map[uint16]bool{}
			for range 5 * sim.TickRate {
				m.run(1)
				for _, e := range m.entities(sim.Mover) {
					mover, pose := &movers[e.Fixture], e.Pose()
					if open && float32(e.Progress+1) > mover.Seconds*sim.TickRate || !open && e.Progress == 0 {
						arrived[e.Fixture] = true
					}
					// Only the mover's top must be clear, as a slab may be sunk into the ground.
					top := mover.Half.Sub(geom.V(0.01, 0.01, 0.01))
					for _, corner := range []geom.Vec3{top, geom.V(-top.X, top.Y, top.Z)} {
						if m.Level().Blocked(pose.World(corner), pose.World(corner.Flat().Neg().Raised(top.Y))) {
							t.Fatalf("%+v cuts the level %d ticks from closed", mover, e.Progress)
						}
					}
				}
			}
			for i, mover := range movers {
				if !arrived[uint16(i)] {
					t.Errorf("%+v did not arrive when sent to open = %v", mover, open)
				}
			}
		}
	})
}

func TestAPlayerWalksOntoEveryLiftAndOffItAtTheTop(t *testing.T) {
	eachMatch(t, func(t *testing.T, m *match) {
		var landings []geom.Vec3
		for _, lift := range m.Level().Fixtures().Movers {
			if inward := geom.Direction(lift.Yaw, 0); lift.Travel.Y > 0 {
				m.spawn(lift.Center.AddScaled(inward, -2).Raised(0.1), sim.Input{Forward: sim.MaxAxis, Yaw: lift.Yaw})
				landings = append(landings, lift.Center.Add(lift.Travel).Raised(lift.Half.Y).AddScaled(inward, 3))
			}
		}
		arrived := map[int]bool{}
		for tick := range 8 * sim.TickRate {
			m.run(1)
			for slot, landing := range landings {
				m.inputs[slot].Buttons = 0
				if tick == sim.TickRate {
					m.inputs[slot].Buttons = sim.Use
				}
				if p := &m.now.Players[slot]; p.Grounded && p.Feet.Sub(landing).Length() < 0.1 {
					arrived[slot] = true
					m.inputs[slot] = sim.Input{}
				}
			}
		}
		for slot, landing := range landings {
			if !arrived[slot] {
				t.Errorf("the rider bound for %v ended at %v", landing, m.now.Players[slot].Feet)
			}
		}
	})
}

func TestEveryDoorStopsAPlayerUntilTheyUseIt(t *testing.T) {
	eachMatch(t, func(t *testing.T, m *match) {
		var doorways []geom.Vec3
		for _, door := range m.Level().Fixtures().Movers {
			if door.SwingDeg != 0 {
				doorway := door.Center.Raised(-door.Half.Y)
				m.spawn(doorway.AddScaled(geom.Direction(door.Yaw, 0), -1.2), sim.Input{Forward: sim.MaxAxis, Yaw: door.Yaw})
				doorways = append(doorways, doorway)
			}
		}
		for _, buttons := range []sim.Buttons{0, sim.Use} {
			for slot := range m.inputs {
				m.inputs[slot].Buttons = buttons
			}
			m.run(2 * sim.TickRate)
			for slot, doorway := range doorways {
				feet := m.now.Players[slot].Feet
				if inside := feet.Sub(doorway).Dot(geom.Direction(m.inputs[slot].Yaw, 0)) > 0; inside != (buttons == sim.Use) {
					t.Errorf("with the buttons %#x, the player at the door %v got to %v", buttons, doorway, feet)
				}
			}
		}
	})
}

func TestEveryVehicleComesToRestUprightAtItsSpawn(t *testing.T) {
	eachMatch(t, func(t *testing.T, m *match) {
		m.run(8 * sim.TickRate)
		spawns := m.Level().Fixtures().Vehicles
		vehicles := m.entities(sim.Vehicle)
		if len(vehicles) != len(spawns) {
			t.Fatalf("%d spawns made %d vehicles", len(spawns), len(vehicles))
		}
		for _, e := range vehicles {
			spawn, pose := spawns[e.Fixture-1], e.Pose()
			offset := e.Position.Sub(spawn.Ground)
			if !e.Resting || e.Health == 0 || offset.Flat().Length() > 0.5 || offset.Y < 0 || offset.Y > 1.5 || pose.Turn(down).Y > -0.98 {
				t.Errorf("the vehicle of %+v is %+v", spawn, e)
			}
		}
	})
}

func TestAPlayerCrossesEveryDrawbridgeAndRaisesItBehindThem(t *testing.T) {
	eachMatch(t, func(t *testing.T, m *match) {
		for _, e := range m.entities(sim.Mover) {
			bridge := m.Level().Fixtures().Movers[e.Fixture]
			slot := len(m.inputs)
			if bridge.TiltDeg == 0 {
				continue
			}
			deck := bridge.Center.Raised(bridge.Half.Y)
			toTip := geom.Direction(bridge.Yaw, 0)
			if m.Level().Blocked(deck, deck.Raised(-1.5)) {
				t.Errorf("there is no gap under the bridge at %v", deck)
			}
			m.spawn(deck.AddScaled(toTip, bridge.Half.Z+1), sim.Input{Forward: sim.MaxAxis, Yaw: bridge.Yaw + geom.HalfTurn})
			for tick := 0; tick == 0 || m.now.Players[slot].Feet.Sub(deck).Dot(toTip) > -bridge.Half.Z-0.5; tick++ {
				m.run(1)
				if tick > 4*sim.TickRate || m.now.Players[slot].Feet.Y < deck.Y-0.2 {
					t.Fatalf("on the bridge at %v, the player got to %v", deck, m.now.Players[slot].Feet)
				}
			}
			m.inputs[slot] = sim.Input{Buttons: sim.Use}
			m.run(5 * sim.TickRate)
			if m.now.Entity(e.ID).Position.Y < deck.Y+1 {
				t.Errorf("the bridge at %v is left as %+v", deck, m.now.Entity(e.ID))
			}
		}
	})
}
