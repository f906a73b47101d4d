package client

import (
	"github.com/salient-net/salient/core/netcode/events"
)

// An EventKind says what happened.
type EventKind = events.Kind

// The events. Each comes once, however often a tick is rolled back.
const (
	// Entered: the session is Playing.
	Entered = events.Entered
	// Ended: the session is Closed, and Session.Ending says why.
	Ended = events.Ended
	// Spawned: the local player stands at From, and the camera should face Yaw.
	Spawned = events.Spawned
	// Teleported is Spawned for a player who was alive.
	Teleported = events.Teleported
	// PlayerJoined and PlayerLeft: Actor, called Name. Those already in the match join first.
	PlayerJoined = events.PlayerJoined
	PlayerLeft   = events.PlayerLeft
	// Shot: Actor fired a round of a Weapon, whose first bullet goes From and To. For a melee blow, To is From. The
	// local player's come at once, with the Target that a ray seems to hit; those of others come from View.
	Shot = events.Shot
	// Tracer: one bullet or pellet of a Shot, numbered Bullet, goes From and To. One that flies has a Velocity, a
	// DropMps2 and its Seconds until To, but may be stopped sooner.
	Tracer = events.Tracer
	// Impact: a Bullet, or a blow, met a Surface with a Normal at From. Target is a player, with a Zone, an entity, or
	// zero for the level. Passage says whether the bullet goes on. It is what this client saw, and has no verdict.
	Impact = events.Impact
	// Hit: the server says that Actor took Damage from Target, a player or an entity, in a Zone.
	// One of them is the local player. It has a Cause, and may have a Weapon.
	Hit = events.Hit
	// Killed: Actor killed Target. Actor is zero if no player caused the death. Cause, Weapon and Zone are those of the
	// last Hit. If the local player did it with a bullet or a blow, DistanceM is how far that went.
	Killed = events.Killed
	// Launched and Built: the local player threw, fired or built something, at From.
	Launched = events.Launched
	Built    = events.Built
	// Exploded: something of Actor's exploded at From, and reached RadiusM.
	Exploded = events.Exploded
	// Destroyed: Target, an entity at From, lost the last of its health to Actor.
	Destroyed = events.Destroyed
	// DistantGunfire: someone who is not in the view fired a round of a Weapon, very roughly DistanceM away in the
	// direction Yaw. From is the point that those two give.
	DistantGunfire = events.DistantGunfire
	// DistantExplosion is DistantGunfire for an explosion that gave no Exploded. It has a RadiusM, and no Weapon.
	DistantExplosion = events.DistantExplosion
	// KillCamStarted: Session.KillCam shows for some Seconds how Actor killed Target, the local player. KillCamEnded
	// always follows.
	KillCamStarted = events.KillCamStarted
	KillCamEnded   = events.KillCamEnded
	// TriggerEntered and TriggerLeft: the local player, and the map's trigger called Name.
	TriggerEntered = events.TriggerEntered
	TriggerLeft    = events.TriggerLeft
	// PredictedHit: the local player's bullet, From and To, seems to hit Target, a player, in a Zone.
	PredictedHit = events.PredictedHit
	// Confirmed and Cancelled: the server's verdict on the event Of that kind with that Effect.
	Confirmed = events.Confirmed
	Cancelled = events.Cancelled
	// TeamChanged: Actor, called Name, is now in another team.
	TeamChanged = events.TeamChanged
	// MapChanged: the server has gone on to another match, in which everyone has a new id. The session
	// loads its map, and Entered follows.
	MapChanged = events.MapChanged
	// GameEvent: one of the game's own, which Declared describes. Actor is the player or the entity that emitted it, at
	// From, and Target is that player or the entity's owner. All three are zero for the match, and for a source that
	// this client may not know. Those of other players come when the View shows their tick.
	GameEvent = events.GameEvent
	// HookFailed: one of the game's hooks has failed in the prediction, and Name says how. It comes once in a match,
	// and the session goes on.
	HookFailed = events.HookFailed
	// ScriptFailed: one of the server's scripts has failed in the prediction, and Name is FILE:LINE: why. It comes
	// once for each line in a match, and the session goes on.
	ScriptFailed = events.ScriptFailed
)

// An Event is something for the game to show. Its Kind says which fields are set.
//
// Effect numbers an event that is only predicted: the local player's Shot, PredictedHit, Launched, Built and Exploded,
// and a GameEvent of theirs or of a predicted entity.
// Exactly one Confirmed or Cancelled follows for each, which for a GameEvent has its Declared and Number too. Effect is
// zero in events from the server.
type Event = events.Event

// Limits of the events that are kept for a game that has stopped reading them. Tracers are dropped beyond the first.
// Beyond the second, only Ended and one MapChanged are kept.
const (
	maxWaitingShots  = 1 << 10
	maxWaitingEvents = 1 << 15
)

// An eventQueue holds events until the game reads them. It alternates between two slices, so that it does not allocate.
type eventQueue struct {
	waiting, taken []Event
	lastBullet     uint32
}

// nextBullet returns the number of a new Tracer.
func (q *eventQueue) nextBullet() uint32 {
	q.lastBullet++
	return q.lastBullet
}

func (q *eventQueue) add(e Event) {
	isTracer := e.Kind == Shot && e.Effect == 0 || e.Kind == Tracer || e.Kind == Impact || e.Kind == DistantGunfire || e.Kind == DistantExplosion
	n := len(q.waiting)
	vital := e.Kind == Ended || e.Kind == MapChanged && (n == 0 || q.waiting[n-1].Kind != MapChanged)
	if vital || n < maxWaitingShots || !isTracer && n < maxWaitingEvents {
		q.waiting = append(q.waiting, e)
	}
}

// take returns the waiting events, valid until the next call.
func (q *eventQueue) take() []Event {
	q.waiting, q.taken = q.taken[:0], q.waiting
	return q.taken
}
