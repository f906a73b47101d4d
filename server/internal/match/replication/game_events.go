package replication

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/server/internal/match/interest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// maxSharedEvents is how many of a game's events in one tick can go to others than their owner. Each is tried
	// against every client, so this bounds the time that a flood takes.
	maxSharedEvents = 1024
	// predictedM is how near an entity must be for a client to have predicted its events.
	predictedM = 32
)

// tellGameEvent queues one of a game's events for its audience.
func (r *Replicator) tellGameEvent(frame *sim.Frame, e *sim.Event) {
	declared := r.declaration.Event(uint8(e.Kind))
	if declared.Audience == decl.Server {
		return
	}
	event := wire.NewEvent(frame.Tick, e)
	if owner := r.roster.Player(e.Target); owner != nil && !owner.Bot {
		own := event
		// Not even its owner is told of an entity that is the server's alone.
		if r.scene.IsSecret(e.Actor) && !r.scene.IsOpenTo(owner.ID.Slot(), e.Actor) {
			own.Actor = 0
			own.Position = geom.Vec3{}
		}
		r.queueWithin(r.replicas.Of(owner), ownEvents, &own)
	}
	if declared.Audience == decl.Owner {
		return
	}
	r.sharedEvents++
	if r.sharedEvents > maxSharedEvents {
		r.counters.DroppedEvents++
		return
	}
	for slot, c := range r.roster.Slots() {
		if c == nil || c.Bot || c.Stage != roster.Playing || c.ID == e.Target || frame.Player(c.ID) == nil {
			continue
		}
		rep, p := r.replicas.Of(c), &frame.Players[slot]
		allied := p.Team.Allied(e.Team)
		follows := rep.observer.Follows(e.Actor)
		if !isInAudience(declared.Audience, e.Actor == 0, allied, follows) {
			continue
		}
		shown := r.asKnownTo(slot, &rep.observer, event, allied, follows)
		share := sharedEvents
		if declared.Predicted && follows && !e.Actor.IsPlayer() && e.From.Sub(p.Feet).Within(predictedM) {
			share = ownEvents
		}
		r.queueWithin(rep, share, &shown)
	}
}

// isInAudience reports whether a client that does not own an event gets it. follows says that it knows of the source.
func isInAudience(audience decl.Audience, ofMatch, allied, follows bool) bool {
	switch audience {
	case decl.Team:
		return allied
	case decl.Shown:
		return follows || ofMatch
	default:
		return audience == decl.Everyone
	}
}

// asKnownTo returns a game's event without what the client in a slot may not know of its source.
func (r *Replicator) asKnownTo(slot int, observer *interest.Observer, event wire.Event, allied, follows bool) wire.Event {
	switch source := event.Actor; {
	case source.IsPlayer():
		// Everyone knows who is in the match, and markers show where a teammate is.
		if !allied && (!follows || !observer.MayKnowPlace(source, event.Position)) {
			event.Position = geom.Vec3{}
		}
	case !follows && !r.scene.IsOpenTo(slot, source):
		return event.Anonymous()
	case !allied:
		event.Target = 0
		if !follows {
			event.Position = geom.Vec3{}
		}
	}
	return event
}
