package interest

import (
	"math/bits"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

const (
	// How many hidden projectiles and structures one snapshot looks for. More take turns.
	projectileGlances = 12
	structureGlances  = 2
	// besideM is how near a known player must be to what they threw or built, to give it away.
	besideM = 12
	// scopeHoldTicks is how long what only a scope reaches is kept, as fetching it again costs.
	scopeHoldTicks = 5 * sim.TickRate
	// A shelf on which nothing stirs is scanned in one of surveyRounds snapshots, and after a move
	// of surveyM. So what stands still may come that much late into range, or earshot.
	surveyRounds = 4
	surveyM      = 4
)

// things is an observer's memory of entities.
type things struct {
	// scopedUntil is when what is listed must be in range again.
	scopedUntil int64
	scopeRangeM float32

	surveyedFrom geom.Vec3
	// Of the hidden projectiles, one in stride gets a glance.
	hidden, stride int
	// spotted is the slots of the structures that the last Update found, and glancedAt the last that it tried.
	spotted   []int
	glancedAt int
	// unfound is the hidden structures that are in range.
	listed, unfound snapshot.EntitySet
}

func (o *Observer) chooseEntities(interest *snapshot.Interest, s *Scene, f field, c *scan) {
	if f.scopeRangeM > 0 {
		o.scopedUntil = s.now + scopeHoldTicks
		o.scopeRangeM = f.scopeRangeM
	}
	if s.now < o.scopedUntil {
		f.keptM = max(f.keptM, o.scopeRangeM)
	}
	survey := o.updatedAt == 0 || (int(o.round)+o.slot/snapshot.Interval)%surveyRounds == 0 || !f.eye.Sub(o.surveyedFrom).Within(surveyM)
	if survey {
		o.surveyedFrom = f.eye
	}
	o.spotted = o.spotted[:0]
	o.stride = o.hidden/projectileGlances + 1
	o.hidden = 0
	for i := range s.shelves {
		if on := &s.shelves[i]; on.stirredAt > o.updatedAt || survey && on.alive != 0 {
			c.take(&f, &on.positions)
			o.chooseFrom(s, i, c)
		}
	}
	o.glanceAtStructures(s)
	interest.Entities = &o.listed
	interest.Eye = f.eye
}

func (o *Observer) chooseFrom(s *Scene, index int, c *scan) {
	on := &s.shelves[index]
	first := sim.FirstEntitySlot + fileSlots*index
	inRange := (c.ranged | c.scoped) & on.alive &^ on.crewed
	hidden := on.hiddenFrom[s.team(o.slot)]
	listed := o.listed.Word(index)&c.kept&on.alive&^on.newborn&^on.crewed | inRange&^hidden
	// A vehicle gives its crew away, so goes with them.
	for rest := on.crewed & c.kept; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		listed |= bit(o.knowsCrew(s, s.lot(first+i).id), i)
	}
	for rest := inRange &^ listed & on.flying; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		listed |= bit(c.footsteps>>i&1 != 0 || o.findsProjectile(s, s.entity(first+i)), i)
	}
	unfound := inRange &^ listed &^ on.flying
	o.listed.SetWord(index, listed)
	o.unfound.SetWord(index, unfound)
	for rest := unfound & (c.footsteps | on.newborn); rest != 0; rest &= rest - 1 {
		if i := bits.TrailingZeros64(rest); c.footsteps>>i&1 != 0 || o.isBesideOwner(s, s.entity(first+i)) {
			o.spot(first + i)
		}
	}
}

func (o *Observer) knowsCrew(s *Scene, vehicle sim.ID) bool {
	for _, rider := range s.riders {
		if rider.vehicle == vehicle && (rider.slot == o.slot || o.knows(rider.slot)) {
			return true
		}
	}
	return false
}

func (o *Observer) findsProjectile(s *Scene, e *sim.Entity) bool {
	const aheadS = 0.2
	if o.isBesideOwner(s, e) {
		return true
	}
	o.hidden++
	return (o.hidden+int(o.round))%o.stride == 0 && (s.sees(o.slot, e.Position) ||
		!e.Resting && s.sees(o.slot, s.reach(e.Position, e.Velocity.Unit(), e.Velocity.Length()*aheadS)))
}

func (o *Observer) isBesideOwner(s *Scene, e *sim.Entity) bool {
	owner := s.frame.Player(e.Owner)
	return owner != nil && o.Knows(e.Owner) && owner.Feet.Sub(e.Position).Within(besideM)
}

func (o *Observer) glanceAtStructures(s *Scene) {
	for glance := range structureGlances {
		slot, ok := o.unfound.After(o.glancedAt)
		if !ok || glance > 0 && slot == o.glancedAt {
			return
		}
		o.glancedAt = slot
		if e := s.entity(slot); o.isBesideOwner(s, e) || s.sees(o.slot, e.Position.Raised(s.world.Bounds(e).Max.Y)) {
			o.spot(slot)
		}
	}
}

func (o *Observer) spot(slot int) {
	o.unfound.Remove(slot)
	o.listed.Add(slot)
	o.spotted = append(o.spotted, slot)
}
