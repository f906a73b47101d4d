package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

// blastKickMps is what a blast at its centre adds to the speed of a vehicle of one tonne.
const blastKickMps = 4

// explode damages everything in range that has a line of sight to center, except the entity at index skip. All blasts
// of a tick meet the same cover, as what they destroy is removed only at the end of the tick. The player or entity
// directHit takes the full damage, however small the radius is. Each damage has the Actor, Team and Weapon of by.
func (w *World) explode(r *rules.Projectile, center geom.Vec3, by PendingDamage, skip int, directHit ID) {
	f := w.frame
	w.events = append(w.events, Event{Kind: Exploded, Actor: by.Actor, From: center, DistanceM: r.BlastM})
	if f.partial {
		return
	}
	fraction := func(point geom.Vec3) float32 { return 1 - point.Sub(center).Length()/r.BlastM }
	deal := func(target ID, amount int) {
		w.queueDamage(PendingDamage{Actor: by.Actor, Team: by.Team, Target: target, Amount: amount, Cause: ByBlast, Weapon: by.Weapon})
	}
	if directHit != 0 {
		amount := r.StructureDamage
		if directHit.IsPlayer() {
			amount = r.Damage
		}
		if amount > 0 {
			deal(directHit, amount)
		}
	}

	reach := r.BlastM + w.rules.Stand.HeightM
	for _, slot := range w.broadphase.near(&w.scratch[0], new(geom.Box{Min: center, Max: center}.Grown(reach))) {
		p := &f.Players[slot]
		if !p.Alive() || f.ID(int(slot)) == directHit || !p.Feet.Sub(center).Within(reach) {
			continue
		}
		// The damage is that at the nearest of the legs, the middle and the head that is not behind cover.
		height, most := w.heightM(p), float32(0)
		lowestM := float32(0)
		if p.Vehicle != 0 { // a rider's feet do not collide, and may be beyond a floor
			lowestM = w.riderLiftM()
		}
		for _, up := range [...]float32{0.15, 0.5, 0.9} {
			if point := p.Feet.Raised(max(float32(height*up), lowestM)); fraction(point) > most && !w.space.Blocked(center, point, skip) {
				most = fraction(point)
			}
		}
		if amount := scaleDamage(r.Damage, most); amount > 0 {
			deal(f.ID(int(slot)), amount)
		}
	}

	first := len(w.damageQueue)
	w.space.Each(new(geom.Box{Min: center, Max: center}.Grown(r.BlastM)), func(index int) {
		e, body := &f.Entities[index], w.space.Solid(index)
		point := body.Nearest(center)
		if index == skip || e.Kind == Mover || fraction(point) <= 0 || !w.blastReaches(center, point, index, skip) && !w.blastReaches(center, e.Position, index, skip) {
			return
		}
		if e.ID != directHit {
			deal(e.ID, scaleDamage(r.StructureDamage, fraction(point)))
		}
		if e.Kind == Vehicle {
			kick := min(float32(1000*blastKickMps*fraction(point))/w.vehicles[e.Variant].MassKg, 2*blastKickMps)
			e.Velocity = e.Velocity.AddScaled(e.Position.Sub(center).Unit().Raised(0.5), kick)
			e.wake()
			e.attributeIfEmpty(by.Actor, by.Team)
		}
	})
	w.nonSolids.EachOverlapping(new(geom.Box{Min: center, Max: center}.Grown(r.BlastM)), func(item int) {
		index := w.nonSolidIndices[item]
		if e := &f.Entities[index]; index != skip && e.Kind != 0 && e.Health > 0 && fraction(e.Position) > 0 && !w.space.Blocked(center, e.Position, skip) {
			deal(e.ID, scaleDamage(r.StructureDamage, fraction(e.Position)))
		}
	})
	slices.SortFunc(w.damageQueue[first:], func(a, b queuedDamage) int { return a.Target.Slot() - b.Target.Slot() })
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
