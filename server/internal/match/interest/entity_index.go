package interest

import (
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

// An entityIndex is a frame's entities by slot, in blocks of blockSlots.
type entityIndex struct {
	entityBlocks []entityBlock
	// entitySlots is indexed by slot, less sim.FirstEntitySlot.
	entitySlots []entitySlot
}

// An entityBlock is the entities of blockSlots slots. Each uint64 is a bit set.
type entityBlock struct {
	// spawned is set for one snapshot after an entity spawned.
	alive, spawned, occupied, projectiles uint64
	// hiddenFrom has, for each team, the entities that it must see before it is told of them: the enemy's projectiles
	// and structures. A structure that one player has seen is revealed to their whole team.
	hiddenFrom [sim.TeamB + 1]uint64
	// changedAt is when an entity of the block last spawned, vanished, moved, was boarded or was spotted.
	changedAt int64
	positions positionBlock
}

// An entitySlot is the stored state of the entity that has a slot, or had it last.
type entitySlot struct {
	spawnedAt int64
	id        sim.ID
	index     int32
}

func (s *entityIndex) slotInfo(slot int) *entitySlot { return &s.entitySlots[slot-sim.FirstEntitySlot] }

func (s *entityIndex) blockOf(slot int) *entityBlock {
	return &s.entityBlocks[(slot-sim.FirstEntitySlot)/blockSlots]
}

func (s *Scene) entity(slot int) *sim.Entity { return &s.frame.Entities[s.slotInfo(slot).index] }

func (s *Scene) indexEntities() {
	entities, next := s.frame.Entities, 0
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
			info := s.slotInfo(slot)
			info.index = int32(next)
			if info.id != e.ID {
				info.id = e.ID
				info.spawnedAt = s.now
				block.add(e)
			}
			alive |= bit(true, slot)
			spawned |= bit(s.now-info.spawnedAt < snapshot.Interval, slot)
			block.positions.set(slot%blockSlots, e.Position)
			if e.Kind == sim.Vehicle {
				occupied |= bit(e.Seats != 0, slot)
				moving |= bit(!e.Resting, slot)
			}
		}
		if alive != block.alive || spawned|occupied|block.occupied|moving|block.projectiles&alive != 0 {
			block.changedAt = s.now
		}
		block.alive = alive
		block.spawned = spawned
		block.occupied = occupied
	}
}

func (block *entityBlock) add(e *sim.Entity) {
	slot := e.ID.Slot()
	secret := e.Team != sim.NoTeam && (e.Kind == sim.Projectile || e.Kind == sim.Buildable)
	block.projectiles = block.projectiles&^bit(true, slot) | bit(e.Kind == sim.Projectile, slot)
	for team, hidden := range block.hiddenFrom {
		block.hiddenFrom[team] = hidden&^bit(true, slot) | bit(secret && sim.Team(team) != e.Team, slot)
	}
}

func (s *Scene) spot(slot int, by sim.Team) {
	block := s.blockOf(slot)
	block.hiddenFrom[by] &^= bit(true, slot)
	block.changedAt = s.now + 1
}
