// Package bot plays as a person does, from what a client is shown: it seeks the enemy, strafes,
// jumps, follows with its aim, and fires in bursts at what it sees. It also throws, builds, climbs,
// opens doors and drives. It knows nothing that a player would not. Every figure of bandwidth and
// load rests on it being no easier to serve than a person.
package bot

import (
	"cmp"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

// A Bot drives one session. The same seed and the same views give the same play.
type Bot struct {
	random geom.Random
	world  *sim.World
	tick   int
	life   uint8
	// loadoutAt is when to choose another for the lives to come.
	loadoutAt int

	state   *match.State
	defends bool
	// These are as of the last tick.
	alive, firing bool

	hand hand
	mind
}

// A mind is what a bot forgets between lives.
type mind struct {
	eyes    eyes
	legs    legs
	arms    arms
	trigger trigger
	posture posture
	gadget  gadget
	errand  errand
	mission mission
	ride    ride
	// useAt is the earliest that the use key is pressed again, and switchAt that a mover in passing is.
	useAt, switchAt int
}

// New returns a bot.
func New(seed uint64) *Bot { return &Bot{random: geom.Random(seed), defends: seed%3 == 0} }

// Play sets the session's controls if a tick is due. Call it before each Update.
func (b *Bot) Play(now time.Duration, session *client.Session) {
	if !session.TickDue(now) {
		return
	}
	b.chooseLoadout(session)
	b.SetMatch(session.Match())
	// Between its searches a bot has eyes only for its target, and working out everyone else would be
	// most of its cost. But a round may hit anyone.
	only := cmp.Or(b.eyes.target, session.ID())
	if b.firing || b.tick+1 >= b.eyes.searchAt && b.alive {
		only = 0
	}
	view := session.Glance(now, only)
	wasAlive := b.alive
	b.alive = view.Local.Alive()
	if only != 0 && (b.fresh(session.World(), view) || b.alive && !wasAlive) {
		view, only = session.Glance(now, 0), 0
	}
	controls := b.Think(session.World(), view)
	b.firing = controls.Buttons&sim.Fire != 0
	if b.firing && only != 0 {
		session.Glance(now, 0)
	}
	session.SetControls(now, controls)
}

func (b *Bot) fresh(world *sim.World, view *client.View) bool {
	return world != b.world || view.Local.Life != b.life
}

// Think returns the controls for one tick.
func (b *Bot) Think(world *sim.World, view *client.View) client.Controls {
	fresh := b.fresh(world, view)
	b.world = world
	b.tick++
	if fresh {
		b.life = view.Local.Life
		b.mind = mind{}
		b.hand = hand{yaw: view.Local.SpawnYaw}
		b.errand.nextAt, b.gadget.nextAt = b.after(0.2, 2), b.after(1, 4)
	}
	if !view.Local.Alive() {
		b.turn(b.hand.yaw, 0)
		return client.Controls{Yaw: b.hand.yaw, Pitch: b.hand.pitch}
	}

	b.arms.learn(world.Rules(), view.Local.Loadout)
	target := b.look(view)
	b.chooseGun(view, target)
	s := b.move(view, target)
	s.Slot = b.arms.gun
	switch {
	case s.absorbed:
		b.gadget.until = 0
		b.turn(s.heading, 0)
	case b.wield(view, target, &s.Controls):
	case target != nil:
		s.Buttons |= b.shoot(view, target)
	default:
		b.turn(s.heading, 0)
		s.Buttons |= b.reload(view)
	}
	s.Yaw = b.hand.yaw
	s.Pitch = b.hand.pitch
	return s.Controls
}

// A step is what the legs do for one tick.
type step struct {
	client.Controls
	// heading is where to look with nothing to aim at.
	heading geom.Angle
	// absorbed means that the move needs the eyes, so that there is no aiming at anything else.
	absorbed bool
}

func (b *Bot) move(view *client.View, target *client.Other) step {
	if view.Local.Vehicle != 0 {
		return b.sit(view)
	}
	b.ride.vehicle = 0
	if s, busy := b.runErrand(view, target); busy {
		return s
	}
	var s step
	if target != nil {
		s.Controls = b.fight(view, target)
	} else {
		s.heading = b.route(view, b.destination(view))
		s.Controls = b.travel()
	}
	s.Buttons |= b.switchInPassing(view) | b.leaveLadder(view)
	return s
}

// use taps the use key, and then leaves time for the server to have its say.
func (b *Bot) use() sim.Buttons {
	if b.tick < b.useAt {
		return 0
	}
	b.useAt = b.after(0.6, 1)
	return sim.Use
}

func (b *Bot) oneIn(n int) bool { return b.random.Below(n) == 0 }

// after returns the tick that is a random time from now.
func (b *Bot) after(leastS, mostS float32) int {
	return b.tick + int(geom.Round(b.random.Between(leastS, mostS)*sim.TickRate))
}
