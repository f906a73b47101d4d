package interest

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/snapshot"
)

// A stock sorts a frame's entities into the few that are lively, which every snapshot has to think
// about, and the many that are settled, which an observer surveys now and then.
type stock struct {
	alive snapshot.Set
	// lots is by slot, from the first of an entity. lively has indices of the frame's entities.
	lots    []lot
	lively  []int32
	settled []site
}

// A lot is what is known of the entity that has a slot, or had it last.
type lot struct {
	// stirredAt is when it was last born, moved, boarded or spotted.
	bornAt, stirredAt int64
	id                sim.ID
	index             int32
	// spottedBy has a bit for each team that has found it.
	spottedBy uint8
}

// A site is a settled entity.
type site struct {
	position geom.Vec3
	slot     uint16
	// hiddenFrom has a bit for each team that has still to find it.
	hiddenFrom uint8
}

func (s *stock) lot(slot int) *lot { return &s.lots[slot-sim.FirstEntitySlot] }

// hiddenFrom returns the teams that have to see an entity before they know of it. Only the enemy's
// projectiles and structures must be, and a team shares the structures that it has seen.
func hiddenFrom(e *sim.Entity, l *lot) uint8 {
	if e.Team == sim.NoTeam || e.Kind != sim.Projectile && e.Kind != sim.Buildable {
		return 0
	}
	return ^(1<<e.Team | l.spottedBy)
}

func (s *Scene) takeStock() {
	entities := s.frame.Entities
	s.alive.Clear()
	s.lively, s.settled = s.lively[:0], s.settled[:0]
	if len(entities) > 0 {
		s.lots = grown(s.lots, entities[len(entities)-1].ID.Slot()-sim.FirstEntitySlot+1)
	}
	for i := range entities {
		e := &entities[i]
		l := s.lot(e.ID.Slot())
		if l.id != e.ID {
			*l = lot{id: e.ID, bornAt: s.now, stirredAt: s.now}
		}
		if l.index = int32(i); e.Kind == sim.Projectile || e.Kind == sim.Vehicle && (e.Seats != 0 || !e.Resting) {
			l.stirredAt = s.now
		}
		if s.alive.Add(e.ID.Slot()); s.now-l.stirredAt <= snapshot.Interval {
			s.lively = append(s.lively, int32(i))
		} else {
			s.settled = append(s.settled, site{e.Position, uint16(e.ID.Slot()), hiddenFrom(e, l)})
		}
	}
}

func (s *Scene) spot(slot int, by sim.Team) {
	l := s.lot(slot)
	l.spottedBy, l.stirredAt = l.spottedBy|1<<by, s.now
}
