package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/sim"
)

// coverRangeM is how far a bot runs for cover.
const coverRangeM = 8

// A shelter is one stay in cover.
type shelter struct {
	nav.Cover
	until, nextAt int
}

// takeCover returns the intent of a bot that is in cover or on its way there. It looks for cover when it must reload
// in a fight, or has just been hit and is badly hurt.
func (b *Bot) takeCover(view *client.View, target *client.Other) (s intent, busy bool) {
	c, p := &b.shelter, &view.Local
	hurt := b.wasJustHurt() && 2*int(p.Health) < b.world.Rules().Body.Health
	if b.navigator != nil && target != nil && b.tick >= c.nextAt && (p.ReloadTicks > 0 || hurt) && !b.mustTouchGoal() {
		var found bool
		c.nextAt = b.tickAfter(4, 7)
		c.Cover, found = b.navigator.Cover(p.Feet, b.world.FigureEye(target.Figure), coverRangeM)
		if found {
			c.until = b.tickAfter(2.5, 3.5)
		}
	}
	if b.tick >= c.until {
		return s, false
	}
	s = b.goTo(view, target, c.Feet)
	if s.status == nav.Arrived {
		s.Buttons |= sim.Crouch
	}
	return s, true
}
