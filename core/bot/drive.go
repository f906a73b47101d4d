package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/sim"
)

const (
	// fullLock is the heading error at which a driver steers fully to one side.
	fullLock = geom.QuarterTurn / 3
	// A driver looks driveLookaheadM ahead, plus the distance covered in driveLookaheadS.
	driveLookaheadM = 5
	driveLookaheadS = 1.2
	// cornerMps is the top speed in a sharp turn.
	cornerMps = 8
	// maxStalls is how many times in a row a stuck driver reverses before getting out to walk.
	maxStalls = 3
)

type steering struct {
	course        geom.Angle
	courseAt      int
	checkpoint    geom.Vec3
	checkedFacing geom.Angle
	checkAt       int
	reverseUntil  int
	stalls        int
	nearsEdge     bool
}

// drive steers along the route and round obstacles, and reverses after hitting one.
func (b *Bot) drive(view *client.View, v *sim.Entity, facing geom.Angle) client.Controls {
	w, speedMps := &b.ride.steering, v.Velocity.Length()
	if b.tick >= w.checkAt {
		turned := (facing - w.checkedFacing).Signed()
		switch movedM := v.Position.Sub(w.checkpoint).Length(); {
		case w.checkAt != 0 && movedM < stuckM && max(turned, -turned) < int32(fullLock/2): // tracks turn on the spot
			w.reverseUntil = b.tickAfter(1.2, 2)
			w.stalls++
		case movedM > cornerMps:
			w.stalls = 0
		}
		w.checkpoint = v.Position
		w.checkedFacing = facing
		w.checkAt = max(b.tick, w.reverseUntil+sim.TickRate) + sim.TickRate
	}
	wanted, roomM := b.courseToDestination(view, v)
	reachM := driveLookaheadM + float32(speedMps*driveLookaheadS)
	if b.tick >= w.courseAt {
		w.course = b.chooseCourse(view, v, wanted, min(reachM, roomM))
		w.courseAt = b.tickAfter(0.15, 0.3)
		w.nearsEdge = speedMps > 1 && !b.endsSafely(view, v.Velocity.Flat().Unit().Scale(reachM))
	}
	right := geom.Clamp(float32((facing-w.course).Signed())/float32(fullLock), -1, 1)
	switch {
	case roomM == 0 && b.tick >= w.reverseUntil || w.nearsEdge:
		return client.Controls{Right: right, Buttons: sim.Jump}
	case b.tick < w.reverseUntil && right < 0:
		return client.Controls{Right: 1, Forward: -1}
	case b.tick < w.reverseUntil:
		return client.Controls{Right: -1, Forward: -1}
	case (max(right, -right) == 1 || roomM < reachM) && speedMps > cornerMps:
		return client.Controls{Right: right, Buttons: sim.Jump}
	case max(right, -right) == 1 && b.world.Rules().Vehicles[v.Variant].Tracked:
		return client.Controls{Right: right}
	}
	return client.Controls{Right: right, Forward: 1}
}

// courseToDestination returns the heading of the vehicle's route, and how far that runs straight. At its end that is 0.
func (b *Bot) courseToDestination(view *client.View, v *sim.Entity) (heading geom.Angle, roomM float32) {
	to := b.destination(view)
	if b.navigator == nil {
		heading, _ = geom.Aim(to.Sub(v.Position))
		return heading, to.Sub(v.Position).Length()
	}
	step := b.steer(view, to, nav.VehicleAgent(b.world, v))
	b.renewDestination(step.Status)
	route := b.follower.Route()
	if step.Status != nav.Moving || len(route) == 0 {
		return step.Yaw, 0
	}
	return step.Yaw, max(route[0].Feet.Sub(v.Position).Length(), driveLookaheadM)
}

// chooseCourse returns the heading nearest to a wanted one that has room for the whole width of a vehicle, and ground to
// spare on each side.
func (b *Bot) chooseCourse(view *client.View, v *sim.Entity, wanted geom.Angle, reachM float32) geom.Angle {
	halfM := b.world.Bounds(v).Max.X
	for _, turn := range [...]int32{0, 1, -1, 2, -2, 3, -3, 5, -5} {
		heading := wanted + geom.Angle(turn)*(geom.QuarterTurn/4)
		side := geom.Direction(heading+geom.QuarterTurn, 0).Scale(halfM)
		ahead := geom.Direction(heading, 0).Scale(reachM)
		hasGround := b.hasGroundAt(&view.Local, ahead.AddScaled(side, 2)) && b.hasGroundAt(&view.Local, ahead.AddScaled(side, -2))
		if hasGround && b.laneIsClear(view, v.Position, heading, reachM) && b.laneIsClear(view, v.Position.Add(side), heading, reachM) &&
			b.laneIsClear(view, v.Position.Sub(side), heading, reachM) {
			return heading
		}
	}
	return wanted
}

func (b *Bot) laneIsClear(view *client.View, from geom.Vec3, heading geom.Angle, reachM float32) bool {
	return b.levelIsClear(from, heading, reachM) && !b.blockedByEntity(view, from, from.AddScaled(geom.Direction(heading, 0), reachM), 0)
}
