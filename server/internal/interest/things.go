package interest

import (
	"math/bits"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/snapshot"
)

const (
	// How many hidden projectiles and structures one snapshot looks for. More take turns.
	projectileGlances = 12
	structureGlances  = 2
	// besideM is how near a known player must be to what they threw or built, to give it away.
	besideM = 12
	// scopeHoldTicks is how long what only a scope reaches is kept, as fetching it again costs.
	scopeHoldTicks = 5 * sim.TickRate
)

// things is an observer's memory of entities, by slot.
type things struct {
	listed set
	// generations says who had each listed slot, so that the next to have it inherits nothing.
	generations [sim.EntitySlots]uint16
	// scopedUntil is when what is listed must be in range again.
	scopedUntil int64
	scopeRangeM float32

	round                   int
	projectiles, structures glances
}

// glances deal a fixed number of sight lines out among the hidden.
type glances struct{ hidden, stride int }

func (g *glances) begin(allowed int) { g.hidden, g.stride = 0, g.hidden/allowed+1 }

func (g *glances) turn(round int) bool {
	g.hidden++
	return (g.hidden+round)%g.stride == 0
}

func (o *Observer) chooseEntities(interest *snapshot.Interest, s *Scene, f *field, own int) {
	if f.scopeRangeM > 0 {
		o.scopedUntil, o.scopeRangeM = s.now+scopeHoldTicks, f.scopeRangeM
	}
	keptM := f.rangeM + SlackM
	if s.now < o.scopedUntil {
		keptM = max(keptM, o.scopeRangeM)
	}
	var listed, crewed set
	for _, r := range interest.Players {
		crewed.add(s.frame.Players[r.Index].Vehicle.Slot())
	}
	crewed.add(s.frame.Players[own].Vehicle.Slot())
	o.round++
	o.projectiles.begin(projectileGlances)
	o.structures.begin(structureGlances)

	interest.Entities = interest.Entities[:0]
	near := s.grid.around(f.eye, keptM+SlackM)
	for i, word := range &near {
		for ; word != 0; word &= word - 1 {
			index := 64*i + bits.TrailingZeros64(word)
			e := &s.frame.Entities[index]
			distance, relevant, _ := f.locate(e.Position, 0)
			if e.Kind == sim.Vehicle && e.Seats != 0 { // it gives its crew away, so goes with them
				relevant = crewed.has(e.ID.Slot())
			} else {
				relevant = distance <= keptM && o.Knows(e.ID) || relevant && o.finds(s, own, e, distance)
			}
			if relevant {
				listed.add(e.ID.Slot())
				o.generations[e.ID.Slot()-sim.FirstEntitySlot] = e.ID.Generation()
				interest.Entities = append(interest.Entities, snapshot.Relevant{Index: index, Weight: weight(distance)})
			}
		}
	}
	o.listed = listed
}

// finds reports whether a player learns of an entity that is in range. Only the enemy's projectiles
// and structures have to be seen first, and a team shares the structures that it has seen.
func (o *Observer) finds(s *Scene, own int, e *sim.Entity, distanceM float32) bool {
	team := s.frame.Players[own].Team
	if e.Team == sim.NoTeam || e.Team == team || e.Kind != sim.Projectile && e.Kind != sim.Buildable {
		return true
	}
	owner := s.frame.Player(e.Owner)
	plain := distanceM <= s.rules.FootstepsM || owner != nil && o.Knows(e.Owner) && owner.Feet.Sub(e.Position).Within(besideM)
	if e.Kind == sim.Projectile {
		const aheadS = 0.2
		return plain || o.projectiles.turn(o.round) && (s.sees(own, e.Position) ||
			!e.Resting && s.sees(own, s.reach(e.Position, e.Velocity.Unit(), e.Velocity.Length()*aheadS)))
	}
	spotted := &s.spotted[team][e.ID.Slot()-sim.FirstEntitySlot]
	if *spotted != e.ID.Generation() && (plain || o.structures.turn(o.round) && s.sees(own, e.Position.Raised(s.world.Bounds(e).Max.Y))) {
		*spotted = e.ID.Generation()
	}
	return *spotted == e.ID.Generation()
}
