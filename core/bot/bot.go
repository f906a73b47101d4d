// Package bot is a computer-controlled player. It seeks the enemy, strafes, jumps, tracks with its aim and fires in
// bursts. It also throws, builds, climbs, opens doors and drives, and it tries a game's own buttons and axes at random.
// It knows only what a client is shown.
//
// Every measurement of bandwidth and load uses bots, so a bot must be no cheaper to serve than a person.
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
	// loadoutAt is the tick at which to choose the loadout for later lives.
	loadoutAt int

	// goals are the mode's, and lot picks one of them.
	goals []match.Goal
	lot   uint64
	// Whether the bot was alive, and was firing, on the last tick.
	alive, firing bool

	aiming aimState
	lifeState
}

// A lifeState is the state that is reset at each spawn.
type lifeState struct {
	perception    perception
	locomotion    locomotion
	inventory     inventory
	trigger       trigger
	stanceChoice  stanceChoice
	equipment     equipmentUse
	task          task
	objectiveGoal objectiveGoal
	ride          ride
	gameControls  gameControls
	// useAt is the earliest tick to press the use key again, and switchAt the earliest to switch a mover on the way.
	useAt, switchAt int
}

// New returns a bot.
func New(seed uint64) *Bot { return &Bot{random: geom.Random(seed), lot: seed} }

// Play sets the session's controls if a tick is due. Call it before each Update.
func (b *Bot) Play(now time.Duration, session *client.Session) {
	if !session.TickDue(now) {
		return
	}
	b.chooseLoadout(session)
	b.SetGoals(session.Goals())
	// Between searches for a target, a bot asks the session to interpolate only its current one, as interpolating
	// everyone would be most of its cost. It needs everyone when it fires, as a bullet may hit anyone.
	only := cmp.Or(b.perception.target, session.ID())
	if b.firing || b.tick+1 >= b.perception.searchAt && b.alive {
		only = 0
	}
	view := session.Glance(now, only)
	wasAlive := b.alive
	b.alive = view.Local.Alive()
	if only != 0 && (b.isNewLife(session.World(), view) || b.alive && !wasAlive) {
		view, only = session.Glance(now, 0), 0
	}
	controls := b.Think(session.World(), view)
	b.firing = controls.Buttons&sim.Fire != 0
	if b.firing && only != 0 {
		session.Glance(now, 0)
	}
	session.SetControls(now, controls)
}

func (b *Bot) isNewLife(world *sim.World, view *client.View) bool {
	return world != b.world || view.Local.Life != b.life
}

// Think returns the controls for one tick.
func (b *Bot) Think(world *sim.World, view *client.View) client.Controls {
	newLife := b.isNewLife(world, view)
	b.world = world
	b.tick++
	if newLife {
		b.life = view.Local.Life
		b.lifeState = lifeState{}
		b.aiming = aimState{yaw: view.Local.SpawnYaw}
		b.task.nextAt, b.equipment.nextAt = b.tickAfter(0.2, 2), b.tickAfter(1, 4)
	}
	if !view.Local.Alive() {
		b.turn(b.aiming.yaw, 0)
		return client.Controls{Yaw: b.aiming.yaw, Pitch: b.aiming.pitch}
	}

	if b.inventory.load(world, &view.Local) {
		b.equipment.until = 0
	}
	target := b.updateTarget(view)
	b.chooseGun(view, target)
	s := b.move(view, target)
	s.Slot = b.inventory.gun
	switch {
	case s.locksAim:
		b.equipment.until = 0
		b.turn(s.heading, 0)
	case b.useEquipment(view, target, &s.Controls):
	case target != nil:
		s.Buttons |= b.shoot(view, target)
	default:
		b.turn(s.heading, 0)
		s.Buttons |= b.reload(view)
	}
	b.useGameControls(view, target, &s.Controls)
	s.Yaw = b.aiming.yaw
	s.Pitch = b.aiming.pitch
	return s.Controls
}

// An intent is the movement that a bot wants for one tick.
type intent struct {
	client.Controls
	// heading is where to look with nothing to aim at.
	heading geom.Angle
	// locksAim means that the move needs the bot to face heading, so it cannot aim at anything else.
	locksAim bool
}

func (b *Bot) move(view *client.View, target *client.Other) intent {
	if view.Local.Vehicle != 0 {
		return b.rideVehicle(view)
	}
	b.ride.vehicle = 0
	if s, busy := b.runTask(view, target); busy {
		return s
	}
	var s intent
	if target != nil {
		s.Controls = b.fight(view, target)
	} else {
		s.heading = b.route(view, b.destination(view))
		s.Controls = b.travel()
	}
	s.Buttons |= b.useNearbyMover(view) | b.leaveLadder(view)
	return s
}

// use taps the use key, and then waits long enough for the server's answer to arrive.
func (b *Bot) use() sim.Buttons {
	if b.tick < b.useAt {
		return 0
	}
	b.useAt = b.tickAfter(0.6, 1)
	return sim.Use
}

func (b *Bot) oneIn(n int) bool { return b.random.Below(n) == 0 }

// tickAfter returns the tick that is a random time from now.
func (b *Bot) tickAfter(leastS, mostS float32) int {
	return b.tick + int(geom.Round(b.random.Between(leastS, mostS)*sim.TickRate))
}
