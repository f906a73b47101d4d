package replication

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/netcode/events"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/interest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// maxWaitingEvents is the queue length at which a client gets no more of other players' explosions until the next
	// interval. It keeps a barrage from using the snapshots' bandwidth.
	maxWaitingEvents = 16
	// killBatchTicks is for how long kills among other players are batched, which saves their headers.
	killBatchTicks = sim.TickRate / 2
)

// An eventQueue holds one client's events until its next snapshot interval.
type eventQueue struct {
	waiting []wire.Event
	sent    uint16
}

func (q *eventQueue) add(e wire.Event) { q.waiting = append(q.waiting, e) }

// count returns how many events the client has been sent or is about to be. It wraps.
func (q *eventQueue) count() uint16 { return q.sent + uint16(len(q.waiting)) }

// isDue reports whether the queue must be sent now. Recent kills among other players can wait to be batched.
func (q *eventQueue) isDue(own sim.ID, now sim.Tick) bool {
	return slices.ContainsFunc(q.waiting, func(e wire.Event) bool {
		return e.Kind != schema.EventKindKilled || e.Actor == own || e.Target == own || now.Since(e.Tick) >= killBatchTicks
	})
}

// Observe takes the newest frame, and queues each of its tick's events for those who should hear of it. None tells
// a client of a position that it may not know.
func (r *Replicator) Observe(happened []sim.Event) {
	frame := r.history.Newest()
	r.hearGunfire(happened)
	r.scene.Fill(frame)
	if r.tracks != nil {
		r.tracks.Add(frame, happened)
	}
	r.sharedEvents = 0
	for i := range happened {
		e := &happened[i]
		if e.Kind == sim.Hit && r.tracks != nil {
			r.keepWound(e)
		}
		spec := events.BySim(e.Kind)
		if !spec.IsSent() { // clients see it in snapshots, or work it out
			continue
		}
		event := wire.NewEvent(frame.Tick, e)
		switch spec.Audience {
		case events.AsDeclared:
			r.tellGameEvent(frame, e)
		case events.Actor:
			r.tell(e.Actor, event)
		case events.Involved:
			r.tell(e.Actor, event)
			if e.Target != e.Actor {
				r.tell(e.Target, event)
			}
		case events.Witnesses:
			r.tell(e.Actor, event)
			r.witnessed = witnessedEvent{event, r.scene.Blast(e.From, spec.RadiusM(e)), spec.SeenWithTarget, 0}
			if e.Kind == sim.Exploded {
				r.witnessed.explosion = r.sounds.addExplosion(e)
			}
			r.pool.Each(len(frame.Players), clientsPerWorker, r.witnessJob)
		case events.Everyone:
			r.broadcast(event)
			r.addKillDistance(e)
		}
	}
}

// hearGunfire begins a tick for the distant sounds, and gives them and the scene the rounds that were fired in it.
func (r *Replicator) hearGunfire(happened []sim.Event) {
	r.sounds.beginTick()
	for i := range happened {
		if e := &happened[i]; isLoud(e, r.rules) {
			r.sounds.addGunfire(e)
			if e.Kind == sim.Launched && r.rules.Interest.LaunchNoise {
				r.scene.HearLaunch(e.Actor.Slot())
			}
		}
	}
}

// addKillDistance adds the distance to the killer's own copy of a kill that has just been broadcast, if they did it
// with a bullet or a blow. To anyone else it would say where the killer is, and after a blast where the victim was
// hiding.
func (r *Replicator) addKillDistance(e *sim.Event) {
	if e.Kind != sim.Killed || e.Cause != sim.ByBullet && e.Cause != sim.ByMelee {
		return
	}
	c := r.roster.Player(e.Actor)
	if c == nil || !c.IsConnected() || !c.HasSeat() {
		return
	}
	distance := wire.KillDistances.Index(e.DistanceM)
	waiting := r.replicas.Of(c).events.waiting
	waiting[len(waiting)-1].Amount = uint16(min(distance, math.MaxUint16))
}

// tell queues one of the engine's events for a player who took part in it.
func (r *Replicator) tell(id sim.ID, event wire.Event) {
	c := r.roster.Player(id)
	if c == nil || c.Bot {
		return
	}
	switch rep := r.replicas.Of(c); {
	case r.isHiddenFrom(c, event.Target):
	case event.Cause == sim.ByBullet || event.Cause == sim.ByMelee:
		rep.events.add(event)
	default:
		r.queueWithin(rep, engineEvents, &event)
	}
}

// isHiddenFrom reports whether an id is that of a secret entity which a player does not know of. A stray bullet or a
// grenade that harms a mine must not give it away.
func (r *Replicator) isHiddenFrom(c *roster.Client, id sim.ID) bool {
	return r.scene.IsSecret(id) && !r.replicas.Of(c).observer.Knows(id) && !r.scene.IsOpenTo(c.ID.Slot(), id)
}

func (r *Replicator) broadcast(event wire.Event) {
	for _, c := range r.roster.Connected() {
		if c.HasSeat() {
			r.replicas.Of(c).events.add(event)
		}
	}
}

// A witnessedEvent is an event that is sent to whoever could see or hear it.
type witnessedEvent struct {
	event wire.Event
	blast interest.Blast
	// seenWithTarget makes a witness of each client that knows of the event's target.
	seenWithTarget bool
	// explosion is the event's bit among the distant sounds, or zero.
	explosion uint32
}

// tellIfWitness runs on any worker. A witness learns who caused the event only if they know of that player already.
func (r *Replicator) tellIfWitness(_, slot int) {
	c, event := r.roster.Slots()[slot], r.witnessed.event
	if c == nil || c.Bot || c.ID == event.Actor {
		return
	}
	rep := r.replicas.Of(c)
	if len(rep.events.waiting) >= maxWaitingEvents || r.isHiddenFrom(c, event.Target) {
		return
	}
	if r.witnessed.seenWithTarget && rep.observer.Knows(event.Target) || r.scene.Notices(slot, &r.witnessed.blast) {
		if !rep.observer.Knows(event.Actor) {
			event.Actor = 0
		}
		if rep.admit(engineEvents, &event) {
			rep.listener.witness(&r.sounds, r.witnessed.explosion)
		}
	}
}

// AnnounceTeam tells everyone that a player has entered, or has changed teams.
func (r *Replicator) AnnounceTeam(c *roster.Client) {
	r.broadcast(joinedEvent(c, r.history.Newest().Tick))
}

func joinedEvent(c *roster.Client, tick sim.Tick) wire.Event {
	return wire.Event{Kind: schema.EventKindJoined, Tick: tick, Actor: c.ID, Amount: uint16(c.Team), Name: c.Name, Cosmetics: c.Cosmetics}
}

// AnnounceLeft tells everyone that a player has left.
func (r *Replicator) AnnounceLeft(c *roster.Client) {
	r.broadcast(wire.Event{Kind: schema.EventKindLeft, Tick: r.history.Newest().Tick, Actor: c.ID})
}

// SendRoster tells a client that has just been given its seat who is in the match, and their scores.
func (r *Replicator) SendRoster(to *roster.Client) {
	rep := r.replicas.Of(to)
	for slot, c := range r.roster.Slots() {
		if c == nil {
			continue
		}
		rep.events.add(joinedEvent(c, r.history.Newest().Tick))
		if c.Score != (scoring.Score{}) {
			rep.scores.add(slot)
		}
	}
	r.flushEventsTo(to, &rep.events)
	r.sendScores(to, rep)
}

// SendEvents sends a client the events and the scores that are due, once in each of its snapshot intervals. They may
// overdraw its budget.
func (r *Replicator) SendEvents(c *roster.Client) {
	rep := r.replicas.Of(c)
	rep.usage.release(c.Budget.IntervalBytes())
	if rep.events.isDue(c.ID, r.history.Newest().Tick) {
		r.flushEventsTo(c, &rep.events)
	}
	r.sendScores(c, rep)
}

// FlushEvents sends all the events that wait for anyone. It is for the end of a match.
func (r *Replicator) FlushEvents() {
	for _, c := range r.roster.Connected() {
		r.flushEventsTo(c, &r.replicas.Of(c).events)
	}
}

func (r *Replicator) flushEventsTo(c *roster.Client, q *eventQueue) {
	for batch := range slices.Chunk(q.waiting, wire.MaxEvents) {
		r.eventsMessage.Events = batch
		c.Send(&r.eventsMessage)
	}
	q.sent = q.count()
	q.waiting = slices.Grow(q.waiting[:0], wire.MaxEvents)
}
