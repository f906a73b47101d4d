package builtin

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

const (
	// clearanceM is left between a mover and the walls beside it.
	clearanceM = 1.0 / 64
	// liftM is the side length of a lift, which has room for four players.
	liftM = 2.25
)

// block returns the box between two opposite corners of the site.
func (s site) block(low, high geom.Vec3) level.Block {
	half := high.Sub(low).Scale(0.5)
	return level.Block{Center: s.world(low.Add(half)), Half: half, Yaw: s.yaw}
}

func (s site) addMover(m level.Mover) { s.source.Fixtures.Movers = append(s.source.Fixtures.Movers, m) }

// ladder adds a ladder on a wall at z = 0. It is drawn with vertical sheets, which a player cannot stand on.
func (s site) ladder(heightM float32) {
	const halfWidthM, railM, rungM, spacingM, standoffM = 0.4375, 0.09375, 0.0625, 0.3125, 0.02
	s.panel(darkWood, -halfWidthM, railM-halfWidthM, -buriedM, heightM, standoffM)
	s.panel(darkWood, halfWidthM-railM, halfWidthM, -buriedM, heightM, standoffM)
	for top := heightM - rungM; top > 0; top -= spacingM {
		s.panel(darkWood, railM-halfWidthM, halfWidthM-railM, top-rungM, top, standoffM)
	}
	f := &s.source.Fixtures
	f.Ladders = append(f.Ladders, level.Ladder{Foot: s.origin, Yaw: s.yaw, HeightM: heightM, WidthM: 2 * halfWidthM})
}

// hingedDoor shuts a doorway in a wall whose outer face is at z = 0. It hangs at the inner face,
// so that it clears the jamb as it swings inward.
func (s site) hingedDoor(of surface, o opening) {
	const thicknessM = 0.08
	half := o.halfWidth - clearanceM
	leaf := s.block(geom.V(o.centre-half, clearanceM, -wallM), geom.V(o.centre+half, o.top-clearanceM, thicknessM-wallM))
	s.addMover(level.Mover{
		Name: "door", Block: leaf, Color: palette[of].Color,
		Hinge: geom.V(-half, 0, -thicknessM/2), SwingDeg: 95, Seconds: 0.8, Usable: true,
	})
}

// lift returns a slab that rises along a wall at z = 0, from a low step above the ground.
func (s site) lift(heightM float32) level.Mover {
	const speedMps = 1.5
	return level.Mover{
		Block:  s.block(geom.V(-liftM/2, -plinthM, clearanceM), geom.V(liftM/2, plinthM, clearanceM+liftM)),
		Travel: geom.V(0, heightM-plinthM, 0), Seconds: heightM / speedMps,
	}
}

func (s site) usableLift(heightM float32) {
	m := s.lift(heightM)
	m.Name = "lift"
	m.Color = palette[greenPaint].Color
	m.Usable = true
	s.addMover(m)
}

func (s site) cyclingLift(heightM float32) {
	m := s.lift(heightM)
	m.Name = "hoist"
	m.Color = palette[wheat].Color
	m.PauseS = 2.5
	s.addMover(m)
}

// drawbridge lies with its top at y = 0, and reaches towards -Z from its hinge at the origin.
func (s site) drawbridge(halfWidthM, lengthM float32) {
	const thicknessM, tipMps = 0.1875, 2
	deck := s.block(geom.V(-halfWidthM, -thicknessM, -lengthM), geom.V(halfWidthM, 0, 0))
	s.addMover(level.Mover{
		Name: "drawbridge", Block: deck, Color: palette[wood].Color,
		Hinge: geom.V(0, deck.Half.Y, deck.Half.Z), TiltDeg: 70, Seconds: lengthM / tipMps, Usable: true,
	})
}

// weakWall is a destructible wall along X.
func (s site) weakWall(halfLengthM, heightM float32) {
	f := &s.source.Fixtures
	f.Destructibles = append(f.Destructibles, level.Destructible{
		Name: "wall", Block: s.block(geom.V(-halfLengthM, -buriedM, -wallM/2), geom.V(halfLengthM, heightM, wallM/2)),
		Color: palette[brick].Color, Health: 300,
	})
}

// trigger adds a trigger that covers a square, from below the ground up.
func (s site) trigger(name string, halfWidthM, heightM float32) {
	f := &s.source.Fixtures
	f.Triggers = append(f.Triggers, level.Trigger{
		Name: name, Block: s.block(geom.V(-halfWidthM, -1, -halfWidthM), geom.V(halfWidthM, heightM, halfWidthM)),
	})
}

// sector adds the map's next sector, with the same shape as trigger.
func (s site) sector(name string, halfXM, halfZM, heightM float32) {
	f := &s.source.Fixtures
	f.Sectors = append(f.Sectors, level.Sector{
		Name: name, Order: uint8(len(f.Sectors)), Block: s.block(geom.V(-halfXM, -1, -halfZM), geom.V(halfXM, heightM, halfZM)),
	})
}

// vehicle adds a vehicle spawn that faces -Z.
func (s site) vehicle(name string) {
	f := &s.source.Fixtures
	f.Vehicles = append(f.Vehicles, level.VehicleSpawn{Vehicle: name, Ground: s.origin, Yaw: s.yaw})
}
