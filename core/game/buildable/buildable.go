// Package buildable is the mechanic of putting down the rules' buildables, such as sandbags and spawn points. It uses only
// what any game's hooks can, and package game declares it on every game.
package buildable

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

const (
	// gapM is the gap between a builder and what they build.
	gapM = 0.7
	// unevenGroundM is how far the ground under a buildable may rise.
	unevenGroundM = 0.3
)

// Variants returns one for each of the rules' buildables.
func Variants(r *rules.Rules) (variants []decl.Variant) {
	for _, b := range r.Buildables {
		variants = append(variants, decl.Variant{Name: b.Name, SizeM: b.SizeM, Health: b.Health, LifetimeS: b.LifetimeS, SpawnPoint: b.Spawns})
	}
	return variants
}

// IsBuiltBy reports whether a weapon builds.
func IsBuiltBy(weapon *rules.Weapon) bool { return weapon.Builds != "" }

// Build is the hook of such a weapon. It puts the buildable in front of the player, if the ground there is walkable level
// geometry, free, and reachable.
func Build(p *sim.PlayerStep, kind sim.EntityKind) bool {
	body, variant := &p.Rules().Body, rules.Index(p.Rules().Buildables, p.Weapon().Builds)
	if variant < 0 || p.Vehicle != 0 {
		return false
	}
	r, eye := &p.Rules().Buildables[variant], p.Eye()
	over := eye.AddScaled(geom.Direction(p.Yaw, 0), body.RadiusM+gapM+float32(r.SizeM.Z/2))
	ground, found := p.Raycast(over, geom.V(0, -1, 0), eye.Y-p.Feet.Y+1, sim.Obstacles|sim.Present)
	_, flattest := geom.Degrees(body.SlopeLimitDeg).SinCos()
	if !found || ground.Target != 0 || ground.Normal.Y < flattest {
		return false
	}
	e, _ := p.World().NewEntity(kind, uint8(variant), ground.Point, p.Yaw)
	if !p.HasRoomFor(&e) || !p.CanReach(accessPoint(&e, r, body)) {
		return false
	}
	removeOldestOverLimit(p, &e, r.Limit)
	p.Spawn(e)
	p.Emit(sim.Built).From = e.Position
	return true
}

// accessPoint returns the point that the builder must be able to reach, which prevents building through a wall. It is
// under the buildable's centre, just above uneven ground. For a buildable that is thinner than a player and is no spawn
// point, it is enough that the capsule could touch its far side.
func accessPoint(e *sim.Entity, r *rules.Buildable, body *rules.Body) (feet geom.Vec3) {
	pose := e.Pose()
	feet.Y = unevenGroundM - float32(r.SizeM.Y/2)
	if !r.Spawns {
		feet.Z = max(body.RadiusM-float32(r.SizeM.Z/2), 0)
	}
	return pose.World(feet)
}

// removeOldestOverLimit makes way for a new buildable if the player already has as many of that variant as the limit.
// Only the server knows them all, and their ages.
func removeOldestOverLimit(p *sim.PlayerStep, built *sim.Entity, limit int) {
	if !p.OnServer() {
		return
	}
	var oldest *sim.Entity
	for _, id := range p.Entities(built.Kind) {
		if e := p.FindEntity(id); e.Variant == built.Variant && e.Owner == p.ID {
			limit--
			if oldest == nil || e.Timer < oldest.Timer {
				oldest = e
			}
		}
	}
	if limit <= 0 {
		p.Remove(oldest.ID)
	}
}
