// Package bot plays as a person does, from what a client is shown: it seeks the enemy, strafes,
// jumps, follows with its aim, and fires in bursts at what it sees. It knows nothing that a player
// would not. Every figure of bandwidth and load rests on it being no easier to serve than a person.
package bot

import (
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

// A Bot drives one session. The same seed and the same views give the same play.
type Bot struct {
	random geom.Random
	level  *level.Level
	tick   int
	life   uint8

	eyes    eyes
	hand    hand
	legs    legs
	trigger trigger
}

// New returns a bot.
func New(seed uint64) *Bot { return &Bot{random: geom.Random(seed)} }

// Play sets the session's controls if a tick is due. Call it before each Update.
func (b *Bot) Play(now time.Duration, session *client.Session) {
	if session.TickDue(now) {
		session.SetControls(now, b.Think(session.World(), session.View(now)))
	}
}

// Think returns the controls for one tick.
func (b *Bot) Think(world *sim.World, view *client.View) client.Controls {
	b.level = world.Level()
	b.tick++
	if view.Local.Life != b.life {
		b.life, b.eyes, b.legs = view.Local.Life, eyes{}, legs{}
		b.hand = hand{yaw: view.Local.SpawnYaw}
	}
	if !view.Local.Alive() {
		b.turn(b.hand.yaw, 0)
		return client.Controls{Yaw: b.hand.yaw, Pitch: b.hand.pitch}
	}

	target := b.look(view)
	var controls client.Controls
	if target != nil {
		chest := target.Feet.Raised((view.Eye.Y - view.Local.Feet.Y) * 0.7)
		// People lead a moving target by about the lag of their own hand.
		lead := target.Velocity.Sub(view.Local.Velocity).Flat().Scale(handLagS)
		aimError := b.turn(geom.Aim(chest.Add(lead).Sub(view.Eye)))
		controls = b.fight(view, target)
		controls.Buttons |= b.fire(aimError)
	} else {
		b.turn(b.route(view), 0)
		controls = b.travel(view)
	}
	controls.Yaw, controls.Pitch = b.hand.yaw, b.hand.pitch
	return controls
}

// after returns the tick that is a random time from now.
func (b *Bot) after(leastS, mostS float32) int {
	return b.tick + int(geom.Round(b.random.Between(leastS, mostS)*sim.TickRate))
}
