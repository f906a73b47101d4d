package game

import (
	"sync/atomic"

	"github.com/salient-net/salient/core/game/buildable"
	"github.com/salient-net/salient/core/game/ladder"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// The built-in game declares ladders and buildables just as a studio declares its own mechanics. Every game extends it.

var (
	standard = &Game{declaration: decl.Game{Name: "salient", Kinds: decl.EngineKinds()}, sealed: new(atomic.Bool)}

	// Ladder is the state of a player's climbing, in every game.
	Ladder = PlayerState[ladder.Ladder](standard)
	// Buildable is the kind of the rules' buildables, in every game.
	Buildable = standard.Kind("buildable", Traits{
		Solid: true, Visibility: OnceSeen,
		Variants: func(s *Setup) []Variant { return buildable.Variants(s.Rules) },
	})
)

func init() {
	standard.OnPlayer(BeforeMove, func(p *Player) { Ladder.Of(p).Climb(p) })
	for _, point := range []sim.Point{Teleported, Died} {
		standard.OnPlayer(point, func(p *Player) { Ladder.Of(p).LetGo() })
	}
	standard.OnFire(buildable.IsBuiltBy, func(p *Player, _ sim.Muzzle) bool { return buildable.Build(p, Buildable.Number()) })
}
