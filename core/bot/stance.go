package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/sim"
)

// minProneRangeM is the shortest range at which a bot goes prone, as that makes it slow.
const minProneRangeM = 20

type stanceChoice struct {
	buttons sim.Buttons
	until   int
}

// stance returns the button of the stance or the lean to fight in, or none for standing upright.
func (b *Bot) stance(view *client.View, target *client.Other) sim.Buttons {
	p := &b.stanceChoice
	if b.tick >= p.until {
		p.buttons, p.until = 0, b.tickAfter(1.5, 4)
		switch {
		case b.oneIn(5):
			p.buttons = sim.Crouch
		case b.oneIn(8) && target.Feet.Sub(view.Local.Feet).Length() > minProneRangeM:
			p.buttons = sim.Prone
		case b.world.Rules().Body.LeanM > 0 && b.oneIn(6):
			p.buttons = sim.LeanLeft << b.random.Below(2)
		}
	}
	return p.buttons
}
