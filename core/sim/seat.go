package sim

import (
	"github.com/salient-net/salient/core/geom"
)

// SeatOf returns where the feet of a vehicle's occupant are.
func (w *World) SeatOf(vehicle *Entity, seat uint8) geom.Vec3 {
	seats := w.vehicles[vehicle.Variant].Seats
	pose := vehicle.Pose()
	return pose.World(seats[int(seat)%len(seats)])
}

// takeSeat puts the player in a slot, who has no seat, into a free one.
func (w *World) takeSeat(slot int, e *Entity, seat uint8) {
	p := &w.frame.Players[slot]
	p.Vehicle = e.ID
	p.Seat = seat
	p.Enclosed = w.vehicles[e.Variant].Encloses(int(seat))
	e.Seats |= 1 << seat
	e.Team = p.Team
	if seat == 0 {
		e.Owner = w.frame.ID(slot)
	}
	e.wake()
	if t := w.turretOf(e, seat); t != nil {
		w.manTurret(slot, e, t)
	}
}

// switchSeat moves the player in a slot to the next free seat of their vehicle that has room, with no wall on the way.
func (w *World) switchSeat(slot int) {
	p := &w.frame.Players[slot]
	index := w.frame.indexOf(p.Vehicle)
	if index < 0 || w.frame.Entities[index].Kind != Vehicle {
		return
	}
	e := &w.frame.Entities[index]
	seats, pose := w.vehicles[e.Variant].Seats, e.Pose()
	from := w.proneCapsule(w.riderBody(&pose, seats[int(p.Seat)%len(seats)]).Feet)
	for step := 1; step < len(seats); step++ {
		seat := (int(p.Seat) + step) % len(seats)
		rider := w.riderBody(&pose, seats[seat])
		if e.Seats>>seat&1 == 0 && w.scratch[0].probe.FitsExcept(w.space, rider, index) && w.canSlideAlong(w.space, from, index, rider.Feet) {
			w.unseat(p)
			w.takeSeat(slot, e, uint8(seat))
			return
		}
	}
}

// unseat frees a player's seat, if they have one, and leaves them where they are.
func (w *World) unseat(p *Player) {
	if p.Vehicle == 0 {
		return
	}
	v := w.frame.Entity(p.Vehicle)
	w.leaveTurret(p, v)
	if v != nil {
		v.Seats &^= 1 << p.Seat
		if p.Seat == 0 {
			v.Throttle = 0
			v.Braking = true
		}
		if v.Seats == 0 && v.Health > 0 && v.Resting {
			v.Timer = 0 // it is abandoned from now, however long it has stood still
		}
		v.clearAttributionAtRest()
	}
	p.Vehicle = 0
	p.Seat = 0
	p.Enclosed = false
	p.Grounded = false
}

// moveRider is the movement system for a player in a seat.
func (w *World) moveRider(p *Player, in Input) {
	p.Held |= Jump & in.Buttons // a brake that is still held must not jump on getting out
	p.Stance = Crouching
	p.HeightCm = w.stances[Crouching].heightCm
	p.BodyTurn = 0
	p.Lean = 0
	p.Swimming = false
	p.Grounded = true
	p.Sprinting = false
	p.Carrier = 0
	if v := w.frame.Entity(p.Vehicle); v != nil && v.Kind == Vehicle {
		p.Feet = w.SeatOf(v, p.Seat)
		p.Velocity = w.velocityAt(v, p.Feet)
	}
}

// exitVehicle puts a player beside their vehicle, on the side of their seat if possible. If every exit is blocked they
// stay aboard.
func (w *World) exitVehicle(p *Player) {
	index := w.frame.indexOf(p.Vehicle)
	if index < 0 || w.frame.Entities[index].Kind != Vehicle {
		return
	}
	body := w.space.Solid(index)
	seats := w.vehicles[w.frame.Entities[index].Variant].Seats
	seat := seats[int(p.Seat)%len(seats)]
	box := body.Hull.Bounds
	gap := w.rules.Body.RadiusM + 0.15
	near, far := box.Max.X+gap, box.Min.X-gap
	if seat.X < 0 {
		near, far = far, near
	}
	for _, exit := range [...]geom.Vec3{{X: near, Z: seat.Z}, {X: far, Z: seat.Z}, {Z: box.Max.Z + gap}, {Z: box.Min.Z - gap}, {Y: box.Max.Y + gap}, {Y: box.Min.Y - gap}} {
		if feet, ok := w.findExit(index, w.riderBody(&body.Pose, seat).Feet, body.Pose.World(exit), Crouching); ok {
			w.unseat(p)
			p.Feet = feet
			return
		}
	}
}
