package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

const (
	// grenadeFlightFraction is how much of the distance a grenade flies. It bounces and rolls the rest.
	grenadeFlightFraction = 0.75
	// Cover of lowCoverM in front of an enemy stops a flat throw, and a lob needs lobClearanceM overhead.
	lowCoverM     = 0.3
	lobClearanceM = 12
)

// grenadeTarget returns where to throw at the nearest enemy, and whether to lob it over cover.
func (b *Bot) grenadeTarget(view *client.View, p *rules.Projectile) (aimPoint geom.Vec3, lob, ok bool) {
	enemy := b.perception.nearestEnemy
	rangeM := enemy.Sub(view.Eye).Length()
	inReach := float32(rangeM*b.gravityMps2(p)) < float32(p.SpeedMps*p.SpeedMps)
	if !b.perception.knowsEnemy || rangeM < p.BlastM || !inReach || b.oneIn(3) || !b.oneIn(b.ability.explosiveOdds) {
		return aimPoint, false, false
	}
	l := b.world.Level()
	if shin := enemy.Raised(lowCoverM); l.Blocked(view.Eye, shin) || b.blockedByEntity(view, view.Eye, shin, 0) {
		// A roof or a wall close by would bounce a lob back at the thrower.
		return enemy, true, !l.Blocked(view.Eye, view.Eye.Lerp(enemy, 0.3).Raised(lobClearanceM))
	}
	return view.Local.Feet.Lerp(enemy, grenadeFlightFraction), false, true
}

// smokeTarget returns where to throw smoke: between a distant enemy and a teammate who is to be revived, or the bot
// itself on the way to its objective. With neither, smoke would only hide the enemies that it hunts.
func (b *Bot) smokeTarget(view *client.View, target *client.Other, p *rules.Projectile) (aimPoint geom.Vec3, ok bool) {
	_, hasObjective := b.objective(view)
	covered := view.Local.Feet
	if b.firstAid.patient != 0 {
		covered = b.firstAid.place
	} else if !hasObjective || !b.wasJustHurt() && !b.oneIn(8) {
		return aimPoint, false
	}
	if target == nil {
		return aimPoint, false
	}
	way := target.Feet.Sub(covered)
	return covered.AddScaled(way.Unit(), p.SmokeM), way.Length() > distractionM
}
