package interest

import (
	"math/bits"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A secrecy is the rule by which a client learns of an entity in its range that is not on its side.
type secrecy uint8

const (
	public secrecy = iota
	// A projectile is known from the time that the player could see it.
	projectile
	// A structure is solid and OnceSeen. A team knows of it once a player could see it, or comes near enough to bump
	// into it.
	structure
	// A concealed entity, such as a mine, is OnceSeen and not solid. A team knows of it only once it has really been on
	// a player's screen.
	concealed
	// The rest are as in decl.Visibility.
	inSight
	teamOnly
	ownerOnly
	serverOnly

	secrecies
)

func secrecyOf(k *decl.Kind, team sim.Team) secrecy {
	isStructure := k.Visibility == decl.OnceSeen && k.Solid
	switch {
	case k.Visibility == decl.Public || team == sim.NoTeam && (isStructure || k.Engine):
		return public
	case k.Engine:
		return projectile
	case isStructure:
		return structure
	}
	return [...]secrecy{
		decl.OnceSeen: concealed, decl.InSight: inSight, decl.TeamOnly: teamOnly, decl.OwnerOnly: ownerOnly, decl.ServerOnly: serverOnly,
	}[k.Visibility]
}

// An entityIndex is a frame's entities by slot, in blocks of blockSlots.
type entityIndex struct {
	entityBlocks []entityBlock
	// entitySlots is indexed by slot, less sim.FirstEntitySlot.
	entitySlots []entitySlot
}

// An entityBlock is the entities of blockSlots slots. Each uint64 is a bit set. Those that describe an entity last
// until another takes its slot.
type entityBlock struct {
	// spawned is set for one snapshot after an entity spawned.
	alive, spawned, occupied uint64
	// changedAt is when an entity of the block last spawned, vanished, moved, changed sides, or was boarded or
	// spotted.
	changedAt int64
	// declared has the entities of a game's kinds, and owned those with an owner.
	declared, owned uint64
	bySecrecy       [secrecies]uint64
	// knownTo has, for each team, its own entities and the OnceSeen ones that it has seen. That of sim.Solo is empty.
	knownTo   [sim.Solo + 1]uint64
	positions positionBlock
	owners    [blockSlots]sim.ID
}

// An entitySlot is the stored state of the entity that has a slot, or had it last.
type entitySlot struct {
	spawnedAt int64
	id        sim.ID
	index     int16
	team      sim.Team
}

func (s *entityIndex) slotInfo(slot int) *entitySlot { return &s.entitySlots[slot-sim.FirstEntitySlot] }

func (s *entityIndex) blockOf(slot int) *entityBlock {
	return &s.entityBlocks[(slot-sim.FirstEntitySlot)/blockSlots]
}

// indexed reports whether an entity is in the frame, or was the last to have its slot.
func (s *entityIndex) indexed(id sim.ID) bool {
	return !id.IsPlayer() && id.Slot()-sim.FirstEntitySlot < len(s.entitySlots) && s.slotInfo(id.Slot()).id == id
}

func (s *Scene) entity(slot int) *sim.Entity { return &s.frame.Entities[s.slotInfo(slot).index] }

func (s *Scene) indexEntities() {
	entities, next := s.frame.Entities, 0
	s.clouds = s.clouds[:0]
	if len(entities) > 0 {
		s.entitySlots = grown(s.entitySlots, entities[len(entities)-1].ID.Slot()-sim.FirstEntitySlot+1)
		s.entityBlocks = grown(s.entityBlocks, (len(s.entitySlots)+blockSlots-1)/blockSlots)
	}
	for i := range s.entityBlocks {
		block := &s.entityBlocks[i]
		end := sim.FirstEntitySlot + blockSlots*(i+1)
		var alive, spawned, occupied, moving uint64
		for ; next < len(entities) && entities[next].ID.Slot() < end; next++ {
			e := &entities[next]
			slot := e.ID.Slot()
			at := slot % blockSlots
			info := s.slotInfo(slot)
			info.index = int16(next)
			if info.id != e.ID || info.team != e.Team || block.owners[at] != e.Owner {
				s.classify(block, info, e)
			}
			alive |= 1 << at
			spawned |= bit(s.now-info.spawnedAt < snapshot.Interval, at)
			if block.positions.at(at) != e.Position {
				block.positions.set(at, e.Position)
				moving |= block.declared & (1 << at)
			}
			if e.Kind == sim.Vehicle {
				occupied |= bit(e.Seats != 0, at)
				moving |= bit(!e.Resting, at)
			} else if e.IsCloud() {
				// Everyone can see a cloud, and must draw it, wherever its projectile lies.
				block.bySecrecy[projectile] &^= 1 << at
				block.bySecrecy[public] |= 1 << at
				s.addCloud(e)
			}
		}
		if alive != block.alive || spawned|occupied|block.occupied|moving|block.bySecrecy[projectile]&alive != 0 {
			block.changedAt = s.now
		}
		block.alive = alive
		block.spawned = spawned
		block.occupied = occupied
	}
}

// classify puts an entity that is new, or has a new owner or team, into its block's sets.
func (s *Scene) classify(block *entityBlock, info *entitySlot, e *sim.Entity) {
	slot, k := e.ID.Slot(), s.world.Kind(e.Kind)
	put := func(set *uint64, has bool) { *set = *set&^bit(true, slot) | bit(has, slot) }
	isNew := info.id != e.ID
	if isNew {
		info.id = e.ID
		info.spawnedAt = s.now
	}
	info.team = e.Team
	rule := secrecyOf(k, e.Team)
	for other := range secrecies {
		put(&block.bySecrecy[other], other == rule)
	}
	for team := range sim.Solo {
		// A team that has lost a OnceSeen entity to another has seen it.
		remembers := !isNew && k.Visibility == decl.OnceSeen && block.knownTo[team]&bit(true, slot) != 0
		put(&block.knownTo[team], remembers || team.Allied(e.Team) && rule < ownerOnly)
	}
	put(&block.declared, !k.Engine)
	put(&block.owned, e.Owner != 0 && rule != serverOnly)
	block.owners[slot%blockSlots] = e.Owner
	block.changedAt = s.now
}

// openTo returns those of some entities that a player may know of without seeing them now.
func (block *entityBlock) openTo(player sim.ID, team sim.Team, among uint64) uint64 {
	open := among & (block.bySecrecy[public] | block.knownTo[team])
	for rest := among & block.owned &^ open; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest) % blockSlots
		open |= bit(block.owners[i] == player, i)
	}
	return open
}

func (s *Scene) spot(slot int, by sim.Team) {
	if by.Allied(by) {
		block := s.blockOf(slot)
		block.knownTo[by] |= bit(true, slot)
		block.changedAt = s.now + 1
	}
}
