package client

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/wire"
	"github.com/salient-net/salient/schema"
)

// An EventKind says what happened.
type EventKind uint8

// The events. Each comes once, however often a tick is replayed.
const (
	// Entered: the session is Playing.
	Entered EventKind = iota + 1
	// Ended: the session is Closed, and Session.Ending says why.
	Ended
	// Spawned: the local player stands at From, and the camera should face Yaw.
	Spawned
	// PlayerJoined and PlayerLeft: Actor, called Name. Those already in the match join first.
	PlayerJoined
	PlayerLeft
	// Shot: Actor fired a round From and To. The local player's come at once, with the Target
	// that the round seems to hit; those of others come from View.
	Shot
	// Hit: the server says that Actor took Damage from Target. One of them is the local player.
	Hit
	// Killed: Target died by the hand of Actor, or of no one if that is zero.
	Killed
)

// An Event is something for the game to show.
type Event struct {
	Kind          EventKind
	Actor, Target sim.ID
	Damage        int
	From, To      geom.Vec3
	Yaw           geom.Angle
	Name          string
}

// Limits of the events that wait for a game that has stopped asking. Ended is always kept.
const (
	maxWaitingShots  = 1 << 10
	maxWaitingEvents = 1 << 15
)

type eventQueue struct{ waiting, taken []Event }

func (q *eventQueue) add(e Event) {
	if n := len(q.waiting); e.Kind == Ended || n < maxWaitingShots || e.Kind != Shot && n < maxWaitingEvents {
		q.waiting = append(q.waiting, e)
	}
}

// Events returns what happened since the last call, valid until the next.
func (s *Session) Events() []Event {
	q := &s.events
	q.waiting, q.taken = q.taken[:0], q.waiting
	return q.taken
}

// A Member is someone in the match, whether or not they are near.
type Member struct {
	ID   sim.ID
	Team sim.Team
	// Name is another user's text: show it as plain text.
	Name string
}

// Member returns who has an id, or had it last.
func (s *Session) Member(id sim.ID) (Member, bool) {
	if slot := id.Slot(); id != 0 && slot < len(s.roster) && s.roster[slot].ID == id {
		return s.roster[slot], true
	}
	return Member{}, false
}

func (s *Session) receiveEvents(m *wire.Events) {
	for _, e := range m.Events {
		event := Event{Actor: e.Actor, Target: e.Target}
		switch e.Kind {
		case schema.EventKindJoined:
			s.roster[e.Actor.Slot()] = Member{e.Actor, sim.Team(e.Amount), e.Name}
			event.Kind, event.Name = PlayerJoined, e.Name
		case schema.EventKindLeft:
			event.Kind, event.Name = PlayerLeft, s.roster[e.Actor.Slot()].Name
		case schema.EventKindHit:
			event.Kind, event.Damage = Hit, int(e.Amount)
			s.confirmHit(e)
		case schema.EventKindKilled:
			event.Kind = Killed
		default:
			s.stats.Malformed++
			continue
		}
		s.events.add(event)
	}
}

// showShot tests a predicted round against the enemies in the last view, as the server will, and
// returns whom it hits.
func (s *Session) showShot(shot sim.Event) (struck sim.ID) {
	local, _ := s.Predicted()
	direction, reach := shot.Direction, shot.DistanceM
	for i := range s.viewer.view.Others {
		if o := &s.viewer.view.Others[i]; o.Alive && o.Team != local.Team {
			if distance, hit := s.world.RayPlayer(shot.From, direction, o.Feet); hit && distance < reach {
				reach, struck = distance, o.ID
			}
		}
	}
	s.stats.Shots++
	if struck != 0 {
		s.stats.HitsSeen++
	}
	s.events.add(Event{Kind: Shot, Actor: shot.Actor, Target: struck, From: shot.From, To: shot.From.AddScaled(direction, reach)})
	return struck
}

func (s *Session) confirmHit(hit wire.Event) {
	if record := s.predictor.record(hit.Tick); record != nil && hit.Actor == s.predictor.id && record.struck == hit.Target {
		record.struck = 0
		s.stats.HitsConfirmed++
	}
}
