package interest

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

const (
	// SlackM is how far beyond its range something stays relevant, which keeps it from flickering.
	SlackM = 16
	// HoldTicks is how long a player does, after leaving the view or going behind a wall.
	HoldTicks = 27
	// markerRounds is how many snapshots it takes to mark every teammate once.
	markerRounds = 15
)

// An Observer remembers what was relevant to one client. The zero value is ready.
type Observer struct {
	scene     *Scene
	slot      int
	updatedAt int64
	round     uint32
	random    geom.Random
	// looked has what the last Update found out, with so many lines.
	looked []finding
	lines  int
	// bands and trials are by the others' slots.
	bands  []band
	trials []trial
	// nextMarker is the slot at which the round of markers goes on, and markersOwed what the last
	// snapshot left of its share, in rounds.
	nextMarker, markersOwed int
	things
}

// Update sets interest to what a client may know of, until the next. It is for every snapshot.
func (o *Observer) Update(interest *snapshot.Interest, s *Scene, g Viewpoint) {
	if s.now-o.updatedAt > snapshot.Interval { // it has missed who came and went
		*o = Observer{scene: s, slot: g.Slot, random: geom.Random(g.Slot)}
	}
	s.subjects[g.Slot].lagTicks = g.LagTicks
	o.bands = grown(o.bands, len(s.files))
	o.trials = grown(o.trials, len(s.frame.Players))
	o.looked = slices.Grow(o.looked[:0], len(s.frame.Players))
	o.round++
	o.lines = 0
	f := s.field(g)
	var c scan
	o.chooseMarkers(interest, s, o.choosePlayers(interest, s, &f, &c))
	o.chooseEntities(interest, s, f, &c)
	o.updatedAt = s.now
}

func (o *Observer) chooseMarkers(interest *snapshot.Interest, s *Scene, unmarked int) {
	o.markersOwed += unmarked
	due := min(o.markersOwed/markerRounds, unmarked, snapshot.MaxMarkers)
	o.markersOwed %= markerRounds
	for interest.Markers = interest.Markers[:0]; len(interest.Markers) < due; o.nextMarker++ {
		if o.nextMarker >= len(s.frame.Players) {
			o.nextMarker = 0
		}
		if o.nextMarker != o.slot && !o.knows(o.nextMarker) && s.team(o.nextMarker) == s.team(o.slot) {
			interest.Markers = append(interest.Markers, o.nextMarker)
		}
	}
}

func (o *Observer) knows(slot int) bool {
	return slot/fileSlots < len(o.bands) && o.bands[slot/fileSlots].known>>(slot%fileSlots)&1 != 0
}

// Knows reports whether a player or an entity was relevant at the last Update.
func (o *Observer) Knows(id sim.ID) bool {
	if id.IsPlayer() {
		return id != 0 && o.knows(id.Slot())
	}
	return o.listed.Has(id.Slot()) && o.scene.lot(id.Slot()).id == id && o.scene.lot(id.Slot()).bornAt <= o.updatedAt
}
