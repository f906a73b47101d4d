package interest

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/snapshot"
)

const (
	// SlackM is how far beyond its range something stays relevant, which keeps it from flickering.
	SlackM = 16
	// HoldTicks is how long a player does, after leaving the view or going behind a wall.
	HoldTicks = 27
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
	// Lines counts those of sight that it has tried to other players.
	Lines int

	scene     *Scene
	slot      int
	updatedAt int64
	round     int
	random    geom.Random
	// ties and trials are by the other's slot, and looked has the trials of the last Update.
	ties   []tie
	trials []trial
	looked []finding
	// nextMarker is the slot at which the round of markers goes on, and markersOwed what the last
	// snapshot left of its share, in rounds.
	nextMarker, markersOwed int
	things
}

type tie struct {
	// hold is for how many more snapshots the other is relevant, counting the last.
	hold  uint8
	sight sight
}

// Update sets interest to what a client may know of, until the next. It is for every snapshot.
func (o *Observer) Update(interest *snapshot.Interest, s *Scene, g Gaze) {
	if s.now-o.updatedAt > snapshot.Interval { // it has missed who came and went
		*o = Observer{scene: s, slot: g.Slot, random: geom.Random(g.Slot)}
	}
	s.subjects[g.Slot].lagTicks = g.LagTicks
	o.ties, o.trials, o.looked = grown(o.ties, len(s.blips)), grown(o.trials, len(s.blips)), o.looked[:0]
	if s.blips[g.Slot].appeared {
		for slot := range o.ties {
			o.ties[slot].sight = 0
		}
	}
	f := s.field(g)
	o.chooseMarkers(interest, s, o.choosePlayers(interest, s, &f))
	o.chooseEntities(interest, s, &f)
	o.updatedAt = s.now
	o.round++
}

// choosePlayers lists those whom the observer can hear or could see soon, and counts the teammates who are left.
func (o *Observer) choosePlayers(interest *snapshot.Interest, s *Scene, f *field) (unmarked int) {
	r, own, ties, chosen := s.rules, s.blips[o.slot].team, o.ties[:len(s.blips)], interest.Players[:0]
	var hostile [4]bool
	for _, team := range [...]sim.Team{sim.TeamA, sim.TeamB} {
		hostile[team] = s.world.Hostile(own, team)
	}
	for slot := range s.blips {
		p, t := &s.blips[slot], ties[slot]
		if p.appeared || p.team == sim.NoTeam { // the hold must not follow anyone to where they spawn
			t = tie{}
		}
		if slot == o.slot || p.team == sim.NoTeam {
			ties[slot] = t
			continue
		}
		t.sight -= min(t.sight&rounds, 1)
		known := min(t.hold, 1)
		t.hold -= known

		distance, along := f.locate(p.feet)
		inView, earned := along >= f.viewCos*distance, false
		switch {
		case distance <= r.FootstepsM || p.noisy && distance <= r.NoiseM:
			inView, earned = inView || distance <= touchM, true
		case (inView || p.noisy || distance <= r.AllRoundM) && f.reaches(distance, along, float32(known)*SlackM):
			if t.sight&rounds == 0 {
				t.sight = o.look(s, slot, distance)
			}
			earned = t.sight&visible != 0
		}
		if earned {
			t.hold = HoldTicks / snapshot.Interval
		}
		if ties[slot] = t; t.hold == 0 {
			if p.team == own {
				unmarked++
			}
			continue
		}
		relevant := snapshot.Relevant{Slot: uint16(slot), Weight: snapshot.Weight(distance)}
		// Whoever can be shot is in every snapshot, as a shot is rebuilt from two; and whoever rides
		// must keep step with the vehicle.
		if !hostile[p.team%4] && !p.embarked {
			relevant.Idle, relevant.Coarse = uint32(o.round+slot/2)%pace(distance, inView && earned) != 0, distance > fullPaceM
		}
		chosen = append(chosen, relevant)
	}
	interest.Players = chosen
	return unmarked
}

// pace returns in one of how many snapshots a teammate must be.
func pace(distanceM float32, inView bool) uint32 {
	switch {
	case distanceM > fullPaceM && inView:
		return min(2+uint32((distanceM-fullPaceM)*(1.0/paceStepM)), slowestPace)
	case distanceM > fullPaceM:
		return slowestPace
	case !inView: // a turn of the head could show them at once
		return 2
	}
	return 1
}

func (o *Observer) chooseMarkers(interest *snapshot.Interest, s *Scene, unmarked int) {
	o.markersOwed += unmarked
	due := min(o.markersOwed/markerRounds, unmarked, snapshot.MaxMarkers)
	o.markersOwed %= markerRounds
	for interest.Markers = interest.Markers[:0]; len(interest.Markers) < due; o.nextMarker++ {
		if o.nextMarker >= len(s.blips) {
			o.nextMarker = 0
		}
		if o.nextMarker != o.slot && o.ties[o.nextMarker].hold == 0 && s.blips[o.nextMarker].team == s.blips[o.slot].team {
			interest.Markers = append(interest.Markers, o.nextMarker)
		}
	}
}

// Knows reports whether a player or an entity was relevant at the last Update.
func (o *Observer) Knows(id sim.ID) bool {
	if id.IsPlayer() {
		return id != 0 && id.Slot() < len(o.ties) && o.ties[id.Slot()].hold > 0
	}
	return o.listed.Has(id.Slot()) && o.scene.lot(id.Slot()).id == id && o.scene.lot(id.Slot()).bornAt <= o.updatedAt
}
