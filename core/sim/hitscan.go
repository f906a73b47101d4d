package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

// This file is hitscan. In each tick a bullet is a ray: its whole range, or the stretch that it flies in that tick. The
// level shortens the ray first, then the entities, then the players. The server traces it through the poses that lag
// compensation has rewound to, and a client through those that it drew (hitscan_drawn.go). Both use stopsFirst,
// traceEntity and tracePlayer, so the same poses give the same hit.

// batchBullets is how many bullets are traced together, which is faster than one by one.
const batchBullets = 64

// A bullet is one tick's ray of a Round. Tracing fills in where it ends.
type bullet struct {
	from, direction geom.Vec3
	rangeM          float32
	// The ray ends after distanceM: in a zone of target, or with no target in the level or at rangeM.
	distanceM float32
	target    ID
	zone      Zone
	// obstacle and obstacleM are the target and the distanceM from before any player was tried.
	obstacle  ID
	obstacleM float32

	team Team
	// The ray passes through vehicle, which the shooter fired from, and through the entity skip.
	shooter, vehicle, skip ID
	// viewer is the shooter as they are now, for whom entities are rewound.
	viewer   *Player
	weapon   *weapon
	viewTime ViewTime
	// claims is nil if the input has none, and penetration if the weapon has none.
	claims      *[MaxClaims]ViewTime
	penetration *penetration
	// drawn takes the place of the frame, in a client.
	drawn *DrawnWorld
}

// at returns the point at a distance along the ray.
func (b *bullet) at(distanceM float32) geom.Vec3 { return b.from.AddScaled(b.direction, distanceM) }

// stopped reports whether the ray met something.
func (b *bullet) stopped() bool { return b.target != 0 || b.distanceM < b.rangeM }

// hitsPlayer reports whether the ray ends in a player.
func (b *bullet) hitsPlayer() bool { return b.target != 0 && b.target.IsPlayer() }

// stopsFirst reports whether a player or an entity, met at a distance, stops a ray before what has stopped it so far.
// A tie goes to the level, then to an entity, then to a player; and among those to the lowest slot.
func (b *bullet) stopsFirst(id ID, distanceM float32) bool {
	if distanceM != b.distanceM {
		return distanceM < b.distanceM
	}
	return id.IsPlayer() == b.target.IsPlayer() && id.Slot() < b.target.Slot()
}

// describe makes an event the Shot of a traced bullet. It works field by field, as building a struct and copying it is
// slower.
func (b *bullet) describe(shot *Event) {
	*shot = Event{}
	shot.Kind = Shot
	shot.Actor = b.shooter
	shot.Target = b.target
	shot.Zone = b.zone
	shot.From = b.from
	shot.Direction = b.direction
	shot.DistanceM = b.distanceM
	shot.Weapon = b.weapon.number()
}

// tracePlayer ends a ray in a player's hitboxes, if they stop it first, and reports whether they do.
func (w *World) tracePlayer(b *bullet, p *DrawnPlayer, walls wallTest) bool {
	distanceM, zone, hit := w.rayPlayerBehind(walls, b.from, b.direction, p.Figure)
	if b.weapon.Melee && (!hit || distanceM > b.distanceM) {
		distanceM, hit = w.sweepBlow(b, p.Figure, walls)
		zone = Torso
	}
	if !hit || b.hitsPlayer() && !b.stopsFirst(p.ID, distanceM) {
		return false
	}
	if !b.hitsPlayer() {
		b.obstacle = b.target
		b.obstacleM = b.distanceM
	}
	if distanceM >= b.obstacleM && !w.reachesIntoTurret(b, p, distanceM) {
		return false
	}
	b.distanceM = distanceM
	b.target = p.ID
	b.zone = zone
	return true
}

// sweepBlow returns how far a melee blow, which is as wide as its weapon says, reaches when it touches a figure. The
// sphere starts wholly in front of the attacker, and its front counts, so it reaches nothing behind them or a wall.
func (w *World) sweepBlow(b *bullet, figure Figure, walls wallTest) (distanceM float32, hit bool) {
	radiusM := b.weapon.radiusM
	distanceM, _, hit = w.sweepPlayer(walls, b.at(radiusM), b.direction, radiusM, figure)
	return distanceM + b.weapon.MeleeWidthM, hit
}

// traceEntity returns how far along a ray an entity is met, within a range, and whether it stops the ray first. body is
// its hull at the pose that it was seen in.
func (w *World) traceEntity(b *bullet, rangeM float32, e *Entity, body *solid.Solid) (distanceM float32, stops bool) {
	distanceM, _, hit := w.rayParts(e, body, b.from, b.direction, rangeM)
	return distanceM, hit && b.stopsFirst(e.ID, distanceM)
}

// A Bullet describes a shot for World.AppendShots to trace, without firing it.
type Bullet struct {
	// Shooter is the player from whose eye it starts. The weapon that they hold sets its range and its penetration.
	Shooter ID
	// Direction is a unit vector.
	Direction geom.Vec3
	ViewTime  ViewTime
}

// AppendShots appends, for each bullet of a living player, the Shot that it would be in a frame as one ray: where it
// stops and in whom, by the same rules and lag compensation as in Advance. It changes nothing.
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
	shots = slices.Grow(shots, len(bullets))
	// A few at a time stay in the cache from being aimed until they are read.
	for some := range slices.Chunk(bullets, batchBullets*traceGrain*len(w.scratch)) {
		w.bullets = slices.Grow(w.bullets[:0], len(some))
		w.penetrations = slices.Grow(w.penetrations[:0], len(some))
		for i := range some {
			if p := f.Player(some[i].Shooter); p != nil && p.Alive() {
				w.bullets = w.bullets[:len(w.bullets)+1]
				w.aimBullet(&w.bullets[len(w.bullets)-1], p, &some[i])
			}
		}
		w.traceBullets()
		for i := range w.bullets {
			shots = shots[:len(shots)+1]
			w.bullets[i].describe(&shots[len(shots)-1])
		}
	}
	w.bullets = w.bullets[:0]
	w.frame = nil
	w.previous = nil
	return shots
}

// aimBullet readies the ray of a Bullet, field by field too.
func (w *World) aimBullet(b *bullet, p *Player, aimed *Bullet) {
	*b = bullet{}
	b.weapon = w.heldWeapon(p)
	b.from = w.Eye(p)
	b.direction = aimed.Direction
	b.rangeM = b.weapon.RangeM
	b.team = p.Team
	b.shooter = aimed.Shooter
	b.vehicle = p.Vehicle
	b.viewer = p
	b.viewTime = aimed.ViewTime
	b.viewTime.clamp()
	if b.weapon.penetrates {
		b.penetration = w.newPenetration(1)
	}
	if p.Vehicle == 0 {
		return
	}
	if vehicle := w.frame.Entity(p.Vehicle); vehicle != nil && vehicle.Kind == Vehicle {
		b.from = w.riderMuzzle(p, new(w.rewoundEntity(b.shooter, p, vehicle, &b.viewTime)), w.currentWalls)
	}
}

// traceBullets traces the queued bullets, each through the world as its shooter saw it.
func (w *World) traceBullets() {
	w.pool.Each((len(w.bullets)+batchBullets-1)/batchBullets, traceGrain, w.traceJob)
}

func (w *World) traceBatch(worker, batch int) {
	bullets := w.bullets[batch*batchBullets : min((batch+1)*batchBullets, len(w.bullets))]
	rays := w.scratch[worker].rays[:len(bullets)]
	for i := range bullets {
		b, ray := &bullets[i], &rays[i]
		ray.Origin = b.from
		ray.Direction = b.direction
		ray.Limit = b.rangeM
	}

	// First, trace against the level.
	w.space.Shorten(rays)
	for i := range bullets {
		b := &bullets[i]
		b.distanceM = rays[i].Limit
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
		if b.penetration != nil {
			w.penetrate(b)
		}
		rays[i].Limit = w.searchedM(b)
		switch {
		case (b.viewTime.ClaimedTarget != 0 || b.claims != nil) && w.traceClaimedPlayers(b):
		case b.viewTime.extrapolates() || b.weapon.Melee: // the broadphase covers neither extrapolated poses nor a width
			for slot := range w.frame.playerHistories {
				w.traceUnclaimedPlayer(b, slot)
			}
		default:
			firedBy[b.team] |= 1 << i
			fired |= 1 << i
		}
	}
	for _, team := range w.broadphase.inUse {
		targets, incoming := &w.broadphase.teams[team], fired
		if !w.Hostile(team, team) {
			incoming &^= firedBy[team]
		}
		targets.boxes.EachCrossedBy(rays, incoming, func(i, rank int) { w.traceUnclaimedPlayer(&bullets[i], int(targets.slots[rank])) })
	}
}

// traceClaimedPlayers tries the players whom the shooter's client saw its bullets hit, each at the moment that they
// were drawn in. It reports whether one is hit. No other player can then block the bullet.
func (w *World) traceClaimedPlayers(b *bullet) bool {
	if b.viewTime.ClaimedTarget != 0 {
		w.traceRewoundPlayer(b, int(b.viewTime.ClaimedTarget)-1, &b.viewTime)
	}
	for i := 0; b.claims != nil && i < MaxClaims && b.claims[i].ClaimedTarget != 0; i++ {
		w.traceRewoundPlayer(b, int(b.claims[i].ClaimedTarget)-1, new(b.claims[i].Clamped()))
	}
	return b.hitsPlayer()
}

// traceUnclaimedPlayer tries a player at the input's view time, unless they have been tried at another.
func (w *World) traceUnclaimedPlayer(b *bullet, slot int) {
	for i := 0; b.claims != nil && i < MaxClaims && b.claims[i].ClaimedTarget != 0; i++ {
		if int(b.claims[i].ClaimedTarget)-1 == slot {
			return
		}
	}
	w.traceRewoundPlayer(b, slot, &b.viewTime)
}

// traceRewoundPlayer is tracePlayer for the player in a slot, at a clamped view time.
func (w *World) traceRewoundPlayer(b *bullet, slot int, viewTime *ViewTime) {
	f := w.frame
	if slot >= len(f.playerHistories) {
		return
	}
	target := &f.Players[slot]
	if !target.Alive() || target == b.viewer || !w.Hostile(b.team, target.Team) {
		return
	}
	older, newer := f.rewoundSamples(slot, f.Players[slot].Life, viewTime)
	if older == nil {
		return
	}
	// Most bullets miss by more than the body's radius when seen from above, which is cheap to test.
	to := older.feet.Lerp(newer.feet, viewTime.Share()).Sub(b.from)
	radiusM := w.postureBounds[w.broadphase.proxies[slot].postures].Max.X + b.weapon.radiusM
	if missM := float32(to.X*b.direction.Z) - float32(to.Z*b.direction.X); float32(missM*missM) > float32(radiusM*radiusM) {
		return
	}
	walls := func(from, direction geom.Vec3, rangeM float32) bool {
		return w.rewoundWalls(viewTime, from, direction, rangeM)
	}
	w.tracePlayer(b, &DrawnPlayer{f.ID(slot), target.Team, viewTime.Between(older.figure(), newer.figure()), target.Vehicle}, walls)
}

// traceObstacles ends one ray in the level or in an entity.
func (w *World) traceObstacles(b *bullet) {
	b.distanceM = w.level.Reach(b.from, b.direction, b.rangeM)
	w.traceEntities(b)
}

// part returns the stretch of a ray between two distances, not yet traced.
func (b *bullet) part(fromM, toM float32) bullet {
	part := *b
	part.from = b.at(fromM)
	part.rangeM = max(toM-fromM, 0)
	part.distanceM = part.rangeM
	part.target = 0
	return part
}

// traceEntities ends one ray in the first entity that it meets before its distanceM.
func (w *World) traceEntities(b *bullet) {
	rangeM := b.distanceM
	if b.drawn != nil {
		w.traceDrawnEntities(b, rangeM)
		return
	}
	ray := bvh.Segment{Origin: b.from, Direction: b.direction, Limit: rangeM}
	w.space.EachCrossed(&ray, func(index int) { w.traceRewoundEntity(b, rangeM, index) })
	w.nonSolids.EachCrossed(&ray, func(item int) { w.traceRewoundEntity(b, rangeM, w.nonSolidIndices[item]) })
	if b.viewTime.extrapolates() {
		w.traceMovedEntities(b, rangeM)
	}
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

// traceRewoundEntity ends a ray in the entity at an index, as the shooter saw it, if that stops it first.
func (w *World) traceRewoundEntity(b *bullet, rangeM float32, index int) {
	if index < 0 {
		return
	}
	f := w.frame
	e := &f.Entities[index]
	hull := w.targetOf(e)
	if hull == nil || e.ID == b.vehicle || e.ID == b.skip || e.Owner != b.shooter && f.spawnedAfter(e.ID, &b.viewTime) {
		return
	}
	var body *solid.Solid
	switch {
	case findHistory(f.vehicleHistories, e.ID) != nil || findHistory(f.moverHistories, e.ID) != nil:
		e = new(w.rewoundEntity(b.shooter, b.viewer, e, &b.viewTime))
		body = new(solid.Place(hull, e.Pose()))
	case w.kinds[e.Kind].Solid:
		body = w.space.Solid(index)
	default:
		body = new(solid.Place(hull, e.Pose()))
	}
	distanceM, stops := w.traceEntity(b, rangeM, e, body)
	if !stops || e.Kind == Vehicle && w.rewoundBeyondWall(e, b.at(distanceM), &b.viewTime) {
		return
	}
	b.distanceM = distanceM
	b.target = e.ID
}

// seenEntity returns an entity that a ray has met, at the pose that it was met in.
func (w *World) seenEntity(b *bullet, id ID) Entity {
	if b.drawn != nil {
		return *w.drawnEntity(b, b.drawn.entity(id))
	}
	return w.rewoundEntity(b.shooter, b.viewer, w.frame.Entity(id), &b.viewTime)
}
