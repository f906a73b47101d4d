package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// A Bullet is a bullet to follow, without firing it.
type Bullet struct {
	// Shooter has it leave their eye, with the range of the weapon that they hold.
	Shooter ID
	// Direction is a unit vector.
	Direction geom.Vec3
	ViewTime  ViewTime
}

// appendShots appends, for each round of a living player, the Shot that it would be in a frame: where
// it stops and in whom, by the same rules and lag compensation as in Advance. It changes nothing.
func (w *World) appendShots(shots []Event, f *Frame, rounds []Bullet) []Event {
	oldest := uint8(0)
	for i := range rounds {
		oldest = max(oldest, rounds[i].ViewTime.Age)
	}
	w.frame = f
	w.previous = f
	w.gatherEntities()
	w.buildBroadphase(0, oldest)
	w.widenRewoundBounds()
	first := len(shots)
	shots = slices.Grow(shots, len(rounds))[:first+len(rounds)]
	clear(shots[first:])
	for i := range rounds {
		r, shot := &rounds[i], &shots[first+len(w.bullets)]
		if p := f.Player(r.Shooter); p != nil && p.Alive() {
			shot.Actor = r.Shooter
			shot.From = w.Eye(p)
			shot.Direction = r.Direction
			w.load(p, &r.ViewTime, shot)
		}
	}
	shots = shots[:first+len(w.bullets)]
	w.runBullets()
	w.frame = nil
	w.previous = nil
	return shots
}

// volleyBullets are followed together, which the level does faster than one by one.
const volleyBullets = 64

// A bullet is a shot that has yet to be followed.
type bullet struct {
	shooter *Player
	shot    *Event
	sight   ViewTime
}

func (w *World) load(shooter *Player, sight *ViewTime, shot *Event) {
	w.bullets = append(w.bullets, bullet{})
	b := &w.bullets[len(w.bullets)-1]
	b.shooter = shooter
	b.shot = shot
	b.sight = *sight
	b.sight.clamp()
}

// loadFired loads the bullets that the players have fired in this tick.
func (w *World) loadFired() {
	for slot := range w.actions {
		if a := &w.actions[slot]; a.shot.Kind == Shot {
			in := w.input(slot)
			w.load(&w.frame.Players[slot], &in.ViewTime, &a.shot)
		}
	}
}

// runBullets follows what has been loaded, through the world as each shooter saw it.
func (w *World) runBullets() {
	w.pool.Each((len(w.bullets)+volleyBullets-1)/volleyBullets, volleyShare, w.volleyJob)
	w.bullets = w.bullets[:0]
}

func (w *World) followVolley(worker, volley int) {
	f := w.frame
	bullets := w.bullets[volley*volleyBullets : min((volley+1)*volleyBullets, len(w.bullets))]
	rays := w.scratch[worker].rays[:len(bullets)]
	for i := range bullets {
		b, ray := &bullets[i], &rays[i]
		if b.shooter.Vehicle != 0 {
			w.shootFromSeat(b)
		}
		ray.Origin = b.shot.From
		ray.Direction = b.shot.Direction
		ray.Limit = w.heldWeapon(b.shooter).RangeM
	}
	w.space.Shorten(rays)
	for i := range bullets {
		b := &bullets[i]
		b.shot.Kind = Shot
		b.shot.DistanceM = rays[i].Limit
		if b.sight.extrapolates() {
			w.scanTracked(b, rays[i].Limit)
		}
	}
	w.space.EachAlong(rays, func(i, index int) { w.scanEntity(&bullets[i], rays[i].Limit, index) })
	var from [len(w.broadphase.teams)]uint64 // a bit for each bullet of that side that has yet to meet the crowd
	for i := range bullets {
		b := &bullets[i]
		switch mark := int(b.sight.ClaimedTarget) - 1; {
		case mark >= 0 && w.scanPlayer(b, mark):
		case b.sight.extrapolates():
			for slot := range f.playerHistories {
				w.scanPlayer(b, slot)
			}
		default:
			from[teamIndex(b.shooter.Team)] |= 1 << i
		}
	}
	for own := range from {
		of, which := &w.broadphase.teams[own], from[1-own]
		if w.rules.Match.FriendlyFire {
			which |= from[own]
		}
		of.boxes.EachCrossedBy(rays, which, func(i, rank int) { w.scanPlayer(&bullets[i], int(of.slots[rank])) })
	}
}

// shootFromSeat moves a passenger's muzzle. They cannot foresee the driver, so see and shoot from the
// seat as it was.
func (w *World) shootFromSeat(b *bullet) {
	if ride := w.frame.Entity(b.shooter.Vehicle); ride != nil && ride.Kind == Vehicle {
		seen := w.rewoundEntity(b.shot.Actor, b.shooter, ride, &b.sight)
		b.shot.From = w.riderMuzzle(b.shooter, &seen, w.currentWalls)
	}
}

// scanPlayer reports whether a player stops a bullet short of where it had got to. Ties go to the
// lowest slot.
func (w *World) scanPlayer(b *bullet, slot int) bool {
	f := w.frame
	shooter := b.shooter
	sight := &b.sight
	shot := b.shot
	if slot >= len(f.playerHistories) {
		return false
	}
	if target := &f.Players[slot]; !target.Alive() || target == shooter || !w.Hostile(shooter.Team, target.Team) {
		return false
	}
	older, newer := f.rewoundSamples(slot, sight)
	if older == nil {
		return false
	}
	// Seen from above, most bullets pass wide.
	to := older.feet.Lerp(newer.feet, sight.Share()).Sub(shot.From)
	reach := w.postureBounds[w.broadphase.proxies[slot].postures].Max.X
	if wide := float32(to.X*shot.Direction.Z) - float32(to.Z*shot.Direction.X); float32(wide*wide) > float32(reach*reach) {
		return false
	}
	cover := func(from, direction geom.Vec3, rangeM float32) bool {
		return w.rewoundWalls(sight, from, direction, rangeM)
	}
	distance, zone, hit := w.rayPlayerBehind(cover, shot.From, shot.Direction, sight.Between(older.figure(), newer.figure()))
	tied := distance == shot.DistanceM && shot.Target.IsPlayer() && slot < shot.Target.Slot()
	hit = hit && (distance < shot.DistanceM || tied)
	if hit {
		shot.DistanceM = distance
		shot.Target = f.ID(slot)
		shot.Zone = zone
	}
	return hit
}

// scanTracked tries all that has moved, as a sight that extrapolates may show it anywhere.
func (w *World) scanTracked(b *bullet, rangeM float32) {
	f := w.frame
	for i := range f.vehicleHistories {
		w.scanEntity(b, rangeM, f.indexOf(f.vehicleHistories[i].id))
	}
	for i := range f.moverHistories {
		w.scanEntity(b, rangeM, f.indexOf(f.moverHistories[i].id))
	}
}

// scanEntity stops a bullet at a solid, if that is the nearest yet. Ties go to the level, then to the
// lowest slot.
func (w *World) scanEntity(b *bullet, rangeM float32, index int) {
	if index < 0 {
		return
	}
	f := w.frame
	shooter := b.shooter
	sight := &b.sight
	shot := b.shot
	e, body := &f.Entities[index], w.space.Solid(index)
	if e.ID == shooter.Vehicle || e.Owner != shot.Actor && f.spawnedAfter(e.ID, sight) {
		return
	}
	if findHistory(f.vehicleHistories, e.ID) != nil || findHistory(f.moverHistories, e.ID) != nil {
		e = new(w.rewoundEntity(shot.Actor, shooter, e, sight))
		body = new(w.solidOf(e))
	}
	distance, _, hit := body.Raycast(shot.From, shot.Direction, rangeM)
	nearest := hit && (distance < shot.DistanceM || distance == shot.DistanceM && e.ID.Slot() < shot.Target.Slot())
	if nearest && !(e.Kind == Vehicle && w.rewoundBeyondWall(e, shot.From.AddScaled(shot.Direction, distance), sight)) {
		shot.DistanceM = distance
		shot.Target = e.ID
	}
}
