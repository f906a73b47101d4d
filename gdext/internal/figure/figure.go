// Package figure poses the placeholder soldier. It builds the body from a player's hitboxes, whatever the rules make
// those, so that what is drawn is what bullets hit. It knows nothing of Godot.
package figure

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

// MaxSwayM is how far an animation moves a hand or a foot from the end of its hitbox, which does not move. More would
// give a longer stride, and more shots that seem to hit a limb and miss.
const MaxSwayM = 0.2

// An Action is what a figure's arms are doing.
type Action uint8

// The actions. Only Holding shows the weapon.
const (
	Holding Action = iota
	// Manning has the hands on a wheel or a mounted gun.
	Manning
	Climbing
	Swimming
	Dead
)

// A Pose is all that decides how one figure looks. Its points and directions are in the figure's space: the feet are at
// the origin, and the body faces -Z.
type Pose struct {
	Hitboxes []rules.Hitbox
	// Aim is a unit vector.
	Aim, Velocity geom.Vec3
	// Stride is the phase of the walk cycle, and Reload the progress of a reload. Both run from 0 to 1.
	Stride, Reload float32
	// WallDistanceM is how far ahead a wall is. The arms and the weapon stay on this side of it.
	WallDistanceM float32
	Action        Action
	Airborne      bool
	Weapon        Weapon
	// Distant leaves out the parts that are too small to see from afar.
	Distant bool
	// FirstPerson leaves out all but the arms and the weapon.
	FirstPerson bool
}

// A Paint is a colour. If Team is set, the team's colour multiplies it.
type Paint struct {
	R, G, B float32
	Team    bool
}

var (
	tunic    = Paint{0.9, 0.9, 0.9, true}
	trousers = Paint{0.55, 0.55, 0.55, true}
	skin     = Paint{R: 0.85, G: 0.66, B: 0.52}
	leather  = Paint{R: 0.2, G: 0.17, B: 0.14}
	canvas   = Paint{R: 0.42, G: 0.39, B: 0.28}
)

// A Capsule is a rounded part, which may taper.
type Capsule struct {
	From, To               geom.Vec3
	FromRadiusM, ToRadiusM float32
	// Depth is the thickness from front to back, as a share of the width.
	Depth float32
	Paint Paint
}

// A Box is a square part round the line between two points.
type Box struct {
	From, To        geom.Vec3
	WidthM, HeightM float32
	Paint           Paint
}

// A Model is the parts of one figure, in the figure's space. The zero value is ready.
type Model struct {
	// Body is on the hitboxes. Gear, which bullets pass through, is the weapon.
	Body []Capsule
	Gear []Box
}

var (
	up      = geom.V(0, 1, 0)
	right   = geom.V(1, 0, 0)
	forward = geom.V(0, 0, -1)
)

// Build replaces the model with that of a pose, and reuses its memory.
func (m *Model) Build(p *Pose) {
	m.Body = m.Body[:0]
	m.Gear = m.Gear[:0]
	t := trunkOf(p.Hitboxes)
	hold := holdOf(p, t)
	for i := range p.Hitboxes {
		switch box := &p.Hitboxes[i]; {
		case p.FirstPerson && !t.isArm(box):
		case box.Zone == "head":
			m.addHead(p, box, t)
		case box.Zone == "torso":
			m.addTorso(p, box, t)
		case t.isArm(box):
			m.addArm(p, box, t, hold)
		default:
			m.addLeg(p, box, t)
		}
	}
	if p.Action == Holding {
		m.addWeapon(p, hold)
	}
}

func (m *Model) add(from, to geom.Vec3, fromRadiusM, toRadiusM float32, paint Paint) {
	m.Body = append(m.Body, Capsule{from, to, fromRadiusM, toRadiusM, 1, paint})
}

func unit(v, otherwise geom.Vec3) geom.Vec3 {
	if length := v.Length(); length > 1e-4 {
		return v.Scale(1 / length)
	}
	return otherwise
}

func limited(v geom.Vec3, lengthM float32) geom.Vec3 {
	return v.Scale(lengthM / max(v.Length(), lengthM))
}

// cycle returns the sine and the cosine of a phase that runs from 0 to 1.
func cycle(phase float32) (sin, cos float32) {
	s, c := math.Sincos(2 * math.Pi * float64(phase))
	return float32(s), float32(c)
}
