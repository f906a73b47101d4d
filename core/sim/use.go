package sim

import (
	"github.com/salient-net/salient/core/geom"
)

// runUseKey runs the use key and the drivers' controls. It goes in slot order, so if two players board on the same
// tick, the first gets the first free seat and the second the next.
func (w *World) runUseKey() {
	f := w.frame
	for slot := range f.Players {
		p, in := &f.Players[slot], w.actions[slot].input
		if !p.Alive() {
			continue
		}
		if p.pressed(in, Use) {
			p.Held |= Use
			if p.Vehicle != 0 {
				w.exitVehicle(p)
			} else if found := w.findUsable(f, w.space, p); found.entity != nil {
				w.use(f.ID(slot), p, found)
			}
		}
		if v := f.Entity(p.Vehicle); v != nil && p.Seat == 0 {
			w.drive(v, in)
		}
	}
}

func (w *World) use(id ID, p *Player, found usable) {
	e := found.entity
	if e.Kind == Mover {
		e.switchMover(!e.Open, id)
		return
	}
	p.Vehicle = e.ID
	p.Seat = found.seat
	e.Seats |= 1 << p.Seat
	e.Team = p.Team
	if p.Seat == 0 {
		e.Owner = id
	}
	e.wake()
}

// SeatOf returns where the feet of a vehicle's occupant are.
func (w *World) SeatOf(vehicle *Entity, seat uint8) geom.Vec3 {
	seats := w.vehicles[vehicle.Variant].Seats
	pose := vehicle.Pose()
	return pose.World(seats[int(seat)%len(seats)])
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

// unseat frees a player's seat, if they have one, and leaves them where they are.
func (w *World) unseat(p *Player) {
	if p.Vehicle == 0 {
		return
	}
	if v := w.frame.Entity(p.Vehicle); v != nil {
		v.Seats &^= 1 << p.Seat
		if p.Seat == 0 {
			v.Throttle = 0
			v.Braking = true
		}
		v.clearAttributionAtRest()
	}
	p.Vehicle = 0
	p.Seat = 0
	p.Grounded = false
}
