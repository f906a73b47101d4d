package client

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// An EventKind says what happened.
type EventKind uint8

// The events. Each comes once, however often a tick is rolled back.
const (
	// Entered: the session is Playing.
	Entered EventKind = iota + 1
	// Ended: the session is Closed, and Session.Ending says why.
	Ended
	// Spawned: the local player stands at From, and the camera should face Yaw.
	Spawned
	// Teleported is Spawned for a player who was alive.
	Teleported
	// PlayerJoined and PlayerLeft: Actor, called Name. Those already in the match join first.
	PlayerJoined
	PlayerLeft
	// Shot: Actor fired a bullet From and To. The local player's come at once, with the Target
	// that the bullet seems to hit; those of others come from View.
	Shot
	// Hit: the server says that Actor took Damage from Target, a player or an entity, in a Zone.
	// One of them is the local player.
	Hit
	// Killed: Target died by the hand of Actor, or of no one if that is zero.
	Killed
	// Launched and Built: the local player threw, fired or put down something, at From.
	Launched
	Built
	// Exploded: something of Actor's exploded at From, and reached RadiusM.
	Exploded
	// Destroyed: Target, an entity at From, lost the last of its health to Actor.
	Destroyed
	// TriggerEntered and TriggerLeft: the local player, and the map's trigger called Name.
	TriggerEntered
	TriggerLeft
	// PredictedHit: the local player's bullet, From and To, seems to hit Target, a player, in a Zone.
	PredictedHit
	// Confirmed and Cancelled: the server's verdict on the event Of that kind with that Effect.
	Confirmed
	Cancelled
	// TeamChanged: Actor, called Name, is now in the other team.
	TeamChanged
	// MapChanged: the server has gone on to another match, in which everyone has a new id. The session
	// loads its map, and Entered follows.
	MapChanged
)

// An Event is something for the game to show.
type Event struct {
	Kind          EventKind
	Actor, Target sim.ID
	Damage        int
	Zone          sim.Zone
	RadiusM       float32
	From, To      geom.Vec3
	Yaw           geom.Angle
	Name          string
	// Effect numbers an event that is only predicted: the local player's Shot, PredictedHit, Launched,
	// Built and Exploded. Exactly one verdict follows for each. It is zero in what the server has decided.
	Effect uint32
	Of     EventKind
}

// eventOf returns what the game is told of an event from the server, and false for a kind that is not known.
func eventOf(e wire.Event) (Event, bool) {
	event := Event{Actor: e.Actor, Target: e.Target, From: e.Place, Zone: e.Zone}
	switch e.Kind {
	case schema.EventKindJoined:
		event.Kind = PlayerJoined
		event.Name = e.Name
	case schema.EventKindLeft:
		event.Kind = PlayerLeft
	case schema.EventKindHit:
		event.Kind = Hit
		event.Damage = int(e.Amount)
	case schema.EventKindKilled:
		event.Kind = Killed
	case schema.EventKindDestroyed:
		event.Kind = Destroyed
	case schema.EventKindExploded:
		event.Kind = Exploded
		event.RadiusM = geom.Centimetres.Value(int32(e.Amount))
	case schema.EventKindLaunched:
		event.Kind = Launched
	case schema.EventKindBuilt:
		event.Kind = Built
	default:
		return Event{}, false
	}
	return event, true
}

// Limits of the events that are kept for a game that has stopped reading them. Tracers are dropped beyond the first.
// Beyond the second, only Ended and one MapChanged are kept.
const (
	maxWaitingShots  = 1 << 10
	maxWaitingEvents = 1 << 15
)

// An eventQueue holds events until the game reads them. Its two slices take turns, so that it does not allocate.
type eventQueue struct{ waiting, taken []Event }

func (q *eventQueue) add(e Event) {
	isTracer := e.Kind == Shot && e.Effect == 0
	n := len(q.waiting)
	vital := e.Kind == Ended || e.Kind == MapChanged && (n == 0 || q.waiting[n-1].Kind != MapChanged)
	if vital || n < maxWaitingShots || !isTracer && n < maxWaitingEvents {
		q.waiting = append(q.waiting, e)
	}
}

// addSpawn adds Spawned or Teleported for the local player, unless they are dead.
func (q *eventQueue) addSpawn(id sim.ID, p *sim.Player, wasAlive bool) {
	event := Event{Kind: Spawned, Actor: id, From: p.Feet, Yaw: p.SpawnYaw}
	if wasAlive {
		event.Kind = Teleported
	}
	if p.Alive() {
		q.add(event)
	}
}

// take returns the waiting events, valid until the next call.
func (q *eventQueue) take() []Event {
	q.waiting, q.taken = q.taken[:0], q.waiting
	return q.taken
}
