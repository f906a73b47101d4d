// Package bot is a computer-controlled player. It follows routes to its goal or to the enemy, strafes, jumps, takes
// cover, tracks with its aim and fires in bursts. It also throws, builds, climbs, drives, works a seat's gun and revives
// teammates, and it tries a game's own buttons and axes at random. It knows only its view.
//
// Every measurement of bandwidth and load uses bots, so a bot must be no cheaper to serve than a person.
package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/sim"
)

// A Bot drives one session. The same seed and the same views give the same play.
type Bot struct {
	random  geom.Random
	world   *sim.World
	aid     library.Aid
	ability *ability
	// navigator may be nil.
	navigator *nav.Navigator
	follower  nav.Follower
	tick      int
	life      uint8
	// loadoutAt is the tick at which to choose the loadout for later lives.
	loadoutAt int

	// goals are the mode's, and lot picks one of them.
	goals []match.Goal
	lot   uint64
	// Whether the bot was alive, and was firing, on the last tick.
	alive, firing bool

	// These are scratch space.
	pickups []library.Pickup
	trial   sim.Player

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
	pursuit       pursuit
	restlessness  restlessness
	shelter       shelter
	pickupRun     pickupRun
	firstAid      firstAid
	ride          ride
	gameControls  gameControls
	// routeGoal is where the last route leads, and onLink says that the bot was on one of its links in the last tick.
	routeGoal geom.Vec3
	onLink    bool
	// steeredAt is when the route was last followed.
	steeredAt int
	// useAt is the earliest tick to press the use key again, and switchAt the earliest to switch a mover on the way.
	useAt, switchAt int
}

// New returns a bot of the skill Hard.
func New(seed uint64) *Bot {
	return &Bot{random: geom.Random(seed), lot: seed, ability: &abilities[Hard]}
}

func (b *Bot) isNewLife(world *sim.World, view *client.View) bool {
	return world != b.world || view.Local.Life != b.life
}

// Think returns the controls for one tick. The view's Others may have the bot itself.
func (b *Bot) Think(world *sim.World, view *client.View) client.Controls {
	b.tick++
	if b.isNewLife(world, view) {
		b.beginLife(world, &view.Local)
	}
	switch {
	case !view.Local.Alive():
		b.turn(b.aiming.yaw, 0)
		return client.Controls{Yaw: b.aiming.yaw, Pitch: b.aiming.pitch}
	case b.aid.IsDowned(&view.Local):
		return b.lieDowned()
	}

	if b.inventory.load(world, &view.Local) {
		b.equipment.until = 0
	}
	target := b.updateTarget(view)
	b.findPatient(view)
	b.chooseGun(view, target)
	s := b.move(view, target)
	s.Slot = b.inventory.gun
	yaw := b.aiming.yaw
	switch {
	case view.Local.OnGun():
		if !b.workGun(view, target, &s.Controls) {
			b.turn(s.heading, 0)
		}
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
	switch {
	case s.free:
		b.keepOffEdges(view, &s)
	case view.Local.Vehicle == 0:
		s.turnAxes(b.aiming.yaw - yaw)
	}
	b.useGameControls(view, target, &s)
	b.avoidSliding(view, &s)
	s.Yaw = b.aiming.yaw
	s.Pitch = b.aiming.pitch
	return s.Controls
}

func (b *Bot) beginLife(world *sim.World, p *sim.Player) {
	if world != b.world {
		b.world = world
		b.aid = library.AidOf(world.Declaration())
	}
	b.life = p.Life
	b.lifeState = lifeState{}
	b.aiming = aimState{yaw: p.SpawnYaw}
	b.task.nextAt = b.tickAfter(0.2, 2)
	b.equipment.nextAt = b.tickAfter(1, 4)
	b.firstAid.searchAt = b.tick + sim.TickRate
}

// An intent is the movement that a bot wants for one tick.
type intent struct {
	client.Controls
	// heading is where to look with nothing to aim at.
	heading geom.Angle
	// status says how the route is going, if the move follows one.
	status nav.Status
	// locksAim means that the move needs the bot to face heading, so it cannot aim at anything else.
	locksAim bool
	// An exact move allows nothing to be added to it. A free one is not along a route, and so must be kept off edges. Any
	// other keeps its direction in the world, however the aim turns.
	exact, free bool
	// routeWish, for a free move that weaves about a route, is the way that the route itself leads.
	routeWish geom.Vec3
}

// turnAxes changes the move axes so that they lead the same way after the aim has turned left by an angle.
func (s *intent) turnAxes(angle geom.Angle) {
	sin, cos := angle.SinCos()
	right := float32(s.Right*cos) + float32(s.Forward*sin)
	s.Forward = float32(s.Forward*cos) - float32(s.Right*sin)
	s.Right = right
}

// behaviours are what a bot on foot may be busy with, the most urgent first.
var behaviours = [...]func(b *Bot, view *client.View, target *client.Other) (s intent, busy bool){
	(*Bot).leaveSpot, (*Bot).avoidOwnGrenade, (*Bot).giveAid, (*Bot).takeCover, (*Bot).fetchPickup, (*Bot).runTask,
}

// move returns the intent of the most urgent thing that the bot has to do.
func (b *Bot) move(view *client.View, target *client.Other) intent {
	b.noteProgress(view)
	if view.Local.Vehicle != 0 {
		return b.rideVehicle(view, target)
	}
	b.ride.vehicle = 0
	wasOnLink := b.onLink
	b.onLink = false
	if wasOnLink && b.stayedTicks() < linkWaitTicks { // to stop halfway through a jump, or up a ladder, is to fall
		return b.goTo(view, target, b.routeGoal)
	}
	for _, behave := range behaviours {
		if s, busy := behave(b, view, target); busy {
			return s
		}
	}
	var s intent
	if target == nil || b.pushesObjective(view, target) {
		s = b.travel(view, target)
	} else {
		s = b.fight(view, target)
	}
	if !s.exact && (b.navigator == nil || s.free) {
		s.Buttons |= b.useNearbyMover(view) | b.leaveLadder(view)
	}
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
