package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// This file keeps a bot out of the blasts of its own grenades and rockets.

// isSafeToLaunch reports whether a projectile, which may be nil, would get well away along the bot's aim. A strafing bot
// often has a corner in front of it by the time that it has drawn the weapon.
func (b *Bot) isSafeToLaunch(view *client.View, p *rules.Projectile) bool {
	// The lane is widthM to each side of the aim, as that wanders, and a projectile is not a point.
	const widthM, blastShare = 0.3, 0.7
	if p == nil || p.Damage == 0 {
		return true
	}
	way := geom.Direction(b.aiming.yaw+view.Local.RecoilYaw, b.aiming.pitch+view.Local.RecoilPitch).Scale(float32(blastShare * p.BlastM))
	side := geom.Direction(b.aiming.yaw+geom.QuarterTurn, 0).Scale(widthM)
	for _, offset := range [...]geom.Vec3{side, side.Neg(), geom.V(0, -widthM, 0)} {
		end := view.Eye.Add(way).Add(offset)
		if b.world.Level().Blocked(view.Eye, end) || b.blockedByEntity(view, view.Eye, end, 0) {
			return false
		}
	}
	return true
}

// avoidOwnGrenade returns the intent of a bot whose own grenade lies near it, as when it has bounced back or the bot has
// run after it.
func (b *Bot) avoidOwnGrenade(view *client.View, _ *client.Other) (s intent, busy bool) {
	const warningTicks = 3 * sim.TickRate / 2
	if left := b.equipment.fuseUntil - b.tick; left < 0 || left > warningTicks {
		return s, false
	}
	for i := range view.Entities {
		e := &view.Entities[i]
		if e.Kind != sim.Projectile || e.Owner != view.ID {
			continue
		}
		away := view.Local.Feet.Sub(e.Position)
		if p := &b.world.Rules().Projectiles[e.Variant]; p.Damage > 0 && away.Length() < p.BlastM {
			return intent{Controls: b.moveBy(away.Flat().Unit()), heading: b.aiming.yaw, free: true}, true
		}
	}
	return s, false
}
