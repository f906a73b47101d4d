package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/sim"
)

// A bot never stays in one spot for long, whether it is stuck, camping or in a duel. It first walks to a place nearby.
// If that does not get it away, it runs and jumps in random directions, each of which it first tries in the simulation.

const (
	// spotM is the radius of one spot.
	spotM = 2
	// A bot leaves a spot after leaveTicks, and struggles after struggleTicks.
	leaveTicks, struggleTicks = 4 * sim.TickRate, 6 * sim.TickRate
	// linkWaitTicks is how long it waits on its route, as for a lift.
	linkWaitTicks = 8 * sim.TickRate
	// elsewhereM is how far it goes.
	elsewhereM = 12
	// A struggle runs for up to maxRunTicks, and must have come to rest restTicks later.
	maxRunTicks, restTicks = sim.TickRate, 2 * sim.TickRate
)

type restlessness struct {
	spot  geom.Vec3
	since int
	// elsewhere is the place to walk to, until chooseAt. isTrapped says that there is no route to it.
	elsewhere geom.Vec3
	chooseAt  int
	isTrapped bool
	struggle  struggle
}

// A struggle is one run along a heading, until a tick, with a button held.
type struggle struct {
	heading geom.Angle
	until   int
	button  sim.Buttons
}

// noteProgress starts a new spot, if the bot has left the last one.
func (b *Bot) noteProgress(view *client.View) {
	r, p := &b.restlessness, &view.Local
	if r.since == 0 || p.Feet.Sub(r.spot).Length() > spotM {
		r.spot = p.Feet
		r.since = b.tick
		r.isTrapped = false
	}
}

// stayedTicks returns how long the bot has been in one spot.
func (b *Bot) stayedTicks() int { return b.tick - b.restlessness.since }

// leaveSpot returns the intent of a bot that has stayed too long, if it has.
func (b *Bot) leaveSpot(view *client.View, target *client.Other) (s intent, leaving bool) {
	r, p := &b.restlessness, &view.Local
	isStruggling := b.tick < r.struggle.until || b.tick < r.struggle.until+restTicks && r.struggle.until > 0 && !p.Grounded && !p.Swimming
	switch {
	case isStruggling:
	case b.stayedTicks() < leaveTicks:
		return s, false
	case b.stayedTicks() < struggleTicks && !r.isTrapped:
		return b.goElsewhere(view, target), true
	default:
		b.endTask()
		b.beginStruggle(p)
	}
	s = intent{heading: r.struggle.heading, exact: true}
	if b.tick < r.struggle.until {
		s.Controls = b.moveAlong(r.struggle.heading)
		s.Buttons = r.struggle.button | b.useNearbyMover(view)
	}
	return s, true
}

func (b *Bot) goElsewhere(view *client.View, target *client.Other) intent {
	r := &b.restlessness
	if b.tick >= r.chooseAt {
		r.elsewhere = b.placeNear(view.Local.Feet, elsewhereM)
		r.chooseAt = b.tickAfter(2, 2.5)
	}
	s := b.goTo(view, target, r.elsewhere)
	r.isTrapped = s.status == nav.NoRoute
	if s.status == nav.Arrived {
		r.chooseAt = 0
	}
	return s
}

// beginStruggle tries one random run, and begins it if it ends safely, and somewhere else. Now and then it takes one that
// leads nowhere, as the trial leaves out doors, other entities and players.
func (b *Bot) beginStruggle(p *sim.Player) {
	const nowhereOdds = 30
	heading := b.random.Angle()
	runTicks := maxRunTicks/6 + b.random.Below(maxRunTicks*5/6)
	button := [...]sim.Buttons{0, sim.Jump, sim.Jump, sim.Crouch}[b.random.Below(4)]
	end, isSafe := b.tryRun(p, sim.Input{Forward: sim.MaxAxis, Yaw: heading, Buttons: button}, runTicks)
	if !isSafe || end.Sub(p.Feet).Length() < spotM/2 && !b.oneIn(nowhereOdds) {
		return
	}
	// The real run is a little off the trial, so it must not end at the very edge.
	for _, aside := range [...]geom.Angle{heading + geom.QuarterTurn/8, heading - geom.QuarterTurn/8} {
		if _, isSafe := b.tryRun(p, sim.Input{Forward: sim.MaxAxis, Yaw: aside, Buttons: button}, runTicks+maxRunTicks/12); !isSafe {
			return
		}
	}
	b.restlessness.struggle = struggle{heading: heading, until: b.tick + runTicks, button: button}
}

// tryRun returns where a player comes to rest after holding an input for some ticks, and whether they get there unhurt.
func (b *Bot) tryRun(p *sim.Player, in sim.Input, runTicks int) (end geom.Vec3, isSafe bool) {
	b.trial = *p
	for tick := range runTicks + restTicks {
		if tick == runTicks {
			in = sim.Input{Yaw: in.Yaw}
		}
		b.world.Move(&b.trial, in)
		if b.trial.Velocity.Y < -b.world.Rules().Movement.SafeFallMps {
			break
		}
		if tick >= runTicks && b.trial.Velocity.Within(0.5) && (b.trial.Grounded || b.trial.Swimming || game.Ladder.Of(&b.trial).Climbing()) {
			return b.trial.Feet, true
		}
	}
	return b.trial.Feet, false
}
