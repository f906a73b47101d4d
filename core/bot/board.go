package bot

import (
	"math/bits"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// uprightY is the smallest Y of a vehicle's up axis at which it can still be driven.
	uprightY = 0.5
	// walkingMps is the vehicle speed below which a bot gets in or out.
	walkingMps = 3
)

// A ride is the state of one stay in a vehicle.
type ride struct {
	vehicle sim.ID
	// startAt is when to drive off, which leaves time for others to board. The ride ends between earliestEnd and
	// latestEnd.
	startAt, earliestEnd, latestEnd int
	leaving                         bool
	steering
}

func (b *Bot) boardable(view *client.View, e *sim.Entity) bool {
	return e.Kind == sim.Vehicle && e.Health > 0 && (e.Seats == 0 || e.Team.Allied(view.Local.Team)) &&
		bits.OnesCount8(e.Seats) < len(b.world.Rules().Vehicles[e.Variant].Seats) &&
		e.Velocity.Within(walkingMps) && e.Pose().Y.Y > uprightY
}

func (b *Bot) board(view *client.View, target *client.Other) (s intent, busy bool) {
	e := view.Entity(b.task.entity)
	if e == nil || !b.boardable(view, e) {
		return s, false
	}
	s = b.walkTo(view, target, e.Position)
	if view.Usable == e.ID {
		s.Buttons |= b.use()
	}
	return s, true
}

// rideVehicle returns the intent of a bot in a vehicle. A passenger can still aim and fire.
func (b *Bot) rideVehicle(view *client.View) (s intent) {
	r, p := &b.ride, &view.Local
	if r.vehicle != p.Vehicle {
		*r = ride{vehicle: p.Vehicle, startAt: b.tickAfter(1.5, 4), earliestEnd: b.tickAfter(9, 13), latestEnd: b.tickAfter(60, 90)}
	}
	b.task = task{nextAt: b.tick + 8*sim.TickRate}
	s.heading = b.aiming.yaw
	v := view.Entity(p.Vehicle)
	if v == nil {
		return s
	}
	pose := v.Pose()
	s.heading, _ = geom.Aim(pose.Z.Neg())
	arrived := b.tick >= r.earliestEnd && b.perception.knowsEnemy && b.perception.nearestEnemy.Sub(p.Feet).Length() < longRangeM
	stranded := b.tick >= r.startAt && v.Seats&1 == 0 || pose.Y.Y < uprightY || r.stalls >= maxStalls
	r.leaving = r.leaving || arrived || stranded || b.tick >= r.latestEnd
	s.locksAim = p.Driving()
	switch {
	case r.leaving:
		s.Buttons = sim.Jump
		if v.Velocity.Within(walkingMps) {
			s.Buttons |= b.use()
		}
	case b.tick < r.startAt:
		s.Buttons = sim.Jump
	case p.Driving():
		s.Controls = b.drive(view, v, s.heading)
	}
	return s
}
