package sim

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/sim/decl"
)

// This file is hitscan. A bullet is a ray: the level shortens it first, then the entities, then the players. The server
// traces it through the poses that lag compensation has rewound to, and a client through those that it drew. Both use
// stopsFirst and tracePlayer, so the same poses give the same hit.

// stopsFirst reports whether a player or an entity, met at a distance, stops a shot before what has stopped it so far.
// A tie goes to the level, then to an entity, then to a player; and among those to the lowest slot.
func stopsFirst(shot *Event, id ID, distanceM float32) bool {
	if distanceM != shot.DistanceM {
		return distanceM < shot.DistanceM
	}
	return id.IsPlayer() == shot.Target.IsPlayer() && id.Slot() < shot.Target.Slot()
}

// tracePlayer ends a shot in a player's hitboxes, if they stop it first, and reports whether they do.
func (w *World) tracePlayer(shot *Event, id ID, figure Figure, walls wallTest) bool {
	distanceM, zone, hit := w.rayPlayerBehind(walls, shot.From, shot.Direction, figure)
	if !hit || !stopsFirst(shot, id, distanceM) {
		return false
	}
	shot.DistanceM = distanceM
	shot.Target = id
	shot.Zone = zone
	return true
}

// A DrawnScene is what a client drew, for Internal.TraceDrawn.
type DrawnScene struct {
	Entities []Entity
	// Players has the living players, except the shooter.
	Players []DrawnPlayer
	// PlayerWords has the game's state of each of those, for Step.DrawnWords, or is empty.
	PlayerWords []*[decl.PlayerWords]uint32
	// Vehicle, unless nil, is the pose of the shooter's vehicle that the bullet leaves from.
	Vehicle *Entity
}

// A DrawnPlayer is a player of a DrawnScene.
type DrawnPlayer struct {
	ID     ID
	Team   Team
	Figure Figure
}

// drawnWalls is a wallTest for the moment that a target was drawn in. With no target it is for the scene as a whole.
type drawnWalls func(target ID, from, direction geom.Vec3, rangeM float32) bool

// TraceDrawn traces a Shot of a predicted frame through what the client drew, and returns it as the server should find it.
func (internal) TraceDrawn(w *World, predicted *Frame, shooter *Player, fired Event, scene *DrawnScene, walls drawnWalls) Event {
	shot := Event{Kind: Shot, Actor: fired.Actor, From: fired.From, Direction: fired.Direction, DistanceM: w.heldWeapon(shooter).RangeM}
	var target ID
	targetWalls := func(from, direction geom.Vec3, rangeM float32) bool { return walls(target, from, direction, rangeM) }
	if scene.Vehicle != nil {
		shot.From = w.riderMuzzle(shooter, scene.Vehicle, targetWalls)
	}
	if hit, ok := w.level.Raycast(shot.From, shot.Direction, shot.DistanceM); ok {
		shot.DistanceM = hit.DistanceM
	}
	for i := range scene.Entities {
		e := &scene.Entities[i]
		if e.ID == shooter.Vehicle {
			continue
		}
		// A predicted entity has moved on with the shooter since it was drawn.
		if w.isPredicted(fired.Actor, shooter, e) {
			e = cmp.Or(predicted.Entity(e.ID), e)
		}
		if distanceM, hit := w.RayEntity(shot.From, shot.Direction, shot.DistanceM, e); hit && stopsFirst(&shot, e.ID, distanceM) {
			shot.DistanceM = distanceM
			shot.Target = e.ID
		}
	}
	for i := range scene.Players {
		if p := &scene.Players[i]; w.Hostile(shooter.Team, p.Team) {
			target = p.ID
			w.tracePlayer(&shot, p.ID, p.Figure, targetWalls)
		}
	}
	return shot
}

// A Bullet describes a shot for World.AppendShots to trace, without firing it.
type Bullet struct {
	// Shooter is the player from whose eye it starts. The weapon that they hold sets its range.
	Shooter ID
	// Direction is a unit vector.
	Direction geom.Vec3
	ViewTime  ViewTime
}

// AppendShots appends, for each bullet of a living player, the Shot that it would be in a frame: where
// it stops and in whom, by the same rules and lag compensation as in Advance. It changes nothing.
func (w *World) AppendShots(shots []Event, f *Frame, bullets []Bullet) []Event {
	oldest := uint8(0)
	for i := range bullets {
		oldest = max(oldest, bullets[i].ViewTime.Age)
	}
	w.frame = f
	w.previous = f
	w.gatherEntities()
	w.buildBroadphase(0, oldest)
	w.widenRewoundBounds()
	w.fitNonSolids()
	first := len(shots)
	shots = slices.Grow(shots, len(bullets))[:first+len(bullets)]
	clear(shots[first:])
	for i := range bullets {
		b, shot := &bullets[i], &shots[first+len(w.bullets)]
		if p := f.Player(b.Shooter); p != nil && p.Alive() {
			shot.Actor = b.Shooter
			shot.From = w.Eye(p)
			shot.Direction = b.Direction
			w.queueBullet(p, &b.ViewTime, shot)
			if p.Vehicle != 0 {
				w.rewindMuzzle(&w.bullets[len(w.bullets)-1])
			}
		}
	}
	shots = shots[:first+len(w.bullets)]
	w.traceBullets()
	w.frame = nil
	w.previous = nil
	return shots
}

// batchBullets is how many bullets are traced together, which is faster than one by one.
const batchBullets = 64

// A bullet is a shot that is queued to be traced. Tracing fills in where the shot ends.
type bullet struct {
	shooter  *Player
	shot     *Event
	viewTime ViewTime
}

func (w *World) queueBullet(shooter *Player, viewTime *ViewTime, shot *Event) {
	w.bullets = append(w.bullets, bullet{})
	b := &w.bullets[len(w.bullets)-1]
	b.shooter = shooter
	b.shot = shot
	b.viewTime = *viewTime
	b.viewTime.clamp()
}

// queueFiredBullets queues the bullets that players have fired in this tick.
func (w *World) queueFiredBullets() {
	for slot := range w.actions {
		if a := &w.actions[slot]; a.shot.Kind == Shot {
			w.queueBullet(&w.frame.Players[slot], &a.input.ViewTime, &a.shot)
		}
	}
}

// traceBullets traces the queued bullets, each through the world as its shooter saw it.
func (w *World) traceBullets() {
	w.pool.Each((len(w.bullets)+batchBullets-1)/batchBullets, traceGrain, w.traceJob)
	w.bullets = w.bullets[:0]
}

func (w *World) traceBatch(worker, batch int) {
	bullets := w.bullets[batch*batchBullets : min((batch+1)*batchBullets, len(w.bullets))]
	rays := w.scratch[worker].rays[:len(bullets)]
	for i := range bullets {
		b, ray := &bullets[i], &rays[i]
		ray.Origin = b.shot.From
		ray.Direction = b.shot.Direction
		ray.Limit = w.heldWeapon(b.shooter).RangeM
	}

	// First, trace against the level.
	w.space.Shorten(rays)
	for i := range bullets {
		b := &bullets[i]
		b.shot.Kind = Shot
		b.shot.DistanceM = rays[i].Limit
		if b.viewTime.extrapolates() {
			w.traceMovedEntities(b, rays[i].Limit)
		}
	}

	// Then against the entities.
	w.space.EachAlong(rays, func(i, index int) { w.traceRewoundEntity(&bullets[i], rays[i].Limit, index) })
	if len(w.nonSolidIndices) > 0 {
		all := ^uint64(0) >> (batchBullets - len(bullets))
		w.nonSolids.EachCrossedBy(rays, all, func(i, item int) { w.traceRewoundEntity(&bullets[i], rays[i].Limit, w.nonSolidIndices[item]) })
	}

	// Then against the players. firedBy has, for each team, a bit for each of its bullets that goes through the
	// broadphase.
	var firedBy [len(w.broadphase.teams)]uint64
	var fired uint64
	for i := range bullets {
		b := &bullets[i]
		switch claimed := int(b.viewTime.ClaimedTarget) - 1; {
		case claimed >= 0 && w.traceRewoundPlayer(b, claimed): // the claimed target is hit, so no other player can block the bullet
		case b.viewTime.extrapolates(): // the broadphase does not cover extrapolated poses
			for slot := range w.frame.playerHistories {
				w.traceRewoundPlayer(b, slot)
			}
		default:
			firedBy[b.shooter.Team] |= 1 << i
			fired |= 1 << i
		}
	}
	for _, team := range w.broadphase.inUse {
		targets, incoming := &w.broadphase.teams[team], fired
		if !w.Hostile(team, team) {
			incoming &^= firedBy[team]
		}
		targets.boxes.EachCrossedBy(rays, incoming, func(i, rank int) { w.traceRewoundPlayer(&bullets[i], int(targets.slots[rank])) })
	}
}

// rewindMuzzle moves a passenger's muzzle. They cannot predict the driver, so they see the vehicle in the past, and
// shoot from the seat as it was.
func (w *World) rewindMuzzle(b *bullet) {
	if vehicle := w.frame.Entity(b.shooter.Vehicle); vehicle != nil && vehicle.Kind == Vehicle {
		seen := w.rewoundEntity(b.shot.Actor, b.shooter, vehicle, &b.viewTime)
		b.shot.From = w.riderMuzzle(b.shooter, &seen, w.currentWalls)
	}
}

// traceRewoundPlayer is tracePlayer for the player in a slot, as the shooter saw them.
func (w *World) traceRewoundPlayer(b *bullet, slot int) bool {
	f := w.frame
	viewTime := &b.viewTime
	shot := b.shot
	if slot >= len(f.playerHistories) {
		return false
	}
	if target := &f.Players[slot]; !target.Alive() || target == b.shooter || !w.Hostile(b.shooter.Team, target.Team) {
		return false
	}
	older, newer := f.rewoundSamples(slot, f.Players[slot].Life, viewTime)
	if older == nil {
		return false
	}
	// Most bullets miss by more than the body's radius when seen from above, which is cheap to test.
	to := older.feet.Lerp(newer.feet, viewTime.Share()).Sub(shot.From)
	radiusM := w.postureBounds[w.broadphase.proxies[slot].postures].Max.X
	if missM := float32(to.X*shot.Direction.Z) - float32(to.Z*shot.Direction.X); float32(missM*missM) > float32(radiusM*radiusM) {
		return false
	}
	walls := func(from, direction geom.Vec3, rangeM float32) bool {
		return w.rewoundWalls(viewTime, from, direction, rangeM)
	}
	return w.tracePlayer(shot, f.ID(slot), viewTime.Between(older.figure(), newer.figure()), walls)
}

// traceMovedEntities tries every entity that has moved lately, as extrapolation may have taken one out of its bounds.
func (w *World) traceMovedEntities(b *bullet, rangeM float32) {
	f := w.frame
	for i := range f.vehicleHistories {
		w.traceRewoundEntity(b, rangeM, f.indexOf(f.vehicleHistories[i].id))
	}
	for i := range f.moverHistories {
		w.traceRewoundEntity(b, rangeM, f.indexOf(f.moverHistories[i].id))
	}
}

// traceRewoundEntity ends a bullet in the entity at an index, as the shooter saw it, if that stops it first.
func (w *World) traceRewoundEntity(b *bullet, rangeM float32, index int) {
	if index < 0 {
		return
	}
	f := w.frame
	viewTime := &b.viewTime
	shot := b.shot
	e := &f.Entities[index]
	hull := w.targetOf(e)
	if hull == nil || e.ID == b.shooter.Vehicle || e.Owner != shot.Actor && f.spawnedAfter(e.ID, viewTime) {
		return
	}
	var body *solid.Solid
	switch {
	case findHistory(f.vehicleHistories, e.ID) != nil || findHistory(f.moverHistories, e.ID) != nil:
		e = new(w.rewoundEntity(shot.Actor, b.shooter, e, viewTime))
		body = new(solid.Place(hull, e.Pose()))
	case w.kinds[e.Kind].Solid:
		body = w.space.Solid(index)
	default:
		body = new(solid.Place(hull, e.Pose()))
	}
	distanceM, _, hit := body.Raycast(shot.From, shot.Direction, rangeM)
	if !hit || !stopsFirst(shot, e.ID, distanceM) {
		return
	}
	if e.Kind == Vehicle && w.rewoundBeyondWall(e, shot.From.AddScaled(shot.Direction, distanceM), viewTime) {
		return
	}
	shot.DistanceM = distanceM
	shot.Target = e.ID
}
