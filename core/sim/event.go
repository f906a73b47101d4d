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
	// Shot: Actor fired a bullet From the muzzle along Direction. It stopped after DistanceM, in
	// Target if that is not zero.
	Shot EventKind = iota + 1
	// Hit: Actor dealt Damage to Target, a player or an entity. It has a Cause, and may have a Weapon and a Zone.
	Hit
	// Killed: Actor killed Target, a player. Cause, Weapon and Zone are those of the last Hit.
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
	Weapon uint8
	Team   Team
	Words  [decl.EventWords]uint32
}
