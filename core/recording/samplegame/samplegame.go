// Package samplegame is the game with which Salient tests its own replays and parity. It has the examples, and one of
// each thing that a game can declare and they do not.
//
// Its API is not stable: only other parts of Salient should import it.
package samplegame

import (
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// Glider is one player's state, with a field for each audience.
type Glider struct {
	DistanceM float64 `net:"server,kept"`
	Bank      float32 `net:"shown" range:"-1,1" precision:"0.01"`
	OpenTicks uint16
	Visits    uint16 `net:"team"`
}

// Tally is the state of the match.
type Tally struct {
	Damage   int32  `net:"shown"`
	LastHurt sim.ID `net:"server"`
}

// Drone is the state of an entity that flies in a circle.
type Drone struct {
	Heading geom.Angle `net:"shown"`
	Laps    uint16     `net:"team"`
}

// Flash is the arguments of the event of a flare.
type Flash struct {
	HeightM float32
	Resting bool
}

// Game extends examples.Game.
var Game = examples.Game.Extend("sample")

// What the game declares.
var (
	GliderState = game.PlayerState[Glider](Game)
	TallyState  = game.MatchState[Tally](Game)

	GlideButton = Game.Button("glide", game.Held)
	BankAxis    = Game.Axis("bank", "", "")

	// Only its team knows of a drone, and so of the event Lapped.
	DroneKind = Game.Kind("drone", game.Traits{
		Motion: game.Kinematic, Visibility: game.TeamOnly,
		Variant: game.Variant{SizeM: geom.V(0.6, 0.3, 0.6), Health: 30, LifetimeS: 8},
	})
	DroneState = game.EntityState[Drone](Game, DroneKind)
	FlareKind  = Game.Kind("flare", game.Traits{Motion: game.Ballistic, Variants: flareVariants})

	Lapped  = Game.Event("lapped")
	Flashed = game.EventOf[Flash](Game, "flashed", game.ToEveryone)
	Visited = Game.Event("visited", game.ToServer)
)

func flareVariants(*game.Setup) []game.Variant {
	return []game.Variant{
		{Name: "red", SizeM: geom.V(0.1, 0.1, 0.3), LifetimeS: 3, Bounce: 0.4, Slide: 0.7},
		{Name: "green", SizeM: geom.V(0.2, 0.2, 0.2), LifetimeS: 5, Bounce: 0.7, Slide: 0.9},
	}
}

func init() {
	Game.OnPlayer(game.BeforeMove, glide)
	Game.OnEntity(DroneKind, game.BeforeMove, circle)
	Game.OnEntity(FlareKind, game.BeforeMove, flash)
	Game.OnTrigger(visit)
	Game.OnDamage(count)
}

func glide(p *game.Player) {
	const gravityFactor, bankMps = 0.3, 0.1
	glider := GliderState.Of(p)
	if !p.Pressed(GlideButton) {
		glider.OpenTicks = 0
		glider.Bank = 0
		return
	}
	glider.OpenTicks++
	glider.Bank = BankAxis.Of(p)
	glider.DistanceM += float64(float32(p.Velocity.Length() * sim.TickSeconds))
	p.Move.GravityFactor *= gravityFactor
	p.Velocity = p.Velocity.AddScaled(geom.Direction(p.Yaw+geom.QuarterTurn, 0), float32(glider.Bank*bankMps))
}

func circle(e *game.Entity) {
	const speedMps, turn = 4, geom.QuarterTurn / 16
	drone := DroneState.Of(e)
	drone.Heading += turn
	e.Velocity = geom.Direction(drone.Heading, 0).Scale(speedMps)
	if drone.Heading < turn {
		drone.Laps++
		Lapped.Emit(e)
	}
}

func flash(e *game.Entity) {
	if e.Timer%sim.TickRate == 0 {
		Flashed.Emit(e, Flash{e.Position.Y, e.Resting})
	}
}

func visit(p *game.Player, contact sim.TriggerContact) {
	if contact.Entered {
		GliderState.Of(p).Visits++
		Visited.Emit(p)
	}
}

func count(s *game.Step, d *game.Damage) {
	tally := TallyState.Of(s)
	tally.Damage += int32(d.Amount)
	tally.LastHurt = d.Target
}
