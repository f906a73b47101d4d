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
	// patienceTicks is how long a bot sits in a vehicle that stays in one spot. One who is alone at its gun takes the wheel
	// after haltTicks.
	patienceTicks, haltTicks = 8 * sim.TickRate, 5 * sim.TickRate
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
	// switchAt is the earliest time to change seats.
	switchAt int
	gunnery  gunnery
	steering
}

func (b *Bot) boardable(view *client.View, e *sim.Entity) bool {
	if e.Kind != sim.Vehicle || e.Health == 0 || e.Seats != 0 && !e.Team.Allied(view.Local.Team) {
		return false
	}
	kind, pose := &b.world.Rules().Vehicles[e.Variant], e.Pose()
	if kind.Fixed && (!b.perception.knowsEnemy || b.perception.nearestEnemy.Sub(e.Position).Dot(pose.Z) > 0) {
		return false // a gun that faces away from the enemy
	}
	return bits.OnesCount8(e.Seats) < len(kind.Seats) && e.Velocity.Within(walkingMps) && pose.Y.Y > uprightY
}

// nearestFreeTank returns the nearest vehicle that has a turret, can be driven and has no driver, or zero.
func (b *Bot) nearestFreeTank(view *client.View) (id sim.ID) {
	nearestM := float32(tankRangeM)
	for i := range view.Entities {
		e := &view.Entities[i]
		distanceM := e.Position.Sub(view.Local.Feet).Length()
		if distanceM >= nearestM || e.Seats&1 != 0 || !b.boardable(view, e) {
			continue
		}
		if kind := &b.world.Rules().Vehicles[e.Variant]; len(kind.Turrets) > 0 && !kind.Fixed {
			id = e.ID
			nearestM = distanceM
		}
	}
	return id
}

func (b *Bot) board(view *client.View, target *client.Other) (s intent, busy bool) {
	e := view.Entity(b.task.entity)
	if e == nil || !b.boardable(view, e) || !b.standsBackFromEdges(e) {
		return s, false
	}
	s = b.approach(view, target, e.Position)
	if view.Usable == e.ID {
		s.Buttons |= b.use()
	}
	return s, true
}

// rideVehicle returns the intent of a bot in a vehicle. A passenger can still aim and fire.
func (b *Bot) rideVehicle(view *client.View, target *client.Other) (s intent) {
	r, p := &b.ride, &view.Local
	if r.vehicle != p.Vehicle {
		b.restlessness = restlessness{spot: p.Feet, since: b.tick}
		*r = ride{vehicle: p.Vehicle, startAt: b.tickAfter(1.5, 4), earliestEnd: b.tickAfter(9, 13), latestEnd: b.tickAfter(60, 90)}
	}
	b.task = task{nextAt: b.tick + 8*sim.TickRate}
	b.onLink = false
	s.heading = b.aiming.yaw
	v := view.Entity(p.Vehicle)
	if v == nil {
		return s
	}
	kind, pose := &b.world.Rules().Vehicles[v.Variant], v.Pose()
	s.heading, _ = geom.Aim(pose.Z.Neg())
	s.locksAim = p.Driving() || p.Enclosed
	r.leaving = r.leaving || pose.Y.Y < uprightY || r.stalls >= maxStalls || b.stayedTicks() > patienceTicks
	if len(kind.Turrets) == 0 {
		arrived := b.tick >= r.earliestEnd && b.perception.knowsEnemy && b.perception.nearestEnemy.Sub(p.Feet).Length() < longRangeM
		r.leaving = r.leaving || arrived || b.tick >= r.startAt && v.Seats&1 == 0 || b.tick >= r.latestEnd
	}
	switch {
	case r.leaving:
		s.Buttons = sim.Jump
		if v.Velocity.Within(walkingMps) {
			s.Buttons |= b.getOut(view, v)
		}
	case kind.Fixed:
	case b.wantsOtherSeat(view, v, target):
		s.Buttons = sim.Jump
		if v.Velocity.Within(walkingMps) {
			s.Buttons |= sim.SwitchSeat
			r.switchAt = b.tickAfter(3, 4)
		}
	case b.tick < r.startAt:
		s.Buttons = sim.Jump
	case p.Driving():
		s.Controls = b.drive(view, v, s.heading)
	}
	return s
}

// getOut taps the use key, or for a while moves to another seat if there is a drop on the side of its own.
func (b *Bot) getOut(view *client.View, v *sim.Entity) sim.Buttons {
	const stepM = 2
	p, side := &view.Local, v.Pose().X
	if p.Feet.Sub(v.Position).Dot(side) < 0 {
		side = side.Neg()
	}
	button := b.use()
	if button != 0 && b.stayedTicks() < patienceTicks+sim.TickRate && !b.hasGroundAt(p, side.Scale(stepM)) {
		return sim.SwitchSeat
	}
	return button
}

// standsBackFromEdges reports whether there is ground all round a vehicle, to get in and out on.
func (b *Bot) standsBackFromEdges(e *sim.Entity) bool {
	const spareM = 1.5
	pose, hull := e.Pose(), b.world.Bounds(e)
	seated := sim.Player{Feet: e.Position}
	across, along := pose.X.Scale(hull.Max.X+spareM), pose.Z.Scale(hull.Max.Z+spareM)
	return b.hasGroundAt(&seated, across) && b.hasGroundAt(&seated, across.Neg()) && b.hasGroundAt(&seated, along) && b.hasGroundAt(&seated, along.Neg())
}

// wantsOtherSeat reports whether a bot that is alone in an armed vehicle should go from the wheel to the gun, or back.
func (b *Bot) wantsOtherSeat(view *client.View, v *sim.Entity, target *client.Other) bool {
	r, p := &b.ride, &view.Local
	hasTurret := len(b.world.Rules().Vehicles[v.Variant].Turrets) > 0
	if !hasTurret || b.world.Rules().Match.LockSeats || bits.OnesCount8(v.Seats) > 1 || b.tick < r.switchAt {
		return false
	}
	if p.Driving() {
		return !p.OnGun() && b.stayedTicks() < sim.TickRate && (target != nil || b.seesEnemyVehicle(view))
	}
	return b.stayedTicks() > haltTicks || target == nil && r.gunnery.vehicle == 0 && b.tick >= r.startAt
}
