package client

import (
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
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
	// steppedMatchWords is a mask of the fields of the match that are not interpolated.
	steppedMatchWords []uint32
	// context is a field so that passing it through an interface allocates nothing.
	context drawContext
}

// A viewDetail says how much of a view is wanted.
type viewDetail struct {
	// full is for View, and not Glance.
	full bool
	// teammates adds those whom the local player cannot hurt to a glance.
	teammates bool
	// only, unless zero, limits the view to that one remote player.
	only sim.ID
}

func (b *viewBuilder) start(now time.Duration, first sim.Tick) {
	b.clock.start(now, first)
	b.smoother.world = b.world
	b.steppedMatchWords = b.world.Declaration().Match.Mask(func(f *decl.Field) bool { return !f.Interpolated() })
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

	previous, newest := predicted.player(0)
	local := *newest
	local.Feet = predicted.feet(0).Add(b.smoother.offsetOf(predicted.ids.local()))
	if previous.OnGun() && local.OnGun() {
		local.GunYaw = previous.GunYaw.Lerp(newest.GunYaw, predicted.blend.Share())
		local.GunPitch = previous.GunPitch.Lerp(newest.GunPitch, predicted.blend.Share())
	}
	predicted.blendWords(&b.world.Declaration().Player, local.Words[:], previous.Words[:])
	view.setLocal(b.world, predicted.newest, local)
	view.ID = predicted.ids.local()
	b.drawMatch(predicted.newest)

	view.Others = view.Others[:0]
	view.Entities = view.Entities[:0]
	b.context = drawContext{b.world, &b.drawn, detail, predicted, &b.clock, &b.smoother}
	remote.draw(&b.context)
	b.seatLocalPlayer()

	view.Markers = view.Markers[:0]
	if detail.full {
		b.tracers.update(b.world, &b.drawn, b.events)
		b.markers.draw(now, view, b.roster)
		b.walls.measure(b.world, view)
	}
}

// seatLocalPlayer puts a passenger in their seat, and a gunner's turret along their predicted gun, whether the vehicle
// is drawn predicted or interpolated. It then sets the view's Muzzle.
func (b *viewBuilder) seatLocalPlayer() {
	view := &b.drawn.view
	var vehicle *sim.Entity
	if view.Local.Vehicle != 0 {
		vehicle = view.Entity(view.Local.Vehicle)
	}
	if vehicle != nil && vehicle.Kind == sim.Vehicle && !view.Local.Driving() {
		view.Local.Feet = b.world.SeatOf(vehicle, view.Local.Seat)
		view.Eye = b.world.Eye(&view.Local)
	}
	b.world.PointTurret(vehicle, &view.Local)
	view.Muzzle = b.world.Muzzle(&view.Local, vehicle)
}

// drawMatch sets the view's state of the match. The interpolated fields come from the snapshots, as the match's hooks
// are not predicted. The others come from the prediction, so that what the local player does to them shows at once.
func (b *viewBuilder) drawMatch(predicted *sim.Frame) {
	snapshots, words := b.snapshots.Snapshots(), &b.drawn.view.Words
	newer := snapshots[min(b.clock.index+1, len(snapshots)-1)]
	*words = snapshots[b.clock.index].Words
	b.world.Declaration().Match.Blend(words[:], newer.Words[:], b.drawn.moment.blend.Share())
	for i, stepped := range b.steppedMatchWords {
		words[i] = words[i]&^stepped | predicted.Words[i]&stepped
	}
}

// drawnTick returns the last tick that the drawn moment has reached.
func (b *viewBuilder) drawnTick() sim.Tick { return b.clock.older.Add(int(b.clock.elapsed)) }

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
	world     *sim.World
	drawn     *drawnFrame
	detail    viewDetail
	predicted predictedFrames
	clock     *interpolationClock
	smoother  *errorSmoother
}

// addOther adds a remote player to the view, with their count of bullets fired.
func (c *drawContext) addOther(id sim.ID, p *sim.Player, shots uint8) *Other {
	c.drawn.shots[id.Slot()] = shots
	return c.drawn.view.addOther(id, p, c.world.Weapon(p))
}

// isPredicted reports whether the server takes the local player to see an entity predicted.
func (c *drawContext) isPredicted(e *sim.Entity) bool {
	return sim.Internal.IsPredicted(c.world, c.predicted.ids.local(), &c.drawn.view.Local, e)
}

// addPredictedEntity draws an entity of the newest predicted frame. Call it in slot order.
func (c *drawContext) addPredictedEntity(newest *sim.Entity) {
	e, kind := *newest, c.world.Kind(newest.Kind)
	if previous := c.predicted.previous.Entity(e.ID); previous != nil {
		posed := c.predicted.blend.Posed(previous, newest)
		e.Position = posed.Position
		e.Rotation = posed.Rotation
		c.predicted.blend.BlendTurrets(&e, previous, newest)
		c.predicted.blendWords(&kind.State, e.Words[:], previous.Words[:])
	}
	if kind.Interpolated() {
		e.Position = e.Position.Add(c.smoother.offsetOf(e.ID))
	}
	c.drawn.view.Entities = append(c.drawn.view.Entities, e)
}

// eachUndrawnEntity visits, in slot order, the entities of a snapshot that addPredictedEntity has not drawn.
func (c *drawContext) eachUndrawnEntity(s *snapshot.Snapshot, visit func(*sim.Entity)) {
	predicted := c.drawn.view.Entities
	for i := range s.Entities {
		e := &s.Entities[i].State
		for len(predicted) > 0 && predicted[0].ID.Slot() < e.ID.Slot() {
			predicted = predicted[1:]
		}
		if len(predicted) == 0 || predicted[0].ID != e.ID {
			visit(e)
		}
	}
}

// addBlendedEntity draws an entity between its states in the two snapshots of the moment. newer may be nil.
func (c *drawContext) addBlendedEntity(older, newer *sim.Entity) {
	e := *older
	if blend := c.drawn.moment.blend; newer != nil {
		e = rewoundEntity(c.world, older, newer, blend)
		c.world.Kind(e.Kind).State.Blend(e.Words[:], newer.Words[:], blend.Share())
	}
	c.drawn.view.Entities = append(c.drawn.view.Entities, e)
}
