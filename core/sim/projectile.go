package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/rules"
)

const (
	// bouncesPerTick is the most bounces in one tick. It is enough to get a grenade out of any corner.
	bouncesPerTick = 3
	// A projectile rests once it is slower than restMps on ground with a normal this upright.
	restMps     = 0.6
	restNormalY = 0.75
)

func (w *World) newProjectile(variant uint8, position, velocity geom.Vec3) Entity {
	return Entity{
		Kind: Projectile, Variant: variant, Position: position, Velocity: clampLength(velocity, maxSpeedMps),
		Rotation: geom.Quat{W: 1}, Timer: ticksIn(w.rules.Projectiles[variant].FuseS),
	}
}

// launch spawns a projectile at the player's muzzle.
func (w *World) launch(p *Player, variant uint8, shot Event) {
	r := &w.rules.Projectiles[variant]
	inherited := p.Velocity.Add(w.carrierVelocity(w.space, p)).Scale(r.InheritFactor)
	e := w.newProjectile(variant, shot.From, inherited.AddScaled(shot.Direction, r.SpeedMps))
	e.Owner = shot.Actor
	e.Team = p.Team
	shot.Kind = Launched
	w.pendingSpawns = append(w.pendingSpawns, e)
	w.events = append(w.events, shot)
}

func (w *World) runProjectile(worker, projectile int) {
	index := w.projectileIndices[projectile]
	e := &w.frame.Entities[index]
	directHit := &w.directHits[index]
	if e.Kind == 0 {
		return
	}
	if w.rewindsFor(e) >= 0 {
		w.scratch[worker].rewoundProjectiles = append(w.scratch[worker].rewoundProjectiles, index)
		return
	}
	from := e.Position
	*directHit = w.stepProjectile(w.space, &w.scratch[worker].probe, e)
	if !w.rules.Projectiles[e.Variant].Impact || e.Open {
		return
	}
	path := e.Position.Sub(from)
	direction, reach := path.Unit(), path.Length()
	w.eachTarget(e.Team, &bvh.Segment{Origin: from, Direction: direction, Limit: reach}, func(slot int) {
		p := &w.frame.Players[slot]
		if !p.Alive() || w.frame.ID(slot) == e.Owner || !w.Hostile(e.Team, p.Team) {
			return
		}
		if distance, _, hit := w.rayPlayerBehind(w.currentWalls, from, direction, p.Figure()); hit && distance <= reach {
			reach = distance
			e.Position = from.AddScaled(direction, distance)
			e.Timer = 0
			*directHit = w.frame.ID(slot)
		}
	})
}

// stepProjectile moves a projectile for one tick. A Timer of zero afterwards means that it explodes. If it explodes on
// impact with an entity, the result is that entity.
func (w *World) stepProjectile(space *solid.Space, probe *solid.Probe, e *Entity) (directHit ID) {
	e.Timer = max(e.Timer, 1) - 1
	if e.Resting {
		return 0
	}
	r, skip := &w.rules.Projectiles[e.Variant], solid.None
	if space != w.levelSpace {
		if owner := w.frame.Player(e.Owner); owner != nil {
			skip = w.frame.indexOf(owner.Vehicle)
		}
	}
	return w.fly(space, probe, e, r, skip)
}

// fly is the motion of stepProjectile, and of a game's ballistic entities. It passes through the solid at index skip.
func (w *World) fly(space *solid.Space, probe *solid.Probe, e *Entity, r *rules.Projectile, skip int) (directHit ID) {
	if e.Resting {
		return 0
	}
	e.Velocity = clampLength(e.Velocity.Raised(-float32(float32(w.rules.Movement.GravityMps2*r.GravityFactor)*TickSeconds)), maxSpeedMps)
	if w.WaterDepthM(e.Position) > 0 {
		e.Velocity = e.Velocity.Scale(waterDrag)
	}
	seconds := TickSeconds
	for range bouncesPerTick {
		hit, ok := w.sweepSphere(probe, space, e.Position, e.Velocity.Scale(seconds), r.RadiusM, skip)
		if !ok {
			e.Position = e.Position.AddScaled(e.Velocity, seconds)
			return 0
		}
		spent := hit.DistanceM / e.Velocity.Length()
		e.Position = e.Position.AddScaled(e.Velocity, spent)
		seconds = max(seconds-spent, 0)
		if hit.Owner != solid.None {
			e.Epoch++
		}
		if r.Impact {
			e.Timer = 0
			if hit.Owner == solid.None || w.protrudesThroughWall(&w.frame.Entities[hit.Owner], e.Position) {
				return 0
			}
			return w.frame.Entities[hit.Owner].ID
		}
		into := hit.Normal.Scale(e.Velocity.Dot(hit.Normal))
		e.Velocity = e.Velocity.Sub(into).Scale(r.Slide).AddScaled(into, -r.Bounce)
		// A projectile that lies on an entity stays awake, as the entity may move or be removed.
		if hit.Owner == solid.None && hit.Normal.Y > restNormalY && e.Velocity.Length() < restMps {
			e.Velocity = geom.Vec3{}
			e.Resting = true
			return 0
		}
	}
	return 0
}
