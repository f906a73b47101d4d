// Package melee is a blow with the butt of the weapon. It lands a moment after the button is pressed, on whoever the
// attacker then sees in front of them.
package melee

import (
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// Melee is one player's state.
type Melee struct {
	// SwingTicks counts down through a swing.
	SwingTicks uint16
	// Swinging is for other players' animation.
	Swinging bool `net:"shown"`
}

// Tuning is [game.melee] in the rules.
type Tuning struct {
	Damage       int     `range:"0,1000"`
	ReachM       float32 `range:"0.5,5"`
	WidthM       float32 `range:"0,0.5"`
	KnockbackMps float32 `range:"0,20"`
	WindUpS      float32 `range:"0.02,2"`
	RecoveryS    float32 `range:"0.02,5"`
}

// Struck is the arguments of the event melee_struck.
type Struck struct {
	Point  geom.Vec3
	Target sim.ID
}

// Declare adds the blow to a game.
func Declare(g *game.Game) {
	state := game.PlayerState[Melee](g)
	button := g.Button("melee", game.OneShot, "V")
	tuning := game.Rules(g, "melee", Tuning{Damage: 55, ReachM: 1.8, WidthM: 0.4, KnockbackMps: 3, WindUpS: 0.15, RecoveryS: 0.5})
	struck := game.EventOf[Struck](g, "melee_struck")

	// strike is lag compensated, as every query of a player's hook is.
	strike := func(p *game.Player, t *Tuning) {
		hit, found := p.Sweep(p.Eye(), p.AimDirection(), t.ReachM, t.WidthM/2, sim.Targets)
		if !found {
			return
		}
		if hit.Target != 0 {
			p.Damage(hit.Target, t.Damage, hit.Zone)
			p.Push(hit.Target, p.AimDirection().Flat().Scale(t.KnockbackMps))
		}
		struck.Emit(p, Struck{hit.Point, hit.Target})
	}

	g.OnPlayer(game.AfterMove, func(p *game.Player) {
		melee, t := state.Of(p), tuning.Of(p)
		switch {
		case melee.SwingTicks > 0:
			melee.SwingTicks--
			if melee.SwingTicks == sim.TicksIn(t.RecoveryS) {
				strike(p, t)
			}
		case p.JustPressed(button) && !p.WeaponBlocked && p.Vehicle == 0:
			melee.SwingTicks = sim.TicksIn(t.WindUpS) + sim.TicksIn(t.RecoveryS)
		}
		melee.Swinging = melee.SwingTicks > 0
		p.WeaponBlocked = p.WeaponBlocked || melee.Swinging
	})
}
