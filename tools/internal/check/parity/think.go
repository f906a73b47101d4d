package parity

import (
	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/sim"
)

func (d *director) think(b *bot.Bot, slot int) sim.Input {
	d.view.Fill(d.world, d.frame, slot)
	return b.Think(d.world, &d.view).Input()
}
