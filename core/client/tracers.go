package client

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// maxTracers is how many tracers one player gets at once, so that a slow frame does not release a whole burst together.
const maxTracers = 3

// A tracerTracker gives a Shot event for each bullet that a remote player fires. Snapshots carry only a count of
// them, so these are cosmetic: they follow the drawn aim, with no spread.
type tracerTracker [sim.MaxPlayers]struct {
	id sim.ID
	// shots is the player's bullet count in the last view that showed them, and view is that view's number.
	shots uint8
	view  uint64
}

// update adds the tracers of those who are in this view and were in the one before.
func (t *tracerTracker) update(world *sim.World, drawn *drawnFrame, events *eventQueue) {
	for i := range drawn.view.Others {
		o := &drawn.view.Others[i]
		last, shots := &t[o.ID.Slot()], drawn.shots[o.ID.Slot()]
		if fired := shots - last.shots; last.id == o.ID && last.view == drawn.count-1 && int8(fired) > 0 {
			eye := world.Eye(&sim.Player{Feet: o.Feet, Stance: o.Stance})
			shot := tracer(world, o.ID, eye, geom.Direction(o.Yaw-o.BodyTurn, o.Pitch), o.Weapon.RangeM)
			for range min(fired, maxTracers) {
				events.add(shot)
			}
		}
		last.id = o.ID
		last.shots = shots
		last.view = drawn.count
	}
}

// tracer returns a cosmetic Shot, which only the level stops.
func tracer(world *sim.World, shooter sim.ID, from, direction geom.Vec3, rangeM float32) Event {
	if hit, ok := world.Level().Raycast(from, direction, rangeM); ok {
		rangeM = hit.DistanceM
	}
	return Event{Kind: Shot, Actor: shooter, From: from, To: from.AddScaled(direction, rangeM)}
}
