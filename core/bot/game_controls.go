package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// closeQuartersM is how near an enemy must be for a bot to tap more often, as a game's button may be a blow.
const closeQuartersM = 3

// gameControls is a bot's use of a game's own buttons and axes. It does not know what they do, and tries each at
// random.
type gameControls struct {
	buttons [decl.MaxButtons]gameButton
	axes    [decl.MaxAxes]gameAxis
}

// A gameButton is down until one tick, and pressed again at another. Both are zero until the first has been chosen.
type gameButton struct{ until, nextAt int }

// A gameAxis holds a value until a tick.
type gameAxis struct {
	value float32
	until int
}

// useGameControls adds the game's buttons and axes to a tick's controls. For a game with none it takes no random
// number.
func (b *Bot) useGameControls(view *client.View, target *client.Other, c *intent) {
	game := b.world.Declaration()
	if c.exact || c.locksAim {
		return
	}
	isClose := target != nil && target.Feet.Sub(view.Local.Feet).Within(closeQuartersM)
	for i := range game.Buttons {
		state, button := &b.gameControls.buttons[i], sim.Buttons(1)<<(decl.FirstButtonBit+i)
		wasDown := b.tick <= state.until
		if button&(b.aid.ReviveButton|b.aid.BandageButton) != 0 || !b.presses(state, game.Buttons[i].OneShot, isClose) {
			continue
		}
		// A ping is for telling teammates of an enemy, and any other button may be a dash.
		if !wasDown && (game.Buttons[i].Name == "ping" && (target == nil || !b.oneIn(10)) || !b.hasRoomAllRound(view)) {
			state.until = b.tick
			continue
		}
		c.Buttons |= button
	}
	for i := range game.Axes {
		axis := &b.gameControls.axes[i]
		if b.tick >= axis.until {
			axis.until = b.tickAfter(0.3, 2)
			axis.value = [...]float32{0, -1, 1, b.random.Between(-1, 1)}[b.random.Below(4)]
		}
		c.Axes[i] = axis.value
	}
}

// presses reports whether a button is down in this tick. A one-shot button is tapped, and any other is held for a
// while.
func (b *Bot) presses(button *gameButton, oneShot, isClose bool) bool {
	switch {
	case button.nextAt == 0:
		button.nextAt = b.tickAfter(0.5, 4)
	case oneShot && (b.tick >= button.nextAt || isClose && b.tick > button.until && b.oneIn(sim.TickRate/2)):
		button.until = b.tick + 1
		button.nextAt = b.tickAfter(1, 5)
	case b.tick >= button.nextAt:
		button.until = b.tickAfter(0.2, 1.5)
		button.nextAt = b.tickAfter(2, 6)
	}
	return b.tick < button.until
}
