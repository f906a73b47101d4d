package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim/decl"
)

// An EventKind says what happened.
type EventKind uint8

// The events. An Actor of zero is no one, as in a fall.
//
// A game's own events are numbered from decl.FirstEvent. Actor is the player or the entity that emitted one, or zero
// for the match. Target is that player or the entity's owner, Team and From are the actor's, and Words has the
// arguments.
const (
	// Shot: Actor fired a Weapon From the muzzle along Direction, or struck with it. The bullet, or the first of its
	// pellets, stopped after DistanceM, in a Zone of Target if that is not zero. A bullet that flies has no Target yet, and
	// its DistanceM is how far it will go if only the level stops it.
	Shot EventKind = iota + 1
	// Hit: Actor dealt Damage to Target, a player or an entity. It has a Cause, and may have a Weapon and a Zone.
	Hit
	// Killed: Actor killed Target, a player. Cause, Weapon and Zone are those of the last Hit. If that was a bullet or a
	// blow, DistanceM is how far it went.
	Killed
	// Launched: Actor threw or fired a projectile From there along Direction.
	Launched
	// Built: Actor built something at From.
	Built
	// Exploded: a projectile or a vehicle of Actor's exploded at From, with a radius of DistanceM.
	Exploded
	// Destroyed: Target, an entity at From, lost the last of its health to Actor.
	Destroyed
	// TriggerEntered and TriggerLeft: Actor, and the index of the map's Trigger. Dying or leaving
	// the match leaves every trigger.
	TriggerEntered
	TriggerLeft
	// Pellet is Shot for each further pellet of a round.
	Pellet
	// Impact: a bullet of Actor's Weapon met a Surface, or a Zone of a player, at From. Direction is the normal there,
	// Target is zero for the level, and Passage says what became of the bullet. Where a ray stops has no Impact, as its
	// Shot or Pellet tells that.
	Impact
)

// A Passage says what became of a bullet at an Impact.
type Passage uint8

// The passages.
const (
	// Stopped ends the bullet.
	Stopped Passage = iota
	// Entered and Exited are the two sides of something that it penetrated.
	Entered
	Exited
	// Splashed is the surface of water, below which it goes on.
	Splashed
)

// An Event is something that happened during a tick. Events are an output of Advance, not state: simulating a tick
// again, as in a rollback, gives them again.
type Event struct {
	Kind            EventKind
	Zone            Zone
	Damage, Trigger uint16
	Actor, Target   ID
	From, Direction geom.Vec3
	DistanceM       float32
	Cause           Cause
	// Weapon is one more than an index into the rules, or zero.
	Weapon  uint8
	Team    Team
	Surface Surface
	Passage Passage
	Words   [decl.EventWords]uint32
}
