package replay

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// The names of the fields in this file are part of the format, as are the numbers of the
// simulation's teams, stances, zones, and kinds of entity and event.

// A Point is a place in centimetres.
type Point struct{ X, Y, Z int32 }

func pointOf(v geom.Vec3) Point {
	return Point{geom.Centimetres.Index(v.X), geom.Centimetres.Index(v.Y), geom.Centimetres.Index(v.Z)}
}

// Metres returns the point in the units of the world.
func (p Point) Metres() geom.Vec3 {
	return geom.V(geom.Centimetres.Value(p.X), geom.Centimetres.Value(p.Y), geom.Centimetres.Value(p.Z))
}

// A Snapshot is everything to draw at one tick, in the order of slots.
type Snapshot struct {
	Tick     int
	Players  []Player
	Entities []Entity
}

// aimShift drops the bits of an angle that no one could see: what is left is good to 0.05°.
const aimShift = 4

// A Player is someone as they are drawn, from outside or through their own eyes.
type Player struct {
	ID, Vehicle sim.ID
	Feet        Point
	// Yaw and Pitch are in 4,096ths of a turn, with the recoil.
	Yaw, Pitch int16
	// EyeCm is the height of the eyes above the feet.
	EyeCm, Spare uint16
	Team         sim.Team
	Stance       sim.Stance
	// Life changes with each spawn or teleport.
	Life, Health, Seat, Rounds uint8
	// Loadout and Weapon are indices into the catalog, and Slot one into the loadout.
	Loadout, Weapon, Slot uint8
	// Aimed is how far the sights are up, of 255.
	Aimed uint8

	Grounded, Sprinting, Reloading, Climbing bool
}

// Aim returns where the player looks.
func (p *Player) Aim() (yaw, pitch geom.Angle) {
	return geom.Angle(p.Yaw) << aimShift, geom.Angle(p.Pitch) << aimShift
}

func playerOf(world *sim.World, id sim.ID, p *sim.Player) Player {
	yaw, pitch := p.Aim()
	coarse := func(a geom.Angle) int16 { return int16(a+1<<(aimShift-1)) >> aimShift }
	return Player{
		ID: id, Vehicle: p.Vehicle, Feet: pointOf(p.Feet), Yaw: coarse(yaw), Pitch: coarse(pitch),
		EyeCm: uint16(geom.Centimetres.Index(world.Eye(p).Y - p.Feet.Y)), Spare: p.Spare[p.Slot],
		Team: p.Team, Stance: p.Figure().Stance, Life: p.Life, Health: p.Health, Seat: p.Seat, Rounds: p.Rounds[p.Slot],
		Loadout: p.Loadout, Weapon: uint8(rules.Index(world.Rules().Weapons, world.Weapon(p).Name)), Slot: p.Slot,
		Aimed:    uint8(geom.Grid(math.MaxUint8).Index(world.Aimed(p))),
		Grounded: p.Grounded, Sprinting: p.Sprinting, Reloading: p.ReloadTicks > 0, Climbing: p.Ladder != 0,
	}
}

const turnGrid geom.Grid = 4096

// An Entity is anything else that is drawn.
type Entity struct {
	ID, Owner sim.ID
	Position  Point
	// Turn is a quaternion, in 4,096ths.
	Turn [4]int16
	// Fixture is the index of a mover or a destructible in the map, and Variant that of anything else in the catalog.
	Health, Fixture uint16
	Kind            sim.EntityKind
	Variant         uint8
	Team            sim.Team
	Open            bool
}

// Rotation returns the entity's Turn.
func (e *Entity) Rotation() geom.Quat {
	part := func(i int) float32 { return turnGrid.Value(int32(e.Turn[i])) }
	return geom.Quat{X: part(0), Y: part(1), Z: part(2), W: part(3)}
}

func entityOf(e *sim.Entity) Entity {
	q := e.Rotation
	part := func(x float32) int16 { return int16(turnGrid.Index(x)) }
	return Entity{
		ID: e.ID, Owner: e.Owner, Position: pointOf(e.Position), Turn: [...]int16{part(q.X), part(q.Y), part(q.Z), part(q.W)},
		Health: e.Health, Fixture: e.Fixture, Kind: e.Kind, Variant: e.Variant, Team: e.Team, Open: e.Open,
	}
}

func (p *Snapshot) take(world *sim.World, f *sim.Frame, tick int) {
	p.Tick = tick
	p.Players = p.Players[:0]
	p.Entities = p.Entities[:0]
	for slot := range f.Players {
		if f.Players[slot].Present() {
			p.Players = append(p.Players, playerOf(world, f.ID(slot), &f.Players[slot]))
		}
	}
	for i := range f.Entities {
		p.Entities = append(p.Entities, entityOf(&f.Entities[i]))
	}
}

// An Event is a sim.Event, to the centimetre.
type Event struct {
	Kind            sim.EventKind
	Zone            sim.Zone
	Damage, Trigger uint16
	Actor, Target   sim.ID
	From            Point
	// Path leads From the muzzle to where a Shot stopped.
	Path Point
	// RadiusCm is how far an explosion reached.
	RadiusCm int32
}

// To returns where a Shot stopped, in metres.
func (e *Event) To() geom.Vec3 { return e.From.Metres().Add(e.Path.Metres()) }

func appendEvents(out []Event, events []sim.Event) []Event {
	for _, e := range events[:min(len(events), maxTickRows)] {
		event := Event{Kind: e.Kind, Zone: e.Zone, Damage: e.Damage, Trigger: e.Trigger, Actor: e.Actor, Target: e.Target, From: pointOf(e.From)}
		if e.Kind == sim.Shot {
			event.Path = pointOf(e.Direction.Scale(e.DistanceM))
		} else {
			event.RadiusCm = geom.Centimetres.Index(e.DistanceM)
		}
		out = append(out, event)
	}
	return out
}

// A Update is what one tick adds to a replay. Most ticks have no Picture.
type Update struct {
	Tick        int
	Annotations []TimedAnnotation
	Events      []Event
	Snapshot    *Snapshot
}
