package sim

import "github.com/salient-net/salient/core/geom"

// An EventKind says what happened.
type EventKind uint8

// The events.
const (
	// Shot: Actor fired a round From the muzzle along Direction. It stopped after DistanceM, in
	// Target if that is not zero.
	Shot EventKind = iota + 1
	// Hit: Actor took Damage from Target's health.
	Hit
	// Killed: Target died by the hand of Actor, or of no one if that is zero.
	Killed
)

// An Event is something that happened during a tick. Events are an output of Advance, not state:
// replaying a tick gives them again.
type Event struct {
	Kind            EventKind
	Damage          uint8
	Actor, Target   ID
	From, Direction geom.Vec3
	DistanceM       float32
}
