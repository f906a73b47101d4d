package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

const (
	// rollShare is how much of the way a grenade flies; it bounces and rolls the rest.
	rollShare = 0.75
	// coverM is how far over a hidden enemy a lob is aimed, to clear what hides them.
	coverM = 2.5
)

// grenadeMark returns where to throw at the nearest enemy, seen or behind cover.
func (b *Bot) grenadeMark(view *client.View, p *rules.Projectile) (mark geom.Vec3, ok bool) {
	enemy := b.eyes.quarry
	rangeM := enemy.Sub(view.Eye).Length()
	inReach := float32(rangeM*b.gravityMps2(p)) < float32(p.SpeedMps*p.SpeedMps)
	if !b.eyes.hasQuarry || rangeM < p.BlastM || !inReach || b.oneIn(3) {
		return mark, false
	}
	mark = view.Local.Feet.Lerp(enemy, rollShare)
	if body := enemy.Raised(feelerHeightM); b.world.Level().Blocked(view.Eye, body) || b.screened(view, view.Eye, body, 0) {
		mark = mark.Raised(coverM)
	}
	// A wall close by would send it back.
	return mark, !b.world.Level().Blocked(view.Eye, view.Eye.Lerp(mark, 0.5))
}
