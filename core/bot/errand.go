package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

const (
	// errandM is how far out of their way people go for a ladder, a door or a vehicle.
	errandM = 35
	// sameFloorM is the most that such a thing may be above or below them.
	sameFloorM = 2.5
)

// A stage is how far an errand has got.
type stage uint8

const (
	noErrand stage = iota
	toVehicle
	toMover
	onLift
	toLadder
	upLadder
	onPerch
	downLadder
)

// An errand takes the legs away from the enemy for a while. The hands go on fighting where they can.
type errand struct {
	stage  stage
	entity sim.ID
	ladder *level.Ladder
	// until ends the stage, so that one that cannot be done is given up.
	until, nextAt int
}

func (b *Bot) begin(s stage, leastS, mostS float32) {
	b.errand.stage, b.errand.until = s, b.after(leastS, mostS)
}

func (b *Bot) endErrand() { b.errand = errand{nextAt: b.after(4, 10)} }

// runErrand returns the step of an errand, if there is one.
func (b *Bot) runErrand(view *client.View, target *client.Other) (s step, busy bool) {
	e := &b.errand
	switch {
	case e.stage == noErrand && b.tick >= e.nextAt:
		b.chooseErrand(view)
	case e.stage == onPerch && b.tick >= e.until:
		b.begin(downLadder, 8, 10)
	case e.stage != noErrand && b.tick >= e.until:
		b.endErrand()
	}
	switch e.stage {
	case noErrand:
		return s, false
	case toVehicle:
		s, busy = b.board(view, target)
	case toMover, onLift:
		s, busy = b.visitMover(view, target)
	default:
		s, busy = b.climb(view, target)
	}
	if !busy {
		b.endErrand()
	}
	return s, busy
}

func (b *Bot) chooseErrand(view *client.View) {
	e, s := &b.errand, noErrand
	e.nextAt = b.after(2, 5)
	switch b.random.Below(8) {
	case 0, 1, 2:
		e.entity = b.nearest(view, (*Bot).boardable)
		if e.entity != 0 {
			s = toVehicle
		}
	case 3:
		e.entity = b.nearest(view, (*Bot).worthVisiting)
		if e.entity != 0 {
			s = toMover
		}
	case 4:
		e.ladder = b.nearestLadder(view)
		if e.ladder != nil {
			s = toLadder
		}
	}
	b.begin(s, 10, 14)
}

// nearest returns the nearest entity that suits an errand, or zero.
func (b *Bot) nearest(view *client.View, suits func(*Bot, *client.View, *sim.Entity) bool) (id sim.ID) {
	nearestM := float32(errandM)
	for i := range view.Entities {
		e := &view.Entities[i]
		if distanceM, ok := within(view, e.Position, nearestM); ok && suits(b, view, e) {
			id, nearestM = e.ID, distanceM
		}
	}
	return id
}

func within(view *client.View, place geom.Vec3, limitM float32) (distanceM float32, ok bool) {
	way := place.Sub(view.Local.Feet)
	distanceM = way.Length()
	return distanceM, distanceM < limitM && max(way.Y, -way.Y) < sameFloorM
}

// walkTo weaves towards a place, whatever the eyes are doing, and goes straight for the last of it.
func (b *Bot) walkTo(view *client.View, target *client.Other, place geom.Vec3) step {
	const straightM, weave = 5, geom.QuarterTurn / 4
	s := step{heading: b.route(view, place)}
	if place.Sub(view.Local.Feet).Flat().Length() < straightM {
		s.Controls = b.along(s.heading)
	} else {
		b.restrafe()
		s.Controls = b.along(s.heading - geom.Angle(int32(b.legs.right))*weave)
		s.Buttons = b.jump()
	}
	if target == nil {
		s.Buttons |= sim.Sprint
	}
	return s
}
