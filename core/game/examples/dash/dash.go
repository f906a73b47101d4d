// Package dash throws the player forward at the press of a button, and then needs time to recharge.
package dash

import (
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// Dash is one player's state. Their own HUD reads it as dash.cooldown_ticks.
type Dash struct {
	CooldownTicks uint16
}

// Tuning is [game.dash] in the rules.
type Tuning struct {
	SpeedMps  float32 `range:"0,40"`
	RechargeS float32 `range:"0,60"`
}

// Declare adds the dash to a game.
func Declare(g *game.Game) {
	state := game.PlayerState[Dash](g)
	button := g.Button("dash", game.OneShot, "Q")
	tuning := game.Rules(g, "dash", Tuning{SpeedMps: 16, RechargeS: 2})
	dashed := g.Event("dashed")
	g.OnPlayer(game.BeforeMove, func(p *game.Player) {
		switch dash := state.Of(p); {
		case dash.CooldownTicks > 0:
			dash.CooldownTicks--
		case p.JustPressed(button) && p.Grounded && p.Vehicle == 0:
			p.Velocity = geom.Direction(p.Yaw, 0).Scale(tuning.Of(p).SpeedMps)
			dash.CooldownTicks = sim.TicksIn(tuning.Of(p).RechargeS)
			dashed.Emit(p)
		}
	})
}
