package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

const (
	// rollShare is how much of the way a grenade flies; it bounces and rolls the rest.
	rollShare = 0.75
	// Cover that hides an enemy's shinM stops a flat throw, and a lob needs skyM overhead.
	shinM = 0.3
	skyM  = 12
)

// grenadeMark returns where to throw at the nearest enemy, and whether to lob it over cover.
func (b *Bot) grenadeMark(view *client.View, p *rules.Projectile) (mark geom.Vec3, lob, ok bool) {
	enemy := b.eyes.quarry
	rangeM := enemy.Sub(view.Eye).Length()
	inReach := float32(rangeM*b.gravityMps2(p)) < float32(p.SpeedMps*p.SpeedMps)
	if !b.eyes.hasQuarry || rangeM < p.BlastM || !inReach || b.oneIn(3) {
		return mark, false, false
	}
	l := b.world.Level()
	if shin := enemy.Raised(shinM); l.Blocked(view.Eye, shin) || b.screened(view, view.Eye, shin, 0) {
		// A roof or a wall close by would send it back.
		return enemy, true, !l.Blocked(view.Eye, view.Eye.Lerp(enemy, 0.3).Raised(skyM))
	}
	return view.Local.Feet.Lerp(enemy, rollShare), false, true
}
