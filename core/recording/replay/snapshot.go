package replay

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// The names of the fields in this file are part of the format, as are the numbers of the
// simulation's teams, stances, zones, and kinds of entity and event.

// A Point is a position in centimetres.
type Point struct{ X, Y, Z int32 }

func pointOf(v geom.Vec3) Point {
	return Point{geom.Centimetres.Index(v.X), geom.Centimetres.Index(v.Y), geom.Centimetres.Index(v.Z)}
}

// Metres returns the point in the units of the world.
func (p Point) Metres() geom.Vec3 {
	return geom.V(geom.Centimetres.Value(p.X), geom.Centimetres.Value(p.Y), geom.Centimetres.Value(p.Z))
}

// A Snapshot is everything to draw at one tick. Its lists are in slot order.
type Snapshot struct {
	Tick     int
	Players  []Player
	Entities []Entity
	// Words has the game's state of the match.
	Words [decl.MatchWords]uint32
}

const quaternionGrid geom.Grid = 4096

// An Entity is anything drawn that is not a player.
type Entity struct {
	ID, Owner sim.ID
	Position  Point
	// Quaternion is the rotation, in 4,096ths.
	Quaternion [4]int16 `column:"Turn"`
	// Fixture is the index of a mover or a destructible in the map, and Variant that of anything else in the catalog
	// or the game's declaration.
	Health, Fixture uint16
	Kind            sim.EntityKind
	Variant         uint8
	Team            sim.Team
	Open            bool
	// SmokeTicks is how long a projectile that is Open still makes smoke.
	SmokeTicks uint32
	// These are a vehicle's. The aims of its turrets are in 4,096ths of a turn, relative to its hull.
	Throttle               int8
	Seats                  uint8
	TurretYaw, TurretPitch [rules.MaxTurrets]int16
	// Words must be last: see table.
	Words [decl.EntityWords]uint32
}

// Rotation returns the entity's Quaternion as floats.
func (e *Entity) Rotation() geom.Quat {
	part := func(i int) float32 { return quaternionGrid.Value(int32(e.Quaternion[i])) }
	return geom.Quat{X: part(0), Y: part(1), Z: part(2), W: part(3)}
}

// TurretAim returns where one of a vehicle's turrets points, relative to its hull.
func (e *Entity) TurretAim(turret int) (yaw, pitch geom.Angle) {
	return geom.Angle(e.TurretYaw[turret]) << aimShift, geom.Angle(e.TurretPitch[turret]) << aimShift
}

func entityOf(e *sim.Entity) Entity {
	q := e.Rotation
	part := func(x float32) int16 { return int16(quaternionGrid.Index(x)) }
	row := Entity{
		ID: e.ID, Owner: e.Owner, Position: pointOf(e.Position), Quaternion: [...]int16{part(q.X), part(q.Y), part(q.Z), part(q.W)},
		Health: e.Health, Fixture: e.Fixture, Kind: e.Kind, Variant: e.Variant, Team: e.Team, Open: e.Open, Words: e.Words,
	}
	if e.Kind == sim.Projectile && e.Open {
		row.SmokeTicks = e.Timer
	}
	if e.Kind == sim.Vehicle {
		row.Throttle = e.Throttle
		row.Seats = e.Seats
		clear(row.Words[:]) // They have the aims, and ammunition.
		for i := range rules.MaxTurrets {
			yaw, pitch := e.TurretAim(i)
			row.TurretYaw[i] = coarse(yaw)
			row.TurretPitch[i] = coarse(pitch)
		}
	}
	return row
}

// capture takes what an audience may know of a frame.
func (p *Snapshot) capture(world *sim.World, known *audience, f *sim.Frame, tick int) {
	p.Tick = tick
	p.Words = f.Words
	keepBits(p.Words[:], known.match)
	p.Players = p.Players[:0]
	p.Entities = p.Entities[:0]
	for slot := range f.Players {
		if f.Players[slot].Present() {
			p.Players = append(p.Players, playerOf(world, f.ID(slot), &f.Players[slot]))
			keepBits(p.Players[len(p.Players)-1].State.Words[:], known.player)
		}
	}
	for i := range f.Entities {
		if kind := &known.kinds[f.Entities[i].Kind]; !kind.hidden {
			p.Entities = append(p.Entities, entityOf(&f.Entities[i]))
			keepBits(p.Entities[len(p.Entities)-1].Words[:], kind.state)
		}
	}
}

// An Event is a sim.Event, to the centimetre.
type Event struct {
	Kind            sim.EventKind
	Zone            sim.Zone
	Damage, Trigger uint16
	Actor, Target   sim.ID
	From            Point
	// Path leads From the muzzle to where a Shot or a Pellet stopped. For an Impact it is the normal, a metre long.
	Path Point
	// RadiusCm is how far an explosion reached.
	RadiusCm int32
	Cause    sim.Cause
	// Weapon is one more than an index into the catalog, or zero.
	Weapon  uint8
	Team    sim.Team
	Surface sim.Surface
	Passage sim.Passage
	// Words must be last: see table.
	Words [decl.EventWords]uint32
}

// To returns where a Shot stopped, in metres.
func (e *Event) To() geom.Vec3 { return e.From.Metres().Add(e.Path.Metres()) }

func appendEvents(out []Event, events []sim.Event) []Event {
	for _, e := range events[:min(len(events), maxTickRows)] {
		event := Event{
			Kind: e.Kind, Zone: e.Zone, Damage: e.Damage, Trigger: e.Trigger, Actor: e.Actor, Target: e.Target, From: pointOf(e.From),
			Cause: e.Cause, Weapon: e.Weapon, Team: e.Team, Surface: e.Surface, Passage: e.Passage, Words: e.Words,
		}
		switch e.Kind {
		case sim.Shot, sim.Pellet:
			event.Path = pointOf(e.Direction.Scale(e.DistanceM))
		case sim.Impact:
			event.Path = pointOf(e.Direction)
		default:
			event.RadiusCm = geom.Centimetres.Index(e.DistanceM)
		}
		out = append(out, event)
	}
	return out
}

// An Update is what a replay holds for one tick. Most ticks have no Snapshot.
type Update struct {
	Tick        int
	Annotations []TimedAnnotation
	Events      []Event
	Snapshot    *Snapshot
}
