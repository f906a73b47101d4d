// Package mine lets a player lay mines. The enemy is not told of one until a player of theirs has seen it, and never
// whether it is armed.
package mine

import (
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// Mines is one player's state.
type Mines struct {
	// Laid counts those of this life.
	Laid uint8
}

// Mine is one mine's state.
type Mine struct {
	ArmingTicks uint16 `net:"server"`
	Armed       bool   `net:"team"`
}

// Tuning is [game.mine] in the rules.
type Tuning struct {
	Carried  int     `range:"0,16"`
	ArmingS  float32 `range:"0,30"`
	TriggerM float32 `range:"0.1,10"`
	BlastM   float32 `range:"0.5,20"`
	Damage   int     `range:"0,1000"`
}

// Declare adds mines to a game.
func Declare(g *game.Game) {
	kind := g.Kind("mine", game.Traits{
		Visibility: game.OnceSeen,
		Variant:    game.Variant{SizeM: geom.V(0.3, 0.1, 0.3), Health: 10, LifetimeS: 180},
	})
	carried := game.PlayerState[Mines](g)
	state := game.EntityState[Mine](g, kind)
	button := g.Button("lay_mine", game.OneShot, "X")
	tuning := game.Rules(g, "mine", Tuning{Carried: 2, ArmingS: 2, TriggerM: 1, BlastM: 5, Damage: 180})
	laid := g.Event("mine_laid", game.ToOwner)

	g.OnPlayer(game.AfterMove, func(p *game.Player) {
		mines, t := carried.Of(p), tuning.Of(p)
		if p.JustPressed(button) && p.Grounded && p.Vehicle == 0 && p.Carrier == 0 && int(mines.Laid) < t.Carried {
			mines.Laid++
			state.Of(kind.Spawn(p, p.Feet, p.Yaw)).ArmingTicks = sim.TicksIn(t.ArmingS)
			laid.Emit(p)
		}
	})

	explode := func(e *game.Entity) {
		t := tuning.Of(e)
		e.Explode(e.Position.Raised(0.2), sim.Blast{RadiusM: t.BlastM, Damage: t.Damage, StructureDamage: t.Damage})
		e.Remove(e.ID)
	}
	g.OnEntity(kind, game.Died, explode)
	g.OnEntity(kind, game.BeforeMove, func(e *game.Entity) {
		mine := state.Of(e)
		mine.Armed = mine.ArmingTicks == 0
		if !mine.Armed {
			mine.ArmingTicks--
			return
		}
		for _, enemy := range e.Near(e.Position, tuning.Of(e).TriggerM, sim.Enemies) {
			if !e.Blocked(e.Position, enemy.Middle) {
				explode(e)
				return
			}
		}
	})
}
