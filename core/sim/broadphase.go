package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// broadphaseMarginM covers rounding, and the grid on which trails are kept.
const broadphaseMarginM = 0.05

// A broadphase finds the players near a place or a ray. Each has a box round their feet and hitboxes: as
// they are, and as any sight of this tick can show them without extrapolating. It only narrows a search
// down, so no result depends on it.
type broadphase struct {
	// maxAge is the greatest Age of those sights.
	maxAge  uint8
	proxies []proxy // by slot
	// A bullet need look at only the other team.
	teams [2]teamBoxes
}

type proxy struct {
	feetBounds
	// boxIndex is the box's number in its side, or -1.
	boxIndex int32
	team     uint8
}

type teamBoxes struct {
	boxes bvh.Set
	slots []int32 // by rank
}

func teamIndex(team Team) uint8 { return uint8(team) % 2 }

func maxViewAge(inputs []Input) (oldest uint8) {
	for i := range inputs {
		oldest = max(oldest, inputs[i].ViewTime.Age)
	}
	return oldest
}

// buildBroadphase takes in the footprints of some ages. Within a tick there is none of age zero yet.
func (w *World) buildBroadphase(newest, oldest uint8) {
	c, slots := &w.broadphase, len(w.frame.Players)
	c.maxAge = min(max(oldest, 1), MaxRewind)
	c.proxies = slices.Grow(c.proxies[:0], slots)[:slots]
	for slot := range c.proxies {
		w.resetProxy(slot, newest)
	}
	c.teams[0].slots, c.teams[1].slots = c.teams[0].slots[:0], c.teams[1].slots[:0]
	for slot := range c.proxies {
		at := &c.proxies[slot]
		at.boxIndex, at.team = -1, teamIndex(w.frame.Players[slot].Team)
		if at.postures != 0 {
			s := &c.teams[at.team]
			at.boxIndex = int32(len(s.slots))
			s.slots = append(s.slots, int32(slot))
		}
	}
	c.teams[0].boxes.Resize(len(c.teams[0].slots))
	c.teams[1].boxes.Resize(len(c.teams[1].slots))
	w.refitBroadphase()
}

// resetProxy sets a player's place from their trail and from where they are.
func (w *World) resetProxy(slot int, newest uint8) {
	f, at := w.frame, &w.broadphase.proxies[slot]
	at.feetBounds = emptyFeetBounds
	if slot < len(f.playerHistories) {
		f.playerHistories[slot].addTo(&at.feetBounds, f.ringIndex(newest), w.broadphase.maxAge+1-newest)
	} else if slot < len(w.previous.Players) { // a prediction is pushed from there
		at.include(&w.previous.Players[slot])
	}
	at.include(&f.Players[slot])
}

func (at *proxy) include(p *Player) {
	if p.Alive() {
		at.add(p.Feet, uint8(p.Stance)+1)
	}
}

// refitBroadphase has queries see the places as they are.
func (w *World) refitBroadphase() {
	for slot := range w.broadphase.proxies {
		w.updateBox(slot)
	}
	w.broadphase.teams[0].boxes.Fit()
	w.broadphase.teams[1].boxes.Fit()
}

func (w *World) updateBox(slot int) {
	if at := &w.broadphase.proxies[slot]; at.boxIndex >= 0 {
		span := &w.postureBounds[at.postures]
		w.broadphase.teams[at.team].boxes.Put(int(at.boxIndex), at.low.Add(span.Min), at.high.Add(span.Max))
	}
}

// near lists, in order and in the scratch space, the slots of all whose feet may be in a box.
func (c *broadphase) near(s *scratch, box *geom.Box) []int32 {
	s.found = s.found[:0]
	for i := range c.teams {
		of := &c.teams[i]
		of.boxes.EachOverlapping(box, func(rank int) { s.found = append(s.found, of.slots[rank]) })
	}
	if len(s.found) > 1 {
		slices.Sort(s.found)
	}
	return s.found
}

// eachTarget visits, in no useful order, the slots of all whom a team's ray may harm.
func (w *World) eachTarget(team Team, ray *bvh.Segment, visit func(slot int)) {
	for i := range w.broadphase.teams {
		if of := &w.broadphase.teams[i]; uint8(i) != teamIndex(team) || w.Hostile(team, team) {
			of.boxes.EachCrossed(ray, func(rank int) { visit(int(of.slots[rank])) })
		}
	}
}
