package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/sim"
)

const (
	// taskRangeM is how far out of its way a bot goes for a ladder, a door or a vehicle.
	taskRangeM = 35
	// tankRangeM is the same for a vehicle with a turret, which is worth more.
	tankRangeM = 100
	// sameFloorM is how far above or below the bot a task's target may be.
	sameFloorM = 2.5
)

// A taskStage is how far a task has got.
type taskStage uint8

const (
	noTask taskStage = iota
	toVehicle
	toMover
	onLift
	toLadder
	upLadder
	atLadderTop
	downLadder
)

// A task sends a bot to use a vehicle, a mover or a ladder. It goes on shooting meanwhile, where it can.
type task struct {
	stage  taskStage
	entity sim.ID
	ladder *level.Ladder
	// until is the stage's deadline, after which the bot gives up.
	until, nextAt int
}

func (b *Bot) beginStage(s taskStage, leastS, mostS float32) {
	b.task.stage, b.task.until = s, b.tickAfter(leastS, mostS)
}

func (b *Bot) endTask() { b.task = task{nextAt: b.tickAfter(4, 10)} }

// runTask returns the intent of the current task, if there is one.
func (b *Bot) runTask(view *client.View, target *client.Other) (s intent, busy bool) {
	e := &b.task
	switch {
	case e.stage == noTask && b.tick >= e.nextAt && !b.mustTouchGoal():
		b.chooseTask(view)
	case e.stage == atLadderTop && b.tick >= e.until:
		b.beginStage(downLadder, 8, 10)
	case e.stage != noTask && b.tick >= e.until:
		b.endTask()
	}
	switch e.stage {
	case noTask:
		return s, false
	case toVehicle:
		s, busy = b.board(view, target)
	case toMover, onLift:
		s, busy = b.visitMover(view, target)
	default:
		s, busy = b.climb(view, target)
	}
	if !busy {
		b.endTask()
	}
	return s, busy
}

func (b *Bot) chooseTask(view *client.View) {
	e, s := &b.task, noTask
	e.nextAt = b.tickAfter(2, 5)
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
	case 5:
		e.entity = b.nearestFreeTank(view)
		if e.entity != 0 {
			b.beginStage(toVehicle, 22, 26)
			return
		}
	}
	b.beginStage(s, 10, 14)
}

// nearest returns the nearest entity that suits a task, or zero.
func (b *Bot) nearest(view *client.View, suits func(*Bot, *client.View, *sim.Entity) bool) (id sim.ID) {
	nearestM := float32(taskRangeM)
	for i := range view.Entities {
		e := &view.Entities[i]
		if distanceM, ok := inTaskRange(view, e.Position, nearestM); ok && suits(b, view, e) {
			id, nearestM = e.ID, distanceM
		}
	}
	return id
}

func inTaskRange(view *client.View, point geom.Vec3, limitM float32) (distanceM float32, ok bool) {
	way := point.Sub(view.Local.Feet)
	distanceM = way.Length()
	return distanceM, distanceM < limitM && max(way.Y, -way.Y) < sameFloorM
}

// approach is goTo for a thing that may stand off the routes, such as a vehicle. The last metres are straight.
func (b *Bot) approach(view *client.View, target *client.Other, point geom.Vec3) intent {
	const straightM = 4
	s := b.goTo(view, target, point)
	if s.status != nav.Arrived && s.status != nav.NoRoute {
		return s
	}
	way := point.Sub(view.Local.Feet).Flat()
	if way.Length() > straightM || !b.endsSafely(view, way) {
		b.task.until = b.tick
		return s
	}
	s.Controls = b.straightTo(view, point)
	s.heading, _ = geom.Aim(way)
	return s
}
