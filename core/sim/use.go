package sim

import (
	"math/bits"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/solid"
)

// interact runs the use key and the drivers' controls. It goes in slot order, so of two players
// who take one seat on one tick, the first gets it and the second the next that is free.
func (w *World) interact() {
	f := w.frame
	for slot := range f.Players {
		p, in := &f.Players[slot], w.input(slot)
		if !p.Alive() {
			continue
		}
		if p.pressed(in, Use) {
			p.Held |= Use
			if p.Vehicle != 0 {
				w.alight(p)
			} else if e := w.Usable(f, p); e != nil {
				w.use(f.ID(slot), p, e)
			}
		}
		if v := f.Entity(p.Vehicle); v != nil && p.Seat == 0 {
			w.drive(v, in)
		}
	}
}

func (w *World) use(id ID, p *Player, e *Entity) {
	if e.Kind == Mover {
		e.send(!e.Open, id)
		return
	}
	p.Vehicle, p.Seat = e.ID, uint8(bits.TrailingZeros8(^e.Seats))
	e.Seats, e.Team = e.Seats|1<<p.Seat, p.Team
	if p.Seat == 0 {
		e.Owner = id
	}
	e.rouse()
}

// Usable returns the nearest mover or vehicle that the use key would work on, or nil. A mover can
// also be called from where either of its ends is, as a lift must be.
func (w *World) Usable(f *Frame, p *Player) *Entity {
	var best *Entity
	eye, nearest := w.Eye(p), w.rules.Body.ReachM
	try := func(e *Entity, posed Entity, penaltyM float32) {
		body := w.solidOf(&posed)
		point := body.Nearest(eye)
		// The nearest point of a door is on its frame, so look a little short of it.
		if distance := point.Sub(eye).Length(); distance+penaltyM < nearest && !w.level.Blocked(eye, eye.Lerp(point, 0.9)) {
			best, nearest = e, distance+penaltyM
		}
	}
	for i := range f.Entities {
		switch e := &f.Entities[i]; e.Kind {
		case Vehicle:
			full := bits.OnesCount8(e.Seats) >= len(w.vehicles[e.Variant].Seats)
			if e.Position.Sub(eye).Within(vehicleM+nearest) && e.Health > 0 && !full && (e.Seats == 0 || e.Team == p.Team) {
				try(e, *e, 0)
			}
		case Mover:
			m := &w.level.Fixtures().Movers[e.Fixture]
			if !m.Usable || !m.Center.Sub(eye).Within(m.Travel.Length()+2*m.Hinge.Length()+m.Half.Length()+nearest) {
				continue
			}
			try(e, *e, 0)
			for _, progress := range [...]uint32{0, ticksIn(m.Seconds)} {
				end := *e
				end.Progress = uint16(progress)
				w.poseMover(&end)
				try(e, end, 0.01)
			}
		default:
		}
	}
	return best
}

// vehicleM is the furthest that the rules let a hull reach along any of the world's axes.
const vehicleM = 14

// SeatOf returns where the feet of a vehicle's occupant are.
func (w *World) SeatOf(vehicle *Entity, seat uint8) geom.Vec3 {
	seats, pose := w.vehicles[vehicle.Variant].Seats, vehicle.Pose()
	return pose.World(seats[int(seat)%len(seats)])
}

// ride is the move of a player in a seat.
func (w *World) ride(p *Player, in Input) {
	p.Yaw, p.Pitch, p.Held = in.Yaw, ClampPitch(in.Pitch), (p.Held|Jump)&in.Buttons // the brake is no jump on getting out
	p.Stance, p.HeightCm = Crouching, w.stances[Crouching].heightCm
	p.Grounded, p.Sprinting, p.Carrier, p.Ladder = true, false, 0, 0
	if v := w.frame.Entity(p.Vehicle); v != nil && v.Kind == Vehicle {
		p.Feet = w.SeatOf(v, p.Seat)
		p.Velocity = w.velocityAt(v, p.Feet)
	}
}

// alight puts a player down beside their vehicle, on the side of their seat if there is room. With
// no room anywhere they stay aboard.
func (w *World) alight(p *Player) {
	index := w.frame.indexOf(p.Vehicle)
	if index < 0 || w.frame.Entities[index].Kind != Vehicle {
		return
	}
	body := w.space.Solid(index)
	seat, box, gap := body.Pose.Local(p.Feet), body.Hull.Bounds, w.rules.Body.RadiusM+0.15
	near, far := box.Max.X+gap, box.Min.X-gap
	if seat.X < 0 {
		near, far = far, near
	}
	for _, door := range [...]geom.Vec3{{X: near, Z: seat.Z}, {X: far, Z: seat.Z}, {Z: box.Max.Z + gap}, {Z: box.Min.Z - gap}, {Y: box.Max.Y + gap}, {Y: box.Min.Y - gap}} {
		if feet, ok := w.standingRoom(body.Pose.Origin, body.Pose.World(door), index); ok {
			w.unseat(p)
			p.Feet = feet
			return
		}
	}
}

// standingRoom finds a place to stand at or under a spot that can be reached from inside a solid.
func (w *World) standingRoom(inside, spot geom.Vec3, skip int) (feet geom.Vec3, ok bool) {
	const dropM = 1.5
	if w.space.Blocked(inside, spot, skip) {
		return feet, false
	}
	s, standing := &w.scratch[0], Player{Feet: spot}
	if ground, found := w.space.Raycast(spot, geom.V(0, -1, 0), dropM, solid.None); found {
		standing.Feet.Y -= ground.DistanceM
	}
	standing.Feet = s.walker.Separate(w.space, w.shape(&standing), standing.Feet)
	c := w.Capsule(&standing)
	return c.Feet, s.probe.Fits(w.space, c) && !w.space.Blocked(spot, c.Feet.Raised(c.RadiusM), solid.None)
}

// unseat frees a player's seat, if they have one, and leaves them where they are.
func (w *World) unseat(p *Player) {
	if p.Vehicle == 0 {
		return
	}
	if v := w.frame.Entity(p.Vehicle); v != nil {
		v.Seats &^= 1 << p.Seat
		if p.Seat == 0 {
			v.Throttle, v.Braking = 0, true
		}
		v.clearBlameAtRest()
	}
	p.Vehicle, p.Seat, p.Grounded = 0, 0, false
}
