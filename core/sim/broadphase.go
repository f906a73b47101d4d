package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// broadphaseMarginM covers rounding, and the centimetre grid of the pose history.
const broadphaseMarginM = 0.05

// A broadphase finds the players near a point or a ray. Each player's box holds their feet and hitboxes, both now and
// at every past tick that this tick's inputs can rewind to. It does not cover extrapolated view times. It only narrows
// down a search, so no result depends on it.
type broadphase struct {
	// maxAge is the furthest that an input of this tick rewinds, in ticks.
	maxAge  uint8
	proxies []proxy // indexed by slot
	// The teams have separate sets, as a bullet usually needs to test only the enemy's.
	teams [Solo + 1]teamBoxes
	// inUse lists the teams whose sets are not empty.
	inUse []Team
	// identities is indexed by slot. Hooks on workers read it, as they may not read other players.
	identities []identity
}

// An identity is who a player was when the broadphase was built.
type identity struct {
	id      ID
	vehicle ID
	team    Team
	life    uint8
	alive   bool
}

// A proxy is a player's entry in the broadphase.
type proxy struct {
	feetBounds
	// boxIndex is the player's box in their team's set, or -1 if they have none.
	boxIndex int32
	team     Team
}

type teamBoxes struct {
	boxes bvh.Set
	slots []int32 // indexed like the boxes
}

func maxViewAge(inputs []Input) (maxAge uint8) {
	for i := range inputs {
		maxAge = max(maxAge, inputs[i].ViewTime.Age)
	}
	return maxAge
}

// buildBroadphase bounds every player over the pose samples from newest to maxAge ticks old. During Advance the current
// tick has no sample yet, so newest is 1.
func (w *World) buildBroadphase(newest, maxAge uint8) {
	b, slots := &w.broadphase, len(w.frame.Players)
	b.maxAge = min(max(maxAge, 1), MaxRewind)
	b.proxies = slices.Grow(b.proxies[:0], slots)[:slots]
	b.identities = slices.Grow(b.identities[:0], slots)[:slots]
	for slot := range b.proxies {
		p := &w.frame.Players[slot]
		b.identities[slot] = identity{w.frame.ID(slot), p.Vehicle, p.Team, p.Life, p.Alive()}
		w.resetProxy(slot, newest)
	}
	for _, team := range b.inUse {
		b.teams[team].slots = b.teams[team].slots[:0]
	}
	for slot := range b.proxies {
		entry := &b.proxies[slot]
		entry.boxIndex = -1
		entry.team = b.identities[slot].team
		if entry.postures != 0 {
			s := &b.teams[entry.team]
			entry.boxIndex = int32(len(s.slots))
			s.slots = append(s.slots, int32(slot))
		}
	}
	b.inUse = b.inUse[:0]
	for team := range Team(len(b.teams)) {
		if set := &b.teams[team]; len(set.slots) > 0 {
			set.boxes.Resize(len(set.slots))
			b.inUse = append(b.inUse, team)
		}
	}
	w.refitBroadphase()
}

// resetProxy bounds a player's pose history and their current position.
func (w *World) resetProxy(slot int, newest uint8) {
	f, entry := w.frame, &w.broadphase.proxies[slot]
	entry.feetBounds = emptyFeetBounds
	if slot < len(f.playerHistories) {
		f.playerHistories[slot].addTo(&entry.feetBounds, f.ringIndex(newest), w.broadphase.maxAge+1-newest)
	} else if slot < len(w.previous.Players) { // a prediction has no history, and pushes from the previous frame
		entry.include(&w.previous.Players[slot])
	}
	entry.include(&f.Players[slot])
}

func (entry *proxy) include(p *Player) {
	if p.Alive() {
		entry.add(p.Feet, uint8(p.Stance)+1)
	}
}

// refitBroadphase updates every box from its proxy, after players have moved.
func (w *World) refitBroadphase() {
	for slot := range w.broadphase.proxies {
		w.updateBox(slot)
	}
	for _, team := range w.broadphase.inUse {
		w.broadphase.teams[team].boxes.Fit()
	}
}

func (w *World) updateBox(slot int) {
	if entry := &w.broadphase.proxies[slot]; entry.boxIndex >= 0 {
		bounds := &w.postureBounds[entry.postures]
		w.broadphase.teams[entry.team].boxes.Put(int(entry.boxIndex), entry.min.Add(bounds.Min), entry.max.Add(bounds.Max))
	}
}

// near returns, in rising order, the slots of the players whose feet may be in a box. The list is in the scratch space.
func (b *broadphase) near(s *scratch, box *geom.Box) []int32 {
	s.found = s.found[:0]
	for _, i := range b.inUse {
		team := &b.teams[i]
		team.boxes.EachOverlapping(box, func(boxIndex int) { s.found = append(s.found, team.slots[boxIndex]) })
	}
	if len(s.found) > 1 {
		slices.Sort(s.found)
	}
	return s.found
}

// eachTarget visits, in no fixed order, the slots of the players whom a team's ray may hit and harm.
func (w *World) eachTarget(team Team, ray *bvh.Segment, visit func(slot int)) {
	for _, i := range w.broadphase.inUse {
		if targets := &w.broadphase.teams[i]; w.Hostile(team, i) {
			targets.boxes.EachCrossed(ray, func(boxIndex int) { visit(int(targets.slots[boxIndex])) })
		}
	}
}
