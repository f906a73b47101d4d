package interest

import (
	"math/bits"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

const (
	// How many hidden projectiles and structures get a line-of-sight test in one snapshot. Any more are tested
	// round-robin in later ones.
	projectileChecks = 12
	structureChecks  = 2
	// besideM is how near a relevant player must be to their projectile or structure for it to be revealed too.
	besideM = 12
	// scopeHoldTicks is how long entities that only a scope reaches stay relevant after it is lowered, as sending them
	// again costs bandwidth.
	scopeHoldTicks = 5 * sim.TickRate
	// A block in which nothing changed is scanned only once in fullScanSnapshots, and whenever the observer has moved
	// fullScanM. So an entity that stands still may become relevant that much late.
	fullScanSnapshots = 4
	fullScanM         = 4
)

// An entityInterest is what an observer remembers about entities.
type entityInterest struct {
	// Until scopedUntil, listed entities stay relevant as far out as scopeRangeM.
	scopedUntil int64
	scopeRangeM float32

	fullScanFrom geom.Vec3
	// Of the hiddenProjectiles in range, one in every projectileStep is tested in a snapshot.
	hiddenProjectiles, projectileStep int
	// spotted has the slots of the structures that the last Update saw, and lastChecked is the last slot that it
	// tested.
	spotted     []int
	lastChecked int
	// listed is the relevant entities, and unspotted the hidden structures that are in range.
	listed, unspotted snapshot.EntitySet
}

func (o *Observer) chooseEntities(interest *snapshot.Interest, s *Scene, f viewVolume, c *rangeScan) {
	if f.scopeRangeM > 0 {
		o.scopedUntil = s.now + scopeHoldTicks
		o.scopeRangeM = f.scopeRangeM
	}
	if s.now < o.scopedUntil {
		f.keepRangeM = max(f.keepRangeM, o.scopeRangeM)
	}
	fullScan := o.updatedAt == 0 || (int(o.snapshots)+o.slot/snapshot.Interval)%fullScanSnapshots == 0 || !f.eye.Sub(o.fullScanFrom).Within(fullScanM)
	if fullScan {
		o.fullScanFrom = f.eye
	}
	o.spotted = o.spotted[:0]
	o.projectileStep = o.hiddenProjectiles/projectileChecks + 1
	o.hiddenProjectiles = 0
	for i := range s.entityBlocks {
		if block := &s.entityBlocks[i]; block.changedAt > o.updatedAt || fullScan && block.alive != 0 {
			c.measure(&f, &block.positions)
			o.chooseFromBlock(s, i, c)
		}
	}
	o.checkStructures(s)
	interest.Entities = &o.listed
	interest.Eye = f.eye
}

func (o *Observer) chooseFromBlock(s *Scene, index int, c *rangeScan) {
	block := &s.entityBlocks[index]
	first := sim.FirstEntitySlot + blockSlots*index
	inRange := (c.inRange | c.inScope) & block.alive &^ block.occupied
	hidden := block.hiddenFrom[s.team(o.slot)]
	listed := o.listed.Word(index)&c.inKeepRange&block.alive&^block.spawned&^block.occupied | inRange&^hidden
	// An occupied vehicle would reveal where its riders are, so it is relevant only when one of them is.
	for rest := block.occupied & c.inKeepRange; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		listed |= bit(o.knowsCrew(s, s.slotInfo(first+i).id), i)
	}
	for rest := inRange &^ listed & block.projectiles; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		listed |= bit(c.footsteps>>i&1 != 0 || o.findsProjectile(s, s.entity(first+i)), i)
	}
	unspotted := inRange &^ listed &^ block.projectiles
	o.listed.SetWord(index, listed)
	o.unspotted.SetWord(index, unspotted)
	for rest := unspotted & (c.footsteps | block.spawned); rest != 0; rest &= rest - 1 {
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
	o.hiddenProjectiles++
	return (o.hiddenProjectiles+int(o.snapshots))%o.projectileStep == 0 && (s.sees(o.slot, e.Position) ||
		!e.Resting && s.sees(o.slot, s.clipToLevel(e.Position, e.Velocity.Unit(), e.Velocity.Length()*aheadS)))
}

func (o *Observer) isBesideOwner(s *Scene, e *sim.Entity) bool {
	owner := s.frame.Player(e.Owner)
	return owner != nil && o.Knows(e.Owner) && owner.Feet.Sub(e.Position).Within(besideM)
}

func (o *Observer) checkStructures(s *Scene) {
	for check := range structureChecks {
		slot, ok := o.unspotted.After(o.lastChecked)
		if !ok || check > 0 && slot == o.lastChecked {
			return
		}
		o.lastChecked = slot
		if e := s.entity(slot); o.isBesideOwner(s, e) || s.sees(o.slot, e.Position.Raised(s.world.Bounds(e).Max.Y)) {
			o.spot(slot)
		}
	}
}

func (o *Observer) spot(slot int) {
	o.unspotted.Remove(slot)
	o.listed.Add(slot)
	o.spotted = append(o.spotted, slot)
}
