package level

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// Fixtures are the parts of a map that are not in its BVH, because they move, break or do not collide. The map says
// where they are, and the simulation runs them.
type Fixtures struct {
	Ladders       []Ladder
	Triggers      []Trigger
	Movers        []Mover
	Destructibles []Destructible
	Vehicles      []VehicleSpawn
	Sectors       []Sector
	Waters        []Water
}

// A Block is an upright box, turned by Yaw about its centre.
type Block struct {
	Center geom.Vec3
	// Half is half its size along its own axes.
	Half geom.Vec3
	Yaw  geom.Angle
}

// A Ladder is a climbable rectangle on the face of a wall. What it looks like is up to the triangles.
type Ladder struct {
	// Foot is the middle of its lower edge.
	Foot geom.Vec3
	// Yaw is where a climber faces: into the wall.
	Yaw geom.Angle
	// HeightM reaches the floor that it leads to.
	HeightM, WidthM float32
}

// A Trigger is a volume that reports players who enter and leave it.
type Trigger struct {
	Name string
	Block
	// Values are its settings for the game's code, in order of their names.
	Values []Value
}

// A Water is a box to wade and swim in. Its top is the surface. It is not solid, and may reach into the ground.
type Water struct {
	Name string
	Block
	// Color is sRGB, as 0xRRGGBB.
	Color uint32
}

// SurfaceY returns the height of the water's surface.
func (w *Water) SurfaceY() float32 { return w.Center.Y + w.Half.Y }

// A Mover is a door, a lift or a bridge: a solid block that goes between a closed and an open pose
// at a steady rate. It carries those who stand on it and pushes those in its way, and turns back
// rather than crush anyone.
type Mover struct {
	Name string
	// Block is the closed pose.
	Block
	// Color is sRGB, as 0xRRGGBB.
	Color uint32
	// Travel is how far it has moved when open, in the world's axes.
	Travel geom.Vec3
	// Hinge is the point that it turns about, from its centre and in its own axes. When open it has
	// turned left by SwingDeg, and its -Z end has turned up by TiltDeg.
	Hinge             geom.Vec3
	SwingDeg, TiltDeg float32
	// Seconds is how long it takes from one pose to the other.
	Seconds float32
	// Usable lets players switch it with the use key. Game code always can.
	Usable bool
	// PauseS, if above zero, makes it go to and fro by itself, waiting that long at each end.
	PauseS float32
}

// A Destructible is a solid block that is gone for good once it has taken Health damage.
type Destructible struct {
	Name string
	Block
	Color  uint32
	Health uint16
}

// A VehicleSpawn is where a vehicle stands at the start, and again after it is destroyed.
type VehicleSpawn struct {
	// Vehicle names one in the rules.
	Vehicle string
	Ground  geom.Vec3
	Yaw     geom.Angle
}

// A Sector is a volume that teams capture. What that takes, and what it wins, is up to the game mode.
type Sector struct {
	Name string
	// Order is its position in the line of sectors, rising from team 1's end. Several may share one.
	Order uint8
	Block
}

// Fixtures returns the map's fixtures, which the caller must not change.
func (l *Level) Fixtures() *Fixtures { return &l.fixtures }

func (f *Fixtures) clone() Fixtures {
	triggers := slices.Clone(f.Triggers)
	for i := range triggers {
		triggers[i].Values = sortedValues(triggers[i].Values)
	}
	return Fixtures{
		slices.Clone(f.Ladders), triggers, slices.Clone(f.Movers),
		slices.Clone(f.Destructibles), slices.Clone(f.Vehicles), slices.Clone(f.Sectors), slices.Clone(f.Waters),
	}
}
