package interest

import (
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

// A stock is a frame's entities, on shelves of as many slots as a word has bits.
type stock struct {
	shelves []shelf
	// lots is by slot, from the first of an entity.
	lots []lot
}

// A shelf has a bit for each of its slots in each word.
type shelf struct {
	// newborn is set for one snapshot after a birth.
	alive, newborn, crewed, flying uint64
	// hiddenFrom is what each team has to see before it knows of it. Only the enemy's projectiles and
	// structures must be, and a team shares the structures that it has seen.
	hiddenFrom [sim.TeamB + 1]uint64
	// stirredAt is when anything on it was last born, gone, moved, boarded or spotted.
	stirredAt int64
	positions places
}

// A lot is what is known of the entity that has a slot, or had it last.
type lot struct {
	bornAt int64
	id     sim.ID
	index  int32
}

func (s *stock) lot(slot int) *lot { return &s.lots[slot-sim.FirstEntitySlot] }

func (s *stock) shelf(slot int) *shelf { return &s.shelves[(slot-sim.FirstEntitySlot)/fileSlots] }

func (s *Scene) entity(slot int) *sim.Entity { return &s.frame.Entities[s.lot(slot).index] }

func (s *Scene) takeStock() {
	entities, next := s.frame.Entities, 0
	if len(entities) > 0 {
		s.lots = grown(s.lots, entities[len(entities)-1].ID.Slot()-sim.FirstEntitySlot+1)
		s.shelves = grown(s.shelves, (len(s.lots)+fileSlots-1)/fileSlots)
	}
	for i := range s.shelves {
		on := &s.shelves[i]
		end := sim.FirstEntitySlot + fileSlots*(i+1)
		var alive, newborn, crewed, stirring uint64
		for ; next < len(entities) && entities[next].ID.Slot() < end; next++ {
			e := &entities[next]
			slot := e.ID.Slot()
			l := s.lot(slot)
			l.index = int32(next)
			if l.id != e.ID {
				l.id = e.ID
				l.bornAt = s.now
				on.admit(e)
			}
			alive |= bit(true, slot)
			newborn |= bit(s.now-l.bornAt < snapshot.Interval, slot)
			on.positions.set(slot%fileSlots, e.Position)
			if e.Kind == sim.Vehicle {
				crewed |= bit(e.Seats != 0, slot)
				stirring |= bit(!e.Resting, slot)
			}
		}
		if alive != on.alive || newborn|crewed|on.crewed|stirring|on.flying&alive != 0 {
			on.stirredAt = s.now
		}
		on.alive = alive
		on.newborn = newborn
		on.crewed = crewed
	}
}

func (on *shelf) admit(e *sim.Entity) {
	slot := e.ID.Slot()
	secret := e.Team != sim.NoTeam && (e.Kind == sim.Projectile || e.Kind == sim.Buildable)
	on.flying = on.flying&^bit(true, slot) | bit(e.Kind == sim.Projectile, slot)
	for team, hidden := range on.hiddenFrom {
		on.hiddenFrom[team] = hidden&^bit(true, slot) | bit(secret && sim.Team(team) != e.Team, slot)
	}
}

func (s *Scene) spot(slot int, by sim.Team) {
	on := s.shelf(slot)
	on.hiddenFrom[by] &^= bit(true, slot)
	on.stirredAt = s.now + 1
}
