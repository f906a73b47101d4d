package sim

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

// A displacement is where a moving solid would carry or push a player. It is applied only if the move is allowed.
type displacement struct {
	slot int
	feet geom.Vec3
	// fits is false if the player would be crushed.
	fits bool
}

// moveSolid moves an entity's solid to the entity's new pose. It carries the players who stand on it, and pushes aside
// those in its way. If any of them would be crushed it changes nothing, and reports false. Either way w.displacements
// then lists the players that it met.
func (w *World) moveSolid(index int, from *solid.Solid) bool {
	f, s := w.frame, &w.scratch[0]
	e, to := &f.Entities[index], w.solidOf(&f.Entities[index])
	w.space.Move(index, &to)
	w.displacements = w.displacements[:0]
	near := from.Bounds.Union(to.Bounds).Grown(w.rules.Body.RadiusM + 0.1)
	free := true
	near.Min.Y -= w.rules.Stand.HeightM
	for _, slot := range w.broadphase.near(s, &near) {
		p := &f.Players[slot]
		if near.Nearest(p.Feet) != p.Feet || !p.Alive() || p.Vehicle != 0 {
			continue
		}
		riding := p.Carrier == e.ID
		if !riding && !s.probe.Overlaps(&to, w.Capsule(p)) {
			continue
		}
		// A rider is carried, and anyone else is pushed. If that leaves no room, the other is tried.
		carried := to.Pose.World(from.Pose.Local(p.Feet))
		starts, fits := [2]geom.Vec3{p.Feet, carried}, false
		if riding {
			starts = [2]geom.Vec3{carried, p.Feet}
		}
		var feet geom.Vec3
		for i := 0; i < len(starts) && !fits; i++ {
			feet, fits = w.displacedFeet(p, starts[i], carried, index)
		}
		w.displacements = append(w.displacements, displacement{int(slot), feet, fits})
		free = free && fits
	}
	if !free {
		w.space.Move(index, from)
		return false
	}
	for _, moved := range w.displacements {
		p := &f.Players[moved.slot]
		p.Feet = moved.feet
		// This only lasts for a player with no input. An input sets the yaw itself, so the client adds the turn to it.
		if p.Carrier == e.ID {
			p.Yaw += yawBetween(&from.Pose, &to.Pose)
		}
		w.broadphase.proxies[moved.slot].include(p)
		w.updateBox(moved.slot)
	}
	return true
}

// yawBetween returns the change of yaw between two poses. It compares the X axes, which a mover's tilt leaves alone.
func yawBetween(from, to *geom.Pose) geom.Angle {
	before, _ := geom.Aim(from.X)
	after, _ := geom.Aim(to.X)
	return after - before
}

// carrierVelocity returns the velocity of the point that a player stands on. They inherit it when they leave.
func (w *World) carrierVelocity(space *solid.Space, p *Player) geom.Vec3 {
	if p.Carrier == 0 || space == w.levelSpace {
		return geom.Vec3{}
	}
	if e := w.frame.Entity(p.Carrier); e != nil {
		return w.velocityAt(e, p.Feet)
	}
	return geom.Vec3{}
}

// velocityAt returns the velocity of a point that moves and turns with an entity.
func (w *World) velocityAt(e *Entity, point geom.Vec3) geom.Vec3 {
	if e.Kind != Mover {
		return e.Velocity.Add(e.Spin.Cross(point.Sub(e.Position)))
	}
	const radiansPerDegree = math.Pi / 180
	m, pose := &w.level.Fixtures().Movers[e.Fixture], e.Pose()
	turnDeg := pose.X.Scale(m.TiltDeg).Raised(m.SwingDeg)
	wholeWay := m.Travel.AddScaled(turnDeg.Cross(point.Sub(pose.World(m.Hinge))), radiansPerDegree)
	return wholeWay.Scale(float32(w.moverDirection(e)*TickRate) / float32(ticksIn(m.Seconds)))
}

// wakeVehiclesNear wakes the resting vehicles near a box, so that they fall if their support has gone.
func (w *World) wakeVehiclesNear(box geom.Box) {
	const marginM = 8 // further than any hull and its suspension reach from the vehicle's centre
	box = box.Grown(marginM)
	for i := range w.frame.Entities {
		if e := &w.frame.Entities[i]; e.Kind == Vehicle && e.Resting && box.Nearest(e.Position) == e.Position {
			e.wake()
		}
	}
}
