package client

import (
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

// maxUndrawn is how long a game may go without a view before the drawn moment moves on by itself.
const maxUndrawn = 150 * time.Millisecond

// A viewBuilder makes each View from the prediction and the snapshots, and changes neither.
type viewBuilder struct {
	world     *sim.World
	snapshots *snapshot.Decoder
	roster    *roster
	events    *eventQueue

	drawn    drawnFrame
	clock    interpolationClock
	smoother errorSmoother
	markers  markerTracker
	tracers  tracerTracker
	walls    wallProbe
	// context is a field so that passing it through an interface allocates nothing.
	context drawContext
}

// A viewDetail says how much of a view is wanted.
type viewDetail struct {
	// full is for View, and not Glance.
	full bool
	// only, unless zero, limits the view to that one remote player.
	only sim.ID
}

func (b *viewBuilder) start(now time.Duration, first sim.Tick) {
	b.clock.start(now, first)
	b.drawn.moment.older = first
	b.drawn.at = now
}

func (b *viewBuilder) receiveSnapshot(now time.Duration, s *snapshot.Snapshot) {
	b.clock.arrivals.observe(s.Tick, now)
	b.markers.receive(now, s, b.roster)
}

// build makes a new view in b.drawn.
func (b *viewBuilder) build(now time.Duration, detail viewDetail, predicted predictedFrames, remote remoteDrawing) {
	view := &b.drawn.view
	b.drawn.count++
	b.advanceMoment(now) // advance in both modes, so that the mode can change at any time
	b.smoother.fade(now)

	local := *localPlayer(predicted.newest)
	local.Feet = predicted.feet(0).Add(b.smoother.offsetOf(predicted.ids.local))
	view.setLocal(b.world, predicted.newest, local)

	view.Others = view.Others[:0]
	view.Entities = view.Entities[:0]
	b.context = drawContext{&b.drawn, detail, predicted, &b.clock, &b.smoother}
	remote.draw(&b.context)
	// A passenger sits in their seat, whether the vehicle is drawn predicted or interpolated.
	if vehicle := view.Entity(local.Vehicle); vehicle != nil && !local.Driving() {
		view.Local.Feet = b.world.SeatOf(vehicle, local.Seat)
		view.Eye = b.world.Eye(&view.Local)
	}

	view.Markers = view.Markers[:0]
	if detail.full {
		b.tracers.update(b.world, &b.drawn, b.events)
		b.markers.draw(now, view, b.roster)
		b.walls.measure(b.world, view)
	}
}

// advanceIfUndrawn keeps the drawn moment recent for a game that has stopped drawing, as its inputs still name one.
func (b *viewBuilder) advanceIfUndrawn(now time.Duration) {
	if now-b.drawn.at > maxUndrawn {
		b.advanceMoment(now)
	}
}

func (b *viewBuilder) advanceMoment(now time.Duration) {
	b.drawn.moment = b.clock.advance(now, b.snapshots.Snapshots())
	b.drawn.at = now
}

// A drawContext holds the inputs of a remoteDrawing, and the drawnFrame that it writes.
type drawContext struct {
	drawn     *drawnFrame
	detail    viewDetail
	predicted predictedFrames
	clock     *interpolationClock
	smoother  *errorSmoother
}

// addOther adds a remote player to the view, with their count of bullets fired.
func (c *drawContext) addOther(o *Other, shots uint8) {
	c.drawn.view.Others = append(c.drawn.view.Others, *o)
	c.drawn.shots[o.ID.Slot()] = shots
}

// addPredictedEntity draws an entity of the newest predicted frame. Call it in slot order.
func (c *drawContext) addPredictedEntity(newest *sim.Entity) {
	e := *newest
	if previous := c.predicted.previous.Entity(e.ID); previous != nil {
		posed := c.predicted.blend.Posed(previous, newest)
		e.Position = posed.Position
		e.Rotation = posed.Rotation
	}
	if e.Kind == sim.Vehicle {
		e.Position = e.Position.Add(c.smoother.offsetOf(e.ID))
	}
	e.Owner = c.predicted.ids.realID(e.Owner)
	c.drawn.view.Entities = append(c.drawn.view.Entities, e)
}

// addSnapshotEntities draws the entities of a snapshot that addPredictedEntity has not, blended towards any that newer
// has. Of the projectiles it draws only the wanted ones.
func (c *drawContext) addSnapshotEntities(older, newer []snapshot.Entity, wanted func(projectile *sim.Entity) bool) {
	view := &c.drawn.view
	predicted, later := view.Entities, entityCursor(newer)
	for i := range older {
		e := &older[i].State
		for len(predicted) > 0 && predicted[0].ID.Slot() < e.ID.Slot() {
			predicted = predicted[1:]
		}
		if len(predicted) > 0 && predicted[0].ID == e.ID || e.Kind == sim.Projectile && !wanted(e) {
			continue
		}
		if next := later.seek(e.ID); next != nil {
			view.Entities = append(view.Entities, c.drawn.moment.blend.Posed(e, next))
		} else {
			view.Entities = append(view.Entities, *e)
		}
	}
}
