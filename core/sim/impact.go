package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

// This file turns traced bullets into events, damage and knockback.

// A contact is where a ray meets a surface.
type contact struct {
	distanceM float32
	normal    geom.Vec3
	surface   Surface
}

// contactSlackM is how far beyond its end a ray is cast again, to find what it has met there.
const contactSlackM = 0.02

// levelContact returns where a ray that was clear from clearM on has ended in the level, and in which triangle, or -1.
func (w *World) levelContact(b *bullet, clearM float32) (_ contact, triangle int) {
	hit, ok := w.level.Raycast(b.at(clearM), b.direction, b.distanceM-clearM+contactSlackM)
	if !ok {
		return contact{b.distanceM, b.direction.Neg(), 0}, -1
	}
	return contact{b.distanceM, hit.Normal, w.SurfaceOf(hit.Triangle)}, hit.Triangle
}

// entityContact returns where a ray has ended in an entity, which is at the pose that it was met in.
func (w *World) entityContact(b *bullet, e *Entity) contact {
	body := solid.Place(w.targetOf(e), e.Pose())
	_, normal, hit := w.rayParts(e, &body, b.from, b.direction, b.distanceM+contactSlackM)
	if !hit {
		normal = b.direction.Neg()
	}
	return contact{b.distanceM, normal, w.EntitySurface(e)}
}

// lastContact returns where a ray has stopped.
func (w *World) lastContact(b *bullet) contact {
	switch {
	case b.hitsPlayer() || b.drawn == nil && b.target != 0 && w.frame.Entity(b.target).Kind == 0: // a hook has removed it
		return contact{b.distanceM, b.direction.Neg(), 0}
	case b.target != 0:
		return w.entityContact(b, new(w.seenEntity(b, b.target)))
	}
	clearM, _ := b.passed(b.distanceM, 1)
	met, _ := w.levelContact(b, clearM)
	return met
}

// appendImpacts appends the Impacts of a round's traced ray: a splash, its passes, and if withEnd where it has stopped.
func (w *World) appendImpacts(events []Event, b *bullet, r *Round, withEnd bool) []Event {
	add := func(at contact, target ID, passage Passage) {
		events = append(events, Event{
			Kind: Impact, Actor: b.shooter, Target: target, From: b.at(at.distanceM), Direction: at.normal, Weapon: r.Weapon,
			Surface: at.surface, Passage: passage,
		})
	}
	if distanceM, hit := w.RayWater(b.from, b.direction, r.ownM(b)); hit {
		add(contact{distanceM, geom.V(0, 1, 0), w.WaterSurface()}, 0, Splashed)
	}
	for _, through := range b.passesBefore(b.distanceM) {
		add(through.entry, through.entity, Entered)
		add(through.exit, through.entity, Exited)
	}
	if withEnd && b.stopped() {
		add(w.lastContact(b), b.target, Stopped)
		events[len(events)-1].Zone = b.zone
	}
	return events
}

// resolveEarlierShots resolves the rounds that were fired before this tick.
func (w *World) resolveEarlierShots() {
	for w.resolved < len(w.rounds) && w.rounds[w.resolved].ticks > 0 {
		w.resolveShot()
	}
}

// resolveShot resolves the next bullets, which are the pellets of one shot. Those that hit one target deal one damage.
func (w *World) resolveShot() {
	first, queued := w.resolved, len(w.damageQueue)
	for ; w.resolved < len(w.rounds) && w.rounds[w.resolved].SameShot(&w.rounds[first]); w.resolved++ {
		r, b := &w.rounds[w.resolved], &w.bullets[w.resolved]
		if r.ticks == 0 {
			w.events = append(w.events, w.firedEvent(b, r, w.resolved == first))
		}
		w.events = w.appendImpacts(w.events, b, r, b.weapon.flies)
		strength := r.strength
		for _, through := range b.passesBefore(b.distanceM) {
			if through.entity != 0 {
				w.hurt(queued, b, r, through.entity, through.entry.distanceM, strength)
			}
			strength = through.strength
		}
		if b.target != 0 {
			w.hurt(queued, b, r, b.target, b.distanceM, strength)
		}
	}
}

// firedEvent returns the Shot or the Pellet of a round that has just been fired.
func (w *World) firedEvent(b *bullet, r *Round, isFirst bool) Event {
	var e Event
	b.describe(&e)
	if b.weapon.flies {
		e = Event{Kind: Shot, Actor: r.Shooter, From: r.From, Direction: r.Direction, Weapon: r.Weapon}
		e.DistanceM = w.level.Reach(r.From, r.Direction, b.weapon.RangeM)
	}
	if !isFirst {
		e.Kind = Pellet
	}
	return e
}

// hurt queues what a bullet does to a target at a distance along its ray. It adds to a damage to the same target from
// index queued on, which then has the most vital of their zones.
func (w *World) hurt(queued int, b *bullet, r *Round, target ID, distanceM, strength float32) {
	weapon := b.weapon
	flownM := r.flownM + r.skipM + distanceM
	far := geom.Clamp((flownM-weapon.FalloffStartM)/max(weapon.FalloffEndM-weapon.FalloffStartM, 1e-3), 0, 1)
	fraction := float32((1 + float32((weapon.FalloffFactor-1)*far)) * strength)
	d := PendingDamage{
		Actor: r.Shooter, Team: r.Team, Target: target, Cause: ByBullet, Weapon: r.Weapon, Point: b.at(distanceM), Direction: b.direction,
		flownM: flownM,
	}
	if weapon.Melee {
		d.Cause = ByMelee
	}
	if target.IsPlayer() {
		body := &w.rules.Body
		d.Zone = b.zone
		d.Amount = scaleDamage(weapon.Damage, float32(fraction*[...]float32{body.TorsoFactor, body.HeadFactor, body.LimbFactor}[d.Zone]))
		if weapon.KnockbackMps > 0 {
			w.addVelocity(target, b.direction.Scale(float32(weapon.KnockbackMps*fraction)))
		}
	} else {
		d.Amount = scaleDamage(weapon.StructureDamage, fraction)
		w.meetEntity(&d, new(w.seenEntity(b, target)), w.frame.Entity(target))
	}

	at := slices.IndexFunc(w.damageQueue[queued:], func(other queuedDamage) bool { return other.Target == target })
	if at < 0 {
		w.queueDamage(d)
		return
	}
	sum := &w.damageQueue[queued+at]
	sum.Amount += d.Amount
	if d.Zone.MoreVitalThan(sum.Zone) {
		sum.Zone = d.Zone
		sum.Point = d.Point
	}
}

// MoreVitalThan orders the zones: the head, the torso, a limb.
func (z Zone) MoreVitalThan(other Zone) bool { return z != other && (z == Head || other == Limb) }

// meetEntity completes the damage of a hit on an entity in the pose seen. It takes off the armour of the side that was
// hit, and moves the Point and the Direction to the entity's present pose.
func (w *World) meetEntity(d *PendingDamage, seen, present *Entity) {
	d.Amount = max(d.Amount-w.Armour(seen, d.Point.AddScaled(d.Direction, -standOffM)), 0)
	if seen.Position == present.Position && seen.Rotation == present.Rotation {
		return
	}
	from, to := seen.Pose(), present.Pose()
	d.Point = to.World(from.Local(d.Point))
	d.Direction = to.Turn(from.Unturn(d.Direction))
}
