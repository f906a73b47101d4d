package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/level"
)

const (
	// maxVehicleExtentM is the furthest that the rules let a hull reach from its centre along any world axis.
	maxVehicleExtentM = 14
	// handRadiusM is the radius of the sphere that is swept from the eye to a mover. The rules keep that much room
	// round the eye.
	handRadiusM = 0.1
	// callPenaltyM is added to the distance to a mover's end positions, so that the mover itself wins a tie.
	callPenaltyM = 0.01
)

// A usable is what the use key would work on.
type usable struct {
	entity *Entity
	// seat is the one to take, in a vehicle.
	seat      uint8
	distanceM float32
}

// Usable returns the nearest mover or vehicle that the use key would work on, or nil. A mover can
// also be called from where either of its ends is, as a lift must be.
func (w *World) Usable(f *Frame, p *Player) *Entity {
	if p.Vehicle != 0 {
		return nil
	}
	return w.findUsable(f, nil, p).entity
}

// findUsable is Usable with the collision space of the frame, or with nil to build one when it is needed.
func (w *World) findUsable(f *Frame, space *solid.Space, p *Player) usable {
	eye := w.Eye(p)
	best := usable{distanceM: w.rules.Body.ReachM}
	try := func(index int, posed *Entity, penaltyM float32) {
		body := w.solidOf(posed)
		found := usable{entity: &f.Entities[index], distanceM: body.Nearest(eye).Sub(eye).Length() + penaltyM}
		if found.distanceM >= best.distanceM {
			return
		}
		if space == nil {
			space = w.solidsAround(f, eye, w.rules.Body.ReachM+2*maxVehicleExtentM)
		}
		var ok bool
		if posed.Kind == Vehicle {
			found.seat, ok = w.seatFor(space, p, posed, index)
		} else {
			ok = w.handReaches(space, eye, &body, index)
		}
		if ok {
			best = found
		}
	}
	for i := range f.Entities {
		switch e := &f.Entities[i]; e.Kind {
		case Vehicle:
			if e.Position.Sub(eye).Within(maxVehicleExtentM+best.distanceM) && e.Health > 0 && (e.Seats == 0 || e.Team.Allied(p.Team)) {
				try(i, e, 0)
			}
		case Mover:
			m := &w.level.Fixtures().Movers[e.Fixture]
			if !m.Usable || !m.Center.Sub(eye).Within(m.Travel.Length()+2*m.Hinge.Length()+m.Half.Length()+best.distanceM) {
				continue
			}
			try(i, e, 0)
			for _, progress := range [...]uint32{0, ticksIn(m.Seconds)} {
				end := *e
				end.Progress = uint16(progress)
				w.poseMover(&end)
				try(i, &end, callPenaltyM)
			}
		default:
		}
	}
	return best
}

// handReaches reports whether a small sphere can slide from an eye until it touches a pose of the mover at an index.
func (w *World) handReaches(space *solid.Space, eye geom.Vec3, body *solid.Solid, index int) bool {
	// The nearest point of a door touches the door frame, so the sphere heads for a point further in.
	const insetM = 2 * handRadiusM
	half := body.Hull.Bounds.Max.Sub(geom.V(insetM, insetM, insetM)).Max(geom.Vec3{})
	target := body.Pose.World(geom.Box{Min: half.Neg(), Max: half}.Nearest(body.Pose.Local(eye)))
	hand := level.Capsule{Feet: eye.Raised(-handRadiusM), RadiusM: handRadiusM}
	end := w.scratch[0].probe.Slide(space, hand, target.Raised(-handRadiusM), index).Raised(handRadiusM)
	return body.Nearest(end).Sub(end).Length() <= handRadiusM+arrivalToleranceM
}

// seatFor returns the first free seat of the vehicle at an index that has room for a player, and that they
// can get to: from where they are, or over the nearest part of the hull.
func (w *World) seatFor(space *solid.Space, p *Player, e *Entity, index int) (seat uint8, ok bool) {
	v, pose := &w.vehicles[e.Variant], e.Pose()
	for i, point := range v.Seats {
		if e.Seats>>i&1 != 0 {
			continue
		}
		rider := w.riderBody(&pose, point)
		if !w.scratch[0].probe.FitsExcept(space, rider, index) {
			continue
		}
		edge := v.hull.Bounds.Nearest(pose.Local(p.Feet))
		edge = w.riderBody(&pose, geom.V(edge.X, point.Y, edge.Z)).Feet
		if w.canGoTo(space, p, rider.Feet, index) || w.canGoTo(space, p, edge, index) && w.canSlideAlong(space, w.proneCapsule(edge), index, rider.Feet) {
			return uint8(i), true
		}
	}
	return 0, false
}
