package interest

import (
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/snapshot"
)

const (
	// SlackM is how far beyond its range something stays relevant, which keeps it from flickering.
	SlackM = 16
	// HoldTicks is how long a player does, after leaving the view or going behind a wall.
	HoldTicks = 27
	// nearM is where something gains priority half as fast as at arm's length.
	nearM = 30
	// Beyond fullPaceM a teammate sits out every other snapshot, and one more for each paceStepM, but
	// is in one of every slowestPace. One who is out of view sits out more.
	fullPaceM   = 52
	paceStepM   = 40
	slowestPace = 4
	// touchM is where someone counts as in view whichever way a player faces, as they may soon push.
	touchM = 5
	// markerRounds is how many snapshots it takes to mark every teammate once.
	markerRounds = 15
)

// An Observer remembers what was relevant to one client. The zero value is ready.
type Observer struct {
	// seenAt is when each player last earned a place, and known who has one now.
	seenAt [sim.MaxPlayers]int64
	known  [sim.MaxPlayers]bool
	// nextMarker is the slot at which the round of markers goes on, and markersOwed what the last
	// snapshot left of its share, in rounds.
	nextMarker, markersOwed int
	things
}

func weight(distanceM float32) float32 { return nearM / (nearM + distanceM) }

// Update sets interest to what a client may know of.
func (o *Observer) Update(interest *snapshot.Interest, s *Scene, g Gaze) {
	s.subjects[g.Slot].lagTicks = g.LagTicks
	f := s.field(g)
	interest.Players = interest.Players[:0]
	unmarked := 0
	for slot := range s.frame.Players {
		p := &s.subjects[slot]
		if slot == g.Slot || !p.body.Present() {
			o.known[slot] = false
			continue
		}
		distance, inView, earned := o.earns(s, &f, g.Slot, slot)
		if earned {
			o.seenAt[slot] = s.now
		}
		// The hold must not follow anyone to where they spawn.
		if o.known[slot] = s.now-o.seenAt[slot] < HoldTicks && o.seenAt[slot] >= p.appearedAt; o.known[slot] {
			pace := s.pace(g.Slot, slot, distance, inView && earned)
			interest.Players = append(interest.Players, snapshot.Relevant{
				Index: slot, Weight: weight(distance), Idle: (o.round+slot/2)%pace != 0, Coarse: pace > 1 && distance > fullPaceM,
			})
		} else if p.body.Team == s.subjects[g.Slot].body.Team {
			unmarked++
		}
	}
	o.chooseMarkers(interest, s, g.Slot, unmarked)
	o.chooseEntities(interest, s, &f, g.Slot)
}

// earns reports whether one player can hear another, or could see them soon.
func (o *Observer) earns(s *Scene, f *field, own, slot int) (distanceM float32, inView, earned bool) {
	p, r, slack := &s.subjects[slot], s.rules, float32(0)
	if o.known[slot] {
		slack = SlackM
	}
	distance, inRange, inView := f.locate(p.body.Feet, slack)
	noisy := s.now < p.noisyUntil
	if distance <= r.FootstepsM || noisy && distance <= r.NoiseM {
		return distance, inView || distance <= touchM, true
	}
	return distance, inView, inRange && (inView || noisy || distance <= r.AllRoundM) && s.inSight(own, slot, distance)
}

// pace returns in one of how many snapshots a player must be. Whoever can be shot is in all, as a
// shot is rebuilt from two; and whoever rides must keep step with the vehicle.
func (s *Scene) pace(own, slot int, distanceM float32, inView bool) int {
	switch p := &s.subjects[slot].body; {
	case p.Vehicle != 0 || s.world.Hostile(s.subjects[own].body.Team, p.Team):
		return 1
	case distanceM > fullPaceM && inView:
		return min(2+int((distanceM-fullPaceM)/paceStepM), slowestPace)
	case distanceM > fullPaceM:
		return slowestPace
	case !inView: // a turn of the head could show them at once
		return 2
	}
	return 1
}

func (o *Observer) chooseMarkers(interest *snapshot.Interest, s *Scene, own, unmarked int) {
	o.markersOwed += unmarked
	due := min(o.markersOwed/markerRounds, unmarked, snapshot.MaxMarkers)
	o.markersOwed %= markerRounds
	players := s.frame.Players
	for interest.Markers = interest.Markers[:0]; len(interest.Markers) < due; o.nextMarker++ {
		if o.nextMarker %= len(players); o.nextMarker != own && !o.known[o.nextMarker] && players[o.nextMarker].Team == players[own].Team {
			interest.Markers = append(interest.Markers, o.nextMarker)
		}
	}
}

// Knows reports whether a player or an entity was relevant at the last Update.
func (o *Observer) Knows(id sim.ID) bool {
	if id.IsPlayer() {
		return id != 0 && id.Slot() < len(o.known) && o.known[id.Slot()]
	}
	return o.listed.has(id.Slot()) && o.generations[id.Slot()-sim.FirstEntitySlot] == id.Generation()
}
