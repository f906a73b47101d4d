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
	// HoldTicks is how long a player stays relevant after leaving the view or going behind a wall.
	HoldTicks = 27
	// markerSnapshots is how many snapshots it takes to send every teammate's marker once.
	markerSnapshots = 15
)

// An Observer remembers what was relevant to one client. The zero value is ready.
type Observer struct {
	scene     *Scene
	slot      int
	updatedAt int64
	snapshots uint32
	random    geom.Random
	// results has the line-of-sight tests of the last Update, and lines counts their rays.
	results []sightResult
	lines   int
	// visibility is by block of players, and lineHints by slot.
	visibility []visibilityCache
	lineHints  []lineHint
	// nextMarker is the slot at which the round-robin of markers goes on. markerCarry is the fraction of a marker that
	// the last snapshot left over, in units of 1/markerSnapshots.
	nextMarker, markerCarry int
	smoke                   smokeView
	entityInterest
}

// Update sets interest to what a client may know of, valid until the next call. Call it for every snapshot.
func (o *Observer) Update(interest *snapshot.Interest, s *Scene, viewpoint Viewpoint) {
	if s.now-o.updatedAt > snapshot.Interval { // it has skipped a snapshot, so its caches may be wrong
		*o = Observer{scene: s, slot: viewpoint.Slot, random: geom.Random(viewpoint.Slot)}
	}
	s.players[viewpoint.Slot].lagTicks = viewpoint.LagTicks
	o.visibility = grown(o.visibility, len(s.playerBlocks))
	o.lineHints = grown(o.lineHints, len(s.frame.Players))
	o.results = slices.Grow(o.results[:0], len(s.frame.Players))
	o.snapshots++
	o.lines = 0
	f := s.viewVolume(viewpoint)
	var c rangeScan
	o.findClouds(s, &f)
	o.chooseMarkers(interest, s, o.choosePlayers(interest, s, &f, &c))
	o.chooseEntities(interest, s, f, &c)
	o.updatedAt = s.now
}

func (o *Observer) chooseMarkers(interest *snapshot.Interest, s *Scene, unmarked int) {
	o.markerCarry += unmarked
	due := min(o.markerCarry/markerSnapshots, unmarked, snapshot.MaxMarkers)
	o.markerCarry %= markerSnapshots
	for interest.Markers = interest.Markers[:0]; len(interest.Markers) < due; o.nextMarker++ {
		if o.nextMarker >= len(s.frame.Players) {
			o.nextMarker = 0
		}
		if o.nextMarker != o.slot && !o.knows(o.nextMarker) && s.team(o.nextMarker).Allied(s.team(o.slot)) {
			interest.Markers = append(interest.Markers, o.nextMarker)
		}
	}
}

func (o *Observer) knows(slot int) bool {
	return slot/blockSlots < len(o.visibility) && o.visibility[slot/blockSlots].known>>(slot%blockSlots)&1 != 0
}

// Earshot writes a bit set of the slots whose voice may be heard nearby, as of the last Update. All of them are
// relevant, so a voice gives away no one whom the snapshots do not.
func (o *Observer) Earshot(slots []uint64) {
	for i := range min(len(slots), len(o.visibility)) {
		slots[i] = o.visibility[i].earshot
	}
}

// Knows reports whether a player or an entity was relevant at the last Update.
func (o *Observer) Knows(id sim.ID) bool {
	if id.IsPlayer() {
		return id != 0 && o.knows(id.Slot())
	}
	return o.listed.Has(id.Slot()) && o.scene.slotInfo(id.Slot()).id == id && o.scene.slotInfo(id.Slot()).spawnedAt <= o.updatedAt
}
