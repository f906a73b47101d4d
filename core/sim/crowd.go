package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// crowdMarginM covers rounding, and the grid on which trails are kept.
const crowdMarginM = 0.05

// A crowd finds the players near a place or a ray. Each has a box round their feet and hitboxes: as
// they are, and as any sight of this tick can show them without extrapolating. It only narrows a search
// down, so no result depends on it.
type crowd struct {
	// oldest is the greatest Age of those sights.
	oldest uint8
	places []place // by slot
	// A bullet need look at only the other team.
	sides [2]side
}

type place struct {
	extent
	// rank is the box's number in its side, or -1.
	rank int32
	side uint8
}

type side struct {
	boxes bvh.Set
	slots []int32 // by rank
}

func sideOf(team Team) uint8 { return uint8(team) % 2 }

func oldestSight(inputs []Input) (oldest uint8) {
	for i := range inputs {
		oldest = max(oldest, inputs[i].ViewTime.Age)
	}
	return oldest
}

// gatherCrowd takes in the footprints of some ages. Within a tick there is none of age zero yet.
func (w *World) gatherCrowd(newest, oldest uint8) {
	c, slots := &w.crowd, len(w.frame.Players)
	c.oldest = min(max(oldest, 1), MaxRewind)
	c.places = slices.Grow(c.places[:0], slots)[:slots]
	for slot := range c.places {
		w.outline(slot, newest)
	}
	c.sides[0].slots, c.sides[1].slots = c.sides[0].slots[:0], c.sides[1].slots[:0]
	for slot := range c.places {
		at := &c.places[slot]
		at.rank, at.side = -1, sideOf(w.frame.Players[slot].Team)
		if at.postures != 0 {
			s := &c.sides[at.side]
			at.rank = int32(len(s.slots))
			s.slots = append(s.slots, int32(slot))
		}
	}
	c.sides[0].boxes.Resize(len(c.sides[0].slots))
	c.sides[1].boxes.Resize(len(c.sides[1].slots))
	w.fileCrowd()
}

// outline sets a player's place from their trail and from where they are.
func (w *World) outline(slot int, newest uint8) {
	f, at := w.frame, &w.crowd.places[slot]
	at.extent = noExtent
	if slot < len(f.trails) {
		f.trails[slot].stretch(&at.extent, f.past(newest), w.crowd.oldest+1-newest)
	} else if slot < len(w.previous.Players) { // a prediction is pushed from there
		at.include(&w.previous.Players[slot])
	}
	at.include(&f.Players[slot])
}

func (at *place) include(p *Player) {
	if p.Alive() {
		at.add(p.Feet, uint8(p.Stance)+1)
	}
}

// fileCrowd has queries see the places as they are.
func (w *World) fileCrowd() {
	for slot := range w.crowd.places {
		w.file(slot)
	}
	w.crowd.sides[0].boxes.Fit()
	w.crowd.sides[1].boxes.Fit()
}

func (w *World) file(slot int) {
	if at := &w.crowd.places[slot]; at.rank >= 0 {
		span := &w.spans[at.postures]
		w.crowd.sides[at.side].boxes.Put(int(at.rank), at.low.Add(span.Min), at.high.Add(span.Max))
	}
}

// near lists, in order and in the scratch space, the slots of all whose feet may be in a box.
func (c *crowd) near(s *scratch, box *geom.Box) []int32 {
	s.found = s.found[:0]
	for i := range c.sides {
		of := &c.sides[i]
		of.boxes.EachOverlapping(box, func(rank int) { s.found = append(s.found, of.slots[rank]) })
	}
	if len(s.found) > 1 {
		slices.Sort(s.found)
	}
	return s.found
}

// eachTarget visits, in no useful order, the slots of all whom a team's ray may harm.
func (w *World) eachTarget(team Team, ray *bvh.Segment, visit func(slot int)) {
	for i := range w.crowd.sides {
		if of := &w.crowd.sides[i]; uint8(i) != sideOf(team) || w.Hostile(team, team) {
			of.boxes.EachCrossed(ray, func(rank int) { visit(int(of.slots[rank])) })
		}
	}
}
