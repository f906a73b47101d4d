package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// A projectile that explodes on impact is lag compensated as a round in flight is: from its launch on, it meets players
// and entities where its owner sees them. It finds them as a hook's queries do, so the owner's prediction explodes it
// in the same tick and place.

// rewindsFor returns the slot of the player to whose view time a projectile is rewound, or -1.
func (w *World) rewindsFor(e *Entity) int {
	if r := &w.rules.Projectiles[e.Variant]; !r.Impact || !r.LagCompensated || e.IsCloud() {
		return -1
	}
	if slot := w.frame.slotOf(e.Owner); slot >= 0 && w.actions[slot].input.ViewTime.Age > 0 {
		return slot
	}
	return -1
}

// runRewoundProjectiles moves those that runProjectile has left. Each changes only itself, so their order is free.
func (w *World) runRewoundProjectiles() {
	for i := range w.scratch {
		s := &w.scratch[i]
		for _, index := range s.rewoundProjectiles {
			w.directHits[index] = w.stepRewoundProjectile(&w.frame.Entities[index])
		}
		s.rewoundProjectiles = s.rewoundProjectiles[:0]
	}
}

// stepRewoundProjectile moves a projectile for one tick, and returns the player or the entity that it hits, or zero.
func (w *World) stepRewoundProjectile(e *Entity) (directHit ID) {
	f, slot := w.frame, w.rewindsFor(e)
	view := Step{
		w: w, scratch: &w.scratch[0], frame: f, space: w.space, source: e.Owner, actor: e.Owner, team: e.Team,
		viewer: &f.Players[slot], viewTime: w.actions[slot].input.ViewTime, slot: slot,
	}
	viewTime := view.pastViewTime()
	walls := func(from, direction geom.Vec3, rangeM float32) bool {
		if f.partial {
			return w.currentWalls(from, direction, rangeM)
		}
		return w.rewoundWalls(&viewTime, from, direction, rangeM)
	}
	from := e.Position
	w.stepProjectile(w.levelSpace, &view.scratch.probe, e)
	path := e.Position.Sub(from)
	direction, reachM := path.Unit(), path.Length()
	met := false
	meet := func(id ID, distanceM float32) {
		if distanceM < reachM || distanceM == reachM && met && id.Slot() < directHit.Slot() {
			reachM = distanceM
			directHit = id
			met = true
		}
	}

	radiusM := w.rules.Projectiles[e.Variant].RadiusM
	area := queryArea{box: geom.EmptyBox().With(from).With(e.Position).Grown(radiusM + broadphaseMarginM)}
	view.eachEntity(&area, Solids, func(seen *Entity) {
		hit, ok := w.sweepParts(&view.scratch.probe, seen, new(w.solidOf(seen)), from, path, radiusM)
		switch {
		case !ok:
		case seen.Kind == Vehicle && w.wallBetween(seen.Position, from.AddScaled(direction, hit.DistanceM), walls):
			meet(0, hit.DistanceM) // the hull sticks through a wall, which takes the hit
		default:
			meet(seen.ID, hit.DistanceM)
		}
	})
	area.isRay = true
	area.ray = bvh.Segment{Origin: from, Direction: direction, Limit: reachM}
	view.eachPlayer(&area, Enemies|Teammates, func(p DrawnPlayer) {
		if !w.Hostile(e.Team, p.Team) {
			return
		}
		if distanceM, _, hit := w.rayPlayerBehind(walls, from, direction, p.Figure); hit {
			meet(p.ID, distanceM)
		}
	})
	if met {
		e.Position = from.AddScaled(direction, reachM)
		e.Timer = 0
		e.Epoch++
	}
	return directHit
}
