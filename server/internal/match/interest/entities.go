package interest

import (
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

const (
	// How many hidden structures, and how many of each other sort of hidden entity, get a line-of-sight test in one
	// snapshot. Any more are tested round-robin in later ones.
	sightChecks     = 12
	structureChecks = 2
	// besideM is how near a relevant player must be to their projectile or structure for it to be revealed too.
	besideM = 12
	// projectileM is how far from where it is a projectile is taken to show, for smoke.
	projectileM = 1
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
	// team is the one that the player had at the last Update.
	team sim.Team

	projectileTests, nearTests, farTests throttle
	// spotted has the slots of the OnceSeen entities that the last Update saw, and lastChecked is the last structure
	// that it tested.
	spotted     []int
	lastChecked int
	// listed is the relevant entities, and unspotted the hidden structures that are in range.
	listed, unspotted snapshot.EntitySet
	// seen is the OnceSeen entities that this player has seen, which in a free-for-all no team remembers for them.
	// doubted is the listed InSight entities whose last test failed.
	seen, doubted snapshot.EntitySet
	// lookingAt has, for each block, whether it has entities in range that must be tested in every snapshot.
	lookingAt [sim.EntitySlots / blockSlots]bool
}

func (o *Observer) chooseEntities(interest *snapshot.Interest, s *Scene, f viewVolume, c *rangeScan) {
	f.forEntities = true
	changedTeam := o.team != s.team(o.slot)
	if changedTeam { // what the old team knew is not for the new one
		o.entityInterest = entityInterest{team: s.team(o.slot), spotted: o.spotted}
	}
	if f.scopeRangeM > 0 {
		o.scopedUntil = s.now + scopeHoldTicks
		o.scopeRangeM = f.scopeRangeM
	}
	if s.now < o.scopedUntil {
		f.keepRangeM = max(f.keepRangeM, o.scopeRangeM)
	}
	fullScan := o.updatedAt == 0 || changedTeam || (int(o.snapshots)+o.slot/snapshot.Interval)%fullScanSnapshots == 0 || !f.eye.Sub(o.fullScanFrom).Within(fullScanM)
	if fullScan {
		o.fullScanFrom = f.eye
	}
	o.spotted = slices.Grow(o.spotted[:0], blockSlots)
	o.projectileTests.restart()
	o.nearTests.restart()
	o.farTests.restart()
	for i := range s.entityBlocks {
		if block := &s.entityBlocks[i]; block.changedAt > o.updatedAt || fullScan && block.alive != 0 || o.lookingAt[i] {
			c.measure(&f, &block.positions)
			o.chooseFromBlock(s, &f, i, c)
		}
	}
	o.checkStructures(s)
	o.listClouds()
	interest.Entities = &o.listed
	interest.Eye = f.eye
}

func (o *Observer) chooseFromBlock(s *Scene, f *viewVolume, index int, c *rangeScan) {
	block := &s.entityBlocks[index]
	first := sim.FirstEntitySlot + blockSlots*index
	inRange := (c.inRange | c.inScope) & block.alive &^ block.occupied
	kept := o.listed.Word(index) & c.inKeepRange & block.alive &^ block.spawned &^ block.occupied
	sets := &block.bySecrecy
	o.seen.SetWord(index, o.seen.Word(index)&^block.spawned)
	open := block.openTo(s.frame.ID(o.slot), o.team, inRange|kept) | o.seen.Word(index)
	listed := inRange&open | kept&(open|^(sets[teamOnly]|sets[ownerOnly]|sets[serverOnly]))
	// An occupied vehicle would reveal where its riders are, so it is relevant only when one of them is.
	for rest := block.occupied & c.inKeepRange; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		listed |= bit(o.knowsCrew(s, s.slotInfo(first+i).id), i)
	}
	for rest := inRange &^ listed & sets[projectile]; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		listed |= bit(c.footsteps>>i&1 != 0 || o.findsProjectile(s, s.entity(first+i)), i)
	}
	unknown := inRange &^ listed & (sets[concealed] | sets[inSight])
	watched := listed &^ open & sets[inSight]
	o.lookingAt[index] = unknown|watched != 0
	if o.lookingAt[index] {
		listed = listed&^o.retest(s, index, watched, c) | o.lookFor(s, f, index, unknown, c)
	}
	unspotted := inRange &^ listed & sets[structure]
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
	// It is not sent early out of smoke, where that would show the place that it was launched from.
	if !o.projectileTests.allows(o.snapshots) || s.smokeHides(o.slot, e.Position, projectileM) {
		return false
	}
	return s.sees(o.slot, e.Position) || !e.Resting && s.sees(o.slot, s.clipToLevel(e.Position, e.Velocity.Unit(), e.Velocity.Length()*aheadS))
}

// seesEntity reports whether a player could see an entity soon.
func (s *Scene) seesEntity(slot int, e *sim.Entity) bool {
	return s.sees(slot, s.topOf(e)) && (len(s.clouds) == 0 || !s.smokeHides(slot, e.Position, s.world.Bounds(e).Max.Length()+e.Velocity.Length()/2))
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
		if e := s.entity(slot); o.isBesideOwner(s, e) || s.seesEntity(o.slot, e) {
			o.spot(slot)
		}
	}
}

func (o *Observer) spot(slot int) {
	o.unspotted.Remove(slot)
	o.listed.Add(slot)
	o.seen.Add(slot)
	o.spotted = append(o.spotted, slot)
}
