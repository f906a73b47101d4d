package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/rules"
)

// blastKickMps is what a blast at its centre adds to the speed of a vehicle of one tonne.
const blastKickMps = 4

// An explosion damages everything in range that has a line of sight to its centre. All those of a tick meet the same
// cover, as what they destroy is removed only at the end of the tick.
type explosion struct {
	*rules.Projectile
	center geom.Vec3
	// by has the Actor, Team and Weapon of each damage.
	by PendingDamage
	// skip is the index of an entity that is neither harmed nor cover.
	skip int
	// directHit is a player or an entity that takes the full damage, however small the radius is. The projectile came
	// at it along heading.
	directHit ID
	heading   geom.Vec3
	// selfFactor scales the damage to the Actor.
	selfFactor float32
	// viewer, unless nil, is the Actor, to whose viewTime the others are rewound.
	viewer   *Player
	viewTime ViewTime
}

// explode sets off an explosion that is no projectile's own.
func (w *World) explode(r *rules.Projectile, center geom.Vec3, by PendingDamage, skip int, directHit ID) {
	w.runExplosion(&explosion{Projectile: r, center: center, by: by, skip: skip, directHit: directHit, selfFactor: 1})
}

// explodeProjectile sets off a projectile, which has hit directHit unless that is zero.
func (w *World) explodeProjectile(e *Entity, directHit ID) {
	r := &w.rules.Projectiles[e.Variant]
	x := explosion{
		Projectile: r, center: e.Position, by: PendingDamage{Actor: e.Owner, Team: e.Team, Weapon: w.launcherOf(e.Variant)},
		skip: solid.None, directHit: directHit, heading: e.Velocity.Unit(), selfFactor: r.SelfDamageFactor,
	}
	if slot := w.rewindsFor(e); slot >= 0 && !w.frame.partial {
		x.viewer = &w.frame.Players[slot]
		x.viewTime = w.actions[slot].input.ViewTime.Clamped()
	}
	w.runExplosion(&x)
}

// fraction returns the share of the full damage that reaches a point, which is negative out of range.
func (x *explosion) fraction(point geom.Vec3) float32 {
	return 1 - point.Sub(x.center).Length()/x.BlastM
}

// damage returns what the explosion deals at a point of a target.
func (x *explosion) damage(target ID, amount int, point geom.Vec3) PendingDamage {
	d := PendingDamage{
		Actor: x.by.Actor, Team: x.by.Team, Target: target, Amount: amount, Cause: ByBlast, Weapon: x.by.Weapon,
		Point: point, Direction: point.Sub(x.center).Unit(),
	}
	if target == x.directHit {
		d.Direction = x.heading
	}
	return d
}

func (w *World) runExplosion(x *explosion) {
	w.events = append(w.events, Event{Kind: Exploded, Actor: x.by.Actor, From: x.center, DistanceM: x.BlastM})
	if w.frame.partial && x.KnockbackMps == 0 { // a prediction has only the knockback, for a rocket jump
		return
	}
	w.dealDirectHit(x)
	w.blastPlayers(x)
	if !w.frame.partial {
		w.blastEntities(x)
	}
}

func (w *World) dealDirectHit(x *explosion) {
	switch e := w.frame.Entity(x.directHit); {
	case e != nil && x.StructureDamage > 0:
		d := x.damage(e.ID, x.StructureDamage, x.center)
		w.meetEntity(&d, new(w.entitySeenBy(x, e)), e)
		w.queueDamage(d)
	case x.directHit != 0 && x.directHit.IsPlayer() && x.Damage > 0:
		w.queueDamage(x.damage(x.directHit, x.Damage, x.center))
	}
}

func (w *World) blastPlayers(x *explosion) {
	const extrapolationM = 2 // how far outside of the broadphase a rewound player can be
	f, reach := w.frame, x.BlastM+w.rules.Stand.HeightM
	if e := f.Entity(x.directHit); e != nil { // for those inside its turrets
		reach += float32(2 * w.turretReachM(e))
	}
	for _, near := range w.broadphase.near(&w.scratch[0], new(geom.Box{Min: x.center, Max: x.center}.Grown(reach+extrapolationM))) {
		slot := int(near)
		p, id := &f.Players[slot], f.ID(slot)
		feet := w.feetSeenBy(x, slot)
		if !p.Alive() || p.Enclosed || w.isObstacle(slot) || !feet.Sub(x.center).Within(reach) {
			continue
		}
		fraction := float32(1)
		if id != x.directHit {
			var point geom.Vec3
			point, fraction = w.mostExposed(x, p, feet)
			scale := fraction
			if id == x.by.Actor {
				scale = float32(scale * x.selfFactor)
			}
			if amount := scaleDamage(x.Damage, scale); amount > 0 {
				w.queueDamage(x.damage(id, amount, point))
			}
		}
		if x.KnockbackMps > 0 && fraction > 0 && (id == x.by.Actor || w.Hostile(x.by.Team, p.Team)) {
			away := feet.Raised(float32(w.heightM(p) / 2)).Sub(x.center).Unit()
			w.addVelocity(id, away.Scale(float32(x.KnockbackMps*fraction)))
		}
	}
}

// feetSeenBy returns where an explosion finds the feet of the player in a slot.
func (w *World) feetSeenBy(x *explosion, slot int) geom.Vec3 {
	p := &w.frame.Players[slot]
	if x.viewer == nil || x.viewer == p {
		return p.Feet
	}
	older, newer := w.frame.rewoundSamples(slot, p.Life, &x.viewTime)
	if older == nil {
		return p.Feet
	}
	// An interpolated position may lie beyond a wall, or under the ground, so a true one is taken.
	if x.viewTime.Blend < FullBlend/2 {
		return older.feet
	}
	return newer.feet
}

// mostExposed returns the nearest of a player's legs, middle and head that is not behind cover, and the share of the
// damage there.
func (w *World) mostExposed(x *explosion, p *Player, feet geom.Vec3) (nearest geom.Vec3, fraction float32) {
	height, lowestM := w.heightM(p), float32(0)
	if p.Vehicle != 0 { // a rider's feet do not collide, and may be beyond a floor
		lowestM = w.riderLiftM()
	}
	for _, up := range [...]float32{0.15, 0.5, 0.9} {
		point := feet.Raised(max(float32(height*up), lowestM))
		share := x.fraction(point)
		if w.isInHitTurret(x, p, point) {
			share = 1
		}
		if share <= fraction || w.space.Blocked(x.center, point, x.skip) {
			continue
		}
		// Feet from the past may be those of a lower stance or of a seat, and put the point beyond a ceiling or a
		// floor.
		if feet == p.Feet || !w.wallBetween(feet.Raised(w.coreHeightM()), point, w.currentWalls) {
			nearest = point
			fraction = share
		}
	}
	return nearest, fraction
}

// entitySeenBy returns an entity at the pose in which an explosion finds it.
func (w *World) entitySeenBy(x *explosion, e *Entity) Entity {
	if x.viewer == nil {
		return *e
	}
	return w.rewoundEntity(x.by.Actor, x.viewer, e, &x.viewTime)
}

func (w *World) blastEntities(x *explosion) {
	f, first := w.frame, len(w.damageQueue)
	box := geom.Box{Min: x.center, Max: x.center}.Grown(x.BlastM)
	isRewound := func(e *Entity) bool {
		return x.viewer != nil && e.Kind == Vehicle && findHistory(f.vehicleHistories, e.ID) != nil
	}
	w.space.Each(&box, func(index int) {
		e := &f.Entities[index]
		point := w.space.Solid(index).Nearest(x.center)
		if index == x.skip || e.Kind == Mover || x.fraction(point) <= 0 || isRewound(e) {
			return
		}
		if w.blastReaches(x.center, point, index, x.skip) || w.blastReaches(x.center, e.Position, index, x.skip) {
			w.blastSolid(x, e, e, point)
		}
	})
	for i := range f.vehicleHistories {
		if e := f.Entity(f.vehicleHistories[i].id); e != nil && isRewound(e) {
			w.blastRewoundVehicle(x, e)
		}
	}
	w.nonSolids.EachOverlapping(&box, func(item int) {
		index := w.nonSolidIndices[item]
		e := &f.Entities[index]
		if index != x.skip && e.Kind != 0 && e.Health > 0 && x.fraction(e.Position) > 0 && !w.space.Blocked(x.center, e.Position, x.skip) {
			w.queueDamage(x.damage(e.ID, scaleDamage(x.StructureDamage, x.fraction(e.Position)), e.Position))
		}
	})
	slices.SortFunc(w.damageQueue[first:], func(a, b queuedDamage) int { return a.Target.Slot() - b.Target.Slot() })
}

// blastSolid harms and kicks an entity whose nearest point the explosion has reached, at the pose seen.
func (w *World) blastSolid(x *explosion, e, seen *Entity, point geom.Vec3) {
	if e.ID != x.directHit {
		d := x.damage(e.ID, scaleDamage(x.StructureDamage, x.fraction(point)), point)
		if point == x.center {
			d.Direction = seen.Position.Sub(x.center).Unit()
		}
		w.meetEntity(&d, seen, e)
		w.queueDamage(d)
	}
	if e.Kind == Vehicle {
		kick := min(float32(1000*blastKickMps*x.fraction(point))/w.vehicles[e.Variant].MassKg, 2*blastKickMps)
		e.Velocity = e.Velocity.AddScaled(seen.Position.Sub(x.center).Unit().Raised(0.5), kick)
		e.wake()
		e.attributeIfEmpty(x.by.Actor, x.by.Team)
	}
}

// blastRewoundVehicle is blastSolid for a vehicle that has moved since it was seen. Only walls are cover for it.
func (w *World) blastRewoundVehicle(x *explosion, e *Entity) {
	seen := w.entitySeenBy(x, e)
	body := w.solidOf(&seen)
	point := body.Nearest(x.center)
	if x.fraction(point) <= 0 {
		return
	}
	walls := func(from, direction geom.Vec3, rangeM float32) bool {
		return w.rewoundWalls(&x.viewTime, from, direction, rangeM)
	}
	const inward = 0.1 // the nearest point is of the hull's bounding box, and may lie outside of the hull
	for _, towards := range [...]geom.Vec3{point.Lerp(seen.Position, inward), seen.Position} {
		offset := towards.Sub(x.center)
		distanceM, _, hit := body.Raycast(x.center, offset.Unit(), offset.Length())
		if met := x.center.AddScaled(offset.Unit(), distanceM); hit && !w.wallBetween(x.center, met, walls) && !w.rewoundBeyondWall(&seen, met, &x.viewTime) {
			w.blastSolid(x, e, &seen, point)
			return
		}
	}
}

// blastReaches reports whether a blast that heads for a point on the solid at an index meets that solid first.
func (w *World) blastReaches(center, point geom.Vec3, index, skip int) bool {
	const shortM = 0.02 // a solid's nearest point is often on the ground that it stands on
	offset, e := point.Sub(center), &w.frame.Entities[index]
	direction, reachM := offset.Unit(), max(offset.Length()-shortM, 0)
	hit, blocked := w.space.Raycast(center, direction, reachM, skip)
	if !blocked {
		// A thin wall may lie in the gap that the first ray left, so a second goes on towards the solid's centre.
		center = center.AddScaled(direction, reachM)
		offset = e.Position.Sub(center)
		direction = offset.Unit()
		hit, _ = w.space.Raycast(center, direction, offset.Length(), skip)
	}
	return hit.Owner == index && !w.protrudesThroughWall(e, center.AddScaled(direction, hit.DistanceM))
}
